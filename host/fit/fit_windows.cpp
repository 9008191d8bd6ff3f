#include "host/fit/fit_windows.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include "host/core/error.hpp"
#include "host/window/bank.hpp"
#include "host/window/folds.hpp"
#include "host/window/ranking.hpp"
#include "host/window/training_windows.hpp"

namespace sapwood {
namespace {

std::optional<FrontEnd> continued_front_end(const ModelFile* continued, const WindowOptions& window) {
  if (continued == nullptr) return std::nullopt;
  std::optional<FrontEnd> front_end = front_end_of(continued->model());
  if (!front_end) throw Error(continued->name() + " takes rows of features, so windows cannot continue it");
  if ((window.length != 0 && window.length != front_end->length) || (window.hop != 0 && window.hop != front_end->hop)) {
    throw Error(continued->name() + " has another window or hop, which cannot change");
  }
  return front_end;
}

std::vector<format::Feature> choose_features(const TrainingWindows& training, std::span<const std::uint32_t> numbers,
                                             const FitOptions& options) {
  const FrontEnd& front_end = training.channels.front_end;
  if (!front_end.features.empty()) return front_end.features;
  std::vector<format::Feature> features;
  if (training.windows.n_targets == 0) {
    features = unchosen_features(front_end);
  } else {
    const FeatureRanker ranker(training, feature_bank(training.channels), options.threads);
    features = ranker.rank(numbers, {}, [&] {
      if (options.progress) options.progress(0, 1);
    });
  }
  std::sort(features.begin(), features.end());
  return features;
}

/// The windows to train on, and those by which boosting stops early. The trainer's own choice would be a random one.
WindowFolds::Fold hold_out(const Recordings& recordings, TrainingWindows& training, const Parameters& parameters,
                           bool has_validation) {
  Windows& windows = training.windows;
  if (parameters.n_iter_no_change == 0 || has_validation) {
    WindowFolds::Fold all{std::vector<std::uint32_t>(windows.count()), {}};
    std::iota(all.training.begin(), all.training.end(), 0U);
    return all;
  }
  const double fraction = parameters.validation_fraction;
  if (!(fraction > 0 && fraction < 1)) throw Error(describe(Code::bad_early_stopping));
  const auto count = static_cast<std::uint32_t>(std::clamp(std::round(1 / fraction), 2.0, 20.0));
  WindowFolds dealt = deal_windows(recordings, windows, training.channels.front_end.length,
                                   training.description.classes, count, parameters.seed);
  windows.notes.insert(windows.notes.end(), dealt.notes.begin(), dealt.notes.end());
  return std::move(dealt.folds.back());
}

}  // namespace

void check_window_settings(const GivenSettings& settings, bool oob_score) {
  if (oob_score) {
    throw Error(
        "an out-of-bag score would be far too high for windows, since each has near copies in the bag; evaluate the "
        "model on other recordings");
  }
  const auto directions = settings.find("monotonic_cst");
  if (directions == settings.end() || directions->second == SettingValue(std::string("none"))) return;
  throw Error("monotonic_cst does not go with windows, whose features are chosen in training");
}

TrainingResult fit_windows(const Recordings& recordings, const Description& description, const WindowOptions& window,
                           Kind kind, const GivenSettings& settings, const WindowFitOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  check_window_settings(settings, options.oob_score);
  const Task task = recordings.n_classes != 0            ? Task::classify
                    : recordings.targets.data != nullptr ? Task::regress
                                                         : Task::none;
  TrainingWindows training(recordings, description, window, options.threads,
                           continued_front_end(options.continued, window));
  const OwnedParameters parameters = make_parameters(kind, task, settings, description);
  const WindowFolds::Fold fold = hold_out(recordings, training, parameters, options.validation_recordings != nullptr);
  training.set_features(choose_features(training, fold.training, options));

  FitOptions fit_options = options;
  fit_options.front_end = &training.channels.front_end;
  if (options.continued != nullptr) {
    check_continuation(*options.continued, training.description, parameters);
    fit_options.resume = &options.continued->model();
  }
  const Windows validation = options.validation_recordings != nullptr
                                 ? training.validation_windows(*options.validation_recordings, options.threads)
                                 : some_of(training.windows, fold.held_out);
  const Dataset validation_rows = validation.dataset();
  fit_options.validation = validation.count() != 0 ? &validation_rows : nullptr;
  std::vector<std::string> notes = std::move(training.windows.notes);
  const std::uint32_t count = training.windows.count();
  if (!fold.held_out.empty()) training.windows = some_of(training.windows, fold.training);

  Fit result = fit(training.windows.dataset(), parameters, fit_options);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return {trained_model(result.model, training.description, parameters, options.continued), std::move(result), count,
          std::move(notes)};
}

}  // namespace sapwood
