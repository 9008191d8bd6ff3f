// Whether each parameter, on its own, has a value that it can take.
#pragma once

#include "sapwood/base/status.hpp"
#include "sapwood/train/parameters/parameters.hpp"

namespace sapwood::detail {

inline constexpr auto huge = static_cast<double>(1e100L);

// These are false for NaN.
constexpr bool within(double x, double least, double greatest) { return x >= least && x <= greatest; }
constexpr bool is_part(double x) { return x > 0 && x <= 1; }

constexpr bool is_formula(Amount x) { return x.rule == Amount::Rule::sqrt || x.rule == Amount::Rule::log2; }
constexpr bool is_multiple(Amount x) { return x.rule == Amount::Rule::fraction && x.value >= 1; }
constexpr bool is_all(Amount x) { return x.rule == Amount::Rule::fraction && x.value == 1; }
constexpr bool is_row_amount(Amount x, double least_count) {
  return x.rule == Amount::Rule::count ? within(x.value, least_count, UINT32_MAX)
                                       : x.rule == Amount::Rule::fraction && is_part(x.value);
}

// A C program can put any number in an enum.
constexpr bool is_listed(Impurity x) { return static_cast<u32>(x) < sizeof criterion_traits / sizeof(CriterionTraits); }
constexpr bool is_listed(Loss x) { return static_cast<u32>(x) < sizeof loss_traits / sizeof(LossTraits); }
constexpr bool is_listed(ClassWeight x) {
  return x == ClassWeight::none || x == ClassWeight::given || x == ClassWeight::balanced ||
         x == ClassWeight::balanced_subsample;
}

// NOLINTNEXTLINE(readability-function-cognitive-complexity): one test for each parameter
constexpr Code check_ranges(const Parameters& p) {
#define SAPWOOD_CHECK(type, name, initial, valid, code, ...) \
  if ([[maybe_unused]] const auto x = p.name; !(valid)) return Code::code;
  SAPWOOD_PARAMETERS(SAPWOOD_CHECK)
#undef SAPWOOD_CHECK
  return Code::ok;
}

}  // namespace sapwood::detail
