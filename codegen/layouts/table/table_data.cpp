// Writes each split's fields, bit by bit.

#include "codegen/layouts/table/table_plan.hpp"

namespace sapwood::codegen {
namespace {

class Packer {
 public:
  Packer(const Lowered& model, const TablePlan& plan) : model_(model), plan_(plan) {}

  void add(const EditableTree& tree) {
    roots.push_back(bytes.size());
    measure_subtrees(plan_, tree, sizes_);
    if (tree.n_splits() == 0) {
      put(0, plan_.flags_at());
      put_children(tree.nodes[0], tree.nodes[0], 0);
    }
    for (const Node& node : tree.nodes) {
      if (node.is_leaf()) continue;
      put(plan_.tests.encode(plan_.test_of(model_, node)), plan_.tests.bits);
      if (!plan_.shares_tests) put(plan_.selectors.encode(node), plan_.selectors.bits);
      put_children(tree.nodes[node.child[0]], tree.nodes[node.child[1]], sizes_[node.child[0]]);
    }
  }

  std::vector<std::uint8_t> bytes;
  std::vector<std::uint64_t> roots;

 private:
  void put(std::uint64_t value, unsigned bits) {
    for (; bits > 0; --bits, ++used_, value >>= 1) {
      if (used_ % 8 == 0) bytes.push_back(0);
      bytes.back() |= static_cast<std::uint8_t>((value & 1) << used_ % 8);
    }
  }

  /// Ends the split.
  void put_children(const Node& left, const Node& right, std::size_t skip) {
    for (const Node* child : {&left, &right}) put(child->is_leaf() ? 1 : 0, 1);
    for (const Node* child : {&left, &right}) {
      if (child->is_leaf()) put(plan_.leaves.encode(child->leaf), plan_.leaves.bits);
    }
    if (!left.is_leaf() && !right.is_leaf()) {
      const bool fits = skip >> plan_.skip_bits == 0;
      put(fits ? skip : 0, plan_.skip_bits);
      if (!fits) put(skip, 8 * plan_.long_skip_bytes);
    }
    used_ = 0;
  }

  const Lowered& model_;
  const TablePlan& plan_;
  std::vector<std::size_t> sizes_;
  /// The bits of the current split so far.
  unsigned used_ = 0;
};

/// `values` is sorted.
std::string dictionary(const Printer& print, std::string_view name, const std::vector<std::int64_t>& values) {
  if (values.empty()) return "";
  if (values.front() >= 0) return print.array(name, {values.begin(), values.end()});
  return print.array(signed_type(signed_bytes(values.front(), values.back())), name, literals(values, signed_literal));
}

}  // namespace

std::string print_table_data(const Job& job, const TablePlan& plan) {
  Packer packer(job.model, plan);
  std::vector<std::uint64_t> weights;
  for (const EditableTree& tree : job.model.trees) {
    packer.add(tree);
    weights.push_back(tree.weight);
  }
  packer.bytes.resize(packer.bytes.size() + plan.padding());
  std::string text = job.print.byte_array("@_nodes", packer.bytes);
  if (job.model.trees.size() > 1) text += job.print.array("@_roots", packer.roots);
  if (has_tree_weights(job.model)) text += job.print.array("@_weights", weights);
  std::vector<std::int64_t> keys;
  std::vector<std::uint64_t> selectors;
  for (const std::int64_t test : plan.tests.dictionary) {
    keys.push_back(plan.shares_tests ? test >> 32 : test);
    selectors.push_back(static_cast<std::uint32_t>(test));
  }
  text += dictionary(job.print, "@_keys", keys);
  if (plan.shares_tests) text += job.print.array("@_selectors", selectors);
  return text + dictionary(job.print, "@_leaf_values", plan.leaves.dictionary);
}

}  // namespace sapwood::codegen
