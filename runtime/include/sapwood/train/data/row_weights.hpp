// Sample weights and class weights, brought to a scale at which their sums can neither overflow nor vanish.
#pragma once

#include "sapwood/base/random.hpp"
#include "sapwood/train/data/setup.hpp"

namespace sapwood::detail {

/// Only a plan with weights names this part, and its functions are virtual so that no other links them.
class RowWeights {
 public:
  using Context = Dataset;
  struct Arrays {
    double* by_class;
    double* in_tree;
  };

  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    return {arena.take<double>(setup.parameters.class_weight != ClassWeight::none ? setup.shape.outputs : 0),
            arena.take<double>(setup.shape.rows)};
  }
  RowWeights(const Setup& setup, const Arrays& arrays, const Dataset& data);

  /// Checks the weights, and works out the classes'. `validation` may be null.
  virtual Status prepare(const Dataset* validation);
  /// A row's sample weight times its class's weight, over scale(). A positive weight stays positive.
  [[nodiscard]] virtual double of_row(const Dataset& data, u32 row) const;
  /// Gives the rows that have a count their weights in the tree, and drops those of weight 0.
  virtual void weigh(u32* counts);
  /// A forest's draw: every row with its weight, or a bootstrap in proportion to the weights, in which a row weighs its
  /// count. Returns what a weight of 1 in the tree stands for.
  virtual double draw(Random random, u32* counts);

  /// Whether the user gave any, as opposed to an ensemble that makes its own.
  [[nodiscard]] bool are_given() const { return data_.weights.data != nullptr || arrays_.by_class != nullptr; }
  /// A power of two near the greatest sample weight. Dividing by it rounds nothing.
  [[nodiscard]] double scale() const { return scale_; }
  /// By row, for the next tree.
  [[nodiscard]] double* in_tree() const { return arrays_.in_tree; }

 private:
  [[nodiscard]] double sample_weight(const Dataset& data, u32 row) const;
  template <class Amount>
  void balance(Amount amount);
  Status set_class_weights();

  const Parameters& parameters_;
  const Dataset& data_;
  Arrays arrays_;
  double scale_ = 1;
};

}  // namespace sapwood::detail
