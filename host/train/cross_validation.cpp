#include "host/train/cross_validation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/budget/folds.hpp"
#include "host/core/text.hpp"
#include "host/fit/counts.hpp"
#include "host/model/describe.hpp"
#include "host/model/scaled_weights.hpp"
#include "host/window/training_windows.hpp"

namespace sapwood {
namespace {

Task task_described_by(const Description& description) {
  if (description.targets.empty()) return Task::none;
  return description.classes.empty() ? Task::regress : Task::classify;
}

std::optional<Metric> metric_of_folds(Task task, const TrainingRequest& request) {
  if (request.kind == Kind::embedding) throw Error("an embedding has no answers for cross-validation to score");
  if (task == Task::none && !request.metric) return std::nullopt;
  return metric_for(task, request.metric);
}

std::uint64_t seed_of_folds(const TrainingRequest& request) {
  GivenSettings seed_alone;
  if (const auto seed = request.settings.find("seed"); seed != request.settings.end()) seed_alone.insert(*seed);
  return make_parameters(Kind::tree, Task::regress, seed_alone, {}).seed;
}

/// A table as the search's Sample, which deals and copies rows. That needs targets, so without any they are all 0.
class SampledTable {
 public:
  explicit SampledTable(const Dataset& data)
      : zeros_(data.targets.data == nullptr ? data.features.rows : 0), all_(with_targets(data), weights_of(data)) {}

  [[nodiscard]] const budget::Sample& all() const { return all_; }

 private:
  [[nodiscard]] Dataset with_targets(Dataset data) const {
    if (data.targets.data == nullptr) data.targets = column(zeros_.data(), data.features.rows);
    return data;
  }

  static std::vector<double> weights_of(const Dataset& data) {
    const ScaledWeights scaled(data.weights);
    std::vector<double> weights(data.features.rows);
    for (std::uint32_t row = 0; row < weights.size(); ++row) weights[row] = scaled[row];
    return weights;
  }

  std::vector<double> zeros_;
  budget::Sample all_;
};

WindowFolds deal_table(const Dataset& data, std::span<const std::uint32_t> groups, std::uint32_t count,
                       std::uint64_t seed) {
  const std::uint32_t rows = data.features.rows;
  if (rows < 2) throw Error("cross-validation needs at least two rows");
  const std::vector<std::uint32_t> fold_of =
      budget::deal_rows(SampledTable(data).all(), groups, std::min(count, rows), seed);
  WindowFolds dealt{
      std::vector<WindowFolds::Fold>(std::ranges::max(fold_of) + 1), groups.empty() ? "rows" : "whole groups", {}};
  for (std::uint32_t number = 0; number < dealt.folds.size(); ++number) {
    WindowFolds::Fold& fold = dealt.folds[number];
    for (std::uint32_t row = 0; row < rows; ++row)
      (fold_of[row] == number ? fold.held_out : fold.training).push_back(row);
  }
  return dealt;
}

std::vector<std::uint32_t> groups_at(const std::vector<std::uint32_t>& groups, const std::vector<std::uint32_t>& rows) {
  if (groups.empty()) return {};
  std::vector<std::uint32_t> picked;
  picked.reserve(rows.size());
  for (const std::uint32_t row : rows) picked.push_back(groups[row]);
  return picked;
}

std::uint32_t checked_count(std::uint32_t count) {
  if (count >= 2 && count <= most_cv_folds) return count;
  throw Error(fmt::format("cross-validation takes from 2 to {} folds, not {}", most_cv_folds, count));
}

}  // namespace

CrossValidator::CrossValidator(const Description& description, const TrainingRequest& request)
    : description_(description),
      options_{{all_stages, request.kernel}, request.threads},
      result_{Outcomes(task_described_by(description), description.classes, std::nullopt),
              metric_of_folds(task_described_by(description), request),
              "",
              {}} {}

CrossValidator::CrossValidator(const Dataset& data, const Description& description, const Groups& groups,
                               std::uint32_t count, const TrainingRequest& request)
    : CrossValidator(description, request) {
  if (!groups.numbers.empty() && groups.numbers.size() != data.features.rows)
    throw Error(describe(Code::shape_mismatch));
  refuse_negative_counts(data, nullptr, request.settings);
  data_ = data;
  groups_ = groups.numbers;
  result_.outcomes.groups.names = groups.names;
  take(deal_table(data, groups_, checked_count(count), seed_of_folds(request)), count);
  note_rare_classes(data);
}

CrossValidator::CrossValidator(const Recordings& recordings, const Description& description,
                               const WindowOptions& window, const std::vector<std::string>& group_names,
                               std::uint32_t count, const TrainingRequest& request)
    : CrossValidator(description, request) {
  check_window(window);
  recordings_ = recordings;
  window_ = window.with_hop();
  const Windows windows = cut_windows(recordings, window_);
  if (!group_names.empty()) groups_ = groups_of_windows(recordings, windows);
  result_.outcomes.groups.names = group_names;
  take(deal_windows(recordings, windows, window.length, description.classes, checked_count(count),
                    seed_of_folds(request)),
       count);
}

void CrossValidator::take(WindowFolds dealt, std::uint32_t asked) {
  if (dealt.folds.size() < 2) {
    throw Error(groups_.empty() || recordings_ ? "there is too little data for two folds of cross-validation"
                                               : "cross-validation needs at least two groups, and all rows are in one");
  }
  folds_ = std::move(dealt.folds);
  result_.units = dealt.units;
  for (const std::string& note : dealt.notes) result_.notes.push_back("in cross-validation, " + note);
  if (folds_.size() == asked) return;
  result_.notes.push_back(fmt::format("cross-validation has {} folds, not {}, as there are too few {} for more",
                                      folds_.size(), asked, dealt.units));
}

void CrossValidator::note_rare_classes(const Dataset& data) {
  if (data.n_classes == 0) return;
  std::vector<std::size_t> folds_with(data.n_classes);
  for (const WindowFolds::Fold& fold : folds_) {
    std::vector<bool> has(data.n_classes);
    for (const std::uint32_t row : fold.held_out) has.at(data.targets.at<std::size_t>(row)) = true;
    for (std::uint32_t k = 0; k < data.n_classes; ++k) folds_with[k] += has[k] ? 1U : 0U;
  }
  std::vector<std::string> names;
  for (std::uint32_t k = 0; k < data.n_classes; ++k) {
    if (folds_with[k] == 1) names.push_back(description_.classes[k]);
  }
  if (names.empty()) return;
  result_.notes.push_back(fmt::format(
      "in cross-validation, each of these classes ({}) lies in one fold, whose model never sees it", list_text(names)));
}

ModelFile CrossValidator::train_fold(const WindowFolds::Fold& fold, TrainingRequest request) const {
  request.oob_score = false;
  if (recordings_) {
    Recordings some = *recordings_;
    some.trained_windows = fold.training;
    return train(some, description_, window_, request).file;
  }
  const budget::Sample copy(SampledTable(data_).all(), fold.training);
  Dataset rows = copy.data();
  if (data_.targets.data == nullptr) rows.targets = {};
  Description description = description_;
  measure_ranges(description, rows.features);
  const std::vector<std::uint32_t> groups = groups_at(groups_, fold.training);
  request.groups = groups;
  return train(rows, description, request).file;
}

void CrossValidator::run(std::size_t number, TrainingRequest request) try {
  if (request.continued != nullptr) throw Error("a model that is continued may have been trained on the held-out rows");
  score(number, train_fold(fold(number), std::move(request)));
} catch (const Error& error) {
  throw Error(fmt::format("without fold {} of {} of cross-validation, {}", number + 1, n_folds(), error.what()),
              error.code());
}

void CrossValidator::score(std::size_t number, const ModelFile& file, const Matrix* features) {
  const std::vector<std::uint32_t>& held_out = fold(number).held_out;
  const std::vector<std::uint32_t> groups = groups_at(groups_, held_out);
  if (recordings_) {
    const Windows windows = some_of(windows_of(file.model(), *recordings_, options_.threads), held_out);
    return result_.outcomes.add(file, windows.dataset(), groups, options_);
  }
  const budget::Sample copy(SampledTable(data_).all(), held_out);
  Dataset rows = copy.data();
  if (features != nullptr) rows.features = *features;
  result_.outcomes.add(file, rows, groups, options_);
}

}  // namespace sapwood
