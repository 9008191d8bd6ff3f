// The loss and the score after each tree or boosting stage.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "host/report/page/chart.hpp"
#include "host/report/page/sections.hpp"

namespace sapwood::report {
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

Curves curves_of(const Model& model, const TestSet& test_set) {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < test_set.rows(); ++row) {
    if (test_set.weight(row) > 0) rows.push_back(row);
  }
  const bool sampled = rows.size() > most_rows;
  if (sampled) {
    std::shuffle(rows.begin(), rows.end(), std::mt19937());
    rows.resize(most_rows);
  }
  const auto count = static_cast<std::uint32_t>(rows.size());
  const std::vector<float> features = gathered<float>(test_set.data.features, rows);
  const std::vector<double> targets = gathered<double>(test_set.data.targets, rows);
  const std::vector<double> weights = gathered<double>(test_set.data.weights, rows);
  Dataset data = test_set.data;
  data.features = column_major(features.data(), count, data.features.columns);
  data.targets = column_major(targets.data(), count, data.targets.columns);
  if (test_set.is_weighted()) data.weights = column(weights.data(), count);
  return {evaluate_stages(model, data), sampled};
}

View curve(const Axis& x, const std::vector<Metrics>& stages, double Metrics::*metric, const char* title, Unit unit) {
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
  return chart.view(fmt::format("{} after each stage", title));
}

}  // namespace

Value stages_section(const Model& model, const TestSet& test_set) {
  if (n_stages(model) < 2) return false;
  const auto [stages, sampled] = curves_of(model, test_set);
  const bool classify = model.header().task == Task::classify;
  const bool by_tree = model.trees_per_stage() == 1;
  const Axis x = linear_axis(by_tree ? "Trees" : fmt::format("Stages of {} trees", model.trees_per_stage()), 1,
                             n_stages(model), Unit::count);
  const auto loss = classify ? &Metrics::log_loss : &Metrics::rmse;
  const auto best = std::ranges::min_element(stages, {}, loss);
  const List charts{curve(x, stages, loss, classify ? "Log loss" : "RMSE", Unit::plain),
                    classify ? curve(x, stages, &Metrics::accuracy, "Accuracy", Unit::share)
                             : curve(x, stages, &Metrics::r2, "R²", Unit::plain)};
  return View{{"least_loss", number((*best).*loss)},
              {"best_stage", number(static_cast<double>(best - stages.begin() + 1))},
              {"n_stages", counted(stages.size(), by_tree ? "tree" : "stage")},
              {"sample", only_if(sampled, number(most_rows))},
              {"even_probabilities", model.header().link == Link::samme && model.calibration() == nullptr},
              {"charts", charts}};
}

}  // namespace sapwood::report
