// The options that `generate` and `verify` share.
#pragma once

#include "cli/options/command.hpp"
#include "host/target/predictor_files.hpp"

namespace sapwood::cli {

struct PredictorOptions : PredictorChoice {
  void declare(Syntax& syntax);
};

}  // namespace sapwood::cli
