// The loss and the score after each tree or boosting stage.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "host/report/chart.hpp"
#include "host/report/sections.hpp"

namespace sapwood::cli::report {
namespace {

/// Scoring every stage costs many times what predicting does, and more rows would not move the curves visibly.
constexpr std::size_t most_rows = 20'000;
constexpr std::size_t most_points = 500;

struct Curves {
  std::vector<Metrics> stages;
  bool sampled = false;
};

template <class T>
std::vector<T> gathered(const Matrix& matrix, const std::vector<std::uint32_t>& rows) {
  std::vector<T> values;
  for (std::uint32_t column = 0; column < matrix.columns; ++column) {
    for (const std::uint32_t row : rows) values.push_back(matrix.at<T>(row, column));
  }
  return values;
}

Curves curves_of(const Model& model, const Trial& trial) {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < trial.rows(); ++row) {
    if (trial.weight(row) > 0) rows.push_back(row);
  }
  const bool sampled = rows.size() > most_rows;
  if (sampled) {
    std::shuffle(rows.begin(), rows.end(), std::mt19937());
    rows.resize(most_rows);
  }
  const auto count = static_cast<std::uint32_t>(rows.size());
  const std::vector<float> features = gathered<float>(trial.data.features, rows);
  const std::vector<double> targets = gathered<double>(trial.data.targets, rows);
  const std::vector<double> weights = gathered<double>(trial.data.weights, rows);
  Dataset data = trial.data;
  data.features = column_major(features.data(), count, data.features.columns);
  data.targets = column_major(targets.data(), count, data.targets.columns);
  if (trial.is_weighted()) data.weights = column(weights.data(), count);
  return {evaluate_stages(model, data), sampled};
}

Html curve(const Axis& x, const std::vector<Metrics>& stages, double Metrics::*metric, const char* title, Unit unit) {
  const auto [low, high] = std::ranges::minmax(stages, {}, metric);
  Chart chart(x, linear_axis(title, low.*metric, high.*metric, unit));
  std::vector<Point> points;
  const std::size_t count = std::min(stages.size(), most_points);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t stage = i * (stages.size() - 1) / (count - 1);
    points.push_back({static_cast<double>(stage + 1), stages[stage].*metric});
  }
  chart.line(points, "curve");
  chart.label(points.back(), unit == Unit::share ? percent(points.back().y) : number(points.back().y));
  return chart.figure(fmt::format("{} after each stage", title));
}

}  // namespace

Html stages_section(const Model& model, const Trial& trial) {
  if (n_stages(model) < 2) return "";
  const auto [stages, sampled] = curves_of(model, trial);
  const bool classify = model.header().task == Task::classify;
  const bool by_tree = model.trees_per_stage() == 1;
  const Axis x = linear_axis(by_tree ? "Trees" : fmt::format("Stages of {} trees", model.trees_per_stage()), 1,
                             n_stages(model), Unit::count);
  const auto loss = classify ? &Metrics::log_loss : &Metrics::rmse;
  const auto best = std::ranges::min_element(stages, {}, loss);
  Html lead = fmt::format(
      "The loss is least, {}, after {} of {}.{}", number((*best).*loss),
      number(static_cast<double>(best - stages.begin() + 1)), counted(stages.size(), by_tree ? "tree" : "stage"),
      sampled ? fmt::format(" These curves are from {} rows, drawn at random.", number(most_rows)) : "");
  if (model.header().link == Link::samme && model.calibration() == nullptr) {
    lead += " AdaBoost's probabilities are nearly even, so go by its accuracy.";
  }
  const Html charts =
      classify ? curve(x, stages, loss, "Log loss", Unit::plain) +
                     curve(x, stages, &Metrics::accuracy, "Accuracy", Unit::share)
               : curve(x, stages, loss, "RMSE", Unit::plain) + curve(x, stages, &Metrics::r2, "R²", Unit::plain);
  return section("stages", "Loss by stage", lead, R"(<div class="pair">)" + charts + "</div>");
}

}  // namespace sapwood::cli::report
