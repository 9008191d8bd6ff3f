// The metrics that suit a task, under the names that the command prints.
#pragma once

#include <span>

#include "host/model/evaluate.hpp"

namespace sapwood::cli {

struct NamedMetric {
  const char* name;
  double Metrics::*value;
};

inline std::span<const NamedMetric> metrics_for(Task task) {
  static constexpr NamedMetric all[] = {{"accuracy", &Metrics::accuracy},
                                        {"log_loss", &Metrics::log_loss},
                                        {"r2", &Metrics::r2},
                                        {"rmse", &Metrics::rmse},
                                        {"mae", &Metrics::mae}};
  return task == Task::classify ? std::span(all).first(2) : std::span(all).last(3);
}

}  // namespace sapwood::cli
