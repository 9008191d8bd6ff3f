// What other thresholds would give, and whether the model's confidence can be believed.
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "host/report/page/chart.hpp"
#include "host/report/page/sections.hpp"

namespace sapwood::report {
namespace {

/// Where either side is rarer than this, nearly every ROC curve looks perfect.
constexpr double least_share_for_roc = 0.2;
/// Points closer together than this part of the axes are not told apart.
constexpr double least_step = 0.002;
constexpr std::size_t forecast_bins = 10;
/// A share of fewer rows is mostly chance.
constexpr std::uint32_t few_rows = 20;

Axis share_axis(std::string title, double low = 0) { return linear_axis(std::move(title), low, 1, Unit::share); }

std::vector<Point> thinned(const std::vector<Point>& points, const Axis& x, const Axis& y) {
  std::vector<Point> kept = {points.front()};
  for (const Point& point : points) {
    const double step =
        std::hypot(x.place(point.x) - x.place(kept.back().x), y.place(point.y) - y.place(kept.back().y));
    if (step >= least_step) kept.push_back(point);
  }
  kept.push_back(points.back());
  return kept;
}

Chart curve_chart(const Axis& x, const Axis& y, const std::vector<Point>& points) {
  Chart chart(x, y);
  chart.line(thinned(points, x, y), "curve");
  return chart;
}

void mark_model(Chart& chart, Point at) {
  chart.dot(at, "operating", fmt::format("the model: {}, {}", percent(at.x), percent(at.y)), 6);
  chart.label(at, "the model", Chart::Side::below);
}

/// Recall is a share of `whole`. Precision keeps its value until the threshold that changes it.
std::vector<Point> precision_steps(const std::vector<SweepPoint>& sweep, double whole) {
  std::vector<Point> points;
  double recall = 0;
  for (const SweepPoint& point : sweep) {
    const double precision = point.positives / (point.positives + point.negatives);
    points.push_back({recall, precision});
    recall = point.positives / whole;
    points.push_back({recall, precision});
  }
  return points;
}

View roc_chart(const std::vector<SweepPoint>& sweep, const SweepPoint& model) {
  const auto place = [&](const SweepPoint& point) {
    return Point{point.negatives / sweep.back().negatives, point.positives / sweep.back().positives};
  };
  std::vector<Point> points = {{0, 0}};
  for (const SweepPoint& point : sweep) points.push_back(place(point));
  Chart chart = curve_chart(share_axis("False alarms"), share_axis("Found (ROC curve)"), points);
  chart.line({{0, 0}, {1, 1}}, "guide dashed");
  mark_model(chart, place(model));
  return chart.view("The ROC curve: the share found against the share of false alarms");
}

View precision_chart(const std::vector<SweepPoint>& sweep, const SweepPoint& model) {
  const SweepPoint& all = sweep.back();
  const double by_chance = all.positives / (all.positives + all.negatives);
  Chart chart =
      curve_chart(share_axis("Recall: the share found"), share_axis("Precision: the share of alarms that are right"),
                  precision_steps(sweep, all.positives));
  chart.line({{0, by_chance}, {1, by_chance}}, "guide dashed");
  const double alarms = model.positives + model.negatives;
  if (alarms > 0) mark_model(chart, {model.positives / all.positives, model.positives / alarms});
  return chart.view("The precision-recall curve");
}

/// The rows of the class `normal`, against all others.
Value alarm_curve(const Outcomes& outcomes, const Truth& truth, std::uint32_t normal) {
  const std::vector<SweepPoint> sweep = sweep_alarms(outcomes, normal);
  const SweepPoint& all = sweep.back();
  if (all.positives == 0 || all.negatives == 0) return false;
  SweepPoint model;
  for (std::uint32_t row = 0; row < truth.rows(); ++row) {
    if (outcomes.labels[row] == normal) continue;
    (truth.label(row) != normal ? model.positives : model.negatives) += truth.weight(row);
  }
  const bool are_rare = all.positives < least_share_for_roc * truth.total_weight();
  return View{{"normal", name(outcomes.classes[normal])},
              {"found", percent(model.positives / all.positives)},
              {"false_alarms", percent(model.negatives / all.negatives)},
              {"auc", metric_text("auc", area_under_roc(sweep))},
              {"chart", are_rare ? precision_chart(sweep, model) : roc_chart(sweep, model)}};
}

/// With many classes and no normal one, the choice that is left is when to say "unsure".
View answer_curve(const Outcomes& outcomes, const Truth& truth) {
  std::vector<ScoredRow> rows;
  rows.reserve(truth.rows());
  for (std::uint32_t row = 0; row < truth.rows(); ++row) {
    rows.push_back({outcomes.confidences[row], outcomes.labels[row] == truth.label(row), truth.weight(row)});
  }
  const std::vector<SweepPoint> sweep = sweep_thresholds(std::move(rows));
  const std::vector<Point> points = precision_steps(sweep, sweep.back().positives + sweep.back().negatives);
  const Axis y =
      share_axis("Precision: the share of answers that are right", std::ranges::min(points, {}, &Point::y).y);
  Chart chart = curve_chart(share_axis("Recall: the share answered rightly"), y, points);
  mark_model(chart, points.back());
  return {{"chart", chart.view("The precision-recall curve of answering only when sure")}};
}

/// A probability that the model gave, and whether it came true.
struct Forecast {
  double probability = 0;
  bool came_true = false;
};

/// With a `normal` class, it is that a row is of another. Otherwise it is that the model's answer is right.
Forecast forecast_of(const Outcomes& outcomes, const Truth& truth, std::uint32_t row,
                     std::optional<std::uint32_t> normal) {
  if (!normal) return {outcomes.confidences[row], outcomes.labels[row] == truth.label(row)};
  const double score = outcomes.alarm_scores[row];
  const double of_others = outcomes.classes.size() == 2 ? score : 1 + score;
  return {normal == outcomes.normal.value_or(0) ? of_others : 1 - of_others, truth.label(row) != normal};
}

struct ForecastBin {
  std::uint32_t rows = 0;
  /// Sums of weights.
  double weight = 0;
  double expected = 0;
  double came_true = 0;
};

View calibration(const Outcomes& outcomes, const Truth& truth, std::optional<std::uint32_t> normal) {
  const Axis x =
      share_axis(normal ? "The probability given to their not being normal" : "The probability given to the answer");
  std::array<ForecastBin, forecast_bins> bins{};
  for (std::uint32_t row = 0; row < truth.rows(); ++row) {
    const double weight = truth.weight(row);
    if (weight == 0) continue;
    const Forecast forecast = forecast_of(outcomes, truth, row, normal);
    ForecastBin& bin = bins[x.bin(forecast.probability, bins.size())];
    ++bin.rows;
    bin.weight += weight;
    bin.expected += weight * forecast.probability;
    if (forecast.came_true) bin.came_true += weight;
  }
  Chart chart(x, share_axis(normal ? "Calibration: the share that are not normal"
                                   : "Calibration: the share of answers that are right"));
  chart.line({{0, 0}, {1, 1}}, "guide dashed");
  double gap = 0;
  for (const ForecastBin& bin : bins) {
    if (bin.rows == 0) continue;
    const Point at{bin.expected / bin.weight, bin.came_true / bin.weight};
    const std::string tooltip =
        fmt::format("{} expected, {} found, in {}", percent(at.x), percent(at.y), counted(bin.rows, "case"));
    chart.dot(at, bin.rows < few_rows ? "few" : "hit", tooltip, 3 + 4.5 * std::sqrt(bin.weight / truth.total_weight()));
    gap += std::abs(bin.expected - bin.came_true) / truth.total_weight();
  }
  return {{"gap", gap < 0.001 ? "under 0.1" : fmt::format("{:.1f}", 100 * gap)},
          {"few_rows", number(few_rows)},
          {"chart", chart.view("What came true, against the probability that the model gave it")}};
}

}  // namespace

Value decisions_section(const Outcomes& outcomes, const Scorecard& card) {
  const Truth truth(outcomes.truth());
  std::optional<std::uint32_t> normal = outcomes.normal;
  if (card.positive) normal = 1 - *card.positive;
  const Value alarms = normal ? alarm_curve(outcomes, truth, *normal) : false;
  if (outcomes.task == Task::none) return only_if(!alarms.is_false(), View{{"alarms", alarms}});
  return View{{"alarms", alarms},
              {"answers", alarms.is_false() ? Value(answer_curve(outcomes, truth)) : false},
              {"calibration", calibration(outcomes, truth, alarms.is_false() ? std::nullopt : normal)}};
}

}  // namespace sapwood::report
