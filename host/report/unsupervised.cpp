// What the kinds with no target make of a table: anomaly scores, and how rows fill an embedding's columns.
#include <fmt/format.h>

#include <algorithm>

#include "host/report/chart.hpp"
#include "host/report/sections.hpp"

namespace sapwood::cli::report {
namespace {

/// For each one-hot column, the rows that have a 1 in it.
std::vector<std::uint32_t> column_counts(const Model& model, const Trial& trial) {
  const std::uint32_t chunk = 1 + (1U << 20) / model.n_trees();
  std::vector<std::uint32_t> counts(n_columns(model));
  std::vector<std::uint32_t> columns;
  for (std::uint32_t first = 0, rows = 0; first < trial.rows(); first += rows) {
    rows = std::min(chunk, trial.rows() - first);
    columns.resize(std::size_t{rows} * model.n_trees());
    predict(model, slice_rows(trial.data.features, first, rows), {.columns = columns.data()}, trial.options);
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

Html anomaly_section(const Model& model, const Trial& trial) {
  std::vector<std::int32_t> signs(trial.rows());
  std::vector<float> scores(trial.rows());
  predict(model, trial.data.features, {.labels = signs.data(), .scores = scores.data()}, trial.options);
  const float threshold = anomaly_threshold(model);
  const auto [low, high] = std::ranges::minmax(scores);
  const Axis x = linear_axis("Anomaly score", std::min(low, threshold), std::max(high, threshold));
  Chart chart = histogram(x, shares_along(x, scores));
  chart.limit(threshold, "threshold " + number(threshold));
  const auto outliers = static_cast<double>(std::ranges::count(signs, -1));
  return section("anomalies", "Anomaly scores",
                 fmt::format("Outliers score above the threshold: {} of {}, or {}.", number(outliers),
                             counted(trial.rows(), "row"), percent(outliers / trial.rows())),
                 chart.figure("A histogram of the anomaly scores"));
}

Html embedding_section(const Model& model, const Trial& trial) {
  if (model.n_trees() == 0) return "";
  const std::vector<std::uint32_t> counts = column_counts(model, trial);
  const Axis x = linear_axis("Rows in the column", 0, std::ranges::max(counts), Unit::count);
  const auto reached = std::ranges::count_if(counts, [](std::uint32_t count) { return count != 0; });
  return section(
      "columns", "One-hot columns",
      fmt::format("Each leaf is a column. The table's rows reach {} of {}.", number(static_cast<double>(reached)),
                  counted(counts.size(), "column")),
      histogram(x, shares_along(x, counts), "Share of columns").figure("A histogram of the rows in a column"));
}

}  // namespace sapwood::cli::report
