// A tree's top levels, as nested lists. The style sheet draws them from left to right, or on a phone as an outline.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/model/node_values.hpp"
#include "host/report/sections.hpp"

namespace sapwood::cli::report {
namespace {

constexpr unsigned levels_drawn = 4;
constexpr std::size_t most_categories = 6;
constexpr std::size_t most_outputs = 3;

class Drawing {
 public:
  Drawing(const ModelFile& file, const AnnotatedTree& tree)
      : file_(file),
        arrays_(tree_arrays_without_values(tree)),
        values_(file.model(), tree),
        splits_(arrays_.feature.size()) {
    for (std::size_t node = splits_.size(); node-- > 0;) {
      if (!is_leaf(node)) splits_[node] = 1 + splits_[left(node)] + splits_[left(node) + 1];
    }
  }

  /// The list item for `node` and what lies below it.
  [[nodiscard]] Html item(std::size_t node, unsigned level, std::string_view branch) {
    Html box = is_leaf(node) ? fmt::format("<b>{}</b>", answer(node))
                             : fmt::format("<b>{}</b><span>{}</span>", question(node), answer(node));
    Html size = arrays_.n_node_samples.empty() ? "" : counted(arrays_.n_node_samples[node], "row");
    Html below;
    if (!is_leaf(node) && level + 1 < levels_drawn) {
      below = "<ul>" + item(left(node), level + 1, "yes") + item(left(node) + 1, level + 1, "no") + "</ul>";
    } else if (splits_[node] > 1) {
      size += (size.empty() ? "" : ", ") + counted(splits_[node] - 1, "more split");
    }
    return fmt::format("<li><em>{}</em><div class=\"{}\"{}>{}<small>{}</small></div>{}</li>\n", branch,
                       is_leaf(node) ? "leaf" : "split", colour(node), box, size, below);
  }

 private:
  [[nodiscard]] bool is_leaf(std::size_t node) const { return arrays_.children_left[node] < 0; }
  [[nodiscard]] std::size_t left(std::size_t node) const {
    return static_cast<std::size_t>(arrays_.children_left[node]);
  }
  [[nodiscard]] bool votes() const { return file_.model().header().leaf_type == LeafType::votes; }

  /// Steps of the golden angle keep any number of hues apart.
  [[nodiscard]] Html colour(std::size_t node) {
    return votes() ? fmt::format(R"( style="--hue:{}")", (150 + values_.top_class(node).label * 137) % 360) : "";
  }

  [[nodiscard]] Html question(std::size_t node) const {
    const FeatureDescription& feature = file_.description().features[static_cast<std::size_t>(arrays_.feature[node])];
    const double threshold = arrays_.threshold[node];
    const bool missing_left = arrays_.missing_go_to_left[node] != 0;
    if (threshold == INFINITY && !missing_left) return name(feature.name) + " is not missing";
    const Html test = std::isnan(threshold) ? "is " + categories(feature, arrays_.categories_left[node])
                                            : fmt::format("≤&nbsp;{}", static_cast<float>(threshold));
    const bool may_be_missing = !feature.range || feature.range->has_missing;
    return fmt::format("{} {}{}", name(feature.name), test, missing_left && may_be_missing ? " or missing" : "");
  }

  static Html categories(const FeatureDescription& feature, const std::vector<std::uint8_t>& numbers) {
    const bool named = !feature.categories.empty();
    Html list;
    std::size_t count = 0;
    for (const std::uint8_t category : numbers) {
      if (named && category >= feature.categories.size()) break;
      if (++count > most_categories) continue;
      list += (count > 1 ? ", " : "") + (named ? name(feature.categories[category], 24) : std::to_string(category));
    }
    if (count > most_categories) list += " or " + counted(count - most_categories, "other");
    return count == 1 ? list : "in {" + list + "}";
  }

  [[nodiscard]] Html answer(std::size_t node) {
    if (values_.width() == 0) return is_leaf(node) ? "a column of its own" : "";
    if (votes()) {
      const NodeValues::TopClass top = values_.top_class(node);
      return name(file_.description().classes[top.label], 32) + " (" + percent(top.fraction) + ")";
    }
    const std::vector<double> values = values_.of(node);
    const format::Header& header = file_.model().header();
    Html text = header.kind == Kind::boost ? "adds " : header.kind == Kind::isolation ? "relative path length " : "";
    for (std::size_t k = 0; k < std::min(values.size(), most_outputs); ++k) {
      text += (k > 0 ? "; " : "") + number(values[k], header.has_offsets() ? 12 : 4);
    }
    return values.size() > most_outputs ? text + "; …" : text;
  }

  const ModelFile& file_;
  TreeArrays arrays_;
  NodeValues values_;
  /// For each node, the splits at it and below it.
  std::vector<std::uint32_t> splits_;
};

Html meaning(const ModelFile& file, Tree tree) {
  const format::Header& header = file.model().header();
  if (header.kind == Kind::embedding) return "";
  if (header.kind == Kind::boost && header.task == Task::classify) {
    const std::size_t label = header.link == Link::softmax ? tree.header().output : 1;
    return fmt::format(" It adds to the score of {}.", name(file.description().classes.at(label)));
  }
  if (tree.n_splits() == 0) return "";
  return header.task == Task::classify
             ? " A split shows the class that its leaves favour, and that class's share of their votes."
             : " A split shows the mean of its leaves.";
}

}  // namespace

Html tree_section(const ModelFile& file, std::uint32_t index) {
  const AnnotatedTree annotated = annotated_trees(file.model())[index];
  const Tree tree = annotated.tree;
  const std::uint32_t depth = depth_of(tree);
  const Html size = depth == 0
                        ? "is a single leaf"
                        : fmt::format("has {} in {}", counted(tree.n_splits(), "split"), counted(depth, "level"));
  return section("tree", depth < levels_drawn ? "A tree" : "The top of a tree",
                 fmt::format("Tree {} {}.{}", index, size, meaning(file, tree)),
                 R"(<ul class="nodes">)" + Drawing(file, annotated).item(0, 0, "") + "</ul>");
}

}  // namespace sapwood::cli::report
