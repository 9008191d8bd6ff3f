// Files to read, where `-` is standard input, and what lies behind the standard streams.
#pragma once

#include <cstdio>
#include <string>

namespace sapwood {

/// For messages.
inline std::string input_name(const std::string& path) { return path == "-" ? "standard input" : path; }

/// A descriptor, which the caller closes. Throws Error.
int open_input(const std::string& path);

/// The same as a stream, which the caller closes. Null if it cannot be opened, with the reason in errno.
std::FILE* open_input_stream(const std::string& path);

/// Whether writing `output` would overwrite `input`, by whatever names they are given.
bool is_same_file(const std::string& output, const std::string& input);

bool is_terminal(std::FILE* stream);

}  // namespace sapwood
