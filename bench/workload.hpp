// The data of the training microbenchmarks, and the criteria and kernels that they go through.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "sapwood/data.hpp"
#include "sapwood/kernel.hpp"
#include "sapwood/parameters.hpp"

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
inline constexpr Objective two_class_entropy{"entropy/classes:2", Impurity::entropy, 2};
inline constexpr Objective squared_error{"squared_error", Impurity::squared_error, 0};
inline constexpr Objective objectives[] = {two_classes,
                                           {"gini/classes:8", Impurity::gini, 8},
                                           {"gini/classes:26", Impurity::gini, 26},
                                           two_class_entropy,
                                           {"entropy/classes:8", Impurity::entropy, 8},
                                           {"entropy/classes:26", Impurity::entropy, 26},
                                           squared_error,
                                           {"poisson", Impurity::poisson, 0}};

/// Each feature's values are 0, 1, ... in a random order, so every cut between two rows is a candidate.
/// The target is a noisy function of the first four features.
struct Workload {
  static constexpr std::uint32_t n_features = 16;

  Workload(std::uint32_t n_rows, std::uint32_t n_classes) : rows(n_rows), classes(n_classes) {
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
    return {column_major(features.data(), rows, n_features), column(targets.data(), rows), classes};
  }

  std::uint32_t rows;
  std::uint32_t classes;
  std::vector<float> features;
  std::vector<double> targets;
};

/// Memory to lend to the runtime.
class Block {
 public:
  explicit Block(std::size_t bytes) : words_(bytes / 8 + 1) {}

  operator Bytes() { return {words_.data(), 8 * words_.size()}; }

 private:
  std::vector<std::uint64_t> words_;
};

inline std::vector<Kernel> available_kernels() {
  std::vector<Kernel> kernels;
  std::ranges::copy_if(all_kernels, std::back_inserter(kernels), is_available);
  return kernels;
}

/// Registers `function(state, arguments...)` under a name made of `parts`.
template <class Function, class... Arguments>
benchmark::internal::Benchmark* add(std::initializer_list<const char*> parts, Function function,
                                    Arguments... arguments) {
  std::string name;
  for (const char* part : parts) name += (name.empty() ? "" : "/") + std::string(part);
  return benchmark::RegisterBenchmark(name.c_str(), function, arguments...);
}

/// Reports so many things an iteration as a rate.
inline benchmark::Counter rate_of(double count) { return {count, benchmark::Counter::kIsIterationInvariantRate}; }

}  // namespace sapwood::bench
