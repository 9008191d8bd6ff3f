// The exact part of a scan.
#include "split/cut_scan.hpp"

namespace sapwood::detail {

Scratch::Scratch(unsigned char* start, const ScanLayout& at, u32 record_quads)
    : running(reinterpret_cast<Quad*>(start + at.running)),
      bounds(reinterpret_cast<float*>(start + at.bounds)),
      keys(reinterpret_cast<u32*>(start + at.keys)),
      index(reinterpret_cast<u32*>(start + at.index)),
      missing(reinterpret_cast<Quad*>(start + at.missing)),
      bins(reinterpret_cast<Quad*>(start + at.bins)),
      chunk(at.chunk),
      bin_quads(at.bin_count * record_quads) {
  clear_all(bins, bin_quads);
}

void CutScan::trim(u32& first, u32& last) const {
  const NodeSums& sums = search.sums;
  const auto rows_left_of = [&](u32 cut) {
    return words(scratch.running + std::size_t{cut + 1} * sums.quads)[sums.rows_word];
  };
  // The first cut from `first` on that has at least `rows` on its left, by a binary search without branches.
  const auto first_with = [&](u32 rows) {
    u32 cut = first;
    for (u32 size = last - first + 1; size > 1; size -= size / 2)
      cut += rows_left_of(cut + size / 2 - 1) < rows ? size / 2 : 0;
    return cut;
  };
  first = first_with(search.min_leaf_rows);
  last = first_with(sums.rows - search.min_leaf_rows + 1);
}

bool CutScan::consider(const Quad* left, u32 key) {
  const NodeSums& sums = search.sums;
  const u32 weight = weight_of(sums, left);
  if (lesser(weight, sums.weight - weight) < search.min_leaf_weight) return false;
  if (search.min_leaf_rows > 1) {
    const u32 rows = words(left)[sums.rows_word];
    if (lesser(rows, sums.rows - rows) < search.min_leaf_rows) return false;
  }
  const double score = search.formulas->score(sums, left, weight);
  if (score == -infinity || !best.loses_to(score, order_, side_, key)) return false;
  const bool constrained = search.constraint != nullptr && search.monotonic[feature_] != 0;
  if (constrained && !search.constraint->admits(search, feature_, left, weight, best.middle)) return false;

  best.score = score;
  best.feature = feature_;
  best.order = order_;
  best.key = key;
  best.next_key = 0;
  best.missing = side_;
  best.has_threshold = false;
  best.categorical = false;
  bar_ = search.formulas->bar(sums, score);
  return true;
}

}  // namespace sapwood::detail
