// What a model's predictor costs on the budget's CPU.
#pragma once

#include "codegen/window/window_cost.hpp"
#include "host/budget/ensemble.hpp"
#include "host/model/budget_record.hpp"

namespace sapwood::budget {

struct Size {
  std::size_t flash_bytes = 0;
  std::uint64_t instructions = 0;
  std::size_t splits = 0;
  /// As in TableCost.
  WindowCost window{};
};

class CostModel {
 public:
  /// `budget` names a layout.
  CostModel(const Budget& budget, const Description& description);

  [[nodiscard]] const Budget& budget() const { return budget_; }
  /// Quick. An upper bound for the table layout, and a guess for if-else.
  [[nodiscard]] Size estimate(const ModelBytes& model) const;
  /// An upper bound. It compiles an if-else predictor.
  [[nodiscard]] Size confirm(const ModelBytes& model) const;
  /// Learns from a guess and the truth. Later guesses are `margin` times what that suggests.
  void correct(const Size& guessed, const Size& confirmed, double margin);
  /// Lowers the limits by as much as `final_size` is above `searched`.
  void set_aside(const Size& searched, const Size& final_size);
  void restore(const Budget& budget) { budget_ = budget; }

  /// The greatest part of a limit that `size` takes, with `flash_scale` times the flash. Up to 1 fits.
  /// What a window takes comes off both the size and the limit, so that this rises in proportion to the trees.
  [[nodiscard]] double load(const Size& size, double flash_scale = 1) const;
  /// About how many splits fit, if each stores a test and a leaf of so many bits.
  [[nodiscard]] double room(unsigned test_bits, unsigned leaf_bits) const;

 private:
  [[nodiscard]] double if_else_split_bytes() const;

  Budget budget_;
  const Description& description_;
  double correction_ = 1;
};

}  // namespace sapwood::budget
