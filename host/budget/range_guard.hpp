// Makes an anomaly model raise an alarm for a reading far outside its training range. Boosted trees do not do so by
// themselves: one feature seldom moves their sum by enough, however far out it is.
#pragma once

#include "host/model/model_file.hpp"
#include "sapwood/data.hpp"
#include "sapwood/model/window_section.hpp"

namespace sapwood::budget {

class Sample;
class Validation;

class RangeGuard {
 public:
  /// For the normal rows of `training`, whose ranges are widened at each end by `margin` times their width.
  RangeGuard(const Sample& training, const Description& description, Element input, double margin);

  /// The narrowest guard for all rows that lets no more than the part `rate` of the held-out normal ones raise an
  /// alarm.
  static std::optional<RangeGuard> narrowest(const Validation& validation, const Description& description,
                                             Element input, double rate);

  [[nodiscard]] double margin() const { return margin_; }
  /// `boosted` with tests above its first tree, which give a row out of range a higher score than any other has.
  [[nodiscard]] ModelBytes add_to(const Model& boosted) const;

 private:
  /// One end of a feature's range. A value at the threshold counts as below it.
  struct Bound {
    std::uint32_t column;
    float threshold;
    bool is_upper;
    bool allows_missing;
  };

  /// The weight of the normal rows that are out of range.
  [[nodiscard]] double weight_outside(const Sample& rows) const;
  [[nodiscard]] std::vector<Bound> bounds_for(const Model& model) const;

  double margin_;
  std::vector<Bound> bounds_;
  /// For windows, the feature in each column. Other folds have them in other columns.
  std::vector<format::Feature> window_features_;
};

}  // namespace sapwood::budget
