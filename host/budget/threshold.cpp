#include "host/budget/threshold.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "host/core/error.hpp"
#include "host/core/executor.hpp"
#include "host/core/text.hpp"
#include "host/model/operating_point.hpp"
#include "host/model/outlier_limit.hpp"
#include "host/model/predict.hpp"
#include "sapwood/predict.hpp"

namespace sapwood {

void check_alarms(const Alarms& alarms, std::optional<Kind> kind, const GivenSettings& settings) {
  if (!(alarms.rate > 0 && alarms.rate < 1)) {
    throw Error("the rate of false alarms must lie between 0 and 1, like 0.01 or 1%");
  }
  if (settings.contains("contamination"))
    throw Error("contamination and a rate of false alarms both set the threshold; give one");
  if (kind == Kind::embedding) throw Error("an embedding raises no alarms");
  if (kind == Kind::isolation && alarms.normal) {
    throw Error("an isolation forest takes all of its training rows as normal, so it has no normal class to name");
  }
  if (kind != Kind::isolation && !alarms.normal) {
    throw Error("a rate of false alarms needs the label of the normal class, or the model kind isolation");
  }
}

namespace budget {
namespace {

/// A count of 50 has a standard deviation of a seventh of itself.
constexpr double enough_false_alarms = 50;
constexpr std::uint32_t rows_a_job = 1024;

double row_weight(const Dataset& data, std::uint32_t row) {
  return data.weights.data != nullptr ? data.weights.at<double>(row) : 1;
}

bool is_normal_row(const Dataset& data, std::uint32_t row, std::uint32_t normal) {
  return data.n_classes == 0 || data.targets.at<std::uint32_t>(row) == normal;
}

bool isolates(const Model& model) { return model.header().link == Link::anomaly; }

/// Scores count in these units, so that they carry over to a model with more trees or votes.
double unit_of(const Model& model) {
  return isolates(model) ? std::ldexp(model.n_trees(), model.header().leaf_bits) : alarm_score_unit(model);
}

/// Higher is more alarming: for an isolation forest, it is minus the sum of the paths.
std::vector<std::int64_t> whole_scores(const Model& model, const Matrix& rows, std::uint32_t normal) {
  if (!isolates(model)) return alarm_scores(model, rows, normal);
  std::vector<std::int64_t> scores(rows.rows);
  for (std::uint32_t row = 0; row < rows.rows; ++row) {
    std::int64_t sum = 0;
    scores[row] = -predict_row(model, &sum, MatrixRow{&rows, row}).class_sum(0);
  }
  return scores;
}

/// The least whole score of `model` that is above `score`.
std::int64_t threshold_above(double score, const Model& model) {
  const double unit = unit_of(model);
  const std::int64_t nearest = std::llround(score * unit);
  return static_cast<double>(nearest) / unit <= score ? nearest + 1 : nearest;
}

}  // namespace

std::uint32_t normal_class(const Alarms& alarms, const Description& description) {
  if (!alarms.normal) return 0;
  const std::vector<std::string>& classes = description.classes;
  if (classes.empty()) throw Error("only a classifier has a normal class");
  const auto found = std::ranges::find(classes, *alarms.normal);
  if (found == classes.end()) {
    throw Error(fmt::format("no class is called '{}'; the classes are {}", *alarms.normal, list_text(classes)));
  }
  if (classes.size() == 1) throw Error("all rows are normal; the model kind isolation learns from those alone");
  return static_cast<std::uint32_t>(found - classes.begin());
}

std::uint32_t count_normal_rows(const Dataset& data, std::uint32_t normal) {
  std::uint32_t count = 0;
  for (std::uint32_t row = 0; row < data.features.rows; ++row) {
    if (row_weight(data, row) > 0 && is_normal_row(data, row, normal)) ++count;
  }
  return count;
}

void check_normal_rows(std::uint32_t count, double rate, std::string_view what) {
  const double needed = std::ceil(1 / rate - 1e-6);
  if (count >= needed) return;
  throw Error(
      fmt::format("there are too few {} for {:g}% of false alarms: that needs at least {:.0f}, and there are {}; "
                  "give more, or allow a higher rate",
                  what, 100 * rate, needed, count));
}

std::size_t folds_for_rate(const Dataset& data, std::span<const std::uint32_t> groups,
                           std::span<const std::vector<std::uint32_t>> held_out, std::uint32_t normal, double rate) {
  // A group's rows raise their alarms together, so they count as one.
  std::set<std::uint32_t> seen;
  for (std::size_t fold = 0; fold < held_out.size(); ++fold) {
    for (const std::uint32_t row : held_out[fold]) {
      if (row_weight(data, row) > 0 && is_normal_row(data, row, normal))
        seen.insert(groups.empty() ? row : groups[row]);
    }
    if (static_cast<double>(seen.size()) * rate >= enough_false_alarms) return fold + 1;
  }
  return held_out.size();
}

/// Of the normal rows or of the others, the part of each source's that raises an alarm.
class ThresholdFinder::Parts {
 public:
  void count(const Row& row) {
    totals_[index(row.source)] += row.weight;
    if (row.source != Source::held_out) return;
    ++held_out_rows;
    squares_ += row.weight * row.weight;
  }
  void raise(const Row& row) { raised_[index(row.source)] += row.weight; }

  /// What the final model does on its own rows, and how much more the folds' models do on new rows than on theirs.
  /// So the steps of a small tree lie where the final tree has them, and a large model, which is right on all of its
  /// own rows, is judged by the held-out ones. `sign` is -1 where new rows have fewer alarms.
  [[nodiscard]] double on_new_rows(double sign) const {
    const double change = part(Source::held_out) - part(Source::fold_training);
    if (totals_[index(Source::final_training)] == 0) return change;
    return std::clamp(part(Source::final_training) + (change * sign > 0 ? change : 0), 0.0, 1.0);
  }
  /// The held-out rows of equal weight that would say as much.
  [[nodiscard]] double effective_rows() const {
    const double total = totals_[index(Source::held_out)];
    return squares_ > 0 ? total * total / squares_ : 0;
  }

  std::uint32_t held_out_rows = 0;

 private:
  static std::size_t index(Source source) { return static_cast<std::size_t>(source); }
  [[nodiscard]] double part(Source source) const {
    return totals_[index(source)] > 0 ? raised_[index(source)] / totals_[index(source)] : 0;
  }

  std::array<double, 3> totals_{};
  std::array<double, 3> raised_{};
  double squares_ = 0;
};

struct ThresholdFinder::Cut {
  /// The highest score that raises no alarm.
  double score = 0;
  /// Whether the final model raises any.
  bool raises_alarms = false;
  AlarmRecord record;
};

void ThresholdFinder::add_fold(const Model& model, const Dataset& training, const Dataset& held_out) {
  has_folds_ = true;
  add(Source::fold_training, model, training);
  add(Source::held_out, model, held_out);
}

void ThresholdFinder::add_held_out(const Model& model, const Dataset& held_out) {
  add(Source::held_out, model, held_out);
}

void ThresholdFinder::add(Source source, const Model& model, const Dataset& data) {
  const std::uint32_t rows = data.features.rows;
  std::vector<std::int64_t> scores(rows);
  Executor(threads_or_cores(threads_)).for_each((rows + rows_a_job - 1) / rows_a_job, [&](std::size_t job, unsigned) {
    const auto first = static_cast<std::uint32_t>(job * rows_a_job);
    const Matrix some = slice_rows(data.features, first, std::min(rows_a_job, rows - first));
    std::ranges::copy(whole_scores(model, some, normal_), scores.begin() + first);
  });
  const double unit = unit_of(model);
  for (std::uint32_t row = 0; row < rows; ++row) {
    if (!(row_weight(data, row) > 0)) continue;
    rows_.push_back(
        {static_cast<double>(scores[row]) / unit, row_weight(data, row), source, is_normal_row(data, row, normal_)});
  }
}

ThresholdFinder::Cut ThresholdFinder::cut() {
  double heaviest = 0;
  for (const Row& row : rows_) heaviest = std::max(heaviest, row.weight);
  Parts normal;
  Parts other;
  for (Row& row : rows_) {
    row.weight /= heaviest;
    (row.is_normal ? normal : other).count(row);
  }
  // A new row is as likely as any of the n held-out ones to score the highest, so above them all, 1 in n + 1 alarms.
  const double n = std::max(normal.effective_rows(), 1.0);
  const double allowed = std::max((rate_ * (n + 1) - 1) / n, 0.0) + 1e-12;

  std::ranges::stable_sort(rows_, std::greater<>(), &Row::score);
  Cut result{.record = {rate_, normal.held_out_rows}};
  if (other.held_out_rows != 0) result.record.recall = 0;
  bool has_final_row = false;
  for (auto row = rows_.begin(); row != rows_.end();) {
    for (result.score = row->score; row != rows_.end() && row->score == result.score; ++row) {
      (row->is_normal ? normal : other).raise(*row);
      has_final_row = has_final_row || !has_folds_ || row->source == Source::final_training;
    }
    if (normal.on_new_rows(1) > allowed) break;
    result.raises_alarms = has_final_row;
    result.record.false_alarms = normal.on_new_rows(1);
    if (result.record.recall) result.record.recall = other.on_new_rows(-1);
  }
  return result;
}

double ThresholdFinder::recall() && { return cut().record.recall.value_or(0); }

std::vector<ModelBytes> ThresholdFinder::apply_to(std::span<const ModelBytes> classifiers) && {
  const double score = cut().score;
  std::vector<ModelBytes> models;
  for (const ModelBytes& bytes : classifiers) {
    const Model model = open_model(bytes);
    models.push_back(with_operating_point(model, format::OperatingPoint{threshold_above(score, model), normal_}));
  }
  return models;
}

std::optional<ThresholdFinder::Found> ThresholdFinder::find(const Model& final_model, const Dataset& training) && {
  if (has_folds_) add(Source::final_training, final_model, training);
  const Cut found = cut();
  check_normal_rows(found.record.normal_rows, rate_, "normal rows that can be held out");
  const std::int64_t threshold = threshold_above(found.score, final_model);
  if (isolates(final_model)) return Found{with_outlier_limit(final_model, 1 - threshold), found.record};
  if (!found.raises_alarms && found.record.recall) return std::nullopt;
  return Found{with_operating_point(final_model, format::OperatingPoint{threshold, normal_}), found.record};
}

}  // namespace budget
}  // namespace sapwood
