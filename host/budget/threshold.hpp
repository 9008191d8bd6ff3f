// Chooses the threshold at which a model calls a given part of new normal rows something else. docs/alarms.md has the
// method.
#pragma once

#include <span>
#include <vector>

#include "host/model/model_file.hpp"
#include "host/settings/settings.hpp"
#include "sapwood/data.hpp"

namespace sapwood {

/// What the user asks of a model's alarms.
struct Alarms {
  /// The label of the normal class. Absent for an isolation forest, all of whose training rows are normal.
  std::optional<std::string> normal{};
  /// The part of new normal rows that may raise an alarm.
  double rate = 0;
};

/// What can be checked before the data is known. An absent `kind` is a classifier's. Throws Error.
void check_alarms(const Alarms& alarms, std::optional<Kind> kind, const GivenSettings& settings);

namespace budget {

/// The number of the normal class, or 0 without one. Throws Error if the description has no such class, or no other.
std::uint32_t normal_class(const Alarms& alarms, const Description& description);
/// The rows that have weight and are normal. Without classes, all are.
std::uint32_t count_normal_rows(const Dataset& data, std::uint32_t normal);
/// Throws Error, with the number needed, if so few cannot show the rate. `what` is like "normal rows".
void check_normal_rows(std::uint32_t count, double rate, std::string_view what);

/// How many folds to hold out in turn, from the first on, to pin the rate down. `held_out` has each fold's rows.
std::size_t folds_for_rate(const Dataset& data, std::span<const std::uint32_t> groups,
                           std::span<const std::vector<std::uint32_t>> held_out, std::uint32_t normal, double rate);

class ThresholdFinder {
 public:
  struct Found {
    /// The final model, with its operating point or its limit for outliers.
    ModelBytes model;
    AlarmRecord record;
  };

  ThresholdFinder(std::uint32_t normal, double rate, unsigned threads)
      : normal_(normal), rate_(rate), threads_(threads) {}

  /// A model that was made as the final one was, but of fewer rows.
  void add_fold(const Model& model, const Dataset& training, const Dataset& held_out);
  /// Rows that `model` has not seen, in place of folds.
  void add_held_out(const Model& model, const Dataset& held_out);

  /// The part of the other held-out rows that is found at the rate.
  [[nodiscard]] double recall() &&;
  /// The classifiers that were added with add_held_out(), each with the threshold.
  [[nodiscard]] std::vector<ModelBytes> apply_to(std::span<const ModelBytes> classifiers) &&;
  /// Absent if a classifier could raise no alarm at all within the rate. `training` are the final model's rows.
  [[nodiscard]] std::optional<Found> find(const Model& final_model, const Dataset& training) &&;

 private:
  enum class Source : std::uint8_t { held_out, fold_training, final_training };
  struct Row {
    double score;
    double weight;
    Source source;
    bool is_normal;
  };
  class Parts;
  struct Cut;

  void add(Source source, const Model& model, const Dataset& data);
  Cut cut();

  std::uint32_t normal_;
  double rate_;
  unsigned threads_;
  bool has_folds_ = false;
  std::vector<Row> rows_;
};

}  // namespace budget
}  // namespace sapwood
