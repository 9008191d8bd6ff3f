// Says why a plan was refused, where one status code stands for several causes.
#include <fmt/format.h>

#include "sapwood/host/settings.hpp"
#include "sapwood/plan.hpp"

namespace sapwood {
namespace {

/// Empty unless the amount is a fraction above 1, as 1e3 is to someone who meant 1000 rows.
std::string note_on_fraction(Amount amount) {
  if (amount.rule != Amount::Rule::fraction || amount.value <= 1) return "";
  return fmt::format("; {} counts as a fraction, since it was written with a point or an exponent", amount.value);
}

std::string explain_max_samples(const Plan& plan) {
  const Amount draws = plan.parameters.max_samples;
  if (draws.rule != Amount::Rule::count && draws.rule != Amount::Rule::fraction) {
    return "max_samples must be a count or a fraction";
  }
  if (!(draws.value > 0)) return "max_samples must be positive";
  const double rows = draws.rule == Amount::Rule::count ? draws.value : draws.value * plan.shape.rows;
  if (rows <= max_rows) return "max_samples needs bootstrap, without which every tree takes all rows";
  return fmt::format("max_samples would draw {} rows for each tree, and the limit is {}{}", rows, max_rows,
                     note_on_fraction(draws));
}

}  // namespace

std::string explain(const Plan& plan) {
  const Parameters& parameters = plan.parameters;
  std::string rule = describe(plan.status.code);
  switch (plan.status.code) {
    case Code::bad_max_samples: return explain_max_samples(plan);
    case Code::bad_min_samples_split: return rule + note_on_fraction(parameters.min_samples_split);
    case Code::bad_min_samples_leaf: return rule + note_on_fraction(parameters.min_samples_leaf);
    case Code::bad_max_features: return rule + note_on_fraction(parameters.max_features);
    default: return rule;
  }
}

}  // namespace sapwood
