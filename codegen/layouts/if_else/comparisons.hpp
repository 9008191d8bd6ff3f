// How the if-else layout asks a split's question, with no floating point.
#pragma once

#include "codegen/prelude/job.hpp"

namespace sapwood::codegen {

class Comparisons {
 public:
  explicit Comparisons(const Job& job);

  /// The functions that the rest calls.
  [[nodiscard]] std::string definitions() const;
  /// Statements that prepare arguments() from `x`, before the first tree.
  [[nodiscard]] std::string prologue() const;
  /// Of a tree's function.
  [[nodiscard]] std::string parameters() const;
  [[nodiscard]] std::string arguments() const;
  /// Statements that keep a compiler from warning of the parameters that `splits` do not use.
  [[nodiscard]] std::string unused_parameters(const std::vector<const Node*>& splits) const;

  /// True for the rows that go to `side`.
  [[nodiscard]] std::string condition(const Node& node, unsigned side) const;
  /// A comment that puts the condition in the user's terms, or nothing if it is plain already.
  [[nodiscard]] std::string remark(const Node& node, unsigned side) const;

 private:
  enum class Mode {
    integers,
    scanned,  // one scan for NaN, after which splits read from one of two rows
    checked,  // each split checks for NaN
  };

  [[nodiscard]] std::string float_condition(const Node& node, unsigned side) const;

  const Job& job_;
  Mode mode_ = Mode::integers;
  /// The features that numeric splits use, in order.
  std::vector<std::uint64_t> numeric_;
};

}  // namespace sapwood::codegen
