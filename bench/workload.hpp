// The seeded tables that the training microbenchmarks and the instruction counts use, and a trainer on one.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "sapwood/trainer.hpp"

namespace sapwood::bench {

struct Objective {
  const char* name;
  Impurity criterion;
  /// 0 for regression.
  std::uint32_t classes;

  [[nodiscard]] Parameters parameters(Kind kind) const {
    Parameters p = defaults(kind, classes != 0 ? Task::classify : Task::regress);
    if (kind != Kind::boost) p.criterion = criterion;
    return p;
  }
};

inline constexpr Objective two_classes{"gini/classes:2", Impurity::gini, 2};
inline constexpr Objective eight_classes{"gini/classes:8", Impurity::gini, 8};
inline constexpr Objective poisson{"poisson", Impurity::poisson, 0};
inline constexpr Objective two_class_entropy{"entropy/classes:2", Impurity::entropy, 2};
inline constexpr Objective squared_error{"squared_error", Impurity::squared_error, 0};
inline constexpr Objective objectives[] = {two_classes,
                                           eight_classes,
                                           {"gini/classes:26", Impurity::gini, 26},
                                           two_class_entropy,
                                           {"entropy/classes:8", Impurity::entropy, 8},
                                           {"entropy/classes:26", Impurity::entropy, 26},
                                           squared_error,
                                           poisson};

/// What sets a table apart from the plain one.
enum class Variant : std::uint8_t { plain, few_values, binary, weights, missing, categories };

inline constexpr std::pair<Variant, const char*> variants[] = {
    {Variant::plain, "plain"},     {Variant::few_values, "few_values"}, {Variant::binary, "binary"},
    {Variant::weights, "weights"}, {Variant::missing, "missing"},       {Variant::categories, "categories"}};

/// In the plain table, each feature's values are 0, 1, ... in a random order, so every cut between two rows counts.
/// The target is a noisy function of the first four features.
struct Workload {
  static constexpr std::uint32_t n_features = 16;

  Workload(std::uint32_t n_rows, std::uint32_t n_classes, Variant variant = Variant::plain)
      : rows(n_rows), classes(n_classes) {
    std::mt19937 random(1);
    for (std::uint32_t feature = 0; feature < n_features; ++feature) {
      for (std::uint32_t row = 0; row < rows; ++row) features.push_back(static_cast<float>(row));
      std::shuffle(features.end() - static_cast<std::ptrdiff_t>(rows), features.end(), random);
    }
    for (std::uint32_t row = 0; row < rows; ++row) {
      const auto x = [&](std::uint32_t feature) { return static_cast<double>(value(row, feature)) / rows; };
      const double noise = static_cast<double>(random()) * 0x1p-32;
      const double target = (x(0) + x(1) * x(2) + std::fabs(2 * x(3) - 1) + noise) / 4;
      targets.push_back(classes != 0 ? std::fmod(std::floor(target * 2 * classes), classes) : target);
    }
    vary(variant, random);
  }

  void vary(Variant variant, std::mt19937& random) {
    for (float& x : features) {
      if (variant == Variant::few_values) x = std::floor(x * 64 / static_cast<float>(rows));
      if (variant == Variant::binary) x = std::floor(x * 2 / static_cast<float>(rows));
      if (variant == Variant::missing && random() % 20 == 0) x = NAN;
    }
    if (variant == Variant::weights) {
      weights.resize(rows);
      for (double& weight : weights) weight = 0.1 + static_cast<double>(random()) * 0x1p-32;
    }
    if (variant == Variant::categories) {
      categorical[n_features - 1] = 1;
      for (std::uint32_t row = 0; row < rows; ++row)
        features.end()[-1 - std::ptrdiff_t{row}] = static_cast<float>(random() % 4);
    }
  }

  [[nodiscard]] float value(std::uint32_t row, std::uint32_t feature) const {
    return features[std::size_t{feature} * rows + row];
  }
  /// The rows in the order of a feature.
  [[nodiscard]] std::vector<std::uint32_t> sorted_by(std::uint32_t feature) const {
    std::vector<std::uint32_t> order(rows);
    for (std::uint32_t row = 0; row < rows; ++row) order[static_cast<std::size_t>(value(row, feature))] = row;
    return order;
  }
  [[nodiscard]] Dataset view() const {
    Dataset data{column_major(features.data(), rows, n_features), column(targets.data(), rows), classes};
    if (!weights.empty()) data.weights = column(weights.data(), rows);
    if (categorical[n_features - 1] != 0) data.categorical = categorical;
    return data;
  }

  std::uint32_t rows;
  std::uint32_t classes;
  std::vector<float> features;
  std::vector<double> targets;
  std::vector<double> weights;
  std::uint8_t categorical[n_features] = {};
};

/// Memory to lend to the runtime.
class Block {
 public:
  explicit Block(std::size_t bytes) : words_(bytes / 8 + 1) {}

  operator Bytes() { return {words_.data(), 8 * words_.size()}; }

 private:
  std::vector<std::uint64_t> words_;
};

/// The caps on the workspace. Each leads the plan to other searches.
enum class Cap : std::uint8_t { none, table, small, least };

inline constexpr std::pair<Cap, const char*> caps[] = {
    {Cap::none, "uncapped"}, {Cap::table, "table"}, {Cap::small, "small"}, {Cap::least, "least"}};

/// `small` is 16 bytes a row + 128 KiB, and `table` adds the features' size.
inline Resources within(Cap cap, const Workload& work) {
  const std::size_t small = std::size_t{16} * work.rows + std::size_t{128} * 1024;
  if (cap == Cap::none) return {};
  if (cap == Cap::least) return {0};
  return {cap == Cap::small ? small : small + sizeof(float) * work.features.size()};
}

/// A trainer with its plan and its memory.
struct Training {
  Training(const Workload& work, const Parameters& parameters, const Resources& resources)
      : data(work.view()),
        planned(plan(shape_of(data), parameters, resources)),
        workspace(planned.fast_workspace_bytes),
        model(planned.max_model_bytes),
        statistics(planned.max_statistics_bytes) {}

  /// From start to end.
  Status run(Kernel kernel) {
    const Status status = trainer.start(planned, data, {workspace, model, statistics}, {kernel});
    return status.ok() ? trainer.run() : status;
  }

  Dataset data;
  Plan planned;
  Block workspace;
  Block model;
  Block statistics;
  Trainer trainer;
};

}  // namespace sapwood::bench
