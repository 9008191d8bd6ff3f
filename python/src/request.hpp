// What every request to train has, on rows or on windows.
#pragma once

#include "bindings.hpp"
#include "host/settings/option_values.hpp"
#include "host/settings/values.hpp"
#include "host/train/train.hpp"

namespace sapwood::python {

inline TrainingRequest request_for(const std::optional<std::string>& kind, const GivenSettings::map& settings,
                                   unsigned threads, nb::handle report) {
  TrainingRequest request;
  if (kind) request.kind = kind_named(*kind);
  request.settings.insert(settings.begin(), settings.end());
  // These come with the settings, but are none of the model's.
  if (const auto rate = request.settings.extract("false_alarms")) {
    request.alarms = Alarms{.rate = parse_part(values::text_of(rate.mapped()))};
    if (const auto normal = request.settings.extract("normal"))
      request.alarms->normal = values::text_of(normal.mapped());
  }
  request.threads = threads;
  request.kernel = kernel_from_environment();
  request.progress = progress_to(report);
  request.scored = [report](std::uint32_t candidates) {
    const nb::gil_scoped_acquire locked;
    if (!report.is_none()) report.attr("candidates") = candidates;
  };
  // It comes with an estimator's parameters, but is none of the model's.
  if (const auto memory = request.settings.extract("memory"); memory && !values::is_none(memory.mapped())) {
    request.memory = parse_size(values::text_of(memory.mapped()));
  }
  return request;
}

}  // namespace sapwood::python
