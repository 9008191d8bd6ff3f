// A regressor's errors: their sizes for each output, predicted against actual, and their histogram.
#include <algorithm>
#include <cmath>

#include "host/report/page/chart.hpp"
#include "host/report/page/sections.hpp"

namespace sapwood::report {
namespace {

constexpr std::uint32_t most_outputs_listed = 100;
constexpr std::uint32_t most_outputs_drawn = 4;

struct Outcome {
  double actual;
  double predicted;
  /// Of the total weight.
  double share;

  [[nodiscard]] double error() const { return predicted - actual; }
};

using Outcomes = std::vector<Outcome>;

/// The values of some measure in rising order, each with the share of the rows that are no greater.
class Quantiles {
 public:
  Quantiles(const Outcomes& outcomes, double (*measure)(const Outcome&)) {
    for (const Outcome& outcome : outcomes) steps_.push_back({measure(outcome), outcome.share});
    std::ranges::sort(steps_, {}, &Point::x);
    for (std::size_t i = 1; i < steps_.size(); ++i) steps_[i].y += steps_[i - 1].y;
  }

  [[nodiscard]] double at(double share) const {
    return std::ranges::lower_bound(steps_.begin(), steps_.end() - 1, share, {}, &Point::y)->x;
  }
  [[nodiscard]] double greatest() const { return steps_.back().x; }

 private:
  std::vector<Point> steps_;
};

View error_row(const std::string& target, const Outcomes& outcomes, const Quantiles& sizes) {
  double bias = 0;
  double absolute = 0;
  double squares = 0;
  for (const Outcome& outcome : outcomes) {
    bias += outcome.share * outcome.error();
    absolute += outcome.share * std::abs(outcome.error());
    squares += outcome.share * outcome.error() * outcome.error();
  }
  return {{"output", name(target)},  {"rmse", number(std::sqrt(squares))}, {"mae", number(absolute)},
          {"bias", number(bias, 3)}, {"within", number(sizes.at(0.95))},   {"worst", number(sizes.greatest())}};
}

View predicted_against_actual(const Outcomes& outcomes, double reach) {
  constexpr std::size_t columns = 80;
  constexpr std::size_t rows = 48;
  const Quantiles actual(outcomes, [](const Outcome& outcome) { return outcome.actual; });
  const double low = actual.at(0.001);
  const double high = actual.at(0.999);
  // A model that is far off still has its predictions on the chart.
  const double margin = reach > high - low ? reach : 0;
  const Axis x = linear_axis("Actual", low - margin, high + margin);
  Axis y = x;
  y.title = "Predicted";
  std::vector<double> cells(columns * rows);
  for (const Outcome& one : outcomes)
    cells[y.bin(one.predicted, rows) * columns + x.bin(one.actual, columns)] += one.share;
  Chart chart(x, y);
  chart.density(cells, columns);
  chart.line({{x.low, x.low}, {x.high, x.high}}, "guide");
  return chart.view("Predicted against actual values");
}

View error_histogram(const Outcomes& outcomes, double reach) {
  const Axis x = linear_axis("Predicted − actual", -reach, reach);
  // An odd number, so that one bin is centred on no error.
  std::vector<double> shares(51);
  for (const Outcome& outcome : outcomes) shares[x.bin(outcome.error(), shares.size())] += outcome.share;
  return histogram(x, shares).view("A histogram of the errors");
}

}  // namespace

View residuals_section(const ModelFile& file, const TestSet& test_set) {
  const std::uint32_t outputs = file.model().n_outputs();
  std::vector<double> values(std::size_t{test_set.rows()} * outputs);
  predict(file.model(), test_set.data.features, {.values = values.data()}, test_set.options);
  double total = 0;
  for (std::uint32_t row = 0; row < test_set.rows(); ++row) total += test_set.weight(row);

  List rows;
  List drawn;
  for (std::uint32_t k = 0; k < std::min(outputs, most_outputs_listed); ++k) {
    Outcomes outcomes;
    for (std::uint32_t row = 0; row < test_set.rows(); ++row) {
      if (test_set.weight(row) == 0) continue;
      outcomes.push_back({test_set.data.targets.at<double>(row, k), values[std::size_t{row} * outputs + k],
                          test_set.weight(row) / total});
    }
    const std::string& target = file.description().targets[k];
    const Quantiles sizes(outcomes, [](const Outcome& one) { return std::fmin(std::abs(one.error()), INFINITY); });
    rows.emplace_back(error_row(target, outcomes, sizes));
    if (k >= most_outputs_drawn) continue;
    const double reach = sizes.at(0.99) > 0 ? sizes.at(0.99) : sizes.greatest();
    const List charts{predicted_against_actual(outcomes, reach), error_histogram(outcomes, reach > 0 ? reach : 1)};
    drawn.emplace_back(View{{"output", only_if(outputs > 1, name(target))}, {"charts", charts}});
  }
  return {{"rows", rows},
          {"drawn", drawn},
          {"n_drawn", number(most_outputs_drawn)},
          {"out_of", only_if(outputs > most_outputs_drawn, std::to_string(outputs))}};
}

}  // namespace sapwood::report
