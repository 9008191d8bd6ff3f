#include "host/window/sensitivity.hpp"

#include <algorithm>

#include "host/window/faults.hpp"

namespace sapwood {
namespace {

/// Fewer are looked at where that many would hold more than `most_copied_samples`. A few windows are each used often.
constexpr std::size_t usual_faults = 1000;
constexpr std::size_t most_copied_samples = 8'000'000;
/// A fault counts for this much of what it did, once one more feature shows it.
constexpr double worth_again = 0.5;
/// A feature's gain is divided by this plus its load.
constexpr double load_of_any_feature = 0.2;

}  // namespace

bool is_basic(format::Feature feature) {
  const bool is_whole =
      feature.signal().source == format::Signal::alone && feature.halvings() == 0 && feature.argument() == 1;
  return is_whole && (feature.family() == format::Family::mean || feature.family() == format::Family::deviation);
}

SensitivityRanker::SensitivityRanker(const TrainingWindows& training, std::vector<format::Feature> bank,
                                     std::uint64_t seed, unsigned threads)
    : bank_(std::move(bank)),
      most_features_(std::min(8 + 3 * training.channels.front_end.scales.size(), most_window_features)) {
  const Windows& windows = training.windows;
  std::vector<std::uint32_t> weighty;
  for (std::uint32_t w = 0; w < windows.count(); ++w) {
    if (windows.weights.empty() || windows.weights[w] > 0) weighty.push_back(w);
  }
  const FrontEnd& front_end = training.channels.front_end;
  const std::size_t count =
      std::clamp<std::size_t>(most_copied_samples / front_end.length / front_end.scales.size(), 50, usual_faults);
  std::vector<WindowPlace> places;
  for (std::size_t i = 0; i < count; ++i) {
    rows_.push_back(weighty[i * weighty.size() / count]);
    places.push_back(windows.places[rows_.back()]);
  }
  normal_ = training.samples.table(places, bank_);
  faulty_ = features_of_faults(training, places, bank_, seed, threads);
}

std::vector<std::vector<std::uint32_t>> SensitivityRanker::faults_shown(std::span<const std::uint32_t> training) const {
  std::vector<std::uint32_t> used;
  for (std::uint32_t i = 0; i < rows_.size(); ++i) {
    if (std::ranges::binary_search(training, rows_[i])) used.push_back(i);
  }
  std::vector<std::vector<std::uint32_t>> shown(bank_.size());
  if (used.empty()) return shown;
  std::vector<std::int16_t> values(used.size());
  for (std::size_t f = 0; f < bank_.size(); ++f) {
    for (std::size_t i = 0; i < used.size(); ++i) values[i] = normal_[f * rows_.size() + used[i]];
    std::ranges::sort(values);
    // New recordings stray a little, so a fault must pass the middle 98% by an eighth of its width.
    const int low = values[values.size() / 100];
    const int high = values[values.size() - 1 - values.size() / 100];
    const int margin = (high - low) / 8;
    for (const std::uint32_t i : used) {
      const int value = faulty_[f * rows_.size() + i];
      if (value < low - margin || value > high + margin) shown[f].push_back(i);
    }
  }
  return shown;
}

std::vector<format::Feature> SensitivityRanker::rank(std::span<const std::uint32_t> training,
                                                     const FeatureRanker::Load& load,
                                                     const std::function<void()>& check) const {
  const std::vector<std::vector<std::uint32_t>> shown = faults_shown(training);
  std::vector<std::uint8_t> is_open(bank_.size(), 1);
  std::vector<double> worth(rows_.size(), 1);
  std::vector<format::Feature> ranked;
  for (double present_load = 0; ranked.size() < most_features_;) {
    check();
    struct {
      double value = 0;
      double load = 0;
      std::size_t feature = 0;
    } best;
    for (std::size_t f = 0; f < bank_.size(); ++f) {
      if (is_open[f] == 0) continue;
      const bool goes_first = is_basic(bank_[f]) && ranked.size() < most_features_ / 2;
      double gain = goes_first ? static_cast<double>(rows_.size()) : 0;
      for (const std::uint32_t fault : shown[f]) gain += worth[fault];
      if (gain / load_of_any_feature <= best.value) continue;
      std::vector<format::Feature> with = ranked;
      with.push_back(bank_[f]);
      std::sort(with.begin(), with.end());
      const std::optional<double> taken = load(with);
      const double value = taken ? gain / (load_of_any_feature + std::max(*taken - present_load, 0.0)) : 0;
      if (value > best.value) best = {value, *taken, f};
      // A feature that passes a limit once would always do so.
      if (!taken) is_open[f] = 0;
    }
    if (best.value == 0) break;
    for (const std::uint32_t fault : shown[best.feature]) worth[fault] *= worth_again;
    is_open[best.feature] = 0;
    ranked.push_back(bank_[best.feature]);
    present_load = best.load;
  }
  return ranked;
}

}  // namespace sapwood
