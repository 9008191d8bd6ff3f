// The options of `train` that give a flash budget.
#pragma once

#include "cli/options/command.hpp"
#include "host/model/budget_record.hpp"

namespace sapwood::cli {

/// `flash_bytes` is 0 unless the user gave --flash.
struct BudgetOptions : Budget {
  /// Whether the user gave any of the others.
  bool is_detailed = false;

  void declare(Syntax& syntax);
};

}  // namespace sapwood::cli
