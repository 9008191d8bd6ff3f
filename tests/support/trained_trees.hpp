// Reads the trees of a trained model, and their statistics.
#pragma once

#include "support/impurity.hpp"

namespace sapwood::testing {

inline std::vector<Tree> trees_of(const Trained& trained) {
  std::vector<Tree> trees;
  for (const Tree tree : trained.model().trees()) trees.push_back(tree);
  return trees;
}

inline bool is_leaf(Tree tree, std::uint32_t node) {
  return node == 0 ? tree.n_splits() == 0 : tree.splits()[(node - 1) / 2].is_leaf((node - 1) % 2);
}

/// The statistics of the first tree's leaves, or else of its splits, in the user's units.
struct NodeFigures {
  std::uint32_t rows;
  double weight;
  double impurity;
};

inline std::vector<NodeFigures> figures_of(const Trained& trained, bool leaves = true) {
  std::vector<NodeFigures> figures;
  const Tree tree = trained.tree();
  for (std::uint32_t number = 0; number < tree.n_nodes(); ++number) {
    const format::NodeStatistics node = trained.node(number);
    if (is_leaf(tree, number) != leaves) continue;
    figures.push_back({node.rows, node.weight * trained.units().weight, node.impurity * trained.units().impurity});
  }
  return figures;
}

inline double probability(const Trained& trained, const float* row, std::uint32_t label) {
  std::vector<float> probabilities(trained.model().n_outputs());
  trained.predict(row, [&](const Prediction& p) { p.probabilities(probabilities.data()); });
  return probabilities[label];
}

inline double score(const Trained& trained, const float* row, std::uint32_t label = 0) {
  std::vector<float> scores(trained.model().n_outputs());
  trained.predict(row, [&](const Prediction& p) { p.scores(scores.data()); });
  return scores[label];
}

/// One feature, which counts from 0.
inline Table counting_table(std::uint32_t classes, std::vector<double> targets) {
  Table table{1, classes, std::vector<float>(targets.size()), std::move(targets)};
  std::iota(table.features.begin(), table.features.end(), 0.0F);
  return table;
}

/// The defaults for the table's task, with this many trees or stages.
inline Parameters defaults_for(const Table& table, Kind kind, std::uint32_t n_estimators = 1) {
  Parameters p = defaults(kind, table.classes != 0 ? Task::classify : Task::regress);
  p.n_estimators = n_estimators;
  return p;
}

}  // namespace sapwood::testing
