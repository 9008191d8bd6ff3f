// The scores by which models are judged, as scikit-learn defines them. docs/evaluation.md has the definitions.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/core/choice.hpp"
#include "sapwood/data.hpp"
#include "sapwood/format.hpp"

namespace sapwood {

/// The first four are a classifier's. With several outputs, each of the others is the mean over them.
struct Metrics {
  double accuracy = 0;
  /// The mean recall of the classes that have rows.
  double balanced_accuracy = 0;
  /// That of the positive class, if there is one, and 1 if no row has or is given that class. Otherwise the mean over
  /// the classes that have rows or are predicted.
  double f1 = 0;
  /// A probability below 2^-52 counts as that.
  double log_loss = 0;
  /// For a constant target: 1 if every prediction is right, otherwise 0.
  double r2 = 0;
  double rmse = 0;
  double mae = 0;
};

/// One that a user can ask for.
enum class Metric { accuracy, balanced_accuracy, f1, log_loss, r2, mae };

struct MetricTraits {
  Metric metric;
  /// As users write it.
  const char* name;
  Task task;
  bool higher_is_better;
  double Metrics::*value;
};

inline constexpr MetricTraits metric_traits[] = {
    {Metric::accuracy, "accuracy", Task::classify, true, &Metrics::accuracy},
    {Metric::balanced_accuracy, "balanced_accuracy", Task::classify, true, &Metrics::balanced_accuracy},
    {Metric::f1, "f1", Task::classify, true, &Metrics::f1},
    {Metric::log_loss, "log_loss", Task::classify, false, &Metrics::log_loss},
    {Metric::r2, "r2", Task::regress, true, &Metrics::r2},
    {Metric::mae, "mae", Task::regress, false, &Metrics::mae}};

inline const MetricTraits& traits_of(Metric metric) {
  return *std::ranges::find(metric_traits, metric, &MetricTraits::metric);
}
inline const char* name_of(Metric metric) { return traits_of(metric).name; }
/// Throws Error, with the list of names, for any other text.
inline Metric metric_named(std::string_view name) { return choose(name, metric_traits).metric; }
inline double value_of(const Metrics& metrics, Metric metric) { return metrics.*traits_of(metric).value; }

/// The one that was asked for, or else accuracy or r2. Throws Error if it does not suit the task.
Metric metric_for(Task task, std::optional<Metric> asked);

/// Of two classes, the one to be found, whose F1 counts: that which is not `normal`; else the second of 0 and 1, -1 and
/// 1, or false and true; else the one that weighs less in `data`. Of more classes there is none.
std::optional<std::uint32_t> positive_class(const std::vector<std::string>& classes, const Dataset& data,
                                            std::optional<std::uint32_t> normal = {});

}  // namespace sapwood
