// Scales regression targets to integer levels, and gets real figures back from them. Every result depends on the
// node's set of rows, and not on their order.
#include "tree/samples.hpp"

namespace sapwood::detail {
namespace {

/// Levels start out spanning about 2^30, and are scaled afresh in a node where they span less than this.
constexpr i64 least_span = 1 << 22;
/// Levels that rounded nothing serve until their sums of squares would start to cancel.
constexpr i64 least_exact_span = 1 << 15;

/// Whether the node's levels can stay. Mostly its first two rows show that.
bool levels_suffice(const Samples& samples, const Node& node) {
  const std::size_t outputs = samples.targets.columns;
  const i64 enough = node.exact_levels ? least_exact_span : least_span;
  for (u32 output = 0; output < outputs; ++output) {
    i64 least = samples.levels[samples.row(node.begin) * outputs + output];
    i64 greatest = least;
    for (u32 i = node.begin + 1; i < node.end; ++i) {
      const i64 level = samples.levels[samples.row(i) * outputs + output];
      least = lesser(least, level);
      greatest = greater(greatest, level);
      const i64 span = samples.uncentred && least != greatest ? greater(greatest, -least) : greatest - least;
      if (span >= enough) return true;
    }
  }
  return false;
}

struct Range {
  double least = infinity;
  double greatest = -infinity;
};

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
  for_each_target(samples, node, output, [&](std::size_t /*row*/, double target) {
    range.least = lesser(range.least, target);
    range.greatest = greater(range.greatest, target);
  });
  return range;
}

/// Returns whether the levels are exact.
bool set_levels(const Samples& samples, const Node& node, u32 output, Range range, double scale) {
  const std::size_t outputs = samples.targets.columns;
  i32* levels = samples.levels + output;
  const double centre = samples.uncentred ? 0 : (range.least + range.greatest) * 0.5;
  u64 lost = 0;
  for_each_target(samples, node, output, [=, &lost](std::size_t row, double target) {
    const double level = (target - centre) * scale;
    levels[row * outputs] = nearest_int(level);
    lost |= bit_cast<u64>((level + rounder) - rounder - level);
  });
  if (!samples.uncentred || range.least < 0) return lost == 0;
  // A positive count must not pass for none.
  for_each_target(samples, node, output, [=](std::size_t row, double target) {
    if (target > 0 && levels[row * outputs] == 0) levels[row * outputs] = 1;
  });
  return lost == 0;
}

/// Calls `visit(row, weight, level)` for each of the node's rows.
template <class Visit>
void for_each_level(const Samples& samples, const Node& node, u32 output, Visit visit) {
  const std::size_t outputs = samples.targets.columns;
  const i32* levels = samples.levels + output;
  samples.for_each(node.begin, node.end, [&](std::size_t /*i*/, u32 row, u32 weight) {
    visit(row, i64{weight}, i64{levels[row * outputs]});
  });
}

}  // namespace

bool refresh_levels(const Samples& samples, Node& node) {
  const bool is_root = node.target_unit == 0;
  if (!is_root && node.rows() == 1) return false;
  if (!is_root && levels_suffice(samples, node)) return true;

  const u32 outputs = samples.targets.columns;
  Range range;
  bool differ = false;
  double reach = 0;
  for (u32 output = 0; output < outputs; ++output) {
    range = range_of(samples, node, output);
    differ = differ || range.least != range.greatest;
    const double size = greater(range.greatest, -range.least);
    // The centre is rounded, so it may lie at an end of the range.
    reach = greater(reach, samples.uncentred ? size : range.greatest - range.least);
  }
  if (!differ && !is_root) return false;

  // The floor keeps the square of the unit from vanishing.
  const int exponent = reach == 0 ? 0 : greater(exponent_of(reach) - 29, -400);
  node.target_unit = power_of_two(exponent);
  node.rescaled = node.exact_levels = true;
  for (u32 output = outputs; output-- > 0;) {
    if (output + 1 != outputs) range = range_of(samples, node, output);
    if (!set_levels(samples, node, output, range, power_of_two(-exponent))) node.exact_levels = false;
  }
  return differ;
}

// The centre is not kept. The mean is measured from the target of the first row, and so is exact if all are equal.
Moments moments_of(const Samples& samples, const Node& node, u32 output) {
  const std::size_t outputs = samples.targets.columns;
  if (node.rows() == 1) {
    const u32 row = samples.row(node.begin);
    return {static_cast<double>(samples.weight(node.begin)), samples.targets.at<double>(row, output),
            static_cast<double>(samples.levels[row * outputs + output]), 0};
  }
  // The squares are added up twice: modulo 2^64, and without their low halves. Together those give the whole sum.
  u32 first = UINT32_MAX;
  i64 weight = 0;
  i64 sum = 0;
  u64 wrapped = 0;
  u64 high = 0;
  for_each_level(samples, node, output, [&](u32 row, i64 w, i64 level) {
    first = lesser(first, row);
    weight += w;
    sum += w * level;
    wrapped += static_cast<u64>(w) * static_cast<u64>(level * level);
    high += static_cast<u64>(w * (level * level >> 32));
  });
  const auto real = [](auto x) { return static_cast<double>(static_cast<i64>(x)); };
  const i32 first_level = samples.levels[first * outputs + output];
  const double from_first = real(sum - first_level * weight) / real(weight);
  const double mean_level = first_level + from_first;
  // Equal levels have no variance, whatever the rounding.
  const bool equal =
      from_first == 0 && wrapped == static_cast<u64>(weight) * static_cast<u64>(i64{first_level} * first_level);
  const double squares = real(high) * 0x1p32 + real(wrapped - (high << 32));
  return {real(weight), samples.targets.at<double>(first, output) + from_first * node.target_unit, mean_level,
          equal ? 0 : greater(squares / real(weight) - mean_level * mean_level, 0.0)};
}

double mean_of(const Samples& samples, const Node& node, u32 output) {
  const Range range = range_of(samples, node, output);
  if (range.least == range.greatest) return range.least;
  const int exponent = greater(exponent_of(range.greatest - range.least) - 29, -400);
  i64 weight = 0;
  i64 sum = 0;
  for (u32 i = node.begin; i < node.end; ++i) {
    const double above_least = samples.targets.at<double>(samples.row(i), output) - range.least;
    weight += samples.weight(i);
    sum += i64{samples.weight(i)} * nearest_int(above_least * power_of_two(-exponent));
  }
  return range.least + static_cast<double>(sum) / static_cast<double>(weight) * power_of_two(exponent);
}

double squared_error_of(const Samples& samples, const Node& node) {
  double error = 0;
  for (u32 output = 0; output < samples.targets.columns; ++output) error += moments_of(samples, node, output).variance;
  return error / samples.targets.columns;
}

double poisson_deviance_of(const Samples& samples, const Node& node) {
  double deviance = 0;
  for (u32 output = 0; output < samples.targets.columns; ++output) {
    const Moments moments = moments_of(samples, node, output);
    // A term is under 2^36 in size, so a sixteenth of it times the weight fits.
    i64 sum = 0;
    for_each_level(samples, node, output, [&](u32 /*row*/, i64 w, i64 level) {
      const auto x = static_cast<double>(level);
      if (level > 0) sum += w * static_cast<i64>(nearest(x * log(x / moments.mean_level) / 16));
    });
    deviance += greater(static_cast<double>(sum) * 16 / moments.weight, 0.0);
  }
  return deviance / samples.targets.columns;
}

}  // namespace sapwood::detail
