// A binary heap over positions, and the sort that it gives: neither needs memory or recursion.
#pragma once

#include "sapwood/base/numbers.hpp"

namespace sapwood::detail {

/// `less(i, j)` compares the items at two positions, and `swap(i, j)` exchanges them. The greatest is at 0.
template <class Less, class Swap>
void sift_down(std::uint32_t at, std::uint32_t count, const Less& less, const Swap& swap) {
  for (std::uint32_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
    if (child + 1 < count && less(child, child + 1)) ++child;
    if (!less(at, child)) return;
    swap(at, child);
  }
}

template <class Less, class Swap>
void sift_up(std::uint32_t at, const Less& less, const Swap& swap) {
  for (; at > 0 && less((at - 1) / 2, at); at = (at - 1) / 2) swap((at - 1) / 2, at);
}

template <class Less, class Swap>
void heap_sort(std::uint32_t count, const Less& less, const Swap& swap) {
  for (std::uint32_t unheaped = count / 2; count > 1;) {
    if (unheaped > 0) {
      --unheaped;
    } else {
      swap(0, --count);
    }
    sift_down(unheaped, count, less, swap);
  }
}

}  // namespace sapwood::detail
