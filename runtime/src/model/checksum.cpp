// The model's checksum: a sum of mixed words, so that it vectorises and can be extended a tree at a time.
#include "sapwood/model/format.hpp"

namespace sapwood::format {

std::uint32_t checksum(const Word* words, std::size_t count, std::uint32_t first) {
  constexpr std::uint32_t step = 0x9E3779B9;
  std::uint32_t sum = 0;
  std::uint32_t position = first * step;
  for (std::size_t i = 0; i < count; ++i) {
    position += step;
    // Each line is a bijection, so a change to any one word always changes the sum.
    std::uint32_t mixed = (words[i] ^ position) * 0x85EBCA6BU;
    mixed = (mixed ^ mixed >> 15) * 0xC2B2AE35U;
    sum += mixed ^ mixed >> 16;
  }
  return sum;
}

}  // namespace sapwood::format
