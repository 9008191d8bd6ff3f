// The options that describe a predictor: for `generate` and `verify`, and as a budget for `train`.
#pragma once

#include "cli/options/command.hpp"
#include "host/model/budget_record.hpp"
#include "host/target/predictor_files.hpp"

namespace sapwood::cli {

struct PredictorOptions : PredictorChoice {
  void declare(Syntax& syntax);
};

/// --smooth, which `predict` and `eval` take too.
void declare_smoothing(Syntax& syntax, std::uint32_t& length);

/// `flash_bytes` is 0 unless the user gave --flash.
struct BudgetOptions : Budget {
  /// Whether the user gave any of the others.
  bool is_detailed = false;
  bool has_input = false;

  void declare(Syntax& syntax);
};

}  // namespace sapwood::cli
