// Says why a plan was refused, where one status code stands for several causes.
#include <fmt/format.h>

#include "host/settings/settings.hpp"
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

/// Empty unless the value is past the bound that all real-valued parameters share.
std::string note_on_size(double value) {
  return value > detail::huge ? fmt::format("; {} is over the limit of {}", value, detail::huge) : "";
}

std::string explain_n_estimators(const Parameters& parameters) {
  if (parameters.n_estimators == 0) return "n_estimators must be at least 1";
  if (parameters.kind == Kind::tree) return "n_estimators must be 1 for a tree";
  if (parameters.n_estimators > UINT32_MAX - parameters.first_tree) {
    return fmt::format("first_tree and n_estimators must add up to at most {}", UINT32_MAX);
  }
  return fmt::format("a model holds at most 4 GiB, which is too little for n_estimators of {}",
                     parameters.n_estimators);
}

}  // namespace

std::string explain(const Plan& plan) {
  const Parameters& parameters = plan.parameters;
  std::string rule = describe(plan.status.code);
  switch (plan.status.code) {
    case Code::bad_n_estimators: return explain_n_estimators(parameters);
    case Code::bad_criterion:
      return parameters.kind == Kind::boost ? rule + "; for boosting, choose a loss instead" : rule;
    case Code::bad_learning_rate: return rule + note_on_size(parameters.learning_rate);
    case Code::bad_min_impurity_decrease: return rule + note_on_size(parameters.min_impurity_decrease);
    case Code::bad_ccp_alpha: return rule + note_on_size(parameters.ccp_alpha);
    case Code::bad_l2_regularization: return rule + note_on_size(parameters.l2_regularization);
    case Code::bad_early_stopping: return rule + note_on_size(parameters.tol);
    case Code::bad_max_samples: return explain_max_samples(plan);
    case Code::bad_min_samples_split: return rule + note_on_fraction(parameters.min_samples_split);
    case Code::bad_min_samples_leaf: return rule + note_on_fraction(parameters.min_samples_leaf);
    case Code::bad_max_features: return rule + note_on_fraction(parameters.max_features);
    default: return rule;
  }
}

}  // namespace sapwood
