#include "host/model/metric.hpp"

#include <fmt/format.h>

#include "host/core/text.hpp"
#include "host/model/scaled_weights.hpp"

namespace sapwood {
namespace {

/// Labels that say themselves which is the positive one, as scikit-learn takes them.
constexpr std::pair<std::string_view, std::string_view> negative_and_positive[] = {
    {"0", "1"}, {"-1", "1"}, {"0.0", "1.0"}, {"-1.0", "1.0"}, {"false", "true"}, {"False", "True"}, {"FALSE", "TRUE"}};

}  // namespace

Metric metric_for(Task task, std::optional<Metric> asked) {
  if (task == Task::none) throw Error("this kind of model has no target to be scored against");
  if (!asked) return task == Task::classify ? Metric::accuracy : Metric::r2;
  if (traits_of(*asked).task == task) return *asked;
  std::vector<std::string> suitable;
  for (const MetricTraits& traits : metric_traits) {
    if (traits.task == task) suitable.emplace_back(traits.name);
  }
  throw Error(fmt::format("the metric {} is not for a {}, which takes one of {}", name_of(*asked),
                          task == Task::classify ? "classifier" : "regressor", list_text(suitable)));
}

std::optional<std::uint32_t> positive_class(const std::vector<std::string>& classes, const Dataset& data,
                                            std::optional<std::uint32_t> normal) {
  if (classes.size() != 2) return std::nullopt;
  if (normal) return 1 - *normal;
  for (const auto& [negative, positive] : negative_and_positive) {
    if (classes[0] == negative && classes[1] == positive) return 1;
  }
  const ScaledWeights weights(data.weights);
  double totals[2] = {};
  for (std::uint32_t row = 0; row < data.targets.rows; ++row) {
    const auto label = data.targets.at<double>(row);
    if (label == 0 || label == 1) totals[static_cast<std::size_t>(label)] += weights[row];
  }
  return totals[0] < totals[1] ? 0 : 1;
}

}  // namespace sapwood
