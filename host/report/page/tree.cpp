// A tree's top levels.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/model/node_values.hpp"
#include "host/report/page/sections.hpp"
#include "host/report/text/phrases.hpp"

namespace sapwood::report {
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

  /// For node.html: `node` and what lies below it.
  [[nodiscard]] View view(std::size_t node, unsigned level, const char* branch) {
    std::string counts = arrays_.n_node_samples.empty() ? "" : counted(arrays_.n_node_samples[node], "row");
    Value below = false;
    if (!is_leaf(node) && level + 1 < levels_drawn) {
      below = Value("children", List{view(left(node), level + 1, "yes"), view(left(node) + 1, level + 1, "no")});
    } else if (splits_[node] > 1) {
      counts += (counts.empty() ? "" : ", ") + counted(splits_[node] - 1, "more split");
    }
    View box = votes() ? top_class(node) : View{{"value", value_text(node)}};
    box.insert({{"branch", branch},
                {"split", is_leaf(node) ? false : Value(split(node))},
                {"counts", counts},
                {"below", below}});
    return box;
  }

 private:
  [[nodiscard]] bool is_leaf(std::size_t node) const { return arrays_.children_left[node] < 0; }
  [[nodiscard]] std::size_t left(std::size_t node) const {
    return static_cast<std::size_t>(arrays_.children_left[node]);
  }
  [[nodiscard]] bool votes() const { return file_.model().header().leaf_type == LeafType::votes; }

  [[nodiscard]] View split(std::size_t node) const {
    const FeatureDescription& feature = file_.description().features[static_cast<std::size_t>(arrays_.feature[node])];
    const double threshold = arrays_.threshold[node];
    const bool missing_left = arrays_.missing_go_to_left[node] != 0;
    std::string test = threshold == INFINITY && !missing_left ? "is not missing"
                                                              : fmt::format("≤\u00A0{}", static_cast<float>(threshold));
    std::string ending;
    List categories;
    if (std::isnan(threshold)) {
      const std::vector<std::string> names = category_names(feature, arrays_.categories_left[node]);
      for (std::size_t i = 0; i < std::min(names.size(), most_categories); ++i) {
        categories.emplace_back(name(names[i], 24)).set("first", i == 0);
      }
      test = names.size() == 1 ? "is " : "is in {";
      if (names.size() > most_categories) ending = " or " + counted(names.size() - most_categories, "other");
      if (names.size() != 1) ending += "}";
    }
    if (missing_left && (!feature.range || feature.range->has_missing)) ending += " or missing";
    return {{"feature", name(feature.name)}, {"test", test}, {"categories", categories}, {"ending", ending}};
  }

  [[nodiscard]] View top_class(std::size_t node) {
    const NodeValues::TopClass top = values_.top_class(node);
    // Steps of the golden angle keep any number of hues apart.
    return {{"hue", std::to_string((150 + top.label * 137) % 360)},
            {"top_class", name(file_.description().classes[top.label], 32)},
            {"value", "(" + percent(top.fraction) + ")"}};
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
  TreeArrays arrays_;
  NodeValues values_;
  /// For each node, the splits at it and below it.
  std::vector<std::uint32_t> splits_;
};

}  // namespace

View tree_section(const ModelFile& file, std::uint32_t index) {
  const format::Header& header = file.model().header();
  const AnnotatedTree annotated = annotated_trees(file.model())[index];
  const std::uint32_t depth = depth_of(annotated.tree);
  View view{{"index", std::to_string(index)},
            {"whole", depth < levels_drawn},
            {"n_splits", counted(annotated.tree.n_splits(), "split")},
            {"n_levels", only_if(depth != 0, counted(depth, "level"))},
            {"root", Drawing(file, annotated).view(0, 0, "")}};
  if (header.kind == Kind::boost && header.task == Task::classify) {
    const std::size_t label = header.link == Link::softmax ? annotated.tree.header().output : 1;
    view.emplace("scored_class", name(file.description().classes.at(label)));
  } else if (depth != 0 && header.kind != Kind::embedding) {
    view.emplace(header.task == Task::classify ? "shows_votes" : "shows_means", true);
  }
  return view;
}

}  // namespace sapwood::report
