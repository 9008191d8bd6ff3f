// Files' names are UTF-8 strings on every system. A path's string() gives one back.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sapwood {

/// On Windows, a path that is made straight from a std::string takes each byte for a character.
inline std::filesystem::path to_path(std::string_view name) { return std::u8string(name.begin(), name.end()); }

}  // namespace sapwood
