// Sorts a tile's lists, and partitions them.
#include "sapwood/train/tiles/sorted_lists.hpp"

#include "train/data/keys.hpp"

namespace sapwood::detail {
namespace {

/// Moves the entries of `Lanes` neighbouring lists. All offsets are in bytes, so that a row's step both says which side
/// it takes and advances the left one. A right entry's place follows from how many before it went left.
template <u32 Lanes>
void move_entries(const u32* from, u32* to, std::size_t stride, u32 rows, u32 left_rows, const u8* steps) {
  std::size_t left[Lanes] = {};
  std::size_t if_none_left = left_rows * stride * 4;
  for (const u32* end = from + rows * stride; from != end; from += stride, if_none_left += stride * 4) {
#pragma GCC unroll 4
    for (u32 lane = 0; lane < Lanes; ++lane) {
      const u32 entry = from[lane];
      const std::size_t step = steps[entry & 0xFFFF];
      std::size_t right = if_none_left - left[lane];
      __asm__("" : "+r"(right));  // computed either way, so that the choice is not a branch
      *reinterpret_cast<u32*>(reinterpret_cast<u8*>(to + lane) + (step != 0 ? left[lane] : right)) = entry;
      left[lane] += step;
    }
  }
}

}  // namespace

SortedLists::SortedLists(const Setup& setup, const Arrays& arrays, u32 lanes)
    : arrays_(arrays),
      features_(setup.shape.features),
      lanes_(lanes),
      groups_((features_ + lanes - 1) / lanes),
      most_rows_(static_cast<u32>(minimum<u64>(cells_of(setup) / groups_ / lanes, setup.extent.tile_rows))),
      most_counted_(4 * setup.extent.tile_rows) {}

void SortedLists::sort_by_counting(u32 n_keys, List list) const {
  auto* starts = reinterpret_cast<SumWord*>(arrays_.pairs);
  const u32* keys = arrays_.keys;
  const u32 rows = rows_;
  __builtin_memset(starts, 0, std::size_t{n_keys} * 4);
  for (u32 row = 0; row < rows; ++row) ++starts[keys[row]];
  for (u32 key = 0, start = 0; key < n_keys; ++key) {
    const u32 count = starts[key];
    starts[key] = start;
    start += count;
  }
  for (u32 row = 0; row < rows; ++row) list[starts[keys[row]]++] = list_entry(keys[row], row);
}

/// Unless they are kept, keys are replaced by their ranks in the tile, which fit an entry.
void SortedLists::sort_by_radix(u32 bits, bool keep_keys, List list) const {
  const u32 rows = rows_;
  for (u32 row = 0; row < rows; ++row) arrays_.pairs[row] = make_pair(arrays_.keys[row], row);
  const Pair* sorted = radix_sort(arrays_.pairs, arrays_.pairs + rows, rows, bits, arrays_.counters);
  for (u32 i = 0, rank = 0, last = missing_key; i < rows; ++i) {
    rank += key_in(sorted[i]) != last ? 1 : 0;
    last = key_in(sorted[i]);
    list[i] = list_entry(keep_keys ? last : rank, position_in(sorted[i]));
  }
}

void SortedLists::sort(const NodeSplitter& splitter, const Node& node) {
  const Samples& samples = splitter.samples();
  const Dataset& data = splitter.data();
  const u32 rows = rows_ = node.rows();
  u32* keys = arrays_.keys;
  group_stride_ = std::size_t{rows} * lanes_;
  any_missing_ = false;
  Node root;
  root.depth = node.depth;
  for (u32 feature = 0; feature < features_; ++feature) {
    const bool categorical = data.is_categorical(feature);
    const bool is_small = size_of(data.features.element) < 4;
    u32 greatest = UINT32_MAX;
    if (const Ranks* ranks = splitter.ranks()) {
      const RankedColumn& column = ranks->column(feature);
      visit_codes(column.codes, column.width, [&](const auto* codes) {
        const u32* entries = samples.entries + node.begin;
        for (u32 i = 0, mask = samples.row_mask, first = column.key_of_first; i < rows; ++i)
          keys[i] = codes[entries[i] & mask] + first;
      });
      greatest = column.n_codes - 1 + column.key_of_first;
    } else {
      load_keys(data.features, feature, samples, node.begin, rows, keys);
      for (u32 i = 0; categorical && i < rows; ++i) {
        if (keys[i] != missing_key) keys[i] = number_of_key(is_small, keys[i]) + 1;
      }
      if (categorical || is_small) greatest = categorical ? format::max_categories : 2 * small_bias + 32768;
    }
    const List to = list(root, feature);
    if (greatest < minimum(minimum(most_counted_, 4 * rows + 256), 1U << 16)) {
      sort_by_counting(greatest + 1, to);
    } else {
      sort_by_radix(bit_width(greatest), categorical, to);
    }
    any_missing_ = any_missing_ || to.key(0) == missing_key;
  }
  // The lanes to spare hold a constant feature.
  for (u32 feature = features_; feature < groups_ * lanes_; ++feature) {
    const List spare = list(root, feature);
    for (u32 row = 0; row < rows; ++row) spare[row] = list_entry(1, row);
  }
}

void SortedLists::partition(const Node& node, u32 left_rows) const {
  const u32* from = arrays_.entries[node.depth & 1] + std::size_t{node.begin} * lanes_;
  u32* to = arrays_.entries[~node.depth & 1] + std::size_t{node.begin} * lanes_;
  const u32 rows = node.rows();
  for (u32 group = 0; group < groups_; ++group, from += group_stride_, to += group_stride_) {
    if (lanes_ == 2) move_entries<2>(from, to, 2, rows, left_rows, arrays_.steps);
    if (lanes_ == 4) move_entries<4>(from, to, 4, rows, left_rows, arrays_.steps);
    for (u32 lane = 0; lanes_ == 8 && lane < 8; lane += 4)
      move_entries<4>(from + lane, to + lane, 8, rows, left_rows, arrays_.steps);
  }
}

}  // namespace sapwood::detail
