// Searches a tiny node across all its features at once. Most nodes of a full-depth tree are tiny, and for them the
// fixed cost of counting or sorting each feature is most of the work.
#include <type_traits>

#include "math/float_order.hpp"
#include "ranked/searcher.hpp"

namespace sapwood::detail {

void Searcher::allow_tiny(bool allowed) {
  // The work grows with the square of the rows, and a vector holds half as many doubles.
  const u32 rows = scan.search.sums.of_classes ? max_tiny_rows : 14;
  tiny_rows_ = allowed && vector_ != nullptr && strategy_ == Strategy::automatic ? rows : 0;
}

bool Searcher::is_tiny() const {
  const NodeSums& sums = scan.search.sums;
  if (sums.rows > tiny_rows_ || scan.search.min_leaf_weight > 1) return false;
  if (!sums.of_classes) return sums.weight <= max_tiny_value_weight;
  return sums.values <= max_tiny_classes && sums.weight <= max_tiny_class_weight;
}

template <class Key, class Sum, class Score>
bool Searcher::gather_tiny(const FeatureDraw& draw, bool may_be_missing, TinyNode<Key, Sum, Score>& node) const {
  const u32 lanes = vector_->lanes * 4 / static_cast<u32>(sizeof(Key));
  const u32 features = draw.size();
  const u32 stride = (features + lanes - 1) & ~(lanes - 1);
  const u32 count = rows_.count;
  auto* keys = static_cast<Key*>(tiny_);
  node.keys = keys;
  node.rows = count;
  node.stride = stride;
  node.scores = reinterpret_cast<Score*>(keys + std::size_t{count} * stride);
  if constexpr (std::is_same_v<Key, double>) {
    // Whole vectors, reading on into the next row: the spare lanes are never looked at.
    const RowTable table{rows_.codes, rows_.n_features, rows_.width, rows_.row_mask};
    if (draw.takes_all()) vector_->widen_rows(table, rows_.entries, count, stride, keys);
  }
  if (!std::is_same_v<Key, double> || !draw.takes_all()) {
    rows_.visit([&](const auto& row) {
      decltype(row(0)) codes[max_tiny_rows];
      for (u32 i = 0; i < count; ++i) codes[i] = row(i);
      for (u32 f = 0; f < features; ++f) {
        const std::size_t feature = draw.feature(f);
        for (std::size_t i = 0; i < count; ++i)
          keys[i * stride + f] = static_cast<Key>(static_cast<i32>(codes[i][feature]));
      }
    });
  }
  for (u32 f = 0; may_be_missing && f < features; ++f) {
    for (u32 i = 0; ways_[draw.feature(f)].key_of_first == missing_key && i < count; ++i) {
      if (keys[std::size_t{i} * stride + f] == 0) return false;
    }
  }
  return true;
}

template <class Key, class Sum, class Score>
void Searcher::choose_tiny(const FeatureDraw& draw, const TinyNode<Key, Sum, Score>& node) {
  const std::size_t stride = node.stride;
  const Score* best_of = node.scores + node.rows * stride;
  Score best = -1;
  for (u32 f = 0; f < draw.size(); ++f) best = greater(best, best_of[f]);
  if (best < 0) return;
  u64 first = UINT64_MAX;
  for (u32 f = 0; f < draw.size(); ++f) {
    first = lesser(first, (u64{draw.order(f)} << 32 | f) | (u64{0} - (best_of[f] < best ? 1 : 0)));
  }
  const auto lane = static_cast<u32>(first);
  const auto code_at = [&](u32 i) { return static_cast<u32>(static_cast<i32>(node.keys[i * stride + lane])); };
  u32 code = UINT32_MAX;
  for (u32 i = 0; i < node.rows; ++i)
    code = lesser(code, code_at(i) | (0U - (node.scores[i * stride + lane] < best ? 1 : 0)));

  // The cut goes through the scan like any other, which gives it its score in double.
  const NodeSums& sums = scan.search.sums;
  const u32 feature = draw.feature(lane);
  scan.start_pass(feature, static_cast<u32>(first >> 32), Missing::none);
  Quad* left = scan.scratch.running;
  // Less that of the cut and 1, the codes on its left wrap round to above those on its right.
  u32 gap = UINT32_MAX;
  if (sums.of_classes) {
    u32 packed = 0;
    for (u32 i = 0; i < node.rows; ++i) {
      packed += static_cast<u32>(node.sums[i]) & (0U - (code_at(i) <= code ? 1 : 0));
      gap = lesser(gap, code_at(i) - code - 1);
    }
    for (u32 k = 0; k < sums.values; ++k)
      words(left)[k] = packed >> k * tiny_class_bits & ((1U << tiny_class_bits) - 1);
  } else {
    QuadLanes sum{};
    for (u32 i = 0; i < node.rows; ++i) {
      sum += rows_.records[i].lanes & (u64{0} - (code_at(i) <= code ? 1 : 0));
      gap = lesser(gap, code_at(i) - code - 1);
    }
    left->lanes = sum;
  }
  scan.consider(left, code + ways_[feature].key_of_first);
  scan.best.next_key = scan.best.key + 1 + gap;
}

/// Two rows can be parted in only one way, so the first feature that tells them apart wins.
bool Searcher::search_pair(const FeatureDraw& draw) {
  return rows_.visit([&](const auto& row) {
    const auto* codes = row(0);
    const auto* others = row(1);
    u64 first = UINT64_MAX;
    for (u32 f = 0; f < draw.size(); ++f) {
      const u32 feature = draw.feature(f);
      first =
          lesser(first, (u64{draw.order(f)} << 32 | feature) | (u64{0} - (codes[feature] == others[feature] ? 1 : 0)));
    }
    if (first == UINT64_MAX) return true;
    const auto feature = static_cast<u32>(first);
    const u32 key = lesser(codes[feature], others[feature]) + ways_[feature].key_of_first;
    if (key == missing_key) return false;
    scan.start_pass(feature, static_cast<u32>(first >> 32), Missing::none);
    rows_.add_to(scan.scratch.running, codes[feature] < others[feature] ? 0 : 1, scan.search.sums);
    scan.consider(scan.scratch.running, key);
    scan.best.next_key = greater(codes[feature], others[feature]) + ways_[feature].key_of_first;
    return true;
  });
}

bool Searcher::search_tiny(const FeatureDraw& draw, bool may_be_missing) {
  const NodeSums& sums = scan.search.sums;
  if (sums.rows == 2) return search_pair(draw);
  if (sums.of_classes) {
    i32 packed[max_tiny_rows];
    TinyClasses node{nullptr, packed, 0, 0, 0, nullptr};
    if (!gather_tiny(draw, may_be_missing, node)) return false;
    for (u32 i = 0; i < node.rows; ++i) {
      const ClassRow row = rows_.class_rows[i];
      node.total += packed[i] = static_cast<i32>(row.weight << row.slot * tiny_class_bits);
    }
    vector_->score_tiny_classes(node, sums.values);
    choose_tiny(draw, node);
    return true;
  }
  const auto pack = [](const Quad* record) {
    return static_cast<double>(output_sum(record, 0) * 256 + words(record)[weight_word]);
  };
  double packed[max_tiny_rows];
  TinyValues node{nullptr, packed, pack(sums.total), 0, 0, nullptr};
  if (!gather_tiny(draw, may_be_missing, node)) return false;
  for (u32 i = 0; i < node.rows; ++i) packed[i] = pack(rows_.records + i);
  vector_->score_tiny_values(node);
  choose_tiny(draw, node);
  return true;
}

}  // namespace sapwood::detail
