// Steadies the labels of windows that follow one another, by the very code that generated predictors hold.
#pragma once

#include "sapwood/base/numbers.hpp"

namespace sapwood {

/// Gives the commonest of the last few labels, and of equally common ones the newest.
class Smoother {
 public:
  static constexpr std::uint32_t max_length = 32;

  /// `length` counts the labels: from 1, which changes none, to max_length. Any other counts as the nearer of those.
  constexpr explicit Smoother(std::uint32_t length)
      : length_(static_cast<std::uint8_t>(length < max_length ? length : max_length)) {}

  /// Takes the newest window's label, once for each window.
  [[nodiscard]] std::int32_t smooth(std::int32_t label);
  /// Forgets all labels, as after a gap in the samples.
  void reset() { count_ = 0; }

 private:
  std::int32_t recent_[max_length] = {};
  std::uint8_t count_ = 0;
  std::uint8_t length_;
};

}  // namespace sapwood
