// What the kinds with no target make of a table: anomaly scores, and how rows fill an embedding's columns.
#include <algorithm>

#include "host/report/page/chart.hpp"
#include "host/report/page/sections.hpp"

namespace sapwood::report {
namespace {

/// For each one-hot column, the rows that have a 1 in it.
std::vector<std::uint32_t> column_counts(const Model& model, const TestSet& test_set) {
  const std::uint32_t chunk = 1 + (1U << 20) / model.n_trees();
  std::vector<std::uint32_t> counts(n_columns(model));
  std::vector<std::uint32_t> columns;
  for (std::uint32_t first = 0, rows = 0; first < test_set.rows(); first += rows) {
    rows = std::min(chunk, test_set.rows() - first);
    columns.resize(std::size_t{rows} * model.n_trees());
    predict(model, slice_rows(test_set.data.features, first, rows), {.columns = columns.data()}, test_set.options);
    for (const std::uint32_t column : columns) ++counts[column];
  }
  return counts;
}

template <class T>
std::vector<double> shares_along(const Axis& axis, const std::vector<T>& values) {
  std::vector<double> shares(60);
  for (const T value : values) shares[axis.bin(value, shares.size())] += 1 / static_cast<double>(values.size());
  return shares;
}

}  // namespace

View anomaly_section(const Model& model, const TestSet& test_set) {
  std::vector<std::int32_t> signs(test_set.rows());
  std::vector<float> scores(test_set.rows());
  predict(model, test_set.data.features, {.labels = signs.data(), .scores = scores.data()}, test_set.options);
  const float threshold = anomaly_threshold(model);
  const auto [low, high] = std::ranges::minmax(scores);
  const Axis x = linear_axis("Anomaly score", std::min(low, threshold), std::max(high, threshold));
  Chart chart = histogram(x, shares_along(x, scores));
  chart.limit(threshold, "threshold " + number(threshold));
  const auto outliers = static_cast<double>(std::ranges::count(signs, -1));
  return {{"n_outliers", number(outliers)},
          {"share", percent(outliers / test_set.rows())},
          {"chart", chart.view("A histogram of the anomaly scores")}};
}

View embedding_section(const Model& model, const TestSet& test_set) {
  const std::vector<std::uint32_t> counts = column_counts(model, test_set);
  const Axis x = linear_axis("Rows in the column", 0, std::ranges::max(counts), Unit::count);
  const auto reached = std::ranges::count_if(counts, [](std::uint32_t count) { return count != 0; });
  const Chart chart = histogram(x, shares_along(x, counts), "Share of columns");
  return {{"n_reached", number(static_cast<double>(reached))},
          {"n_columns", counted(counts.size(), "column")},
          {"chart", chart.view("A histogram of the rows in a column")}};
}

}  // namespace sapwood::report
