// Where a table's bytes come from: a file, a pipe or memory, unzipped and turned into UTF-8.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace sapwood::tables {

struct Source {
  /// For messages.
  std::string name;
  /// Gives up to `size` bytes, which is at least 16. Returns 0 only at the end.
  std::function<std::size_t(char* into, std::size_t size)> read;
};

/// `-` is standard input. A gzip stream is unzipped.
Source open_file(const std::string& path);
/// `bytes` must outlive the source.
Source open_bytes(std::string_view bytes, std::string name = "table");
/// The same text in UTF-8.
Source decode(Source source, const std::string& encoding);

}  // namespace sapwood::tables
