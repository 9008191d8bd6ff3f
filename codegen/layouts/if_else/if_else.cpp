// The if-else layout: a function for each tree, with a compare and a branch for each split.
#include <algorithm>

#include "codegen/layouts/if_else/comparisons.hpp"
#include "codegen/layouts/if_else/if_else.c.hpp"
#include "codegen/prelude/accumulator.hpp"

namespace sapwood::codegen {
namespace {

/// A subtree gets a function of its own beyond these. Compilers limit nesting, and are slow on long functions.
constexpr std::size_t deepest_nesting = 32;
constexpr std::uint32_t most_splits_a_function = 512;

class TreePrinter {
 public:
  TreePrinter(const Job& job, const Comparisons& comparisons, std::size_t number)
      : job_(job),
        comparisons_(comparisons),
        nodes_(job.model.trees[number].nodes),
        number_(number),
        name_(job.print("@_tree_${number}", {{"number", number}})),
        is_outlined_(nodes_.size()) {
    std::vector<std::uint32_t> splits(nodes_.size());
    for (std::size_t at = nodes_.size(); at-- > 0;) {
      if (nodes_[at].is_leaf()) continue;
      for (const std::uint32_t child : nodes_[at].child) {
        is_outlined_[child] = splits[child] >= most_splits_a_function / 2;
        splits[at] += is_outlined_[child] ? 0 : splits[child];
      }
      ++splits[at];
    }
  }

  /// Appends the tree's functions to `out`, and returns an expression for the leaf that the row reaches.
  std::string print(std::string& out) {
    std::string result = reach(0);
    std::vector<std::string> functions;
    while (functions.size() < pending_.size()) functions.push_back(function(pending_[functions.size()]));
    for (; !functions.empty(); functions.pop_back()) out += functions.back();  // callees first
    return result;
  }

 private:
  [[nodiscard]] std::string name_of(std::uint32_t at) const {
    return at == 0 ? name_ : name_ + "_node_" + std::to_string(at);
  }

  /// A leaf's value, or a call of the subtree's function.
  std::string reach(std::uint32_t at) {
    const Node& node = nodes_[at];
    if (!node.is_leaf()) {
      pending_.push_back(at);
      return name_of(at) + "(" + comparisons_.arguments() + ")";
    }
    if (job_.model.form == LeafForm::real) return float_literal(bit_cast<float>(node.leaf));
    return plain_literal(node.leaf);
  }

  /// The first class that gets the most of a leaf's votes.
  [[nodiscard]] std::uint32_t top_class(const Node& leaf) const {
    const Lowered& model = job_.model;
    if (model.form == LeafForm::label) return leaf.leaf;
    if (model.form == LeafForm::amount)
      return 2 * (leaf.leaf + model.floors[number_]) > model.trees[number_].weight ? 1 : 0;
    return std::ranges::find(model.votes.begin() + leaf.leaf, model.votes.end(), true, &Vote::last)->label;
  }

  /// What a classifier's leaf stands for, as a comment.
  [[nodiscard]] std::string leaf_remark(const Node& leaf) const {
    const Lowered& model = job_.model;
    if (model.header.task != Task::classify) return "";
    const std::vector<Enumerator>& classes = job_.identifiers.classes.items;
    if (model.header.leaf_type == LeafType::score) {
      return " /* added to the score of " +
             classes[model.header.link == Link::softmax ? model.trees[number_].output : 1].in_c + " */";
    }
    return (model.form == LeafForm::label ? " /* " : " /* most votes to ") + classes[top_class(leaf)].in_c + " */";
  }

  std::string return_statement(std::uint32_t at) {
    return "return " + reach(at) + ";" + (nodes_[at].is_leaf() ? leaf_remark(nodes_[at]) : "") + "\n";
  }

  std::string function(std::uint32_t root) {
    body_.clear();
    splits_.clear();
    statements(root, 0);
    return job_.print(tree_text, {{"type", job_.model.form == LeafForm::real ? "float" : "uint32_t"},
                                  {"name", name_of(root)},
                                  {"parameters", comparisons_.parameters()},
                                  {"unused", comparisons_.unused_parameters(splits_)},
                                  {"body", body_}});
  }

  [[nodiscard]] bool ends_here(std::uint32_t at) const { return nodes_[at].is_leaf() || is_outlined_[at]; }

  /// The likelier side. Between two leaves compilers select and do not branch, and with one order for all such splits
  /// they can share that code.
  [[nodiscard]] unsigned first_side(const Node& node) const {
    const Node& left = nodes_[node.child[0]];
    const Node& right = nodes_[node.child[1]];
    return traffic(right) > traffic(left) && !(left.is_leaf() && right.is_leaf()) ? 1 : 0;
  }

  /// The first side returns, so the other needs no `else` and no deeper nesting.
  void statements(std::uint32_t at, std::size_t nesting) {
    const std::string indent(2 * nesting, ' ');
    do {
      const Node& node = nodes_[at];
      splits_.push_back(&node);
      const unsigned side = first_side(node);
      const std::uint32_t first = node.child[side];
      body_ += indent + "if (" + comparisons_.condition(node, side) + ") {" + comparisons_.remark(node, side) + "\n";
      if (ends_here(first) || nesting == deepest_nesting) {
        body_ += indent + "  " + return_statement(first);
      } else {
        statements(first, nesting + 1);
      }
      body_ += indent + "}\n";
      at = node.child[1 - side];
    } while (!ends_here(at));
    body_ += indent + return_statement(at);
  }

  const Job& job_;
  const Comparisons& comparisons_;
  const std::vector<Node>& nodes_;
  std::size_t number_;
  std::string name_;
  std::vector<bool> is_outlined_;
  /// The roots of the functions, callers first.
  std::vector<std::uint32_t> pending_;
  /// Of the function being printed.
  std::string body_;
  std::vector<const Node*> splits_;
};

LayoutCode print_if_else(const Job& job) {
  const Comparisons comparisons(job);
  const EarlyExit exit(job.model, true);
  const Accumulator accumulator(job, exit);
  std::string trees = comparisons.definitions();
  std::string adds;
  std::string adds_for_class;
  for (std::size_t t = 0; t < job.model.trees.size(); ++t) {
    const EditableTree& tree = job.model.trees[t];
    const TreeTerms terms{TreePrinter(job, comparisons, t).print(trees), std::to_string(t), std::to_string(tree.output),
                          unsigned_literal(tree.weight)};
    adds += accumulator.add(terms);
    const std::size_t left = job.model.trees.size() - t;
    if (left % exit.period == 0 && left / exit.period <= exit.n_checkpoints) {
      adds_for_class += accumulator.check(std::to_string(left / exit.period - 1));
    }
    adds_for_class += accumulator.add_for_class(terms, t >= exit.first_decisive);
  }
  LayoutCode code = accumulator.functions(comparisons.prologue(), adds, adds_for_class);
  code.definitions.insert(0, trees);
  return code;
}

}  // namespace

const LayoutDescriptor if_else_layout = {.saves_flash = false, .print = print_if_else};

}  // namespace sapwood::codegen
