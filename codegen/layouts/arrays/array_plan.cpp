#include "codegen/layouts/arrays/array_plan.hpp"

#include <algorithm>

#include "codegen/prelude/keys.hpp"

namespace sapwood::codegen {
namespace {

constexpr unsigned deepest_array = 10;
/// The arrays may have this many leaves for each of the model's.
constexpr std::size_t most_array_growth = 8;
constexpr std::size_t most_key_bytes = 1024;

std::size_t round_up(std::size_t count, std::size_t unit) { return (count + unit - 1) / unit * unit; }

/// Each category has a bit below a key's sign, and those from the last such bit on share it. So no set may part them.
bool sets_fit(const Lowered& model, unsigned key_bits) {
  const unsigned last = key_bits - 2;
  return std::ranges::all_of(model.sets,
                             [&](const CategorySet& set) { return (set >> last).none() || (~set >> last).none(); });
}

/// Amounts add up in any order. The largest go first, and the sums take turns, a vector at a time.
std::vector<const EditableTree*> order_by_reach(const Lowered& model, unsigned lanes) {
  std::vector<std::pair<std::uint64_t, const EditableTree*>> sorted;
  sorted.reserve(model.trees.size());
  for (const EditableTree& tree : model.trees) sorted.emplace_back(model.reach(tree), &tree);
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.first; });
  std::vector<const EditableTree*> order;
  std::vector<std::size_t> placed(model.n_sums());
  for (const auto& [reach, tree] : sorted) {
    const std::size_t rank = placed[tree->output]++;
    const std::size_t at = (rank / lanes * model.n_sums() + tree->output) * lanes + rank % lanes;
    order.resize(std::max(order.size(), at + 1));
    order[at] = tree;
  }
  return order;
}

void arrange_trees(const Lowered& model, unsigned lanes, ArrayPlan& plan) {
  plan.lanes = lanes;
  plan.trees.clear();
  if (model.form == LeafForm::amount) {
    plan.trees = order_by_reach(model, lanes);
  } else {
    for (const EditableTree& tree : model.trees) plan.trees.push_back(&tree);
  }
  plan.trees.resize(round_up(plan.trees.size(), plan.group()));
}

void plan_keys(const Lowered& model, bool narrow, ArrayPlan& plan) {
  plan.key = key_type(model.input);
  if (!model.has_float_input() && model.sets.empty()) return;
  plan.key = narrow ? IntegerType{2, plan.key.is_signed} : IntegerType{4, true};
  plan.numeric = model.features_tested(false);
  if (!plan.numeric.empty()) plan.numeric.resize(round_up(plan.numeric.size(), plan.lanes), plan.numeric.back());
  plan.categorical = model.features_tested(true);
  for_each_split(model, [&](const Node& node) { plan.has_low_keys |= node.missing_left && !node.is_categorical(); });
}

std::size_t index_of(std::uint32_t feature, const std::vector<std::uint64_t>& features) {
  return static_cast<std::size_t>(std::ranges::lower_bound(features, feature) - features.begin());
}

void place_split(const Lowered& model, const Node& node, std::size_t at, ArrayPlan& plan) {
  if (node.is_categorical()) {
    const CategorySet key_bits((std::uint64_t{1} << (8 * plan.key.bytes - 1)) - 1);
    plan.columns[at] = plan.first_category_column() + index_of(node.feature, plan.categorical);
    plan.thresholds[at] = static_cast<std::int64_t>((key_bits & ~model.sets[node.set]).to_ullong());
    return;
  }
  plan.columns[at] = plan.makes_keys() ? index_of(node.feature, plan.numeric) : node.feature;
  if (node.missing_left) plan.columns[at] += plan.numeric.size();
  plan.thresholds[at] = key_of(model, node.threshold, node.missing_left);
}

void place_subtree(const Lowered& model, const EditableTree& tree, std::uint32_t from, std::size_t at,
                   ArrayPlan& plan) {
  const Node& node = tree.nodes[from];
  if (at >= plan.first_leaf()) {
    plan.leaves[at - plan.first_leaf()] = node.leaf;
    return;
  }
  std::array children = {from, from};
  if (!node.is_leaf()) {
    place_split(model, node, at, plan);
    children = node.child;
    // A missing value has no category's bit, so it goes left.
    if (node.is_categorical() && !node.missing_left) std::swap(children[0], children[1]);
  }
  place_subtree(model, tree, children[0], 2 * at, plan);
  place_subtree(model, tree, children[1], 2 * at + 1, plan);
}

void split_amounts(ArrayPlan& plan) {
  std::size_t n_high = 0;
  for (std::size_t at = 0; at < plan.leaves.size(); ++at) {
    plan.high_leaves.push_back(plan.leaves[at] >> 16);
    plan.leaves[at] &= 0xFFFF;
    if (plan.high_leaves[at] != 0) n_high = at + 1;
  }
  plan.high_leaves.resize(round_up(n_high, plan.group() << plan.depth));
}

void fill_tables(const Lowered& model, ArrayPlan& plan) {
  plan.columns.resize(plan.first_leaf());
  plan.thresholds.resize(plan.first_leaf());
  plan.leaves.assign(plan.first_leaf(), model.form == LeafForm::label ? most_counted_classes : 0);
  for (std::size_t t = 0; t < plan.trees.size(); ++t) {
    if (plan.trees[t] != nullptr) place_subtree(model, *plan.trees[t], 0, plan.trees.size() + t, plan);
  }
  if (model.form == LeafForm::amount) split_amounts(plan);
  if (model.form == LeafForm::amount && model.n_sums() > 1) {
    for (std::size_t i = 0; i < plan.trees.size() / plan.lanes; ++i) plan.outputs.push_back(i % model.n_sums());
  }
  const auto differs = [&](const EditableTree& tree) { return tree.weight != model.trees[0].weight; };
  if (model.form == LeafForm::label && std::ranges::any_of(model.trees, differs)) {
    for (const EditableTree& tree : model.trees) plan.weights.push_back(tree.weight);
  }
}

}  // namespace

IntegerType key_type(Element input) {
  const InputRange range = range_of(input);
  if (input == Element::float32) return {4, true};
  return {unsigned_bytes(static_cast<std::uint64_t>(range.greatest - range.least)), range.least < 0};
}

std::size_t ArrayPlan::bytes() const {
  std::size_t total = bytes_of(thresholds);
  for (const auto* table : {&numeric, &categorical, &columns, &leaves, &high_leaves, &outputs, &weights}) {
    total += bytes_of(*table);
  }
  return total;
}

std::optional<ArrayPlan> plan_arrays(const Lowered& model, bool for_helium) {
  ArrayPlan plan;
  for (const EditableTree& tree : model.trees) plan.depth = std::max(plan.depth, tree.depth());
  const std::size_t n_splits = model.n_splits();
  if (n_splits == 0 || model.trees.size() == 1 || plan.depth > deepest_array || !sets_fit(model, 32)) return {};

  // Lanes of 16 bits must hold every key, feature's number and node's number.
  const IntegerType input = key_type(model.input);
  arrange_trees(model, for_helium ? 8 : 1, plan);
  const bool narrow =
      input.bytes <= 2 && sets_fit(model, 16) && model.header.n_features <= 65536 && 2 * plan.first_leaf() <= 65536;
  if (for_helium && !narrow) arrange_trees(model, 4, plan);
  plan_keys(model, narrow, plan);
  if (plan.first_leaf() > most_array_growth * (n_splits + model.trees.size())) return {};
  if (plan.n_keys() * plan.key.bytes > most_key_bytes) return {};

  fill_tables(model, plan);
  const std::uint64_t greatest_joined_column = input.is_signed ? INT8_MAX : UINT8_MAX;
  plan.joins_splits =
      plan.lanes == 8 && plan.key.bytes == 1 && std::ranges::max(plan.columns) <= greatest_joined_column;
  return plan;
}

}  // namespace sapwood::codegen
