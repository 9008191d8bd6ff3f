// Tries each way to store tests, leaves and skips, and keeps the combination with the fewest bytes.
#include "codegen/layouts/table/table_plan.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "codegen/passes/passes.hpp"
#include "codegen/text/c_text.hpp"
#include "host/core/error.hpp"

namespace sapwood::codegen {
namespace {

unsigned bits_for(std::uint64_t greatest) { return static_cast<unsigned>(std::bit_width(greatest)); }
unsigned bytes_for(unsigned bits) { return (bits + 7) / 8; }

/// What a split's value is compared with: an integer threshold, a float's sign and magnitude as an integer, or a set.
std::int32_t key_of(const Lowered& model, const Node& node) {
  if (node.is_categorical()) return static_cast<std::int32_t>(node.set);
  if (!model.has_float_input()) return static_cast<std::int32_t>(node.threshold);
  const auto bits = bit_cast<std::int32_t>(static_cast<float>(node.threshold));
  return bits < 0 ? INT32_MIN - bits : bits;
}

Selectors plan_selectors(const Lowered& model) {
  std::uint32_t highest = 0;
  std::array<bool, 2> missing_goes{};
  for_each_split(model, [&](const Node& node) {
    highest = std::max(highest, node.feature);
    if (model.has_float_input() || node.is_categorical()) missing_goes[node.missing_side()] = true;
  });
  Selectors selectors;
  selectors.bits = selectors.feature_bits = bits_for(highest);
  if (missing_goes[0] && missing_goes[1]) selectors.missing_left = 1U << selectors.bits++;
  if (!model.sets.empty()) selectors.categorical = 1U << selectors.bits++;
  selectors.all_missing_left = missing_goes[0] && !missing_goes[1];
  return selectors;
}

Coding dictionary_of(std::vector<std::int64_t> values) {
  if (values.empty()) values.push_back(0);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  const unsigned bits = bits_for(values.size() - 1);
  return {std::move(values), 0, 0, bits};
}

/// The codings of some values, the quickest to decode first.
std::vector<Coding> codings_of(std::vector<std::int64_t> values) {
  Coding shared = dictionary_of(std::move(values));
  const std::int64_t least = shared.dictionary.front();
  const std::int64_t greatest = shared.dictionary.back();
  std::vector<Coding> codings;
  if (least >= 0) {
    const unsigned bits = bits_for(static_cast<std::uint64_t>(greatest));
    codings = {{{}, 0, 0, 8 * bytes_for(bits)}, {{}, 0, 0, bits}};
  }
  std::uint32_t differences = 1U << 31;
  for (const std::int64_t value : shared.dictionary) differences |= static_cast<std::uint32_t>(value - least);
  const auto shift = static_cast<unsigned>(least == greatest ? 0 : std::countr_zero(differences));
  codings.push_back({{}, least, shift, bits_for(static_cast<std::uint64_t>(greatest - least) >> shift)});
  codings.push_back(std::move(shared));
  return codings;
}

/// How many splits have no leaf, one and two.
using SplitCounts = std::array<std::size_t, 3>;

SplitCounts count_splits(const Lowered& model) {
  SplitCounts counts{};
  for (const EditableTree& tree : model.trees) {
    for (const Node& node : tree.nodes) {
      if (!node.is_leaf()) ++counts[tree.nodes[node.child[0]].is_leaf() + tree.nodes[node.child[1]].is_leaf()];
    }
  }
  return counts;
}

/// Sets the sizes as if every skip fitted. A split with no leaf gets `spare_bytes` more than it must have.
void estimate(const SplitCounts& counts, unsigned spare_bytes, TablePlan& plan) {
  const unsigned head = plan.payload_at();
  plan.split_bytes = {bytes_for(head + 1) + spare_bytes, bytes_for(head + plan.leaves.bits),
                      bytes_for(head + 2 * plan.leaves.bits)};
  plan.skip_bits = 8 * plan.split_bytes[0] - head;
  plan.long_skip_bytes = 0;
  plan.node_bytes = std::inner_product(counts.begin(), counts.end(), plan.split_bytes.begin(), std::size_t{0});
}

/// Adds the long skips to an estimate.
void measure(const Lowered& model, TablePlan& plan) {
  std::vector<std::size_t> sizes;
  for (plan.long_skip_bytes = 2;; ++plan.long_skip_bytes) {
    std::size_t longest = 0;
    plan.node_bytes = 0;
    for (const EditableTree& tree : model.trees) {
      measure_subtrees(plan, tree, sizes);
      plan.node_bytes += sizes[0];
      for (const Node& node : tree.nodes) {
        if (!node.is_leaf() && sizes[node.child[1]] != 0) longest = std::max(longest, sizes[node.child[0]]);
      }
    }
    if (plan.node_bytes > INT32_MAX) throw Error("the model's table would pass 2 GiB; train a smaller model");
    if (longest >> plan.skip_bits == 0) plan.long_skip_bytes = 0;
    if (plan.long_skip_bytes == 0 || longest >> 8 * plan.long_skip_bytes == 0) return;
  }
}

/// With roughly the code that each refinement adds.
std::size_t price(const TablePlan& plan) {
  const auto decoding = [](const Coding& coding) -> std::size_t {
    return !coding.dictionary.empty() ? 12 : coding.bias != 0 || coding.shift != 0 ? 6 : 0;
  };
  return plan.node_bytes + plan.dictionary_bytes() + decoding(plan.tests) + decoding(plan.leaves) +
         (plan.long_skip_bytes != 0 ? 12 : 0) + (plan.shares_tests ? 8 : 0);
}

/// A plan for each way to store the tests.
std::vector<TablePlan> test_plans(const Lowered& model) {
  TablePlan plan;
  plan.selectors = plan_selectors(model);
  const auto tests = [&] {
    std::vector<std::int64_t> values;
    for_each_split(model, [&](const Node& node) { values.push_back(plan.test_of(model, node)); });
    return values;
  };
  std::vector<TablePlan> plans;
  for (Coding& coding : codings_of(tests())) plans.emplace_back(plan).tests = std::move(coding);
  plan.shares_tests = true;
  plans.emplace_back(plan).tests = dictionary_of(tests());
  return plans;
}

}  // namespace

std::uint32_t Coding::encode(std::int64_t value) const {
  return static_cast<std::uint32_t>(
      dictionary.empty() ? (value - bias) >> shift : std::ranges::lower_bound(dictionary, value) - dictionary.begin());
}

std::uint32_t Selectors::encode(const Node& node) const {
  return node.feature | (node.missing_left ? missing_left : 0) | (node.is_categorical() ? categorical : 0);
}

std::int64_t TablePlan::test_of(const Lowered& model, const Node& node) const {
  const std::int64_t key = key_of(model, node);
  return shares_tests ? key << 32 | selectors.encode(node) : key;
}

std::size_t TablePlan::dictionary_bytes() const {
  std::size_t bytes = 0;
  if (!tests.dictionary.empty()) {
    const int drop = shares_tests ? 32 : 0;
    const std::int64_t least = tests.dictionary.front() >> drop;
    const std::int64_t greatest = tests.dictionary.back() >> drop;
    const unsigned key =
        least < 0 ? signed_bytes(least, greatest) : unsigned_bytes(static_cast<std::uint64_t>(greatest));
    bytes = tests.dictionary.size() * (key + (shares_tests ? unsigned_bytes((1U << selectors.bits) - 1) : 0));
  }
  if (leaves.dictionary.empty()) return bytes;
  return bytes + leaves.dictionary.size() * unsigned_bytes(static_cast<std::uint64_t>(leaves.dictionary.back()));
}

void measure_subtrees(const TablePlan& plan, const EditableTree& tree, std::vector<std::size_t>& sizes) {
  sizes.assign(tree.nodes.size(), 0);
  if (tree.n_splits() == 0) sizes[0] = plan.split_bytes[2];
  for (std::size_t at = tree.nodes.size(); at-- > 0;) {
    const Node& node = tree.nodes[at];
    if (node.is_leaf()) continue;
    const std::size_t left = sizes[node.child[0]];
    const std::size_t right = sizes[node.child[1]];
    const unsigned n_leaves = (left == 0 ? 1U : 0U) + (right == 0 ? 1U : 0U);
    const bool is_long = n_leaves == 0 && left >> plan.skip_bits != 0;
    sizes[at] = plan.split_bytes[n_leaves] + (is_long ? plan.long_skip_bytes : 0) + left + right;
  }
}

TablePlan plan_table(const Lowered& model) {
  std::vector<std::int64_t> leaves;
  for (const EditableTree& tree : model.trees) for_each_leaf(tree, [&](std::uint32_t leaf) { leaves.push_back(leaf); });
  const std::vector<Coding> leaf_codings = codings_of(std::move(leaves));
  const SplitCounts counts = count_splits(model);
  std::optional<TablePlan> best;
  for (TablePlan& plan : test_plans(model)) {
    for (const Coding& coding : leaf_codings) {
      plan.leaves = coding;
      for (unsigned spare_bytes = 0; spare_bytes < 3; ++spare_bytes) {
        estimate(counts, spare_bytes, plan);
        if (best && price(plan) >= price(*best)) break;
        measure(model, plan);
        if (!best || price(plan) < price(*best)) best = plan;
      }
    }
  }
  return *std::move(best);
}

EarlyExit table_exit(const Lowered& model) { return {model, model.n_splits() >= 2000 + 500 * model.n_sums()}; }

bool has_tree_outputs(const Lowered& model) {
  return model.form == LeafForm::amount && model.n_sums() > 1 && model.trees.size() > 1;
}

bool has_tree_weights(const Lowered& model) {
  return model.form == LeafForm::label && std::ranges::any_of(model.trees, [&](const EditableTree& tree) {
           return tree.weight != model.trees[0].weight;
         });
}

}  // namespace sapwood::codegen
