// Watches a feature's numbers go by, before float32 rounds them.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace sapwood::tables {

class Trend {
 public:
  void add_steps(std::span<const double> values) {
    for (const double value : values) {
      if (std::min(up_, down_) > 3 + steps_ / 8) return;  // it wanders, as most do, and is followed no further
      if (std::isnan(value)) continue;
      steps_ += std::isnan(last_) ? 0 : 1;
      up_ += value > last_ ? 1 : 0;
      down_ += value < last_ ? 1 : 0;
      up_by_one_ += value == last_ + 1 && value == std::floor(value) ? 1 : 0;
      last_ = value;
    }
  }

  /// Compares each number with the last one that had its slot, which goes by the float32. `slots` is a power of two.
  void add_long_numbers(std::span<const double> values, std::size_t slots) {
    recent_.resize(slots, NAN);
    for (const double value : values) {
      const auto rounded = static_cast<float>(value);
      const double other =
          std::exchange(recent_[(std::bit_cast<std::uint32_t>(rounded) * 0x9E3779B1U >> 20) & (slots - 1)], value);
      // One test for both, since either alone is hard to predict.
      if ((static_cast<float>(other) != rounded ? 1 : 0) + (other == value ? 1 : 0) != 0) continue;
      // Fractions that differ only by a double's rounding, like 0.3 and 0.30000000000000004, are meant to be equal.
      if (!(std::abs(value - other) >= std::min(1.0, 1e-14 * std::abs(value)))) continue;
      ++merges_;
      surely_merges_ = surely_merges_ || std::abs(value) > 0x1p24 || ++recent_merges_ > 6;
    }
    // Among long fractions, a few meet by chance. One in a thousand is forgiven.
    if (recent_merges_ != 0 && (long_numbers_ + values.size()) / 1000 != long_numbers_ / 1000) --recent_merges_;
    long_numbers_ += values.size();
  }

  /// Or falls, newest first. A clock may stand still, and start again now and then. A few values in long runs, as of
  /// three machines, are only sorted.
  [[nodiscard]] bool rises() const {
    return std::max(up_, down_) >= std::max(std::clamp<std::size_t>(steps_ / 2, 2, 9), 10 * std::min(up_, down_));
  }
  [[nodiscard]] bool counts() const { return steps_ >= 9 && up_ == steps_ && 10 * up_by_one_ >= 9 * steps_; }
  /// Whether float32 makes different numbers equal.
  [[nodiscard]] bool merges() const { return surely_merges_ || merges_ * 1000 > long_numbers_; }

 private:
  double last_ = NAN;
  std::size_t steps_ = 0;
  std::size_t up_ = 0;
  std::size_t up_by_one_ = 0;
  std::size_t down_ = 0;
  std::vector<double> recent_;
  std::size_t long_numbers_ = 0;
  std::size_t merges_ = 0;
  std::size_t recent_merges_ = 0;
  bool surely_merges_ = false;
};

}  // namespace sapwood::tables
