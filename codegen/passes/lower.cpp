// Reads a model into the lowered form, and runs the passes over it.
#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "codegen/lowered/lowered.hpp"
#include "codegen/passes/passes.hpp"
#include "host/core/error.hpp"

namespace sapwood::codegen {
namespace {

LeafForm form_of(const format::Header& header) {
  switch (header.leaf_type) {
    case LeafType::value: return header.link == Link::median ? LeafForm::pick : LeafForm::real;
    case LeafType::values: return LeafForm::reals;
    case LeafType::votes: return header.link == Link::share ? LeafForm::votes : LeafForm::label;
    case LeafType::score: return LeafForm::amount;
    case LeafType::index: break;
  }
  return LeafForm::pick;
}

/// Turns the nodes' weights into shares of the root's.
void measure_traffic(EditableTree& tree) {
  const float total = std::exchange(tree.nodes[0].statistics.weight, 1);
  for (const Node& node : tree.nodes) {
    if (node.is_leaf()) continue;
    for (const std::uint32_t child : node.child) {
      float& weight = tree.nodes[child].statistics.weight;
      const float measured = tree.units ? weight / total : -1;
      weight = measured >= 0 && measured <= 1 ? measured : traffic(node) / 2;
    }
  }
}

/// Takes trees in. Equal leaves and equal sets of categories are stored once, so that passes can compare indices.
class TreeReader {
 public:
  explicit TreeReader(Lowered& lowered) : lowered_(lowered) {}

  void read(EditableTree tree) {
    measure_traffic(tree);
    for (Node& node : tree.nodes) {
      if (node.is_categorical()) node.set = set(tree, node);
      if (node.is_leaf()) node.leaf = leaf(tree, node);
    }
    tree.pool = std::vector<std::uint32_t>();
    tree.compact();
    lowered_.n_columns += tree.n_splits() + 1;
    lowered_.trees.push_back(std::move(tree));
  }

 private:
  std::uint32_t set(const EditableTree& tree, const Node& split) {
    CategorySet set;
    for (const std::uint8_t category : tree.categories_left(split)) set[category] = true;
    if (split.missing_left) set.flip();
    const auto [entry, is_new] = sets_.try_emplace(set, lowered_.sets.size());
    if (is_new) lowered_.sets.push_back(set);
    return entry->second;
  }

  std::uint32_t leaf(const EditableTree& tree, const Node& node) {
    if (lowered_.form == LeafForm::votes) return votes(tree, node);
    if (lowered_.form == LeafForm::reals) return reals(&tree.pool[node.leaf]);
    return lowered_.header.link == Link::one_hot ? lowered_.n_columns + node.leaf : node.leaf;
  }

  std::uint32_t reals(const format::Word* words) {
    const std::vector<std::uint32_t> row(words, words + lowered_.n_sums());
    const auto [entry, is_new] = rows_.try_emplace(row, lowered_.reals.size());
    if (is_new) std::ranges::transform(row, std::back_inserter(lowered_.reals), bit_cast<float, std::uint32_t>);
    return entry->second;
  }

  std::uint32_t votes(const EditableTree& tree, const Node& leaf) {
    std::vector<Vote> run;
    for (const format::Vote& vote : tree.mixed_votes(leaf)) run.push_back({vote.label, vote.amount, false});
    if (run.empty()) run.push_back({leaf.leaf, tree.weight, false});
    std::iter_swap(std::ranges::max_element(run, {}, &Vote::amount), run.end() - 1);
    run.back().last = true;
    const auto [entry, is_new] = runs_.try_emplace(run, lowered_.votes.size());
    if (is_new) lowered_.votes.insert(lowered_.votes.end(), run.begin(), run.end());
    return entry->second;
  }

  Lowered& lowered_;
  std::unordered_map<CategorySet, std::uint32_t> sets_;
  std::map<std::vector<std::uint32_t>, std::uint32_t> rows_;
  std::map<std::vector<Vote>, std::uint32_t> runs_;
};

/// Stands in for the trees of a model that has none, so that no printer meets an empty array.
void add_neutral_tree(Lowered& lowered) {
  if (lowered.header.link == Link::one_hot) throw Error("the embedding has no trees, so it has nothing to compute");
  EditableTree tree;
  tree.nodes.resize(1);
  const float minus_zero = -0.F;  // adding it changes no float
  if (lowered.form == LeafForm::real) tree.nodes[0].leaf = bit_cast<std::uint32_t>(minus_zero);
  if (lowered.form == LeafForm::reals) lowered.reals.assign(lowered.n_sums(), minus_zero);
  if (lowered.form == LeafForm::pick) tree.nodes[0].leaf = static_cast<std::uint32_t>(lowered.start[0]);
  if (lowered.header.leaf_type == LeafType::votes) {
    lowered.form = LeafForm::label;
    tree.weight = 0;
  }
  lowered.trees.push_back(tree);
}

/// Scores and base values are still the model's signed words.
Lowered read(const Model& model, Element input) {
  Lowered lowered;
  lowered.header = model.header();
  lowered.calibrated = model.calibration() != nullptr;
  for (std::uint32_t k = 1; lowered.calibrated && k < model.n_outputs(); ++k) {
    lowered.has_class_scales |= model.calibration()->scale(k) != model.calibration()->scale(0);
  }
  lowered.window = front_end_of(model);
  lowered.input = lowered.window ? Element::int16 : input;
  lowered.form = form_of(model.header());
  lowered.start.assign(model.base(), model.base() + model.header().n_sums());
  if (model.header().has_offsets()) {
    for (std::uint32_t k = 0; k < model.n_outputs(); ++k) {
      lowered.offsets.push_back(model.offset(k));
    }
  }
  if (const format::OperatingPoint* point = model.operating_point()) {
    constexpr std::int64_t beyond_all_scores = std::int64_t{1} << 61;
    lowered.alarm =
        Alarm{point->normal, std::clamp(std::int64_t{point->threshold}, -beyond_all_scores, beyond_all_scores)};
  }
  TreeReader reader(lowered);
  for (const AnnotatedTree& tree : annotated_trees(model)) reader.read(EditableTree(tree));
  if (lowered.trees.empty()) add_neutral_tree(lowered);
  if (lowered.form == LeafForm::pick) lowered.start.assign(lowered.trees.size(), 0);
  return lowered;
}

}  // namespace

Lowered lower(const Model& model, Element input) {
  Lowered lowered = read(model, input);
  round_thresholds(lowered);
  drop_settled_cuts(lowered);
  merge_equal_branches(lowered);
  drop_unused_entries(lowered);
  drop_unread_features(lowered);
  simplify_votes(lowered);
  add_reals_as_integers(lowered);
  add_error_sums(lowered);
  rank_median_leaves(lowered);
  narrow_sums(lowered);
  order_trees(lowered);
  return lowered;
}

}  // namespace sapwood::codegen
