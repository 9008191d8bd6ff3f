// Sorts each lane of up to 48 vectors, by Batcher's odd-even merging network. The templates unroll it depth first, so
// that most comparisons find their vectors in registers.
#pragma once

#include "simd/vector_types.hpp"

namespace sapwood::detail {

/// A network for a power of two, less the comparisons that reach beyond `Size`.
template <class Isa, u32 Size>
struct SortingNetwork {
  using I = Ints<Isa>;

  template <u32 Low, u32 High>
  [[gnu::always_inline]] static void order(I* v) {
    if constexpr (High < Size) {
      const I least = xsimd::min(v[Low], v[High]);
      v[High] = xsimd::max(v[Low], v[High]);
      v[Low] = least;
    }
  }

  template <u32 First, u32 End, u32 Step>
  [[gnu::always_inline]] static void order_neighbours(I* v) {
    if constexpr (First + Step < End) {
      order<First, First + Step>(v);
      order_neighbours<First + 2 * Step, End, Step>(v);
    }
  }

  /// Merges the two sorted halves of First, First + Step, ... up to First + Span.
  template <u32 First, u32 Span, u32 Step>
  [[gnu::always_inline]] static void merge(I* v) {
    if constexpr (2 * Step >= Span) {
      order<First, First + Step>(v);
    } else {
      merge<First, Span, 2 * Step>(v);
      merge<First + Step, Span, 2 * Step>(v);
      order_neighbours<First + Step, First + Span, Step>(v);
    }
  }

  template <u32 First, u32 Span>
  [[gnu::always_inline]] static void sort_span(I* v) {
    if constexpr (Span > 1 && First < Size) {
      sort_span<First, Span / 2>(v);
      sort_span<First + Span / 2, Span / 2>(v);
      if constexpr (First + Span / 2 < Size) merge<First, Span, 1>(v);
    }
  }

  /// Fills `v` up to `Size` with the greatest number.
  [[gnu::noinline]] static void sort(I* v, u32 count) {
    for (u32 i = count; i < Size; ++i) v[i] = I(INT32_MAX);
    sort_span<0, 64>(v);
  }
};

/// `v` has room for 48.
template <class Isa>
[[gnu::always_inline]] inline void sort_lanes(Ints<Isa>* v, u32 count) {
  if (count <= 2) return SortingNetwork<Isa, 2>::sort(v, count);
  if (count <= 4) return SortingNetwork<Isa, 4>::sort(v, count);
  if (count <= 8) return SortingNetwork<Isa, 8>::sort(v, count);
  if (count <= 12) return SortingNetwork<Isa, 12>::sort(v, count);
  if (count <= 16) return SortingNetwork<Isa, 16>::sort(v, count);
  if (count <= 24) return SortingNetwork<Isa, 24>::sort(v, count);
  if (count <= 32) return SortingNetwork<Isa, 32>::sort(v, count);
  SortingNetwork<Isa, 48>::sort(v, count);
}

}  // namespace sapwood::detail
