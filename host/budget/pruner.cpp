#include "host/budget/pruner.hpp"

#include <algorithm>
#include <cmath>

#include "host/model/predict.hpp"

namespace sapwood::budget {

bool Pruner::can_hold(const Ensemble& ensemble, std::uint32_t rows) {
  const std::uint64_t cells =
      std::uint64_t{rows} * (ensemble.trees.size() + std::size_t{4} * ensemble.header().n_sums());
  return cells <= 1U << 27 &&
         std::ranges::all_of(ensemble.trees, [](const EditableTree& tree) { return tree.nodes.size() <= UINT16_MAX; });
}

Pruner::Pruner(Ensemble& ensemble, const Matrix& features, Objective& objective, bool drops_trees)
    : ensemble_(ensemble),
      objective_(objective),
      drops_trees_(drops_trees),
      members_(ensemble.trees.size(), {std::vector<std::uint16_t>(features.rows), {}}) {
  const Model& model = ensemble.original();
  const std::size_t trees = members_.size();
  const auto chunk = static_cast<std::uint32_t>((1U << 19) / (trees + 1) + 64);
  std::vector<std::uint32_t> leaves(chunk * trees);
  PredictOptions options;
  options.threads = 1;
  for (std::uint32_t first = 0; first < features.rows && trees != 0; first += chunk) {
    const std::uint32_t count = std::min(chunk, features.rows - first);
    predict(model, slice_rows(features, first, count), {.leaves = leaves.data()}, options);
    for (std::size_t t = 0; t < trees; ++t) {
      std::uint16_t* column = &members_[t].leaves[first];
      for (std::size_t i = 0; i < count; ++i) column[i] = static_cast<std::uint16_t>(leaves[i * trees + t]);
    }
  }
  for (std::size_t t = 0; t < trees; ++t) objective_.count(ensemble_.trees[t], members_[t].leaves, true);
}

void Pruner::adopt(std::size_t tree, std::span<const BestLeaf> choices) {
  std::vector<EditableTree::Node>& nodes = ensemble_.trees[tree].nodes;
  objective_.change(ensemble_.trees[tree], members_[tree].leaves, choices);
  for (std::size_t at = 0; at < nodes.size(); ++at) nodes[at].leaf = choices[at].word;
}

void Pruner::refit() {
  for (std::size_t t = 0; t < members_.size(); ++t) {
    members_[t].choices = objective_.assess(ensemble_.trees[t], members_[t].leaves);
    adopt(t, members_[t].choices);
  }
}

void Pruner::refit_splits(SplitRefitter& refitter, const Targets& targets) {
  for (std::size_t t = 0; t < members_.size(); ++t) {
    refitter.refit(ensemble_.trees[t], members_[t].leaves);
    recount(ensemble_.trees[t], members_[t].leaves, targets, ensemble_.header().n_outputs);
  }
}

void Pruner::weigh(std::size_t tree, double price, std::vector<Subtree>& subtrees) const {
  const std::vector<EditableTree::Node>& nodes = ensemble_.trees[tree].nodes;
  subtrees.resize(nodes.size());
  for (std::size_t at = nodes.size(); at-- > 0;) {
    subtrees[at] = {members_[tree].choices[at].worth, 0};
    if (nodes[at].is_leaf()) continue;
    const Subtree& left = subtrees[nodes[at].child[0]];
    const Subtree& right = subtrees[nodes[at].child[1]];
    // A tree's entries in the tables of roots and weights take about as much as one more split.
    const double worth = left.worth + right.worth - (at == 0 && drops_trees_ ? 2 : 1) * price;
    if (worth > subtrees[at].worth) subtrees[at] = {worth, left.splits + right.splits + 1};
  }
}

std::size_t Pruner::splits_at(double price) const {
  std::vector<Subtree> subtrees;
  std::size_t splits = 0;
  for (std::size_t t = 0; t < members_.size(); ++t) {
    weigh(t, price, subtrees);
    splits += subtrees[0].splits;
  }
  return splits;
}

void Pruner::cut(std::size_t tree, const std::vector<Subtree>& subtrees) {
  std::vector<EditableTree::Node>& nodes = ensemble_.trees[tree].nodes;
  std::vector<EditableTree::Node> kept = {nodes[0]};
  // For each old node, the new node that takes its rows.
  std::vector<std::uint16_t> heirs(nodes.size());
  std::vector<BestLeaf> choices(nodes.size());
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    const std::uint16_t heir = heirs[at];
    choices[at].word = kept[heir].leaf;
    if (nodes[at].is_leaf()) continue;
    for (const std::uint32_t child : nodes[at].child) heirs[child] = heir;
    if (subtrees[at].splits == 0) kept[heir].child = {};
    if (kept[heir].is_leaf()) continue;
    const auto left = static_cast<std::uint32_t>(kept.size());
    kept[heir].child = {left, left + 1};
    for (const std::uint32_t child : nodes[at].child) {
      heirs[child] = static_cast<std::uint16_t>(kept.size());
      kept.push_back(nodes[child]);
    }
  }
  adopt(tree, choices);
  nodes = std::move(kept);
  for (std::uint16_t& leaf : members_[tree].leaves) leaf = heirs[leaf];
}

void Pruner::drop_bare_stages() {
  const std::ptrdiff_t size = ensemble_.trees_per_stage();
  for (std::ptrdiff_t first = std::ssize(members_) - size; first >= 0 && ensemble_.n_stages() > 1; first -= size) {
    const auto trees = ensemble_.trees.begin() + first;
    const auto members = members_.begin() + first;
    if (std::any_of(trees, trees + size, [](const EditableTree& tree) { return tree.n_splits() != 0; })) continue;
    for (std::ptrdiff_t i = 0; i < size; ++i) objective_.count(trees[i], members[i].leaves, false);
    ensemble_.trees.erase(trees, trees + size);
    members_.erase(members, members + size);
  }
}

bool Pruner::prune(double fraction) {
  std::size_t splits = 0;
  for (const EditableTree& tree : ensemble_.trees) splits += tree.n_splits();
  if (splits == 0) return false;
  const std::size_t wanted = splits - static_cast<std::size_t>(std::ceil(fraction * static_cast<double>(splits)));
  // The least price that leaves few enough. Positive doubles are ordered as their bits are, of which 24 matter here.
  const auto price_of = [](std::uint64_t bits) { return bit_cast<double>(bits << 40); };
  std::uint64_t low = 0;
  std::uint64_t high = bit_cast<std::uint64_t>(1e300) >> 40;
  while (low < high) {
    const std::uint64_t middle = (low + high) / 2;
    if (splits_at(price_of(middle)) <= wanted) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  std::vector<Subtree> subtrees;
  for (std::size_t t = 0; t < members_.size(); ++t) {
    weigh(t, price_of(high), subtrees);
    const std::size_t left = splits - ensemble_.trees[t].n_splits() + subtrees[0].splits;
    // Trees that are alike would all go at one price, and leave nothing.
    if (left == splits || (splits <= wanted && 4 * left < 3 * wanted)) continue;
    cut(t, subtrees);
    splits = left;
  }
  if (drops_trees_) drop_bare_stages();
  return true;
}

}  // namespace sapwood::budget
