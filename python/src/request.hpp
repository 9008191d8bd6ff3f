// What every request to train has, on rows or on windows.
#pragma once

#include "bindings.hpp"
#include "host/settings/option_values.hpp"
#include "host/train/train.hpp"

namespace sapwood::python {

inline TrainingRequest request_for(const std::optional<std::string>& kind, const GivenSettings::map& settings,
                                   unsigned threads, nb::handle report) {
  TrainingRequest request;
  if (kind) request.kind = kind_named(*kind);
  request.settings.insert(settings.begin(), settings.end());
  request.threads = threads;
  request.kernel = kernel_from_environment();
  request.progress = progress_to(report);
  return request;
}

}  // namespace sapwood::python
