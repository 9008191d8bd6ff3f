#include "host/budget/sample.hpp"

namespace sapwood::budget {
namespace {

template <class Value>
Matrix copy_rows(const Matrix& from, const std::vector<std::uint32_t>& rows, std::vector<Value>& into) {
  if (from.data == nullptr) return {};
  into.reserve(rows.size() * from.columns);
  for (const std::uint32_t row : rows) {
    for (std::uint32_t column = 0; column < from.columns; ++column) into.push_back(from.at<Value>(row, column));
  }
  return row_major(into.data(), static_cast<std::uint32_t>(rows.size()), from.columns);
}

}  // namespace

std::vector<double> with_mean_one(std::vector<double> weights) {
  double mean = 0;
  for (const double weight : weights) mean += weight / static_cast<double>(weights.size());
  for (double& weight : weights) weight = weight > 0 ? weight / mean : 0;
  return weights;
}

Sample::Sample(const Dataset& data, std::vector<double> importance, const RankedWindows* windows)
    : data_(data), windows_(windows) {
  set_targets(std::move(importance));
}

Sample::Sample(const Sample& whole, const std::vector<std::uint32_t>& rows) : data_(whole.data_) {
  data_.features = copy_rows(data_.features, rows, features_);
  data_.targets = copy_rows(data_.targets, rows, values_);
  data_.weights = copy_rows(data_.weights, rows, weights_);
  std::vector<double> importance;
  copy_rows(column(whole.targets_.weights.data(), whole.rows()), rows, importance);
  set_targets(std::move(importance));
}

void Sample::set_targets(std::vector<double> importance) {
  targets_.weights = with_mean_one(std::move(importance));
  if (data_.targets.data == nullptr) return;
  for (std::uint32_t row = 0; row < rows(); ++row) targets_.values.push_back(data_.targets.at<double>(row));
}

FitOptions fit_options(const Problem& problem, unsigned threads) {
  FitOptions options;
  options.threads = threads;
  options.memory = problem.options.memory;
  options.concurrent_fits = std::max(threads_or_cores(problem.options.threads) / threads, 1U);
  options.kernel = problem.options.kernel;
  options.progress = [&problem](std::uint32_t, std::uint32_t) { problem.check_running(); };
  return options;
}

}  // namespace sapwood::budget
