// Draws one tree in Graphviz's DOT language.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "host/core/text.hpp"
#include "host/model/node_values.hpp"
#include "host/report/report.hpp"
#include "host/report/text/phrases.hpp"
#include "host/report/text/votes.hpp"

namespace sapwood::report {
namespace {

/// Graphviz reads backslash escapes and HTML entities in a label.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += c == '&' ? "&amp;" : c == '\n' ? "\\n" : std::string(1, static_cast<unsigned char>(c) < ' ' ? ' ' : c);
  }
  return result;
}

std::string question(const FeatureDescription& feature, const EditableTree& tree, const EditableTree::Node& split) {
  const char* missing = split.missing_left ? ", or missing" : "";
  if (split.is_categorical()) {
    return fmt::format("{} in {{{}}}{}", feature.name,
                       fmt::join(category_names(feature, tree.categories_left(split)), ", "), missing);
  }
  if (split.threshold == INFINITY && !split.missing_left) return feature.name + " is not missing";
  return fmt::format("{} <= {}{}", feature.name, static_cast<float>(split.threshold), missing);
}

std::string answer(const ModelFile& file, NodeValues& values, std::size_t node, bool hard_votes) {
  if (values.width() == 0) return fmt::format("node {}", node);
  if (file.model().header().leaf_type != LeafType::votes) {
    return fmt::format("value {:.6g}", fmt::join(values.of(node), ", "));
  }
  const NodeValues::TopClass top = values.top_class(node);
  return file.description().classes[top.label] + share_text(top.fraction, hard_votes);
}

}  // namespace

std::string tree_dot(const ModelFile& file, std::uint32_t index) {
  const AnnotatedTree annotated = annotated_trees(file.model()).at(index);
  const EditableTree tree(annotated);
  NodeValues values(file.model(), annotated);
  const bool hard_votes = file.model().header().leaf_type == LeafType::votes && has_hard_votes(tree);
  std::string dot = "digraph tree {\n  node [shape=box, fontname=Helvetica];\n  edge [fontname=Helvetica];\n";
  for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
    const EditableTree::Node& node = tree.nodes[i];
    std::string label = node.is_leaf() ? "" : question(file.description().features[node.feature], tree, node) + "\n";
    label += answer(file, values, i, hard_votes);
    if (tree.units) {
      label += fmt::format("\n{}, impurity {:.4g}", count_text(node.statistics.rows, "row"),
                           node.statistics.impurity * tree.units->impurity);
    }
    dot += fmt::format("  {} [label=\"{}\"{}];\n", i, escaped(label), node.is_leaf() ? ", style=rounded" : "");
    if (node.is_leaf()) continue;
    dot += fmt::format("  {0} -> {1} [label=yes];\n  {0} -> {2} [label=no];\n", i, node.child[0], node.child[1]);
  }
  return dot + "}\n";
}

}  // namespace sapwood::report
