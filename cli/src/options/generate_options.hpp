// The options that `generate` and `verify` share.
#pragma once

#include "command.hpp"
#include "sapwood/host/predictor_files.hpp"

namespace sapwood::cli {

struct PredictorOptions : PredictorChoice {
  void declare(Syntax& syntax);
};

}  // namespace sapwood::cli
