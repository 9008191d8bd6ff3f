// Turns the runtime's statuses into errors.
#pragma once

#include <string>

#include "host/core/error.hpp"
#include "sapwood/status.hpp"

namespace sapwood {

inline void require(Status status) {
  const std::string cause = status.ok() || status.running() ? "" : describe(status.code);
  switch (status.code) {
    case Code::ok:
    case Code::running: return;
    case Code::workspace_too_small: throw Error(cause + ": it takes " + std::to_string(status.detail) + " bytes");
    case Code::model_full:
    case Code::statistics_full: throw Error("a tree would be larger than 4 GiB; limit its depth or its leaves");
    case Code::no_better_than_chance:
    case Code::diverged: throw Error(cause, ErrorCode::cannot_learn);
    case Code::infinite_feature:
    case Code::bad_category:
    case Code::bad_label:
    case Code::bad_target:
    case Code::bad_weight: throw Error(cause + ", in data row " + std::to_string(status.detail + 1));
    default: throw Error(cause);
  }
}

}  // namespace sapwood
