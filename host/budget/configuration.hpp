// The points of the search. A configuration says how to grow trees, but not how many: the budget decides that.
#pragma once

#include "host/budget/problem.hpp"

namespace sapwood::budget {

/// Fields that a kind lacks, or that the user has fixed, have no effect.
struct Configuration {
  Kind kind = Kind::tree;
  /// A tree's most leaves, before any pruning.
  std::uint32_t leaves = 2;
  /// Trees may be this much deeper than balanced ones. It counts only under a limit on instructions.
  std::uint32_t extra_depth = 1;
  /// Tried in a node.
  std::uint32_t features = 1;
  bool entropy = true;
  bool soft = false;
  bool bootstrap = false;
  /// The learning rate is 2^-learning_rate_halvings.
  std::uint32_t learning_rate_halvings = 0;
  /// About the bits that a leaf's value takes.
  std::uint32_t leaf_width = 6;
  /// Above 1, so many times the budget is grown, and then pruned.
  std::uint32_t size_before_pruning = 1;
  /// Of the refitted leaves, in times the usual; see objective.hpp and vote_objective.hpp.
  double regularisation = 1;
  /// Whether a pruned model's tests are chosen again; see split_refitter.hpp.
  bool refits_splits = false;
  /// Classes are weighted this many quarters of the way from as they are to balanced.
  std::uint32_t balance = 0;
  /// Whether boosting lowers the absolute error, and not the squared one.
  bool absolute = false;
  /// Cuts lie only between so many bins of a feature's values. With 0, every cut is tried.
  std::uint32_t bins = 0;
  /// How many eighths of a window's ranked features the trees may read. 0 leaves them the cheapest feature alone.
  std::uint32_t feature_eighths = 0;
};

/// Scoring a cut takes time for each class. With more than these, that outweighs all else unless the cuts are few.
inline constexpr std::uint32_t many_classes = 32;

/// What grows until the budget is full.
enum class SizeParameter { stages, leaves, none };
SizeParameter size_parameter_of(const Problem& problem, Kind kind);

/// The user's settings, and the configuration's for all others, with the size parameter at `size`.
OwnedParameters parameters_of(const Problem& problem, const Configuration& configuration, std::uint32_t size);
/// Whether the configuration asks for pruning, and its model and the user's settings allow that.
bool is_pruned(const Problem& problem, const Configuration& configuration);
/// The same for refitting splits.
bool has_refitted_splits(const Problem& problem, const Configuration& configuration);
/// About how many splits fit the budget.
double room_for(const Problem& problem, const Configuration& configuration);
/// More stages than this gain too little for the time that they take.
std::uint32_t most_stages(const Problem& problem, const Configuration& configuration);

/// For people. Configurations of one kind that have the same text give the same models.
std::string method_of(const Problem& problem, const Configuration& configuration);

}  // namespace sapwood::budget
