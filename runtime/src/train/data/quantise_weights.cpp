// Scales real weights to integers. The result depends on the node's set of rows, and not on their order.
#include "base/math.hpp"
#include "sapwood/train/data/samples.hpp"

namespace sapwood::detail {
namespace {

/// Weights are scaled to add up to about 2^30, and again when a node holds less than this much of that.
constexpr u32 least_total = 1U << 20;

bool weighs_enough(const Samples& samples, const Node& node) {
  u32 total = 0;
  for (u32 i = node.begin; i < node.end && total < node.reweigh_below; ++i) total += samples.weights[samples.row(i)];
  return total >= node.reweigh_below;
}

/// A power of two, so that whole-numbered weights stay exact.
double scale_for(const Samples& samples, const Node& node) {
  double greatest = 0;
  for (u32 i = node.begin; i < node.end; ++i) greatest = maximum(greatest, samples.real_weights[samples.row(i)]);
  const double trial = power_of_two(29 - exponent_of(greatest));
  i64 total = 0;
  for (u32 i = node.begin; i < node.end; ++i) total += nearest_int(samples.real_weights[samples.row(i)] * trial);
  return trial * power_of_two(29 - exponent_of(static_cast<double>(total)));
}

u32 common_divisor(u32 a, u32 b) {
  while (b != 0) {
    const u32 rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

}  // namespace

void quantise_weights(const Samples& samples, Node& node) {
  if (node.reweigh_below != UINT32_MAX && weighs_enough(samples, node)) return;
  const double scale = scale_for(samples, node);
  u32 divisor = 0;
  for (u32 i = node.begin; i < node.end; ++i) {
    const u32 row = samples.row(i);
    const auto weight = static_cast<u32>(maximum<i32>(nearest_int(samples.real_weights[row] * scale), 1));
    samples.weights[row] = weight;
    if (divisor != 1) divisor = common_divisor(weight, divisor);
  }
  // Equal weights become 1, and whole-numbered ones train just as repeated rows would.
  for (u32 i = node.begin; divisor > 1 && i < node.end; ++i) samples.weights[samples.row(i)] /= divisor;
  node.weight_unit = divisor / scale;
  node.reweigh_below = least_total / divisor;
  node.rescaled = true;
}

}  // namespace sapwood::detail
