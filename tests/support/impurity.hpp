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

/// What a leaf predicts.
inline double value_of(const Table& table, Rows rows, std::uint32_t k, Impurity criterion) {
  if (criterion != Impurity::absolute_error) return mean_of(table, rows, k);
  std::erase_if(rows, [&](std::uint32_t row) { return table.weight(row) == 0; });
  std::ranges::sort(rows, {}, [&](std::uint32_t row) { return target_of(table, row, k); });
  double excess = -weight_of(table, rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    excess += 2 * table.weight(rows[i]);
    if (excess >= 0) return (target_of(table, rows[i], k) + target_of(table, rows[excess == 0 ? i + 1 : i], k)) / 2;
  }
  return NAN;
}

inline bool is_for_classes(Impurity criterion) { return traits_of(criterion).basis == Basis::class_weights; }
inline constexpr std::uint32_t n_criteria = std::size(criterion_traits);

/// Weight x impurity.
inline double loss_of(const Table& table, const Rows& rows, Impurity criterion) {
  double sum = 0;
  for (std::uint32_t k = 0; k < std::max(table.classes, table.outputs()); ++k) {
    const double mean = value_of(table, rows, k, criterion);
    for (const std::uint32_t row : rows) {
      if (table.weight(row) == 0) continue;
      const double y = target_of(table, row, k);
      double term = (y - mean) * (y - mean);
      if (criterion == Impurity::entropy) term = y > 0 ? -std::log2(mean) : 0;
      if (criterion == Impurity::poisson) term = y > 0 ? y * std::log(y / mean) : 0;
      if (criterion == Impurity::absolute_error) term = std::fabs(y - mean);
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
