// Searches a tiny node across all its features at once. Most nodes of a full-depth tree are tiny, and for them the
// fixed cost of counting or sorting each feature is most of the work.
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
  rows_.visit([&](const auto& row) {
    for (u32 i = 0; i < count; ++i) {
      const auto* codes = row(i);
      Key* out = keys + std::size_t{i} * stride;
      if (draw.takes_all()) {
        // Whole vectors, reading on into the next row: the spare lanes are never looked at.
        for (u32 f = 0; f < stride; f += 4) {
          for (u32 j = 0; j < 4; ++j) out[f + j] = static_cast<Key>(static_cast<i32>(codes[f + j]));
        }
      } else {
        for (u32 f = 0; f < features; ++f) out[f] = static_cast<Key>(static_cast<i32>(codes[draw.feature(f)]));
      }
    }
  });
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
  if (sums.of_classes) {
    u32 packed = 0;
    for (u32 i = 0; i < node.rows; ++i) packed += static_cast<u32>(node.sums[i]) & (0U - (code_at(i) <= code ? 1 : 0));
    for (u32 k = 0; k < sums.values; ++k)
      words(left)[k] = packed >> k * tiny_class_bits & ((1U << tiny_class_bits) - 1);
  } else {
    QuadLanes sum{};
    for (u32 i = 0; i < node.rows; ++i) sum += lanes(rows_.records[i]) & (u64{0} - (code_at(i) <= code ? 1 : 0));
    lanes(*left) = sum;
  }
  scan.consider(left, code + ways_[feature].key_of_first);
}

bool Searcher::search_tiny(const FeatureDraw& draw, bool may_be_missing) {
  const NodeSums& sums = scan.search.sums;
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
