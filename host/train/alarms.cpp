#include "host/train/alarms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "host/budget/class_weights.hpp"
#include "host/budget/folds.hpp"
#include "host/core/error.hpp"
#include "host/train/graded_leaves.hpp"
#include "host/window/folds.hpp"
#include "host/window/training_windows.hpp"
#include "sapwood/predict.hpp"

namespace sapwood {
namespace {

/// With more trees than this, their votes alone are steps enough for a threshold.
constexpr std::uint32_t most_graded_trees = 10;
/// With fewer held-out false alarms than this, the rate may well be half or twice what was asked for.
constexpr double sure_false_alarms = 5;
/// Of n groups and a new one, the new one is the strangest 1 time in n + 1.
constexpr std::size_t sure_groups = 10;

/// The final model and the folds' models, which are all made in one way.
class AlarmTraining {
 public:
  AlarmTraining(const TrainingRequest& request, const Description& description)
      : asked_(request),
        plain_(request),
        parameters_(
            make_parameters(request.kind.value_or(Kind::forest), Task::classify, request.settings, description)),
        rate(request.alarms.value().rate),
        normal(budget::normal_class(request.alarms.value(), description)),
        finder(normal, rate, request.threads) {
    if (request.continued != nullptr) throw Error("a model that is continued cannot be given a rate of false alarms");
    plain_.alarms.reset();
    if (parameters_.n_iter_no_change != 0) return;
    plain_.validation = nullptr;
    plain_.validation_recordings = nullptr;
  }

  [[nodiscard]] std::uint64_t seed() const { return parameters_.seed; }

  /// `data` is as for train().
  void train_final(std::size_t folds, const auto&... data) {
    fits_ = static_cast<std::uint32_t>(folds) + 1;
    result_ = train_next(data...);
    plain_.oob_score = false;
    if (parameters_.n_iter_no_change == 0) return;
    // Scores grow with the stages, so every fold stops where the final model did.
    plain_.settings.erase("n_iter_no_change");
    plain_.settings["n_estimators"] = std::uint64_t{std::max(n_stages(final_model()), 1U)};
  }
  [[nodiscard]] const Model& final_model() const { return result_.value().file.model(); }

  TrainingResult train_next(const auto&... data) {
    if (asked_.progress) {
      plain_.progress = [this, before = fits_done_++](std::uint32_t done, std::uint32_t total) {
        asked_.progress(before * total + done, fits_ * total);
      };
    }
    TrainingResult result = train(data..., plain_);
    const Model& model = result.file.model();
    const bool has_soft_votes = model.header().link == Link::share && parameters_.voting == Voting::soft;
    if (has_soft_votes && model.n_trees() <= most_graded_trees && parameters_.monotonic_cst == nullptr) {
      const ModelBytes graded = with_graded_leaves(model);
      result.file = ModelFile(open_model(graded), result.file.description(), result.file.provenance());
    }
    return result;
  }

  /// `training` are the final model's rows.
  TrainingResult finish(const Dataset& training) && {
    std::optional<budget::ThresholdFinder::Found> found = std::move(finder).find(final_model(), training);
    if (!found) {
      throw Error(fmt::format(
          "more than {:g}% of the normal rows get this model's most alarming score, so no threshold can keep to that "
          "rate; give it more trees or soft votes, or allow a higher rate",
          100 * rate));
    }
    TrainingResult& result = result_.value();
    Provenance provenance = result.file.provenance();
    provenance.alarms = found->record;
    result.file = ModelFile(open_model(found->model), result.file.description(), provenance);
    result.fit.model = std::move(found->model);
    result.fit.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    return std::move(result);
  }

 private:
  const TrainingRequest& asked_;
  TrainingRequest plain_;
  OwnedParameters parameters_;
  std::optional<TrainingResult> result_;
  std::uint32_t fits_ = 1;
  std::uint32_t fits_done_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();

 public:
  const double rate;
  const std::uint32_t normal;
  budget::ThresholdFinder finder;
};

/// The rows of each fold.
std::vector<std::vector<std::uint32_t>> deal_for_alarms(const budget::Sample& all,
                                                        std::span<const std::uint32_t> groups, std::uint64_t seed) {
  if (!groups.empty() && groups.size() != all.rows()) {
    throw Error(fmt::format("there are {} group numbers for {} rows", groups.size(), all.rows()));
  }
  const std::vector<std::uint32_t> fold_of = budget::deal_rows(all, groups, budget::most_folds, seed);
  std::vector<std::vector<std::uint32_t>> folds(std::ranges::max(fold_of) + 1);
  if (folds.size() < 2)
    throw Error("all rows are in one group, so none can be held out; give separate validation rows");
  for (std::uint32_t row = 0; row < all.rows(); ++row) folds[fold_of[row]].push_back(row);
  return folds;
}

std::vector<std::uint32_t> rows_apart_from(std::span<const std::uint32_t> held_out, std::uint32_t rows) {
  std::vector<std::uint32_t> rest;
  for (std::uint32_t row = 0; row < rows; ++row) {
    if (!std::ranges::binary_search(held_out, row)) rest.push_back(row);
  }
  return rest;
}

bool has_every_class(const Windows& windows, std::span<const std::uint32_t> numbers) {
  std::vector<bool> is_there(windows.n_classes);
  if (is_there.empty()) return true;
  for (const std::uint32_t w : numbers) is_there[static_cast<std::size_t>(windows.targets[w])] = true;
  return std::find(is_there.begin(), is_there.end(), false) == is_there.end();
}

/// The windows that `model` sees in `recordings`, of those that are trained on.
Windows windows_trained_on(const Model& model, const Recordings& recordings, unsigned threads) {
  Windows windows = windows_of(model, recordings, threads);
  return recordings.trained_windows.empty() ? windows : some_of(windows, recordings.trained_windows);
}

}  // namespace

TrainingResult train_for_alarms(const Dataset& data, const Description& description, const TrainingRequest& request) {
  AlarmTraining job(request, description);
  if (request.validation != nullptr) {
    budget::check_normal_rows(budget::count_normal_rows(*request.validation, job.normal), job.rate,
                              "normal validation rows");
    job.train_final(0, data, description);
    job.finder.add_held_out(job.final_model(), *request.validation);
    return std::move(job).finish(data);
  }
  budget::check_normal_rows(budget::count_normal_rows(data, job.normal), job.rate, "normal rows");
  const budget::Sample all(data, budget::importance_of(data, {}));
  std::vector<std::vector<std::uint32_t>> folds = deal_for_alarms(all, request.groups, job.seed());
  folds.resize(std::max(budget::folds_for_rate(data, request.groups, folds, job.normal, job.rate),
                        data.n_classes != 0 ? budget::folds_to_use(data, folds, false) : 1));
  job.train_final(folds.size(), data, description);
  for (const std::vector<std::uint32_t>& rows : folds) {
    const budget::Sample training(all, rows_apart_from(rows, all.rows()));
    job.finder.add_fold(job.train_next(training.data(), description).file.model(), training.data(),
                        budget::Sample(all, rows).data());
  }
  return std::move(job).finish(data);
}

TrainingResult train_for_alarms(const Recordings& recordings, const Description& description,
                                const WindowOptions& window, const TrainingRequest& request) {
  AlarmTraining job(request, description);
  if (request.validation_recordings != nullptr) {
    job.train_final(0, recordings, description, window);
    const Windows held_out = windows_of(job.final_model(), *request.validation_recordings, request.threads);
    budget::check_normal_rows(budget::count_normal_rows(held_out.dataset(), job.normal), job.rate,
                              "normal validation windows");
    job.finder.add_held_out(job.final_model(), held_out.dataset());
    return std::move(job).finish({});
  }
  const TrainingWindows all(recordings, description, window, request.threads);
  budget::check_normal_rows(budget::count_normal_rows(all.windows.dataset(), job.normal), job.rate, "normal windows");
  WindowFolds dealt = deal_windows(recordings, all.windows, all.channels.front_end.length, description.classes,
                                   budget::most_folds, job.seed());
  std::erase_if(dealt.folds,
                [&](const WindowFolds::Fold& fold) { return !has_every_class(all.windows, fold.training); });
  job.train_final(dealt.folds.size(), recordings, description, window);
  // Each fold chooses its own features, since those chosen from all windows would flatter the held-out ones.
  for (const WindowFolds::Fold& fold : dealt.folds) {
    std::vector<std::uint32_t> numbers = fold.training;
    if (!recordings.trained_windows.empty()) {
      for (std::uint32_t& number : numbers) number = recordings.trained_windows[number];
    }
    Recordings part = recordings;
    part.trained_windows = numbers;
    const ModelFile file = job.train_next(part, description, window).file;
    const Windows seen = windows_trained_on(file.model(), recordings, request.threads);
    job.finder.add_fold(file.model(), some_of(seen, fold.training).dataset(), some_of(seen, fold.held_out).dataset());
  }
  const Windows seen = windows_trained_on(job.final_model(), recordings, request.threads);
  TrainingResult result = std::move(job).finish(seen.dataset());
  for (const std::string& note : dealt.notes) {
    if (std::ranges::count(result.notes, note) == 0) result.notes.push_back(note);
  }
  return result;
}

std::vector<std::string> notes_on_alarms(const ModelFile& file, const TrainingRequest& request, std::size_t groups) {
  const std::optional<AlarmRecord>& record = file.provenance().alarms;
  if (!record) return {};
  const char* rows = file.description().recordings ? "windows" : "rows";
  const double percent = 100 * record->rate;
  std::vector<std::string> notes;
  if (!request.alarms && !request.settings.contains("contamination")) {
    notes.push_back(fmt::format("no rate of false alarms was given, so the threshold allows {:.3g}%", percent));
  }
  if (record->normal_rows * record->rate < sure_false_alarms) {
    notes.push_back(
        fmt::format("{} normal {} are too few to pin down {:.3g}% of false alarms, so new ones may have half "
                    "or twice that; it takes {:.0f}",
                    record->normal_rows, rows, percent, std::ceil(sure_false_alarms / record->rate - 1e-6)));
  } else if (record->false_alarms < record->rate / 2) {
    notes.push_back(
        fmt::format("many normal {} get the same score, so the threshold gives {:.2g}% of false alarms, "
                    "and the next would give more than {:.3g}%",
                    rows, 100 * record->false_alarms, percent));
  }
  if (groups > 1 && groups < sure_groups && request.validation_recordings == nullptr) {
    notes.push_back(
        fmt::format("the rate of false alarms rests on {} groups or recordings; a new one that is unlike them all can "
                    "have far more",
                    groups));
  }
  return notes;
}

}  // namespace sapwood
