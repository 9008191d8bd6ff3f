// The weights of a table's rows, in a unit in which their sums neither overflow nor vanish.
#pragma once

#include <algorithm>
#include <cmath>

#include "sapwood/data.hpp"

namespace sapwood {

/// A score depends only on the ratios of the weights. Scaling by a power of two keeps those exactly, so the greatest
/// weight is brought between 0.5 and 1: weights of 6 and 1 become 0.75 and 0.125.
class ScaledWeights {
 public:
  /// Without data in `weights`, every row has weight 1.
  explicit ScaledWeights(const Matrix& weights) : weights_(weights) {
    if (weights.data == nullptr) return;
    double greatest = 0;
    for (std::uint32_t row = 0; row < weights.rows; ++row) greatest = std::max(greatest, weights.at<double>(row));
    std::frexp(greatest, &exponent_);
  }

  [[nodiscard]] double operator[](std::uint32_t row) const {
    return weights_.data != nullptr ? std::ldexp(weights_.at<double>(row), -exponent_) : 1;
  }

  /// A sum of scaled weights, in the table's own unit. That may be infinite.
  [[nodiscard]] double unscaled(double sum) const { return std::ldexp(sum, exponent_); }

 private:
  Matrix weights_;
  int exponent_ = 0;
};

}  // namespace sapwood
