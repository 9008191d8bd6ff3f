// Makes the models of one configuration on one set of rows, each as large as its limit allows.
#pragma once

#include "host/budget/configuration.hpp"
#include "host/budget/sample.hpp"

namespace sapwood::budget {

class Pruner;

struct Built {
  ModelBytes model;
  Size size;
  /// What the trainer was given.
  OwnedParameters parameters;
};

class Builder {
 public:
  Builder(const Problem& problem, const Configuration& configuration, const Sample& sample, unsigned threads);

  /// The largest model that fits, with its size parameter then halved so many times. Absent if there is none.
  std::optional<Built> plain(unsigned halvings);
  /// A model that is grown beyond the budget and pruned until it fits. Absent if that fails.
  std::optional<Built> pruned();
  /// The model with the size parameter at 1, whether it fits or not.
  Built smallest();

  /// About the nanoseconds spent so far, but counted, so that it is the same in every run.
  [[nodiscard]] double work() const { return work_; }
  /// The last run of the trainer, without its model.
  [[nodiscard]] const Fit& last_fit() const { return last_fit_; }

 private:
  void grow(std::uint32_t size);
  /// Refits and prunes until `built` fits. Returns false if it cannot.
  bool shrink(Pruner& pruner, const Ensemble& ensemble, Built& built);
  Built at(std::uint32_t size);
  Size measure(const ModelBytes& model);
  [[nodiscard]] std::uint32_t guess(double flash_scale) const;
  /// The greatest size that fits `flash_scale` times the budget, or nearly; 0 if none does.
  std::uint32_t largest(double flash_scale);

  const Problem& problem_;
  Configuration configuration_;
  const Sample& sample_;
  unsigned threads_;
  SizeParameter size_parameter_;
  /// No greater size gives a greater model.
  std::uint32_t most_;
  std::optional<Ensemble> grown_;
  std::uint32_t grown_size_ = 0;
  std::optional<std::uint32_t> plain_size_;
  Fit last_fit_;
  double work_ = 0;
};

}  // namespace sapwood::budget
