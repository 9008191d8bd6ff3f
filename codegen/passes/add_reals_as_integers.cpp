// If the base and the leaves are multiples of one power of two, and no running sum can pass 2^24 of those, every
// float addition is exact. Integers then give the same sum, from narrower leaves and with no floating point.
#include <algorithm>
#include <bit>
#include <cmath>

#include "codegen/passes/passes.hpp"

namespace sapwood::codegen {

std::optional<int> common_exponent(const std::vector<float>& values) {
  std::optional<int> least;
  for (const float value : values) {
    if (value == 0) continue;
    int exponent = 0;
    const auto digits = static_cast<std::uint32_t>(std::ldexp(std::fabs(std::frexp(value, &exponent)), 24));
    exponent += std::countr_zero(digits) - 24;
    least = std::min(exponent, least.value_or(exponent));
  }
  return std::abs(least.value_or(0)) <= 90 ? std::optional(least.value_or(0)) : std::nullopt;
}

void add_reals_as_integers(Lowered& lowered) {
  if (lowered.form != LeafForm::real) return;
  const auto base = bit_cast<float>(static_cast<std::uint32_t>(lowered.start[0]));
  if (base == 0 && std::signbit(base)) return;  // only from there can a sum be -0.0
  std::vector<float> values = {base};
  double largest_sum = std::fabs(base);
  for (const EditableTree& tree : lowered.trees) {
    float largest = 0;
    for_each_leaf(tree, [&](std::uint32_t leaf) {
      largest = std::max(largest, std::fabs(values.emplace_back(bit_cast<float>(leaf))));
    });
    largest_sum += largest;
  }
  const std::optional<int> exponent = common_exponent(values);
  if (!exponent || std::ldexp(largest_sum, -*exponent) > 0x1p24) return;

  const auto steps = [&](float value) {
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(std::ldexp(value, -*exponent)));
  };
  for (EditableTree& tree : lowered.trees) {
    for_each_leaf(tree, [&](std::uint32_t& leaf) { leaf = steps(bit_cast<float>(leaf)); });
  }
  lowered.start = {steps(base)};
  lowered.exponent = *exponent;
  lowered.form = LeafForm::amount;
}

}  // namespace sapwood::codegen
