// Seeded random models of every link and leaf type, and rows that land on both sides of their thresholds.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "model_builder.hpp"
#include "sapwood/predict.hpp"

namespace sapwood::testing {

inline constexpr Link all_links[] = {Link::identity, Link::mean,    Link::median,        Link::share,
                                     Link::samme,    Link::sigmoid, Link::sigmoid_twice, Link::softmax,
                                     Link::anomaly,  Link::one_hot, Link::exp,           Link::logistic};

/// SplitMix64: the same numbers on every platform.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  /// 0 to `count` - 1.
  std::uint32_t below(std::uint32_t count) {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return static_cast<std::uint32_t>((z ^ z >> 31) % count);
  }
  std::int32_t between(std::int32_t least, std::int32_t most) {
    return static_cast<std::int32_t>(std::int64_t{least} +
                                     below(static_cast<std::uint32_t>(std::int64_t{most} - least + 1)));
  }
  bool percent(std::uint32_t chance) { return below(100) < chance; }
  /// From -`size` to `size`.
  float real(float size) { return size * (static_cast<float>(between(-(1 << 23), 1 << 23)) / (1 << 23)); }

 private:
  std::uint64_t state_;
};

struct ModelRecipe {
  Link link = Link::share;
  std::uint64_t seed = 0;
  std::uint32_t n_features = 5;
  /// The last so many features are categorical.
  std::uint32_t n_categorical = 0;
  std::uint32_t n_categories = 12;
  /// Classes or regression outputs, for the links that leave a choice.
  std::uint16_t n_outputs = 3;
  /// Trees, or softmax stages.
  std::uint32_t n_stages = 6;
  std::uint32_t max_depth = 4;
  /// The chance that a node above the greatest depth is a leaf.
  std::uint32_t leaf_percent = 15;
  /// Link::share: mixed leaves, and not one vote a tree.
  bool soft_votes = true;
  /// Each mixed leaf's votes add up to the tree's weight.
  bool even_votes = false;
  /// Regression: the base and the leaves are multiples of 1/8.
  bool on_grid = false;
  /// Regression: a double offset.
  bool offsets = false;
  /// The offsets are a third of this, a quarter, and so on.
  double offset_scale = 1e9;
  /// Regression, but for the median: Kahan's sums.
  bool compensated_sums = false;
  /// Classifiers: a calibration.
  bool calibrated = false;
  /// In which all classes have one scale.
  bool common_scale = false;
  /// Classifiers of two classes or more: an operating point.
  bool alarms = false;
  std::uint8_t leaf_bits = 16;
  /// Thresholds lie in this range; half of them midway between whole numbers.
  std::int32_t least = -20;
  std::int32_t greatest = 40;
  /// Some thresholds are zero, denormal, huge or infinite.
  bool extreme_thresholds = true;
};

class RandomSketcher {
 public:
  RandomSketcher(const ModelRecipe& recipe, const format::Header& header)
      : recipe_(recipe), header_(header), dice_(recipe.seed) {}

  Sketch tree(std::uint32_t depth = 0) {
    if (depth == recipe_.max_depth || dice_.percent(depth == 0 ? recipe_.leaf_percent / 4 : recipe_.leaf_percent)) {
      return random_leaf();
    }
    const std::uint32_t feature = dice_.below(recipe_.n_features);
    Sketch left = tree(depth + 1);
    Sketch right = tree(depth + 1);
    const bool missing_left = dice_.percent(50);
    Sketch node = feature + recipe_.n_categorical >= recipe_.n_features
                      ? category_split(feature, subset(), std::move(left), std::move(right), missing_left)
                      : split(feature, threshold(), std::move(left), std::move(right), missing_left);
    node.right_first = dice_.percent(50);
    return node;
  }

  std::uint32_t weight() {
    if (recipe_.link == Link::samme || recipe_.link == Link::median) return 1 + dice_.below(3 * one());
    return recipe_.link == Link::share && recipe_.soft_votes ? one() - 1 : 1;
  }

  std::uint32_t base() {
    if (header_.task == Task::regress && header_.kind == Kind::boost)
      return value(leaf_value(recipe_.link == Link::identity ? 100 : 5)).word;
    if (recipe_.link == Link::anomaly) return one();
    return header_.leaf_type == LeafType::score ? random_leaf().word : 0;
  }

  /// Some gaps round to 0, and some reach the ceiling.
  std::vector<std::uint16_t> calibration() {
    const auto shift = static_cast<std::uint16_t>(dice_.below(recipe_.leaf_bits + 8U));
    std::vector<std::uint16_t> payload = {static_cast<std::uint16_t>(dice_.between(4096, 60000)), shift};
    for (std::uint32_t k = 0; k < header_.n_outputs; ++k) {
      payload.push_back(static_cast<std::uint16_t>(dice_.percent(20) ? 1 : dice_.below(65536)));
    }
    if (recipe_.common_scale) std::fill(payload.begin() + 3, payload.end(), payload[2]);
    return payload;
  }

 private:
  [[nodiscard]] std::uint32_t one() const { return 1U << recipe_.leaf_bits; }

  float leaf_value(float size) { return recipe_.on_grid ? std::round(8 * dice_.real(size)) / 8 : dice_.real(size); }

  float threshold() {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    constexpr float extremes[] = {0, 1e-45F, -1e-45F, 16777218, -16777218, 2147483648.F, 3e38F, infinity, -infinity};
    if (recipe_.extreme_thresholds && dice_.percent(8)) return extremes[dice_.below(std::size(extremes))];
    const auto whole = static_cast<float>(dice_.between(recipe_.least, recipe_.greatest - 1));
    return whole + (dice_.percent(50) ? 0.5F : std::fabs(dice_.real(1)));
  }

  std::vector<std::uint32_t> subset() {
    std::vector<std::uint32_t> chosen;
    for (std::uint32_t category = 0; category < recipe_.n_categories; ++category) {
      if (dice_.percent(50)) chosen.push_back(category);
    }
    return chosen;
  }

  Sketch random_votes() {
    if (recipe_.link == Link::samme || !recipe_.soft_votes || dice_.percent(40)) {
      return label(dice_.below(header_.n_outputs));
    }
    std::vector<format::Vote> votes;
    std::uint32_t left = std::min(one(), 65536U) - 1;
    for (std::uint16_t label = 0; label < header_.n_outputs && left > 0; ++label) {
      if (label + 1 < header_.n_outputs && dice_.percent(40)) continue;
      const std::uint32_t amount = recipe_.even_votes && label + 1 == header_.n_outputs ? left : 1 + dice_.below(left);
      votes.push_back({label, static_cast<std::uint16_t>(amount)});
      left -= amount;
    }
    return mixed(votes);
  }

  Sketch random_leaf() {
    const auto unit = static_cast<std::int32_t>(one());
    switch (header_.leaf_type) {
      case LeafType::value: return value(dice_.percent(20) ? 1.5F : leaf_value(10));
      case LeafType::votes: return random_votes();
      case LeafType::score: return score(dice_.between(recipe_.link == Link::anomaly ? 0 : -2 * unit, 2 * unit));
      case LeafType::index: return numbered();
      case LeafType::values: break;
    }
    std::vector<float> numbers(header_.n_outputs);
    for (float& number : numbers) number = leaf_value(10);
    return values(numbers);
  }

  ModelRecipe recipe_;
  format::Header header_;
  Dice dice_;
};

/// Mostly the score of some row, or one more, so that rows lie on both sides of it and on it.
inline format::OperatingPoint random_operating_point(const Model& model, std::uint64_t seed) {
  Dice dice(seed);
  const std::uint32_t normal = dice.below(model.n_outputs());
  if (dice.percent(10)) return {dice.percent(50) ? INT64_MIN : INT64_MAX, normal};
  std::vector<float> row(model.n_features());
  for (float& cell : row) cell = static_cast<float>(dice.between(-4, 24));
  std::vector<std::int64_t> sums(model.n_outputs());
  return {predict_row(model, sums.data(), row.data()).alarm_score(normal) + dice.below(2), normal};
}

inline OwnedModel random_model(const ModelRecipe& recipe) {
  const Link link = recipe.link;
  const bool free = link == Link::mean || link == Link::share || link == Link::samme || link == Link::softmax;
  const std::uint16_t fixed = link == Link::sigmoid || link == Link::sigmoid_twice ? 2 : 1;
  ModelBuilder builder(link, recipe.n_features, free ? recipe.n_outputs : fixed);
  builder.header.leaf_bits = recipe.leaf_bits;
  builder.compensated_sums = recipe.compensated_sums && builder.header.task == Task::regress && link != Link::median;
  RandomSketcher sketcher(recipe, builder.header);
  for (std::uint32_t& word : builder.base) word = sketcher.base();
  if (recipe.offsets && builder.header.task == Task::regress && !transforms_value(link)) {
    for (std::uint32_t i = 0; i < builder.header.n_outputs; ++i)
      builder.offsets.push_back(recipe.offset_scale / (3 + i));
  }
  const std::uint32_t n_trees = recipe.n_stages * (link == Link::softmax ? recipe.n_outputs : 1U);
  for (std::uint32_t i = 0; i < n_trees; ++i) {
    const Sketch tree = sketcher.tree();
    builder.add(tree, sketcher.weight());
  }
  if (recipe.calibrated && builder.header.task == Task::classify) builder.calibration = sketcher.calibration();
  if (recipe.alarms && builder.header.task == Task::classify && builder.header.n_outputs > 1) {
    builder.operating_point = random_operating_point(builder.build(), recipe.seed);
  }
  return builder.build();
}

/// The values that tell a split's sides apart, and those that are easily got wrong.
inline std::vector<float> telling_values(const format::Split& split, Dice& dice) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  if (split.has(format::Split::categorical)) {
    const auto few = static_cast<float>(dice.below(12));
    const auto any = static_cast<float>(dice.below(256));
    return {few, few + 1, any, few + 0.5F, -0.F, dice.percent(50) ? -1.F : 256.F, nan};
  }
  const auto at = bit_cast<float>(split.threshold);
  constexpr float odd[] = {0.F, -0.F, infinity, -infinity, -nan};
  return {at,  std::nextafter(at, infinity),   std::nextafter(at, -infinity), std::floor(at), std::floor(at) + 1,
          nan, odd[dice.below(std::size(odd))]};
}

/// Row-major rows that take each of the model's splits with each of its telling values, as far as the path to the
/// split allows. Every `stride`-th split is taken.
inline std::vector<float> probing_rows(const Model& model, std::uint64_t seed = 0, std::uint32_t stride = 1) {
  Dice dice(seed);
  std::vector<float> rows;
  std::vector<float> row(model.n_features());
  std::uint32_t count = 0;
  const auto probe = [&](const auto& self, Tree tree, const format::Split& split) -> void {
    float& cell = row[split.feature()];
    const float before = cell;
    const std::vector<float> tried = telling_values(split, dice);
    if (count++ % stride == 0) {
      for (const float x : tried) {
        cell = x;
        rows.insert(rows.end(), row.begin(), row.end());
      }
    }
    for (const unsigned side : {0U, 1U}) {
      const auto goes = std::find_if(tried.begin(), tried.end(), [&](float x) { return tree.side(split, x) == side; });
      cell = tree.side(split, before) == side || goes == tried.end() ? before : *goes;
      if (!split.is_leaf(side)) self(self, tree, tree.splits()[split.child[side]]);
    }
    cell = before;
  };
  for (const Tree tree : model.trees()) {
    for (float& cell : row) cell = static_cast<float>(dice.between(-4, 24)) / (dice.percent(80) ? 1.F : 4.F);
    rows.insert(rows.end(), row.begin(), row.end());
    if (tree.n_splits() > 0) probe(probe, tree, tree.splits()[0]);
  }
  return rows;
}

}  // namespace sapwood::testing
