#include "host/budget/contrast.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "sapwood/base/random.hpp"

namespace sapwood::budget {
namespace {

using detail::Random;

/// As many as there are normal rows, within these bounds.
constexpr std::uint32_t fewest_anomalies = 3000;
constexpr std::uint32_t most_anomalies = 8000;

/// How an anomaly differs from the normal row that it is made from. Each way alone leaves trees blind to the others.
enum class Change {
  /// Every feature moves a little, by itself.
  noise,
  /// The row moves the way that normal rows vary, but further.
  stretch,
  /// Some features take any value: one, two, four and so on, equally often.
  replace_some,
  replace_all,
};
constexpr Change changes[] = {Change::noise,   Change::stretch,      Change::replace_some, Change::noise,
                              Change::stretch, Change::replace_some, Change::replace_all};

struct Anomaly {
  Change change;
  /// Normal rows: the one that it is made from, and two whose difference a stretch follows.
  std::uint32_t row, from, to;
  /// For replace_some: one feature, and the chance of each other.
  std::uint32_t feature;
  double chance;
};

/// One feature's values in the normal rows.
class NormalColumn {
 public:
  NormalColumn(std::span<const float> values, std::span<const std::uint32_t> rows, std::size_t categories,
               Element input)
      : values_(values), categories_(static_cast<std::uint32_t>(categories)), limits_(range_of_type(input)) {
    std::vector<float> sorted;
    for (const std::uint32_t row : rows) {
      if (std::isfinite(values[row])) sorted.push_back(values[row]);
    }
    if (sorted.empty()) return;
    std::ranges::sort(sorted);
    whole_ = std::ranges::all_of(sorted, [](float value) { return value == std::floor(value); });
    const std::size_t tail =
        sorted[sorted.size() / 100] < sorted.rbegin()[std::ssize(sorted) / 100] ? sorted.size() / 100 : 0;
    low_ = sorted[tail];
    width_ = double{sorted[sorted.size() - 1 - tail]} - low_;
  }

  [[nodiscard]] float value_for(const Anomaly& anomaly, bool is_chosen, Random& random) const {
    const double own = values_[anomaly.row];
    if (anomaly.change == Change::replace_some && is_chosen) return any_value(random);
    // A feature that never varies would give away every anomaly that changed it, and nothing else would be learnt.
    if (width_ == 0) return static_cast<float>(own);
    const double chance = anomaly.change == Change::replace_all    ? 1
                          : anomaly.change == Change::replace_some ? anomaly.chance
                          : categories_ != 0                       ? 0.25
                                                                   : 0;
    if (random.unit() < chance) return any_value(random);
    if (anomaly.change == Change::replace_some || categories_ != 0) return static_cast<float>(own);
    // The sum of three even draws is bell-shaped. This one's standard deviation is a quarter of the width.
    const double step = anomaly.change == Change::stretch ? 1.5 * (double{values_[anomaly.to]} - values_[anomaly.from])
                                                          : bell(random) * width_ / 2;
    return std::isfinite(own + step) ? as_input(own + step) : static_cast<float>(own);
  }

 private:
  static double bell(Random& random) {
    double sum = -1.5;
    for (int draw = 0; draw < 3; ++draw) sum += random.unit();
    return sum;
  }

  /// A number from twice the usual range; or a category, or the missing value that an unknown one is read as.
  [[nodiscard]] float any_value(Random& random) const {
    if (categories_ != 0) {
      const std::uint32_t category = random.below(categories_ + 1);
      return category < categories_ ? static_cast<float>(category) : NAN;
    }
    if (width_ != 0) return as_input(low_ + width_ * (2 * random.unit() - 0.5));
    const double step = std::max(std::abs(low_) / 100, whole_ ? 1 : double{std::numeric_limits<float>::min()});
    return as_input(random.below(2) == 0 ? low_ - step : low_ + step);
  }

  [[nodiscard]] float as_input(double value) const {
    return static_cast<float>(std::clamp(whole_ ? std::round(value) : value, limits_.first, limits_.second));
  }

  std::span<const float> values_;
  std::uint32_t categories_;
  std::pair<double, double> limits_;
  bool whole_ = true;
  /// The middle 98% of the values; or all, if those are alike.
  double low_ = 0;
  double width_ = 0;
};

std::vector<Anomaly> draw_anomalies(std::span<const std::uint32_t> rows, std::uint32_t features, Random random) {
  const auto count = static_cast<std::uint32_t>(rows.size());
  const auto any_row = [&] { return rows[random.below(count)]; };
  std::vector<Anomaly> anomalies(std::clamp(count, fewest_anomalies, most_anomalies));
  for (std::size_t i = 0; i < anomalies.size(); ++i) {
    const std::uint32_t replaced = 1U << random.below(static_cast<std::uint32_t>(std::bit_width(features)));
    anomalies[i] = {changes[i % std::size(changes)], any_row(), any_row(), any_row(), random.below(features),
                    (replaced - 1.0) / features};
  }
  return anomalies;
}

}  // namespace

std::pair<double, double> range_of_type(Element input) {
  if (is_float(input)) return {-std::numeric_limits<float>::max(), std::numeric_limits<float>::max()};
  const double count = std::ldexp(1.0, static_cast<int>(8 * size_of(input)));
  const double least = input == Element::uint8 || input == Element::uint16 ? 0 : -count / 2;
  return {least, least + count - 1};
}

Contrast::Contrast(const Dataset& normal, std::span<const FeatureDescription> features,
                   std::span<const std::uint32_t> groups, Element input, std::uint64_t seed)
    : categorical_(normal.categorical) {
  const std::uint32_t normal_rows = normal.features.rows;
  std::vector<std::uint32_t> weighty;
  for (std::uint32_t row = 0; row < normal_rows; ++row) {
    if (normal.weights.data != nullptr) weights.push_back(normal.weights.at<double>(row));
    if (weights.empty() || weights.back() > 0) weighty.push_back(row);
    row_groups.push_back(groups.empty() ? row : groups[row]);
  }
  const std::uint64_t key = detail::derive(seed, detail::Use::targets);
  const std::vector<Anomaly> anomalies = draw_anomalies(weighty, normal.features.columns, Random(key));
  for (const Anomaly& anomaly : anomalies) {
    row_groups.push_back(row_groups[anomaly.row]);
    if (!weights.empty()) weights.push_back(weights[anomaly.row]);
  }
  labels.resize(normal_rows, 0);
  labels.resize(row_groups.size(), 1);

  values.resize(labels.size() * normal.features.columns);
  for (std::uint32_t feature = 0; feature < normal.features.columns; ++feature) {
    const std::span<float> own = std::span(values).subspan(feature * labels.size(), labels.size());
    for (std::uint32_t row = 0; row < normal_rows; ++row) own[row] = normal.features.at<float>(row, feature);
    const NormalColumn column(own, weighty, features.empty() ? 0 : features[feature].categories.size(), input);
    Random random(detail::derive(key, feature));
    for (std::size_t i = 0; i < anomalies.size(); ++i) {
      own[normal_rows + i] = column.value_for(anomalies[i], anomalies[i].feature == feature, random);
    }
  }
}

Dataset Contrast::dataset() const {
  const auto rows = static_cast<std::uint32_t>(labels.size());
  return {column_major(values.data(), rows, static_cast<std::uint32_t>(values.size() / rows)),
          column(labels.data(), rows), 2, weights.empty() ? Matrix() : column(weights.data(), rows), categorical_};
}

}  // namespace sapwood::budget
