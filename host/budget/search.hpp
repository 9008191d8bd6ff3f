// Scores one configuration of each kind, and then changes the best ones a field at a time for as long as that helps.
#pragma once

#include <cmath>
#include <set>

#include "host/budget/builder.hpp"
#include "host/budget/scorer.hpp"

namespace sapwood::budget {

/// One of a configuration's models.
struct Variant {
  enum class Sizing { pruned, plain, smallest };

  Sizing sizing = Sizing::plain;
  unsigned halvings = 0;

  [[nodiscard]] std::optional<Built> build(Builder& builder) const;
};

struct Entry {
  Configuration configuration;
  Variant variant;
  Candidate candidate;
  /// That of scoring the whole configuration; see Builder::work().
  double work = 0;
  /// Scorer::error_of() its score.
  double error = 0;
  /// Scorer::log_loss(). It is worked out only for those that tie with the best of their configuration.
  double log_loss = INFINITY;
  /// A reserve is chosen only if there is nothing else.
  bool is_reserve = false;
  /// Its model for each fold. They are kept only for the best entry, to save making them again.
  std::vector<ModelBytes> models{};
};

/// Of the entries that tie with the least error, the one with the least log loss, and of equals the smallest.
const Entry* best_of(std::span<const Entry* const> entries, const Scorer& scorer);
/// The same, for the last choice: where the log losses tie too, the error decides after all.
const Entry* winner_of(std::span<const Entry* const> entries, const Scorer& scorer);

class Search {
 public:
  Search(Problem& problem, const Validation& validation, const Scorer& scorer)
      : problem_(problem), validation_(validation), scorer_(scorer) {}

  /// `least` is a configuration whose smallest model is known to fit. Returns all that was scored, in order.
  std::vector<Entry> run(const Configuration& least, const std::vector<Configuration>& starts);

 private:
  struct Trial;

  /// The variants that can be made on every fold, with their models.
  std::vector<Trial> build(const std::vector<Configuration>& configurations, const std::vector<Variant>& variants);
  /// Gives a log loss to those that need one.
  void weigh_ties(std::vector<Trial>& trials);
  /// For each configuration, its best entry, if it has any.
  std::vector<std::optional<Entry>> score(const std::vector<Configuration>& configurations,
                                          const std::vector<Variant>& variants);
  void remember(std::vector<Trial> trials);
  /// Returns the best entry that it comes to.
  Entry climb(Entry best);
  /// Scores the entry's configuration with its splits refitted too, which takes too long to do for all.
  void refit_splits(const Entry& entry);
  /// From 0 to 1, by counted work and not by the clock.
  [[nodiscard]] double spent() const;

  Problem& problem_;
  const Validation& validation_;
  const Scorer& scorer_;
  std::vector<Entry> entries_;
  std::set<std::pair<Kind, std::string>> tried_;
  double work_ = 0;
};

}  // namespace sapwood::budget
