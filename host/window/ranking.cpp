#include "host/window/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/core/executor.hpp"
#include "host/window/forward_selection.hpp"

namespace sapwood {
namespace {

using format::Feature;

/// More rows than this change the choice little. Very many features or long windows get fewer, to bound the
/// memory and the time.
constexpr std::size_t most_rows = 6000;
constexpr std::size_t most_cells = 40'000'000;
constexpr double most_samples_read = 2e10;
/// A feature's gain is divided by this plus its load.
constexpr double least_load = 0.4;

std::size_t affordable_rows(std::size_t features, std::uint32_t length) {
  const double in_time = std::max(most_samples_read / static_cast<double>(features) / length, 500.0);
  return std::min({most_rows, most_cells / features, static_cast<std::size_t>(in_time)});
}

/// At most `most` windows, spread over the recordings. A rare class keeps all of its own.
std::vector<std::uint32_t> some_windows(const Windows& windows, std::size_t most) {
  std::vector<std::vector<std::uint32_t>> by_class(std::max(windows.n_classes, 1U));
  for (std::uint32_t w = 0; w < windows.count(); ++w) {
    if (!windows.weights.empty() && !(windows.weights[w] > 0)) continue;
    by_class.at(windows.n_classes != 0 ? static_cast<std::size_t>(windows.targets[w]) : 0).push_back(w);
  }
  std::ranges::stable_sort(by_class, {}, [](const auto& own) { return own.size(); });
  std::vector<std::uint32_t> rows;
  for (std::size_t k = 0; k < by_class.size(); ++k) {
    const std::size_t room = most - std::min(most, rows.size());
    const std::size_t count = std::min(by_class[k].size(), std::max<std::size_t>(room / (by_class.size() - k), 2));
    for (std::size_t i = 0; i < count; ++i) rows.push_back(by_class[k][i * by_class[k].size() / count]);
  }
  std::ranges::sort(rows);
  return rows;
}

/// Both run from -127 to 127. The second lets a class that lies between two others show in a linear model.
void write_ranks(std::span<const std::int16_t> values, std::int8_t* ranks, std::int8_t* distances) {
  const auto [least, greatest] = std::ranges::minmax(values);
  std::vector<int> rank_of(static_cast<std::size_t>(greatest - least + 1));
  for (const std::int16_t value : values) ++rank_of[static_cast<std::size_t>(value - least)];
  int below = 0;
  for (int& entry : rank_of) {
    const int count = entry;
    if (count != 0) entry = 127 * (2 * below + count) / static_cast<int>(values.size()) - 127;
    below += count;
  }
  for (std::size_t row = 0; row < values.size(); ++row) {
    const int rank = rank_of[static_cast<std::size_t>(values[row] - least)];
    ranks[row] = static_cast<std::int8_t>(rank);
    distances[row] = static_cast<std::int8_t>(2 * std::abs(rank) - 127);
  }
}

/// 0 for a row that is not among the training windows.
std::vector<std::int16_t> row_weights(const Windows& windows, const std::vector<std::uint32_t>& rows,
                                      std::span<const std::uint32_t> training) {
  const double greatest = windows.weights.empty() ? 1 : std::ranges::max(windows.weights);
  std::vector<std::int16_t> weights;
  for (const std::uint32_t w : rows) {
    const double weight = windows.weights.empty() ? 1 : std::ceil(255 * (windows.weights[w] / greatest));
    weights.push_back(static_cast<std::int16_t>(std::ranges::binary_search(training, w) ? weight : 0));
  }
  return weights;
}

std::vector<Feature> sorted_with(std::vector<Feature> features, Feature added) {
  features.insert(std::upper_bound(features.begin(), features.end(), added), added);
  return features;
}

}  // namespace

FeatureRanker::FeatureRanker(const TrainingWindows& training, std::vector<Feature> bank, unsigned threads)
    : windows_(training.windows),
      bank_(std::move(bank)),
      rows_(some_windows(windows_, affordable_rows(bank_.size(), training.channels.front_end.length))),
      columns_(2 * bank_.size() * rows_.size()) {
  std::vector<WindowPlace> places;
  for (const std::uint32_t w : rows_) {
    places.push_back(windows_.places[w]);
    groups_.push_back(training.samples.recordings().group(places.back().recording));
  }
  const std::vector<std::int16_t> table = training.samples.table(places, bank_);
  const std::size_t n = rows_.size();
  Executor(threads_or_cores(threads)).for_each(bank_.size(), [&](std::size_t f, unsigned) {
    write_ranks(std::span(table).subspan(f * n, n), &columns_[2 * f * n], &columns_[(2 * f + 1) * n]);
  });
}

ForwardSelection FeatureRanker::start(std::span<const std::uint32_t> training) const {
  std::vector<std::int16_t> weights = row_weights(windows_, rows_, training);
  if (std::ranges::max(weights) == 0) std::ranges::fill(weights, 1);
  ForwardSelection selection(columns_, std::move(weights));
  for (std::size_t output = 0; output < windows_.n_targets; ++output) {
    std::vector<double> targets;
    targets.reserve(rows_.size());
    for (const std::uint32_t w : rows_) targets.push_back(windows_.targets[output * windows_.count() + w]);
    if (windows_.n_classes == 0) {
      selection.add_output(std::move(targets));
    } else {
      selection.set_classes({targets.begin(), targets.end()}, windows_.n_classes, groups_);
    }
  }
  return selection;
}

std::vector<Feature> FeatureRanker::rank(std::span<const std::uint32_t> training, const Load& load,
                                         const std::function<void()>& check) const {
  ForwardSelection selection = start(training);
  std::vector<Feature> ranked;
  std::vector<Feature> sorted;
  double present_load = 0;
  // The columns that are still in the running. A feature that passes a limit once would always do so.
  std::vector<std::size_t> open(2 * bank_.size());
  std::iota(open.begin(), open.end(), std::size_t{0});
  while (ranked.size() < most_window_features) {
    if (check) check();
    const std::vector<double> gains = selection.gains();
    std::ranges::sort(open, {}, [&](std::size_t c) { return std::pair(-gains[c], c); });
    struct {
      double worth = -1;
      double load = 0;
      std::size_t column = 0;
    } best;
    for (std::size_t& c : open) {
      if (gains[c] / least_load <= best.worth) break;
      const bool is_free = !load || std::binary_search(sorted.begin(), sorted.end(), bank_[c / 2]);
      const std::optional<double> with = is_free ? present_load : load(sorted_with(sorted, bank_[c / 2]));
      const double worth = with ? gains[c] / (least_load + std::max(*with - present_load, 0.0)) : -1;
      if (worth > best.worth) best = {worth, *with, c};
      if (!with) c = SIZE_MAX;
    }
    if (best.worth < 0 || (best.worth == 0 && !ranked.empty())) break;
    std::erase_if(open, [&](std::size_t c) { return c == SIZE_MAX || c == best.column; });
    selection.take(best.column);
    const Feature feature = bank_[best.column / 2];
    if (std::binary_search(sorted.begin(), sorted.end(), feature)) continue;
    ranked.push_back(feature);
    sorted = sorted_with(sorted, feature);
    present_load = best.load;
  }
  return ranked;
}

}  // namespace sapwood
