// The names that a predictor must leave to the C library.
#pragma once

#include <string_view>

namespace sapwood::codegen {

/// Whether C's, POSIX's or Arduino's headers declare `name` globally, so that C++ could have no such namespace.
bool is_library_name(std::string_view name);

/// Whether `stem`.h is a standard header, or one that those include. Case does not count, as on Windows and macOS.
bool is_system_header(std::string_view stem);

}  // namespace sapwood::codegen
