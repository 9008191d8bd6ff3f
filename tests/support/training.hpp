// Random tables, and training in guarded buffers, for the tests of the runtime's trainer.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "sapwood/predict.hpp"
#include "sapwood/trainer.hpp"

namespace sapwood::testing {

/// Owns what a Dataset views. Features and targets are row-major.
struct Table {
  std::uint32_t columns = 1;
  std::uint32_t classes = 0;
  std::vector<float> features{};
  std::vector<double> targets{};
  std::vector<double> weights{};
  std::vector<std::uint8_t> categorical{};

  [[nodiscard]] std::uint32_t rows() const { return static_cast<std::uint32_t>(features.size() / columns); }
  [[nodiscard]] std::uint32_t outputs() const { return static_cast<std::uint32_t>(targets.size() / rows()); }
  [[nodiscard]] const float* row(std::size_t i) const { return &features[i * columns]; }
  [[nodiscard]] double weight(std::size_t i) const { return weights.empty() ? 1 : weights[i]; }

  [[nodiscard]] Dataset view() const {
    Dataset data{row_major(features.data(), rows(), columns)};
    if (!targets.empty()) data.targets = row_major(targets.data(), rows(), outputs());
    data.n_classes = classes;
    if (!weights.empty()) data.weights = column(weights.data(), rows());
    if (!categorical.empty()) data.categorical = categorical.data();
    return data;
  }
};

struct TableRecipe {
  std::uint32_t rows = 200;
  std::uint32_t columns = 5;
  /// 0 for regression.
  std::uint32_t classes = 0;
  std::uint32_t outputs = 1;
  bool missing = false;
  bool weighted = false;
  bool categories = false;
};

/// Columns take turns at being continuous, of a few whole numbers, of many, mostly zero, and of two values.
/// Regression targets are positive.
inline Table random_table(const TableRecipe& recipe, std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto unit = [&] { return static_cast<double>(random()) * 0x1p-32; };
  Table table{recipe.columns, recipe.classes};
  for (std::uint32_t c = 0; recipe.categories && c < recipe.columns; ++c) table.categorical.push_back(c % 5 == 1);
  for (std::uint32_t row = 0; row < recipe.rows; ++row) {
    double signal = 0;
    for (std::uint32_t c = 0; c < recipe.columns; ++c) {
      const double x = unit();
      const double forms[] = {x - 0.5, std::floor(x * 7), std::floor(x * 300), x < 0.8 ? 0 : x, x < 0.5 ? -1.0 : 1.0};
      const bool missing = recipe.missing && c % 3 != 2 && unit() < 0.1;
      table.features.push_back(missing ? NAN : static_cast<float>(forms[c % 5]));
      signal += std::fabs(x - 0.3) / (1 + c);
    }
    for (std::uint32_t output = 0; output < recipe.outputs; ++output) {
      const double value = signal * (1 + output) + unit() * 0.4;
      table.targets.push_back(recipe.classes == 0 ? value
                                                  : std::fmod(std::floor(value * recipe.classes), recipe.classes));
    }
    if (recipe.weighted) table.weights.push_back(row % 11 == 3 ? 0 : 0.1 + 3 * unit());
  }
  return table;
}

/// Dirty memory of an exact size, with bytes on either side that must not change.
class GuardedBytes {
 public:
  explicit GuardedBytes(std::size_t size) : size_(size), words_((size + 7) / 8 + 2 * guard / 8, fill) {}

  operator Bytes() { return {words_.data() + guard / 8, size_}; }

  [[nodiscard]] bool intact() const {
    const auto* bytes = reinterpret_cast<const unsigned char*>(words_.data());
    const auto untouched = [](unsigned char byte) { return byte == (fill & 0xFF); };
    return std::all_of(bytes, bytes + guard, untouched) &&
           std::all_of(bytes + guard + size_, bytes + 2 * guard + size_, untouched);
  }

 private:
  static constexpr std::size_t guard = 256;
  static constexpr std::uint64_t fill = 0xA5A5A5A5A5A5A5A5;

  std::size_t size_;
  std::vector<std::uint64_t> words_;
};

struct Setup {
  Kernel kernel = Kernel::automatic;
  Strategy strategy = Strategy::automatic;
  /// The plan's cap. Training gets exactly the plan's fast workspace.
  std::size_t workspace = SIZE_MAX;
  const Dataset* validation = nullptr;
  const Model* resume = nullptr;
};

struct Trained {
  Status status;
  std::vector<std::uint32_t> words;
  std::vector<std::uint32_t> statistics;

  [[nodiscard]] Model model() const {
    Model view;
    REQUIRE(view.open({words.data(), words.size() * 4}).code == Code::ok);
    return view;
  }
  [[nodiscard]] Tree tree() const { return *model().trees(); }
  /// Of the first tree.
  [[nodiscard]] format::TreeUnits units() const {
    return *reinterpret_cast<const format::TreeUnits*>(statistics.data());
  }
  [[nodiscard]] format::NodeStatistics node(std::size_t number) const {
    return reinterpret_cast<const format::NodeStatistics*>(statistics.data() + sizeof(format::TreeUnits) / 4)[number];
  }

  /// Calls `read` with the prediction for a row.
  template <class Read>
  auto predict(const float* row, Read read) const {
    const Model view = model();
    std::vector<std::int64_t> scratch(predictor_bytes(view.header()) / 8);
    Predictor predictor;
    REQUIRE(predictor.start(view, {scratch.data(), scratch.size() * 8}).ok());
    return read(predictor.run(row));
  }
  [[nodiscard]] std::uint32_t label(const float* row) const {
    return predict(row, [](const Prediction& p) { return p.label(); });
  }
  [[nodiscard]] double value(const float* row, std::uint32_t output = 0) const {
    return predict(row, [=](const Prediction& p) { return p.value(output); });
  }
  [[nodiscard]] std::uint32_t label_at(float x) const { return label(&x); }
  [[nodiscard]] double value_at(float x) const { return value(&x); }
};

inline std::vector<std::uint32_t> words_of(ConstBytes bytes) {
  const auto* first = static_cast<const std::uint32_t*>(bytes.data);
  return {first, first + bytes.size / 4};
}

/// Trains in buffers of just the planned sizes, and checks that nothing was written outside them.
inline Trained try_to_train(const Dataset& data, const Parameters& parameters, const Setup& setup = {}) {
  Shape shape = shape_of(data);
  if (setup.validation != nullptr) shape.validation_rows = setup.validation->features.rows;
  const Plan planned = plan(shape, parameters, {setup.workspace, 1, false, setup.strategy});
  GuardedBytes workspace(planned.fast_workspace_bytes);
  GuardedBytes model(planned.max_model_bytes);
  GuardedBytes statistics(planned.max_statistics_bytes);
  Trainer trainer;
  Status status =
      trainer.start(planned, data, {workspace, model, statistics}, {setup.kernel, setup.validation, setup.resume});
  if (status.ok()) status = trainer.run();
  REQUIRE((workspace.intact() && model.intact() && statistics.intact()));
  if (!status.ok()) return {status, {}, {}};
  return {status, words_of(trainer.model().bytes()), words_of(trainer.statistics())};
}

inline Trained train(const Table& table, const Parameters& parameters, const Setup& setup = {}) {
  Trained trained = try_to_train(table.view(), parameters, setup);
  INFO(doctest::String(describe(trained.status.code)));
  REQUIRE(trained.status.ok());
  return trained;
}

}  // namespace sapwood::testing
