// The tables of complete arrays, and what else both walks need.
#include "codegen/layouts/arrays/arrays.hpp"

#include "codegen/layouts/arrays/arrays.c.hpp"
#include "codegen/prelude/keys.hpp"

namespace sapwood::codegen {
namespace {

std::string print_array_splits(const Job& job, const ArrayPlan& plan) {
  if (!plan.joins_splits) {
    return job.print.array("@_columns", plan.columns) + job.print.array(IntegerType::holding(plan.thresholds).name(),
                                                                        "@_thresholds",
                                                                        literals(plan.thresholds, signed_literal));
  }
  std::vector<std::string> splits;
  splits.reserve(plan.columns.size());
  for (std::size_t at = 0; at < plan.columns.size(); ++at) {
    splits.push_back(hex_literal(static_cast<std::uint32_t>(plan.columns[at] << 8) |
                                 static_cast<std::uint8_t>(plan.thresholds[at])));
  }
  return job.print(joined_splits_text, {{"table", job.print.array("uint16_t", "@_splits", splits)}});
}

std::string print_array_leaves(const Job& job, const ArrayPlan& plan) {
  if (job.model.form == LeafForm::real) {
    return job.print.array("float", "@_leaf_values", literals(plan.leaves, [](std::uint64_t bits) {
                             return float_literal(bit_cast<float>(static_cast<std::uint32_t>(bits)));
                           }));
  }
  std::string text = job.print.array("@_leaf_values", plan.leaves);
  if (!plan.high_leaves.empty()) {
    text += job.print(high_leaves_text,
                      {{"n", plan.n_wide_trees()}, {"table", job.print.array("@_high_leaves", plan.high_leaves)}});
  }
  return text;
}

std::string print_key_tables(const Job& job, const ArrayPlan& plan) {
  if (!plan.makes_keys()) return "";
  std::string text = print_key_functions(job);
  if (!plan.numeric.empty()) {
    text += "\n/* The features of the first columns. */\n" + job.print.array("@_numeric", plan.numeric);
  }
  if (plan.categorical.empty()) return text;
  return text + job.print(array_category_keys_text, {{"table", job.print.array("@_categorical", plan.categorical)},
                                                     {"first", plan.first_category_column()},
                                                     {"n", plan.categorical.size()},
                                                     {"last", 8 * plan.key.bytes - 2}});
}

}  // namespace

std::string print_array_tables(const Job& job, const ArrayPlan& plan) {
  return job.print(array_tables_text, {{"depth", plan.depth},
                                       {"n", plan.trees.size()},
                                       {"first_leaf", plan.first_leaf()},
                                       {"key", plan.key.name()},
                                       {"splits", print_array_splits(job, plan)},
                                       {"leaves", print_array_leaves(job, plan)}}) +
         print_tree_terms(job, plan) + print_key_tables(job, plan);
}

std::string print_tree_terms(const Job& job, const ArrayPlan& plan) {
  return (plan.outputs.empty() ? "" : job.print.array("@_outputs", plan.outputs)) +
         (plan.weights.empty() ? "" : job.print.array("@_weights", plan.weights));
}

std::string print_make_keys(const Job& job, const ArrayPlan& plan, const std::string& numeric) {
  if (!plan.makes_keys()) return "";
  return job.print(make_keys_text,
                   {{"numeric", plan.numeric.empty() ? "" : numeric},
                    {"categories", plan.categorical.empty() ? "" : job.print("@_make_category_keys(x, keys);")}});
}

std::string keys_prologue(const Job& job, const ArrayPlan& plan) {
  return job.print(plan.makes_keys() ? "@_key_t keys[${n}];\n@_make_keys(x, keys);" : "const @_key_t *keys = x;",
                   {{"n", plan.n_keys()}});
}

TreeTerms array_terms(const Job& job, const ArrayPlan& plan, const std::string& leaf) {
  return {leaf, "t", plan.outputs.empty() ? "0" : job.print("@@_READ(@_outputs, t)"),
          plan.weights.empty() ? unsigned_literal(job.model.trees[0].weight) : job.print("@@_READ(@_weights, t)")};
}

EarlyExit array_exit(const Lowered& model, const ArrayPlan& plan, std::size_t period) {
  const std::size_t n_trees = plan.trees.size();
  EarlyExit exit(model, false);
  if (model.form != LeafForm::amount || model.limit == 0 || n_trees <= period) return exit;
  std::uint64_t most = 0;
  for (std::size_t left = 0; left < n_trees; ++left) {
    if (left % period == 0) exit.remaining.push_back(most);
    if (const EditableTree* tree = plan.trees[n_trees - 1 - left]) most += model.reach(*tree);
  }
  exit.period = period;
  exit.n_checkpoints = exit.remaining.size();
  return exit;
}

}  // namespace sapwood::codegen
