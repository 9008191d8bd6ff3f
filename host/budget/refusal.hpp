// Refuses a budget that no model meets, and names one that would work.
#pragma once

#include "host/budget/budget.hpp"
#include "host/core/error.hpp"

namespace sapwood::budget {

/// Even the smallest model does not fit.
class BudgetTooSmall : public Error {
 public:
  /// `enough` is `asked` with some limits raised.
  BudgetTooSmall(const Budget& asked, const Budget& enough, const SearchOptions& options);

  Budget asked_budget;
  Budget enough_budget;
};

/// Models fit, but none has a threshold that keeps to the rate of false alarms.
class NoAlarmPossible : public Error {
 public:
  NoAlarmPossible(const Budget& asked, const std::vector<Candidate>& candidates);

  Budget asked_budget;
  /// A larger one to try, if the candidates were so small that it may help.
  std::optional<Budget> next_budget;
};

/// The smallest model may be unable to raise an alarm, and is sized before it has a threshold. So this tries `search`
/// from `next` upwards, and throws an Error that names the first with which it succeeds.
[[noreturn]] void refuse_with_tried_budget(const Budget& asked, std::optional<Budget> next,
                                           const SearchOptions& options,
                                           const std::function<void(const Budget&)>& search);

}  // namespace sapwood::budget
