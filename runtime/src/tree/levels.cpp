// Scales regression targets to integer levels, and gets real figures back from them. Every result depends on the
// node's set of rows, and not on their order.
#include "tree/samples.hpp"

namespace sapwood::detail {
namespace {

/// Levels start out spanning about 2^30, and are scaled afresh in a node where they span less than this.
constexpr i64 least_span = 1 << 22;

/// Whether the node's levels can stay. Mostly its first two rows show that.
bool levels_suffice(const Samples& samples, const Node& node) {
  const std::size_t outputs = samples.targets.columns;
  for (u32 output = 0; output < outputs; ++output) {
    i64 least = samples.levels[samples.row(node.begin) * outputs + output];
    i64 greatest = least;
    for (u32 i = node.begin + 1; i < node.end; ++i) {
      const i64 level = samples.levels[samples.row(i) * outputs + output];
      least = lesser(least, level);
      greatest = greater(greatest, level);
      const i64 span = samples.uncentred && least != greatest ? greater(greatest, -least) : greatest - least;
      if (span >= least_span) return true;
    }
  }
  return false;
}

struct Range {
  double least = infinity;
  double greatest = -infinity;
};

/// Calls `visit(row, target)` for each of the node's rows.
template <class Visit>
void for_each_target(const Samples& samples, const Node& node, u32 output, Visit visit) {
  const Matrix& targets = samples.targets;
  const u32* entries = samples.entries;
  const u32 mask = samples.row_mask;
  const std::size_t stride = targets.row_stride;
  const u32 end = node.end;
  targets.visit([&](const auto* values) {
    values += output * targets.column_stride;
    for (u32 i = node.begin; i < end; ++i) {
      const u32 row = entries[i] & mask;
      visit(row, static_cast<double>(values[row * stride]));
    }
  });
}

Range range_of(const Samples& samples, const Node& node, u32 output) {
  Range range;
  for_each_target(samples, node, output, [&](u32 /*row*/, double target) {
    range.least = lesser(range.least, target);
    range.greatest = greater(range.greatest, target);
  });
  return range;
}

void set_levels(const Samples& samples, const Node& node, u32 output, Range range, double scale) {
  const std::size_t outputs = samples.targets.columns;
  i32* levels = samples.levels + output;
  const double centre = samples.uncentred ? 0 : (range.least + range.greatest) * 0.5;
  for_each_target(samples, node, output,
                  [=](u32 row, double target) { levels[row * outputs] = nearest_int((target - centre) * scale); });
  if (!samples.uncentred || range.least < 0) return;
  // A positive count must not pass for none.
  for_each_target(samples, node, output, [=](u32 row, double target) {
    if (target > 0 && levels[row * outputs] == 0) levels[row * outputs] = 1;
  });
}

/// Calls `visit(weight, level)` for each of the node's rows.
template <class Visit>
void for_each_level(const Samples& samples, const Node& node, u32 output, Visit visit) {
  const std::size_t outputs = samples.targets.columns;
  for (u32 i = node.begin; i < node.end; ++i) {
    visit(i64{samples.weight(i)}, i64{samples.levels[samples.row(i) * outputs + output]});
  }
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
  node.rescaled = true;
  for (u32 output = outputs; output-- > 0;) {
    if (output + 1 != outputs) range = range_of(samples, node, output);
    set_levels(samples, node, output, range, power_of_two(-exponent));
  }
  return differ;
}

// The centre is not kept. The mean is measured from the target of the first row, and so is exact if all are equal.
Moments moments_of(const Samples& samples, const Node& node, u32 output) {
  u32 first = UINT32_MAX;
  i64 weight = 0;
  i64 sum = 0;
  const std::size_t outputs = samples.targets.columns;
  for (u32 i = node.begin; i < node.end; ++i) {
    const u32 row = samples.row(i);
    first = lesser(first, row);
    weight += samples.weight(i);
    sum += i64{samples.weight(i)} * samples.levels[row * outputs + output];
  }
  const i32 first_level = samples.levels[first * outputs + output];
  const double from_first = static_cast<double>(sum - first_level * weight) / static_cast<double>(weight);
  return {static_cast<double>(weight), samples.targets.at<double>(first, output) + from_first * node.target_unit,
          first_level + from_first};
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
  for (u32 output = 0; output < samples.targets.columns; ++output) {
    // The squares are added up in two halves of 31 bits, neither of which can overflow.
    i64 weight = 0;
    i64 sum = 0;
    i64 high = 0;
    i64 low = 0;
    for_each_level(samples, node, output, [&](i64 w, i64 level) {
      weight += w;
      sum += w * level;
      high += w * (level * level >> 31);
      low += w * (level * level & INT32_MAX);
    });
    const double mean = static_cast<double>(sum) / static_cast<double>(weight);
    const double squares = static_cast<double>(high) * 0x1p31 + static_cast<double>(low);
    error += greater(squares / static_cast<double>(weight) - mean * mean, 0.0);
  }
  return error / samples.targets.columns;
}

double poisson_deviance_of(const Samples& samples, const Node& node) {
  double deviance = 0;
  for (u32 output = 0; output < samples.targets.columns; ++output) {
    const Moments moments = moments_of(samples, node, output);
    // A term is under 2^36 in size, so a sixteenth of it times the weight fits.
    i64 sum = 0;
    for_each_level(samples, node, output, [&](i64 w, i64 level) {
      const auto x = static_cast<double>(level);
      if (level > 0) sum += w * static_cast<i64>(nearest(x * log(x / moments.mean_level) / 16));
    });
    deviance += greater(static_cast<double>(sum) * 16 / moments.weight, 0.0);
  }
  return deviance / samples.targets.columns;
}

}  // namespace sapwood::detail
