// Partitions a node's samples, and its presorted lists, stably and without a branch for each row.
#include "ranked/ranked_splitter.hpp"

namespace sapwood::detail {
namespace {

/// A move is a row's position within its child, with this bit set for the right one.
constexpr u32 moved_right = 1U << 31;

/// Every entry is stored on both sides, and only its own side moves on. Returns the size of the left one.
template <bool RecordMoves, class GoesLeft>
u32 move_entries(u32* entries, u32 count, u32* spill, u32* moves, GoesLeft goes_left) {
  std::size_t left = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const u32 entry = entries[i];
    const std::size_t to_left = goes_left(entry) ? 1 : 0;
    entries[left] = entry;
    spill[i - left] = entry;
    if constexpr (RecordMoves) {
      const auto right_move = static_cast<u32>(i - left) | moved_right;
      moves[i] = right_move ^ ((right_move ^ static_cast<u32>(left)) & static_cast<u32>(0 - to_left));
    }
    left += to_left;
  }
  __builtin_memcpy(entries + left, spill, (count - left) * 4);
  return static_cast<u32>(left);
}

void move_list(u32* list, u32 count, const u32* moves, u32* spill) {
  u32* left = list;
  u32* right = spill;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    const u32 move = moves[list[i]];
    const std::size_t to_right = move / moved_right;
    *left = move;
    *right = move & ~moved_right;
    right += to_right;
    left += 1 - to_right;
  }
  __builtin_memcpy(left, spill, static_cast<std::size_t>(right - spill) * 4);
}

/// Calls `visitor` with a function from an entry to its code. A node with a good part of all rows reads the feature's
/// own column. A smaller one reads its rows, which its search has just brought into the cache.
template <class Visitor>
auto visit_feature(const NodeRows& rows, const RankedColumn& column, u32 feature, bool by_column, Visitor visitor) {
  const std::size_t stride = by_column ? 1 : rows.n_features;
  return visit_codes(
      by_column ? column.codes : rows.codes, by_column ? column.width : rows.width, [&](const auto* codes) {
        return visitor([first = codes + (by_column ? 0 : feature), stride, mask = rows.row_mask](u32 entry) -> u32 {
          return first[(entry & mask) * stride];
        });
      });
}

constexpr u32 sparse_node = 64;

}  // namespace

u32 RankedSplitter::move_samples(const Node& node, const Cut& cut, bool record_moves) {
  const RankedColumn& column = ranks_.column(cut.feature);
  const auto move = [&](auto goes_left) {
    u32* entries = samples_.entries + node.begin;
    return record_moves ? move_entries<true>(entries, node.rows(), spill_, moves_, goes_left)
                        : move_entries<false>(entries, node.rows(), spill_, moves_, goes_left);
  };
  return visit_feature(rows_, column, cut.feature, node.rows() > n_rows_ / sparse_node, [&](auto code_of) {
    if (cut.categorical) return move([=, &cut](u32 entry) { return cut.sends_left(code_of(entry)); });
    // Less 1, the code of a missing value wraps round to the top, and so goes right.
    const u32 shift = cut.missing == Missing::right ? 1 - column.key_of_first : 0;
    const u32 last = cut.key - column.key_of_first - shift;
    return move([=](u32 entry) { return code_of(entry) - shift <= last; });
  });
}

void RankedSplitter::set_threshold(Cut& cut, const Node& right) const {
  const RankedColumn& column = ranks_.column(cut.feature);
  if (cut.has_threshold) {
    // A random threshold inside a bin moves to the gap before it, since the bin's rows all went right.
    if (cut.threshold >= column.least_of(cut.key + 1)) {
      cut.threshold = midpoint(column.greatest_of(cut.key), column.least_of(cut.key + 1));
    }
    return;
  }
  // How many codes lie between the cut and the least on its right. That of a missing value wraps round.
  const u32 next_code = cut.key - column.key_of_first + 1;
  const u32 gap = visit_feature(rows_, column, cut.feature, right.rows() > n_rows_ / sparse_node, [&](auto code_of) {
    u32 least = UINT32_MAX;
    for (u32 first = right.begin; first < right.end && least != 0; first += 32) {
      const u32 last = lesser(first + 32, right.end);
      for (u32 i = first; i < last; ++i) least = lesser(least, code_of(samples_.entries[i]) - next_code);
    }
    return least;
  });
  cut.threshold = gap >= column.n_codes ? __builtin_inff()
                                        : midpoint(column.greatest_of(cut.key), column.least_of(cut.key + 1 + gap));
}

void RankedSplitter::plant_lists(u32 rows, const Node& root) {
  constexpr u32 absent = UINT32_MAX;
  const bool in_place = root.end == rows && !search_.sums.of_classes;
  u32* position_of = moves_;
  if (!in_place) {
    __builtin_memset(position_of, 0xFF, std::size_t{rows} * 4);
    for (u32 i = 0; i < root.end; ++i) position_of[samples_.row(i)] = i;
  }
  share(u64{rows} * n_lists_, [&](u32 thread, u32 threads) {
    for (u32 feature = thread; feature < rows_.n_features; feature += threads) {
      if (ways_[feature].list == Way::none) continue;
      const u32* order = ranks_.column(feature).order;
      u32* out = list(ways_[feature].list);
      if (in_place) __builtin_memcpy(out, order, std::size_t{rows} * 4);
      for (u32 i = 0; !in_place && i < rows; ++i) {
        const u32 position = position_of[order[i]];
        *out = position;
        out += position != absent ? 1 : 0;
      }
    }
  });
}

// Each thread takes the features that it will search.
void RankedSplitter::partition_lists(const Node& node) {
  share(u64{node.rows()} * n_lists_, [&](u32 thread, u32 threads) {
    for (u32 feature = thread; feature < rows_.n_features; feature += threads) {
      const u32 index = ways_[feature].list;
      if (index != Way::none) move_list(list(index) + node.begin, node.rows(), moves_, searcher(thread).spare());
    }
  });
}

void RankedSplitter::partition(Node& node, Cut& cut, Node& left, Node& right, bool deeper) {
  const u32 tiny_rows = searcher(0).tiny_rows();
  const bool may_keep_lists = node.presorted && deeper && node.rows() > tiny_rows + 1;
  left.end = right.begin = node.begin + move_samples(node, cut, may_keep_lists);
  if (!cut.categorical) set_threshold(cut, right);
  left.presorted = right.presorted = may_keep_lists && greater(left.rows(), right.rows()) > tiny_rows;
  if (left.presorted) partition_lists(node);
  if (node.histogram >= 0) pass_histogram_on(node, left, right, deeper);
}

}  // namespace sapwood::detail
