// Ranks a node's targets, and chooses the step that they are measured in.
#include "sapwood/train/data/order_statistics.hpp"

#include "base/heap.hpp"
#include "base/math.hpp"

namespace sapwood::detail {

OrderStatistics::OrderStatistics(const Setup& /*setup*/, const Arrays& memory, const Samples& samples)
    : arrays(memory), samples_(samples) {}

Pair* OrderStatistics::sort_pairs(u32 bits) const {
  Pair* pairs = arrays.pairs;
  if (rows_ > most_inserted) return radix_sort(pairs, pairs + rows_, rows_, bits, arrays.counters);
  for (u32 i = 1; i < rows_; ++i) {
    const u64 pair = pairs[i];
    u32 place = i;
    for (; place > 0 && pairs[place - 1] > pair; --place) pairs[place] = pairs[place - 1];
    pairs[place] = pair;
  }
  return pairs;
}

double OrderStatistics::target_at(u32 output, u32 rank) const {
  const u32 position = arrays.position_of[std::size_t{output} * rows_ + rank];
  return samples_.targets.at<double>(samples_.row(begin_ + position), output);
}

/// By the quantised targets, and then by the real ones within each run that quantising has made equal.
void OrderStatistics::rank_output(u32 output) const {
  for (u32 i = 0; i < rows_; ++i) {
    const i32 quantised = samples_.quantised[std::size_t{samples_.row(begin_ + i)} * outputs() + output];
    arrays.pairs[i] = make_pair(static_cast<u32>(quantised) + (1U << 30), i);
  }
  const Pair* sorted = sort_pairs(32);
  u32* positions = arrays.position_of + std::size_t{output} * rows_;
  for (u32 rank = 0; rank < rows_; ++rank) positions[rank] = position_in(sorted[rank]);
  for (u32 first = 0, end = 1; first < rows_; first = end++) {
    bool in_order = true;
    for (; end < rows_ && key_in(sorted[end]) == key_in(sorted[first]); ++end) {
      in_order = in_order && target_at(output, end - 1) <= target_at(output, end);
    }
    if (in_order) continue;
    heap_sort(
        end - first, [&](u32 i, u32 j) { return target_at(output, first + i) < target_at(output, first + j); },
        [&](u32 i, u32 j) { exchange(positions[first + i], positions[first + j]); });
  }
  for (u32 rank = 0; rank < rows_; ++rank) arrays.rank_of[std::size_t{output} * rows_ + positions[rank]] = rank;
}

double OrderStatistics::median_of(u32 output) const { return target_at(output, rows_ / 2); }

/// The sum of weight x distance from the median. Equal targets are taken together, so that their order does not matter.
double OrderStatistics::deviation_of(u32 output) const {
  const double median = median_of(output);
  double sum = 0;
  double last = median;
  u32 run_weight = 0;
  for (u32 rank = 0; rank < rows_; ++rank) {
    const double target = target_at(output, rank);
    if (target != last) {
      sum += run_weight * absolute(last - median);
      run_weight = 0;
      last = target;
    }
    run_weight += weight(arrays.position_of[std::size_t{output} * rows_ + rank]);
  }
  return sum + run_weight * absolute(last - median);
}

void OrderStatistics::rank(const Node& node) {
  begin_ = node.begin;
  rows_ = node.rows();
  double deviation = 0;
  for (u32 output = 0; output < outputs(); ++output) {
    rank_output(output);
    deviation += deviation_of(output);
  }
  // The sizes add up to less than 2^59, which leaves room for the few sums of such sums that a loss takes.
  const int exponent = maximum(exponent_of(deviation) - 58, -1000);
  step_ = power_of_two(exponent) / node.target_unit;
  for (u32 output = 0; output < outputs(); ++output) {
    const double median = median_of(output);
    i64* steps = arrays.steps + std::size_t{output} * rows_;
    for (u32 rank = 0; rank < rows_; ++rank) {
      steps[rank] = static_cast<i64>((target_at(output, rank) - median) * power_of_two(-exponent));
    }
  }
}

void OrderStatistics::start_side(u32 output) {
  output_ = output;
  side_ = {};
  for (u32 i = 1; i <= rows_; ++i) arrays.partial_totals[i] = {};
}

}  // namespace sapwood::detail
