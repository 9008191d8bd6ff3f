// A tree's top levels.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/model/node_values.hpp"
#include "host/report/page/sections.hpp"
#include "host/report/text/phrases.hpp"
#include "host/report/text/votes.hpp"

namespace sapwood::report {
namespace {

constexpr unsigned depth_drawn = 4;
constexpr std::size_t most_categories = 6;
constexpr std::size_t most_outputs = 3;

class Drawing {
 public:
  Drawing(const ModelFile& file, const AnnotatedTree& tree)
      : file_(file),
        tree_(tree),
        values_(file.model(), tree),
        splits_(tree_.nodes.size()),
        hard_votes_(votes() && has_hard_votes(tree_)) {
    for (std::size_t i = splits_.size(); i-- > 0;) {
      const auto [left, right] = tree_.nodes[i].child;
      if (!is_leaf(i)) splits_[i] = 1 + splits_[left] + splits_[right];
    }
  }

  [[nodiscard]] bool hard_votes() const { return hard_votes_; }

  /// For node.html: `node` and what lies below it.
  [[nodiscard]] View view(std::size_t node, unsigned depth, const char* branch) {
    std::string counts = tree_.units ? counted(tree_.nodes[node].statistics.rows, "row") : "";
    Value below = false;
    if (!is_leaf(node) && depth + 1 < depth_drawn) {
      const auto [left, right] = tree_.nodes[node].child;
      below = Value("children", List{view(left, depth + 1, "yes"), view(right, depth + 1, "no")});
    } else if (splits_[node] > 1) {
      counts += (counts.empty() ? "" : ", ") + counted(splits_[node] - 1, "more split");
    }
    View box = votes() ? top_class(node) : View{{"value", value_text(node)}};
    box.insert({{"branch", branch},
                {"split", is_leaf(node) ? false : Value(question(tree_.nodes[node]))},
                {"counts", counts},
                {"below", below}});
    return box;
  }

 private:
  [[nodiscard]] bool is_leaf(std::size_t node) const { return tree_.nodes[node].is_leaf(); }
  [[nodiscard]] bool votes() const { return file_.model().header().leaf_type == LeafType::votes; }

  [[nodiscard]] View question(const EditableTree::Node& split) const {
    const FeatureDescription& feature = file_.description().features[split.feature];
    std::string test = fmt::format("≤\u00A0{}", static_cast<float>(split.threshold));
    if (split.threshold == INFINITY && !split.missing_left) test = "is not missing";
    std::string ending;
    List categories;
    if (split.is_categorical()) {
      const std::vector<std::string> names = category_names(feature, tree_.categories_left(split));
      for (std::size_t i = 0; i < std::min(names.size(), most_categories); ++i) {
        categories.emplace_back(name(names[i], 24)).set("first", i == 0);
      }
      test = names.size() == 1 ? "is " : "is in {";
      if (names.size() > most_categories) ending = " or " + counted(names.size() - most_categories, "other");
      if (names.size() != 1) ending += "}";
    }
    if (split.missing_left && (!feature.range || feature.range->has_missing)) ending += " or missing";
    return {{"feature", name(feature.name)}, {"test", test}, {"categories", categories}, {"ending", ending}};
  }

  [[nodiscard]] View top_class(std::size_t node) {
    const NodeValues::TopClass top = values_.top_class(node);
    // Steps of the golden angle keep any number of hues apart.
    return {{"hue", std::to_string((150 + top.label * 137) % 360)},
            {"top_class", name(file_.description().classes[top.label], 32)},
            {"value", share_text(top.fraction, hard_votes_)}};
  }

  [[nodiscard]] std::string value_text(std::size_t node) const {
    if (values_.width() == 0) return is_leaf(node) ? "a column of its own" : "";
    const std::vector<double> values = values_.of(node);
    const format::Header& header = file_.model().header();
    std::string text = header.kind == Kind::boost       ? "adds "
                       : header.kind == Kind::isolation ? "relative path length "
                                                        : "";
    for (std::size_t k = 0; k < std::min(values.size(), most_outputs); ++k) {
      text += (k > 0 ? "; " : "") + number(values[k], header.has_offsets() ? 12 : 4);
    }
    return values.size() > most_outputs ? text + "; …" : text;
  }

  const ModelFile& file_;
  EditableTree tree_;
  NodeValues values_;
  /// For each node, the splits at it and below it.
  std::vector<std::uint32_t> splits_;
  bool hard_votes_;
};

}  // namespace

View tree_section(const ModelFile& file, std::uint32_t index) {
  const format::Header& header = file.model().header();
  const AnnotatedTree annotated = annotated_trees(file.model())[index];
  const std::uint32_t depth = depth_of(annotated.tree);
  Drawing drawing(file, annotated);
  View view{{"index", std::to_string(index)},
            {"whole", depth < depth_drawn},
            {"n_splits", counted(annotated.tree.n_splits(), "split")},
            {"n_levels", only_if(depth != 0, counted(depth, "level"))},
            {"root", drawing.view(0, 0, "")}};
  if (header.kind == Kind::boost && header.task == Task::classify) {
    const std::size_t label = header.link == Link::softmax ? annotated.tree.header().output : 1;
    view.emplace("scored_class", name(file.description().classes.at(label)));
  } else if (drawing.hard_votes()) {
    view.emplace("hard_votes", true);
  } else if (depth != 0 && header.link != Link::one_hot) {
    view.emplace(header.task == Task::classify ? "shows_votes" : "shows_means", true);
  }
  if (transforms_value(header.link)) view.emplace("scale", header.link == Link::exp ? "logarithm" : "log-odds");
  return view;
}

}  // namespace sapwood::report
