// Reads a model into the lowered form, and runs the passes over it.
#include <algorithm>
#include <map>
#include <unordered_map>

#include "codegen/lowered/lowered.hpp"
#include "codegen/passes/passes.hpp"
#include "host/core/error.hpp"

namespace sapwood::codegen {
namespace {

using format::Split;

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

/// Copies trees in. Equal leaves and equal sets of categories are stored once, so that passes can compare indices.
class TreeReader {
 public:
  explicit TreeReader(Lowered& lowered) : lowered_(lowered) {}

  /// `statistics` is null, or has an entry for each node.
  void read(Tree tree, const format::NodeStatistics* statistics) {
    LoweredTree result{std::vector<Node>(tree.n_nodes()), tree.header().output, tree.header().weight};
    std::vector<std::uint32_t> node_of_split(tree.n_splits());
    if (tree.n_splits() == 0) read_leaf(tree, tree.header().root_leaf, result.nodes[0]);
    for (std::uint32_t at = 0; at < tree.n_splits(); ++at) {
      const Split& split = tree.splits()[at];
      Node& node = result.nodes[node_of_split[at]];
      read_test(tree, split, node);
      for (const unsigned side : {0U, 1U}) {
        const std::uint32_t child = node.child[side] = 2 * at + 1 + side;
        const float measured = statistics != nullptr ? statistics[child].weight / statistics[0].weight : -1;
        result.nodes[child].traffic = measured >= 0 && measured <= 1 ? measured : node.traffic / 2;
        if (split.is_leaf(side)) {
          read_leaf(tree, split.child[side], result.nodes[child]);
        } else {
          node_of_split[split.child[side]] = child;
        }
      }
    }
    result.compact();
    lowered_.trees.push_back(std::move(result));
    lowered_.n_columns += tree.n_leaves();
  }

 private:
  void read_test(Tree tree, const Split& split, Node& node) {
    node.feature = split.feature();
    node.missing_left = split.has(Split::missing_left);
    if (!split.has(Split::categorical)) {
      node.threshold = bit_cast<float>(split.threshold);
      return;
    }
    CategorySet set;
    for (std::uint32_t category = 0; category < set.size(); ++category) {
      set[category] = tree.side(split, static_cast<float>(category)) != node.missing_side();
    }
    const auto [entry, is_new] = sets_.try_emplace(set, lowered_.sets.size());
    if (is_new) lowered_.sets.push_back(set);
    node.set = entry->second;
  }

  void read_leaf(Tree tree, std::uint32_t word, Node& node) {
    node.leaf = leaf(tree, word);
    if (lowered_.form == LeafForm::label) node.top_class = word;
    if (lowered_.form == LeafForm::votes) {
      node.top_class =
          std::ranges::find(lowered_.votes.begin() + node.leaf, lowered_.votes.end(), true, &Vote::last)->label;
    }
  }

  std::uint32_t leaf(Tree tree, std::uint32_t word) {
    if (lowered_.form == LeafForm::votes) return votes(tree, word);
    if (lowered_.form == LeafForm::reals) return reals(tree.pool() + word);
    return lowered_.header.link == Link::one_hot ? lowered_.n_columns + word : word;
  }

  std::uint32_t reals(const format::Word* words) {
    const std::vector<std::uint32_t> row(words, words + lowered_.n_sums());
    const auto [entry, is_new] = rows_.try_emplace(row, lowered_.reals.size());
    if (is_new) std::ranges::transform(row, std::back_inserter(lowered_.reals), bit_cast<float, std::uint32_t>);
    return entry->second;
  }

  std::uint32_t votes(Tree tree, std::uint32_t word) {
    std::vector<Vote> run;
    if ((word & format::mixed_leaf) == 0) {
      run.push_back({word, tree.header().weight, false});
    } else {
      const format::Word* count = tree.pool() + (word & ~format::mixed_leaf);
      const auto* parts = reinterpret_cast<const format::Vote*>(count + 1);
      for (std::uint32_t i = 0; i < *count; ++i) run.push_back({parts[i].label, parts[i].amount, false});
    }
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
  LoweredTree tree{{Node()}, 0, 1};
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
  lowered.input = input;
  lowered.form = form_of(model.header());
  lowered.start.assign(model.base(), model.base() + model.header().n_sums());
  for (std::uint32_t k = 0; model.header().has_offsets() && k < model.n_outputs(); ++k) {
    lowered.offsets.push_back(model.offset(k));
  }
  TreeReader reader(lowered);
  const auto* statistics = static_cast<const unsigned char*>(model.section(format::statistics_section).data);
  for (const Tree tree : model.trees()) {
    const void* nodes = statistics != nullptr ? statistics + sizeof(format::TreeUnits) : nullptr;
    reader.read(tree, static_cast<const format::NodeStatistics*>(nodes));
    if (statistics != nullptr) statistics += statistics_bytes(tree.n_nodes());
  }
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
  simplify_votes(lowered);
  add_reals_as_integers(lowered);
  add_error_sums(lowered);
  rank_median_leaves(lowered);
  narrow_sums(lowered);
  order_trees(lowered);
  return lowered;
}

}  // namespace sapwood::codegen
