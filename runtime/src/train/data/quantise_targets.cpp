// Quantises regression targets, and gets real figures back from them. Every result depends on the node's
// set of rows, and not on their order.
#include "base/math.hpp"
#include "sapwood/train/data/samples.hpp"

namespace sapwood::detail {
namespace {

/// Whether the node's quantised targets can stay. Mostly its first two rows show that.
bool is_precise_enough(const Samples& samples, const Node& node) {
  const std::size_t outputs = samples.targets.columns;
  for (u32 output = 0; output < outputs; ++output) {
    i64 least = samples.quantised[samples.row(node.begin) * outputs + output];
    i64 greatest = least;
    for (u32 i = node.begin + 1; i < node.end; ++i) {
      const i64 value = samples.quantised[samples.row(i) * outputs + output];
      least = minimum(least, value);
      greatest = maximum(greatest, value);
      if (span_enough(samples, node, least, greatest)) return true;
    }
  }
  return false;
}

template <class Target, class Visit>
void for_each_of(const Target* values, const Samples& samples, const Node& node, Visit visit) {
  const u32* entries = samples.entries;
  const u32 mask = samples.row_mask;
  const u32 rows = samples.targets.rows;
  const std::size_t stride = samples.targets.row_stride;
  // A root that has every row reads them straight through, which vectorises.
  if (node.rows() == rows && stride == 1) {
    for (std::size_t row = 0; row < rows; ++row) visit(row, static_cast<double>(values[row]));
    return;
  }
  for (u32 i = node.begin, end = node.end; i < end; ++i) {
    const std::size_t row = entries[i] & mask;
    visit(row, static_cast<double>(values[row * stride]));
  }
}

/// Calls `visit(row, target)` for each of the node's rows.
template <class Visit>
void for_each_target(const Samples& samples, const Node& node, u32 output, Visit visit) {
  samples.targets.visit(
      [&](const auto* values) { for_each_of(values + output * samples.targets.column_stride, samples, node, visit); });
}

Range range_of(const Samples& samples, const Node& node, u32 output) {
  Range range;
  for_each_target(samples, node, output, [&](std::size_t /*row*/, double target) { range.include(target); });
  return range;
}

/// Returns whether nothing was rounded.
bool quantise_output(const Samples& samples, const Node& node, u32 output, Range range, double scale) {
  const std::size_t outputs = samples.targets.columns;
  i32* quantised = samples.quantised + output;
  const double centre = samples.uncentred ? 0 : (range.least + range.greatest) * 0.5;
  u64 lost = 0;
  for_each_target(samples, node, output, [=, &lost](std::size_t row, double target) {
    const double value = (target - centre) * scale;
    quantised[row * outputs] = nearest_int(value);
    lost |= bit_cast<u64>((value + rounder) - rounder - value);
  });
  if (!samples.uncentred || range.least < 0) return lost == 0;
  // A positive count must not pass for none.
  for_each_target(samples, node, output, [=](std::size_t row, double target) {
    if (target > 0 && quantised[row * outputs] == 0) quantised[row * outputs] = 1;
  });
  return lost == 0;
}

/// Over a node's quantised targets.
struct PowerSums {
  u32 first_row = UINT32_MAX;
  i64 weight = 0;
  i64 sum = 0;
  /// The squares are added up twice: modulo 2^64, and without their low halves. Together those give the whole sum.
  u64 wrapped = 0;
  u64 high = 0;

  [[gnu::always_inline]] void add(u32 row, i64 value, i64 w) {
    first_row = minimum(first_row, row);
    weight += w;
    sum += w * value;
    wrapped += static_cast<u64>(w) * static_cast<u64>(value * value);
    high += static_cast<u64>(w * (value * value >> 32));
  }
};

PowerSums power_sums(const Samples& samples, const Node& node, u32 output) {
  const std::size_t outputs = samples.targets.columns;
  const i32* quantised = samples.quantised + output;
  PowerSums sums;
#if !defined(__OPTIMIZE_SIZE__)
  // In boosting's large leaves each row counts once, which leaves one product of the four.
  if (node.rows() >= 64 && outputs == 1 && samples.weights == nullptr) {
    const u32* begin = samples.entries + node.begin;
    const u32* end = samples.entries + node.end;
    u32 any = 0;
    for (const u32* at = begin; at != end; ++at) any |= *at;
    if (any >> samples.row_bits == 1) {
      const u32 mask = samples.row_mask;
      for (const u32* at = begin; at != end; ++at) sums.add(*at & mask, quantised[*at & mask], 1);
      return sums;
    }
  }
#endif
  samples.for_each(node.begin, node.end,
                   [&](std::size_t /*i*/, u32 row, i64 w) { sums.add(row, quantised[row * outputs], w); });
  return sums;
}

}  // namespace

bool quantise_targets(const Samples& samples, Node& node) {
  const bool is_root = node.target_unit == 0;
  if (!is_root && node.rows() == 1) return false;
  if (!is_root && is_precise_enough(samples, node)) return true;

  const u32 outputs = samples.targets.columns;
  Range range;
  bool differ = false;
  double reach = 0;
  for (u32 output = 0; output < outputs; ++output) {
    range = range_of(samples, node, output);
    differ = differ || range.least != range.greatest;
    const double size = range.magnitude();
    // The centre is rounded, so it may lie at an end of the range.
    reach = maximum(reach, samples.uncentred ? size : range.span());
  }
  if (!differ && !is_root) return false;

  // The floor keeps the square of the unit from vanishing.
  const int exponent = reach == 0 ? 0 : maximum(exponent_of(reach) - 29, -400);
  node.target_unit = power_of_two(exponent);
  node.rescaled = node.exactly_quantised = true;
  for (u32 output = outputs; output-- > 0;) {
    if (output + 1 != outputs) range = range_of(samples, node, output);
    if (!quantise_output(samples, node, output, range, power_of_two(-exponent))) node.exactly_quantised = false;
  }
  return differ;
}

// The centre is not kept. The mean is measured from the target of the first row, and so is exact if all are equal.
Moments moments_of(const Samples& samples, const Node& node, u32 output) {
  const std::size_t outputs = samples.targets.columns;
  if (node.rows() == 1) {
    const u32 row = samples.row(node.begin);
    return {static_cast<double>(samples.weight(node.begin)), samples.targets.at<double>(row, output),
            static_cast<double>(samples.quantised[row * outputs + output]), 0};
  }
  const auto [first, weight, sum, wrapped, high] = power_sums(samples, node, output);
  const auto real = [](auto x) { return static_cast<double>(static_cast<i64>(x)); };
  const i32 first_value = samples.quantised[first * outputs + output];
  const double from_first = real(sum - first_value * weight) / real(weight);
  const double quantised_mean = first_value + from_first;
  // Equal targets have no variance, whatever the rounding.
  const bool equal =
      from_first == 0 && wrapped == static_cast<u64>(weight) * static_cast<u64>(i64{first_value} * first_value);
  const double squares = real(high) * 0x1p32 + real(wrapped - (high << 32));
  return {real(weight), samples.targets.at<double>(first, output) + from_first * node.target_unit, quantised_mean,
          equal ? 0 : maximum(squares / real(weight) - quantised_mean * quantised_mean, 0.0)};
}

double mean_of(const Samples& samples, const Node& node, u32 output) {
  const Range range = range_of(samples, node, output);
  if (range.least == range.greatest) return range.least;
  const int exponent = maximum(exponent_of(range.span()) - 29, -400);
  i64 weight = 0;
  i64 sum = 0;
  for (u32 i = node.begin; i < node.end; ++i) {
    const double above_least = samples.targets.at<double>(samples.row(i), output) - range.least;
    weight += samples.weight(i);
    sum += i64{samples.weight(i)} * nearest_int(above_least * power_of_two(-exponent));
  }
  return range.least + static_cast<double>(sum) / static_cast<double>(weight) * power_of_two(exponent);
}

}  // namespace sapwood::detail
