// The C API's estimators and parameters, and the plan that they make.
#include "c_api/handles.hpp"

using namespace sapwood;
using namespace sapwood::detail;

struct sapwood_estimator {  // NOLINT(readability-identifier-naming)
  Kind kind;
  Task task;
  const EnsemblePart* ensemble;
  TreeParts tree_parts;
};

struct sapwood_search {  // NOLINT(readability-identifier-naming)
  const SplitterPart* ranked;
};

namespace {

template <class Enum>
constexpr bool is(int number, Enum value) {
  return number == static_cast<int>(value);
}

// The last of each list vouches for those before it.
static_assert(is(SAPWOOD_POISSON, Impurity::poisson) && is(SAPWOOD_SPLIT_RANDOM, Splitter::random) &&
              is(SAPWOOD_VOTE_HARD, Voting::hard) && is(SAPWOOD_BALANCED_SUBSAMPLE, ClassWeight::balanced_subsample) &&
              is(SAPWOOD_LOG2, Amount::Rule::log2) && is(SAPWOOD_LOSS_SQUARE, Loss::square) &&
              is(SAPWOOD_DOUBLE, Element::float64) && is(SAPWOOD_KEEP_BALANCED, Keep::balanced));

constexpr sapwood_estimator estimator(Kind kind, Task task) {
  return {kind, task, ensemble_of(kind, task), tree_parts_of(defaults(kind, task))};
}

template <class To, class From>
void assign(To& to, From from) {
  to = static_cast<To>(from);
}

/// From the C structure to the C++ one, or back.
template <class To, class From>
void copy_parameters(To& to, const From& from) {
  to.seed = from.seed;
  to.n_estimators = from.n_estimators;
  to.first_tree = from.first_tree;
  to.max_depth = from.max_depth;
  to.max_leaf_nodes = from.max_leaf_nodes;
  to.max_bins = from.max_bins;
  to.n_iter_no_change = from.n_iter_no_change;
  to.leaf_bits = from.leaf_bits;
  assign(to.criterion, from.criterion);
  assign(to.splitter, from.splitter);
  assign(to.voting, from.voting);
  assign(to.class_weight, from.class_weight);
  assign(to.loss, from.loss);
  to.bootstrap = from.bootstrap;
  to.second_order = from.second_order;
  const auto copy_amount = [](auto& amount, const auto& other) {
    assign(amount.rule, other.rule);
    amount.value = other.value;
  };
  copy_amount(to.min_samples_split, from.min_samples_split);
  copy_amount(to.min_samples_leaf, from.min_samples_leaf);
  copy_amount(to.max_features, from.max_features);
  copy_amount(to.max_samples, from.max_samples);
  to.min_weight_fraction_leaf = from.min_weight_fraction_leaf;
  to.min_impurity_decrease = from.min_impurity_decrease;
  to.ccp_alpha = from.ccp_alpha;
  to.contamination = from.contamination;
  to.learning_rate = from.learning_rate;
  to.subsample = from.subsample;
  to.alpha = from.alpha;
  to.l2_regularization = from.l2_regularization;
  to.validation_fraction = from.validation_fraction;
  to.tol = from.tol;
  to.monotonic_cst = from.monotonic_cst;
  to.class_weights = from.class_weights;
}

/// C has no types to keep these numbers in range.
Code check_numbers(const sapwood_shape& shape, const sapwood_parameters& p) {
  if (p.estimator == nullptr) return Code::bad_task;
  if (shape.feature_type > SAPWOOD_DOUBLE || shape.target_type > SAPWOOD_DOUBLE) return Code::bad_element_type;
  if (p.criterion > SAPWOOD_POISSON) return Code::bad_criterion;
  if (p.splitter > SAPWOOD_SPLIT_RANDOM) return Code::bad_splitter;
  if (p.voting > SAPWOOD_VOTE_HARD) return Code::bad_voting;
  if (p.class_weight > SAPWOOD_BALANCED_SUBSAMPLE) return Code::bad_class_weight;
  return p.loss > SAPWOOD_LOSS_SQUARE ? Code::bad_loss : Code::ok;
}

}  // namespace

const sapwood_estimator sapwood_tree_classifier = estimator(Kind::tree, Task::classify);
const sapwood_estimator sapwood_tree_regressor = estimator(Kind::tree, Task::regress);
const sapwood_estimator sapwood_forest_classifier = estimator(Kind::forest, Task::classify);
const sapwood_estimator sapwood_forest_regressor = estimator(Kind::forest, Task::regress);
const sapwood_estimator sapwood_extra_trees_classifier = estimator(Kind::extra_trees, Task::classify);
const sapwood_estimator sapwood_extra_trees_regressor = estimator(Kind::extra_trees, Task::regress);
const sapwood_estimator sapwood_boost_classifier = estimator(Kind::boost, Task::classify);
const sapwood_estimator sapwood_boost_regressor = estimator(Kind::boost, Task::regress);
const sapwood_estimator sapwood_adaboost_classifier = estimator(Kind::adaboost, Task::classify);
const sapwood_estimator sapwood_adaboost_regressor = estimator(Kind::adaboost, Task::regress);
const sapwood_estimator sapwood_embedding = estimator(Kind::embedding, Task::none);
const sapwood_estimator sapwood_isolation_forest = estimator(Kind::isolation, Task::none);

const sapwood_search sapwood_ranked_search{&ranked_part};

sapwood_parameters sapwood_defaults(const sapwood_estimator* estimator) {
  sapwood_parameters parameters{};
  parameters.estimator = estimator;
  if (estimator != nullptr) copy_parameters(parameters, defaults(estimator->kind, estimator->task));
  return parameters;
}

void sapwood::detail::fill_in(Plan& plan, const sapwood_shape& shape, const sapwood_parameters& parameters) {
  plan.status = check_numbers(shape, parameters);
  if (!plan.status.ok()) return;
  copy_parameters(plan.parameters, parameters);
  plan.parameters.kind = parameters.estimator->kind;
  plan.parameters.task = parameters.estimator->task;
  plan.shape = {shape.rows, shape.features, shape.outputs, shape.weighted, shape.categorical != nullptr};
  plan.shape.bytes = shape.feature_type <= SAPWOOD_INT8 && shape.target_type == SAPWOOD_UINT8 &&
                     plan.parameters.task == Task::classify;
  plan.resources.statistics = false;
  work_out(plan, parameters.search != nullptr);
  if (!plan.status.ok()) return;
  plan.parts = parameters.estimator->tree_parts(plan.shape, plan.parameters, false, plan.ranks_bytes != 0);
  plan.parts.ensemble = parameters.estimator->ensemble;
  if (plan.ranks_bytes != 0) plan.parts.ranked = parameters.search->ranked;
}

sapwood_status sapwood_plan(const sapwood_shape* shape, const sapwood_parameters* parameters, sapwood_sizes* sizes) {
  Plan plan;
  fill_in(plan, *shape, *parameters);
  const std::size_t sums = plan.status.ok() ? predictor_bytes(plan) : 0;
  *sizes = {sums + plan.min_workspace_bytes, sums + plan.fast_workspace_bytes, plan.max_model_bytes};
  return to_c(plan.status);
}
