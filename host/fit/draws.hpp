// Makes the random draws of a finished training again: each tree's rows, its features and its seed.
#pragma once

#include <vector>

#include "host/core/memory.hpp"
#include "sapwood/trainer.hpp"

namespace sapwood {

/// No draw depends on a feature's values. So this trains one leaf on a constant, and asks that trainer.
class RowDraws {
 public:
  /// For a forest of any kind, or boosting. Of `data` it reads the number of rows, the weights and, if they are there,
  /// the labels; only class weights and early stopping need those. They and the class weights must stay in place.
  RowDraws(const Dataset& data, const Parameters& parameters);
  RowDraws(const RowDraws&) = delete;
  RowDraws& operator=(const RowDraws&) = delete;

  /// How often the tree or stage of this number drew each row.
  [[nodiscard]] std::vector<std::uint32_t> counts(std::uint32_t number);

 private:
  Dataset data_;
  Plan plan_;
  Memory workspace_;
  Memory model_;
  Trainer trainer_;
};

/// The features that an isolation forest's tree may test, in rising order.
std::vector<std::uint32_t> features_of_isolation_tree(const Parameters& parameters, std::uint32_t n_features,
                                                      std::uint32_t number);

/// The seed with which a lone tree draws the features and thresholds that this tree of an ensemble did.
std::uint64_t seed_of_lone_tree(std::uint64_t seed, std::uint32_t number, std::uint32_t output);

}  // namespace sapwood
