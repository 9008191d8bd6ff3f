// The points of the search. A recipe says how to grow trees, but not how many: the budget decides that.
#pragma once

#include <vector>

#include "host/budget/problem.hpp"

namespace sapwood::budget {

/// Fields that a kind lacks, or that the user has fixed, have no effect.
struct Recipe {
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
  /// The learning rate is 2^-slowness.
  std::uint32_t slowness = 0;
  /// About the bits that a leaf's value takes.
  std::uint32_t width = 6;
  /// Above 1, so many times the budget is grown, and then pruned.
  std::uint32_t overgrowth = 1;
  /// How warily leaves are refitted; see objective.hpp.
  double restraint = 1;
};

/// What grows until the budget is full.
enum class Knob { stages, leaves, none };
Knob knob_of(const Problem& problem, Kind kind);

/// The user's settings, and the recipe's for all others, with the knob at `size`.
OwnedParameters parameters_of(const Problem& problem, const Recipe& recipe, std::uint32_t size);
/// Whether the recipe asks for pruning, and its model and the user's settings allow that.
bool is_pruned(const Problem& problem, const Recipe& recipe);
/// About how many splits fit the budget.
double room_for(const Problem& problem, const Recipe& recipe);
/// More stages than this gain too little for the time that they take.
std::uint32_t most_stages(const Problem& problem, Kind kind);

/// For people. Recipes of one kind that have the same text give the same models.
std::string method_of(const Problem& problem, const Recipe& recipe);

}  // namespace sapwood::budget
