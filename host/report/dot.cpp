#include "host/report/dot.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "host/core/text.hpp"
#include "host/model/node_values.hpp"
#include "host/report/text/phrases.hpp"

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

std::string question(const Description& description, const TreeArrays& arrays, std::size_t node) {
  const FeatureDescription& feature = description.features[static_cast<std::size_t>(arrays.feature[node])];
  const double threshold = arrays.threshold[node];
  const char* missing = arrays.missing_go_to_left[node] != 0 ? ", or missing" : "";
  if (threshold == INFINITY && *missing == 0) return feature.name + " is not missing";
  if (!std::isnan(threshold)) return fmt::format("{} <= {}{}", feature.name, static_cast<float>(threshold), missing);
  const std::vector<std::string> names = category_names(feature, arrays.categories_left[node]);
  return fmt::format("{} in {{{}}}{}", feature.name, fmt::join(names, ", "), missing);
}

std::string answer(const ModelFile& file, NodeValues& values, std::size_t node) {
  if (values.width() == 0) return fmt::format("node {}", node);
  if (file.model().header().leaf_type != LeafType::votes) {
    return fmt::format("value {:.6g}", fmt::join(values.of(node), ", "));
  }
  const NodeValues::TopClass top = values.top_class(node);
  return fmt::format("{} ({:.3g}%)", file.description().classes[top.label], 100 * top.fraction);
}

}  // namespace

std::string tree_dot(const ModelFile& file, std::uint32_t index) {
  const AnnotatedTree annotated = annotated_trees(file.model()).at(index);
  const TreeArrays arrays = tree_arrays_without_values(annotated);
  NodeValues values(file.model(), annotated);
  std::string dot = "digraph tree {\n  node [shape=box, fontname=Helvetica];\n  edge [fontname=Helvetica];\n";
  for (std::size_t node = 0; node < arrays.feature.size(); ++node) {
    const bool is_leaf = arrays.children_left[node] < 0;
    std::string label = is_leaf ? "" : question(file.description(), arrays, node) + "\n";
    label += answer(file, values, node);
    if (!arrays.impurity.empty()) {
      label +=
          fmt::format("\n{}, impurity {:.4g}", count_text(arrays.n_node_samples[node], "row"), arrays.impurity[node]);
    }
    dot += fmt::format("  {} [label=\"{}\"{}];\n", node, escaped(label), is_leaf ? ", style=rounded" : "");
    if (is_leaf) continue;
    dot += fmt::format("  {0} -> {1} [label=yes];\n  {0} -> {2} [label=no];\n", node, arrays.children_left[node],
                       arrays.children_right[node]);
  }
  return dot + "}\n";
}

}  // namespace sapwood::report
