// The exact part of a scan, and the scalar forms of its loops.
#include "sapwood/train/search/cut_scan.hpp"

#include "simd/kernels.hpp"

namespace sapwood::detail {

namespace {

void accumulate_plainly(const Block* records, const u32* index, u32 count, u32 blocks, Block* running) {
  const u32 halves = 2 * blocks;
  auto* out = reinterpret_cast<SumWide*>(running);
  for (u32 half = 0; half < halves; half += 2) {
    const auto* in = reinterpret_cast<const SumWide*>(records) + half;
    SumWide* at = out + half;
    i64 low = at[0];
    i64 high = at[1];
    for (u32 i = 0; i < count; ++i) {
      const SumWide* record = in + std::size_t{index[i]} * halves;
      at += halves;
      at[0] = low += record[0];
      at[1] = high += record[1];
    }
  }
}

}  // namespace

u32 find_reaching_plainly(const float* bounds, u32 from, u32 count, float least) {
  while (from < count && bounds[from] < least) ++from;
  return from;
}

void NodeSearch::use(const Kernels& kernels) {
  accumulate = or_scalar(kernels.accumulate, accumulate_plainly);
  find_reaching = or_scalar(kernels.find_reaching, find_reaching_plainly);
  const bool has_vector_bound = criterion->vector_bound != nullptr && (sums.of_classes || sums.values == 1);
  bound = has_vector_bound ? or_scalar(kernels.*criterion->vector_bound, criterion->bound) : criterion->bound;
}

void CutScan::add_up(const Samples& samples, u32 begin, u32 end, Block* sum) const {
  clear(sum, search.sums.blocks);
  // Every sample goes to bin 0.
  for (u32 i = 0, most = minimum(scratch.chunk, end - begin); i < most; ++i) scratch.keys[i] = 0;
  for (; begin < end; begin += scratch.chunk) {
    search.add_samples(samples, search.sums, begin, minimum(scratch.chunk, end - begin), scratch.keys, sum);
  }
}

void CutScan::trim(u32& first, u32& last) const {
  const NodeSums& sums = search.sums;
  const auto rows_left_of = [&](u32 cut) {
    return words(scratch.running + std::size_t{cut + 1} * sums.blocks)[sums.rows_word];
  };
  // Two binary searches without branches, side by side, for the first cuts with enough and with too many on the left.
  const u32 enough = search.min_leaf_rows;
  const u32 too_many = sums.rows - enough + 1;
  u32 low = first;
  u32 high = first;
  for (u32 size = last - first + 1; size > 1; size -= size / 2) {
    low += rows_left_of(low + size / 2 - 1) < enough ? size / 2 : 0;
    high += rows_left_of(high + size / 2 - 1) < too_many ? size / 2 : 0;
  }
  first = low;
  last = high;
}

bool CutScan::consider(const Block* left, u32 key) {
  const NodeSums& sums = search.sums;
  const u32 weight = weight_of(sums, left);
  if (!leaves_enough(weight, words(left)[sums.rows_word])) return false;
  const double score = search.criterion->score(sums, left, weight);
  if (score == -infinity || !would_win(score, key)) return false;
  if (is_constrained() && !search.constraint->admits(search, feature_, left, weight, best.middle)) return false;
  take(score, key);
  least_bound_ = search.criterion->least_bound(sums, score);
  return true;
}

}  // namespace sapwood::detail
