// How counts, sizes and lists read in messages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sapwood {

/// Like "1 tree" or "6 classes".
std::string count_text(std::uint64_t count, std::string_view noun);
/// Like "512 bytes" or "1.5 MiB (1572864 bytes)".
std::string size_text(std::size_t bytes);
/// The first few names, with commas between.
std::string list_text(const std::vector<std::string>& names);

}  // namespace sapwood
