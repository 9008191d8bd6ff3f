// Checks weights, and turns them into a tree's.
#include "sapwood/train/data/row_weights.hpp"

#include "base/math.hpp"
#include "train/data/draw_rows.hpp"

namespace sapwood::detail {
namespace {

/// A positive weight is never less than this part of the greatest, so that scaling it back up cannot overflow.
constexpr double least_weight = 1e-250;

Status check_weights(const Matrix& weights, double& greatest) {
  for (u32 row = 0; weights.data != nullptr && row < weights.rows; ++row) {
    const auto weight = weights.at<double>(row);
    if (!within(weight, 0, __DBL_MAX__)) return {Code::bad_weight, row};
    greatest = maximum(greatest, weight);
  }
  return Code::ok;
}

}  // namespace

RowWeights::RowWeights(const Setup& setup, const Arrays& arrays, const Dataset& data)
    : parameters_(setup.parameters), data_(data), arrays_(arrays) {}

double RowWeights::sample_weight(const Dataset& data, u32 row) const {
  if (data.weights.data == nullptr) return 1;
  const auto weight = data.weights.at<double>(row);
  return weight > 0 ? clamp(weight / scale_, least_weight, huge) : 0;
}

double RowWeights::of_row(const Dataset& data, u32 row) const {
  const double weight = sample_weight(data, row);
  if (arrays_.by_class == nullptr) return weight;
  const double factor = arrays_.by_class[data.targets.at<u32>(row)];
  return weight > 0 && factor > 0 ? maximum(weight * factor, least_weight) : 0;
}

/// Gives each class that occurs the same total, where `amount(row)` is what a row counts for.
template <class Amount>
void RowWeights::balance(Amount amount) {
  double* weights = arrays_.by_class;
  for (u32 label = 0; label < data_.n_classes; ++label) weights[label] = 0;
  for (u32 row = 0; row < data_.targets.rows; ++row) weights[data_.targets.at<u32>(row)] += amount(row);
  double total = 0;
  u32 present = 0;
  for (u32 label = 0; label < data_.n_classes; ++label) {
    total += weights[label];
    present += weights[label] > 0 ? 1 : 0;
  }
  for (u32 label = 0; label < data_.n_classes; ++label) {
    weights[label] = weights[label] > 0 ? total / (present * weights[label]) : 1;
  }
}

Status RowWeights::set_class_weights() {
  if (parameters_.class_weight == ClassWeight::given) {
    for (u32 label = 0; label < data_.n_classes; ++label) {
      if (!within(parameters_.class_weights[label], 0, huge)) return Code::bad_class_weight;
      arrays_.by_class[label] = parameters_.class_weights[label];
    }
  } else if (parameters_.class_weight != ClassWeight::none) {
    // As in scikit-learn, a lone tree balances rows, and an ensemble their weights.
    balance([&](u32 row) { return parameters_.kind == Kind::tree ? 1 : sample_weight(data_, row); });
  }
  return Code::ok;
}

Status RowWeights::prepare(const Dataset* validation) {
  double greatest = 0;
  Status status = check_weights(data_.weights, greatest);
  if (greatest > 0) scale_ = power_of_two(maximum(exponent_of(greatest), -1022));
  if (status.ok() && validation != nullptr) status = check_weights(validation->weights, greatest);
  if (status.ok()) status = set_class_weights();
  if (!status.ok()) return status;
  for (u32 row = 0; row < data_.features.rows; ++row) {
    if (of_row(data_, row) > 0) return Code::ok;
  }
  return Code::no_weight;
}

void RowWeights::weigh(u32* counts) {
  double* weights = arrays_.in_tree;
  for (u32 row = 0; row < data_.features.rows; ++row) {
    weights[row] = counts[row] == 0 ? 0 : of_row(data_, row);
    if (weights[row] == 0) counts[row] = 0;
  }
}

double RowWeights::draw(Random random, u32* counts) {
  const u32 rows = data_.features.rows;
  if (!parameters_.bootstrap) {
    for (u32 row = 0; row < rows; ++row) counts[row] = 1;
    weigh(counts);
    return scale_;
  }
  const bool balances_draw = parameters_.class_weight == ClassWeight::balanced_subsample;
  double* weights = arrays_.in_tree;
  for (u32 row = 0; row < rows; ++row) weights[row] = balances_draw ? sample_weight(data_, row) : of_row(data_, row);
  draw_by_weight(random, rows_drawn(parameters_.max_samples, rows), rows, weights, counts);

  if (balances_draw) balance([=](u32 row) { return weights[row]; });
  for (u32 row = 0; row < rows; ++row) {
    // A heavy row may be drawn more often than an entry can count.
    counts[row] = weights[row] > 0 ? 1 : 0;
    if (balances_draw) weights[row] *= arrays_.by_class[data_.targets.at<u32>(row)];
  }
  return 1;
}

}  // namespace sapwood::detail
