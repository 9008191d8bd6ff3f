// Weights, means and impurities of a table's rows, straight from their definitions.
#pragma once

#include <numeric>

#include "support/training.hpp"

namespace sapwood::testing {

using Rows = std::vector<std::uint32_t>;

inline Rows all_rows(const Table& table) {
  Rows rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0U);
  return rows;
}

inline double weight_of(const Table& table, const Rows& rows) {
  double sum = 0;
  for (const std::uint32_t row : rows) sum += table.weight(row);
  return sum;
}

/// Output `k`, or whether the row is of class `k`.
inline double target_of(const Table& table, std::uint32_t row, std::uint32_t k) {
  if (table.classes != 0) return table.targets[row] == k ? 1 : 0;
  return table.targets[row * table.outputs() + k];
}

inline double mean_of(const Table& table, const Rows& rows, std::uint32_t k) {
  double sum = 0;
  for (const std::uint32_t row : rows) sum += table.weight(row) * target_of(table, row, k);
  return sum / weight_of(table, rows);
}

/// Weight x impurity.
inline double loss_of(const Table& table, const Rows& rows, Impurity criterion) {
  double sum = 0;
  for (std::uint32_t k = 0; k < std::max(table.classes, table.outputs()); ++k) {
    const double mean = mean_of(table, rows, k);
    for (const std::uint32_t row : rows) {
      if (table.weight(row) == 0) continue;
      const double y = target_of(table, row, k);
      double term = (y - mean) * (y - mean);
      if (criterion == Impurity::entropy) term = y > 0 ? -std::log2(mean) : 0;
      if (criterion == Impurity::poisson) term = y > 0 ? y * std::log(y / mean) : 0;
      sum += table.weight(row) * term;
    }
  }
  return sum / table.outputs();
}

/// Within a part `tolerance` of `expected`, however small that is.
inline doctest::Approx near(double expected, double tolerance = 1e-6) {
  return doctest::Approx(expected).epsilon(tolerance).scale(1e-300);
}

}  // namespace sapwood::testing
