#include "host/timeline/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/core/error.hpp"
#include "host/core/text.hpp"
#include "host/timeline/channels.hpp"
#include "host/timeline/clock.hpp"
#include "host/timeline/missing.hpp"

namespace sapwood::timeline {
namespace {

/// More digits would tell only of jitter, and of the order of the sums.
double rounded(double value) { return std::stod(fmt::format("{:.5g}", value)); }

double rate_for_training(const WindowRequest& request, const Clock& clock, Log& log) {
  const double rate = clock.rate();
  if (request.rate != 0) {
    if (rate == 0 || clock.unit_is_guessed || are_alike(rate, request.rate)) return request.rate;
    throw Error(
        fmt::format("{} is {:g} Hz, but by '{}' the samples come at {:.4g} Hz. It says what the rate is, and "
                    "does not resample",
                    log.spelling.rate, request.rate, log.time->name, rate));
  }
  if (!request.length.in_seconds && !request.hop.in_seconds) return rounded(rate);
  if (rate == 0) {
    throw Error(fmt::format("a duration needs the rate, and {}; give it with {}",
                            log.time
                                ? fmt::format("nothing shows the unit of '{}'", log.time->name)
                                : fmt::format("no column was recognised as the time ({} names one)", log.spelling.time),
                            log.spelling.rate));
  }
  if (clock.unit_is_guessed) {
    log.notes.push_back(fmt::format("'{}' names no unit, and the rate is taken to be {:.4g} Hz; if it is not, use {}",
                                    log.time->name, rate, log.spelling.rate));
  }
  return rounded(rate);
}

void require_trained_rate(const RecordingColumns& trained, const Clock& clock, const Log& log) {
  if (clock.step == 0 || are_alike(clock.rate(), trained.rate)) return;
  if (clock.unit_is_guessed) {
    // The unit may be another one, so only the steps themselves can tell.
    const double step = trained.time_step != 0 ? trained.time_step : 1 / trained.rate;
    const double thousands = std::round(std::log10(clock.step / step) / 3);
    if (std::isinf(step) || are_alike(clock.step, step * std::pow(1000, thousands))) return;
  } else if (trained.rate == 0) {
    return;
  }
  const std::string rates =
      clock.rate() != 0 && trained.rate != 0
          ? fmt::format("at {:.4g} Hz, but the model was trained at {:.4g} Hz", clock.rate(), trained.rate)
          : fmt::format("{:.4g} apart, which is not the rate that the model was trained at", clock.step);
  throw Error(
      fmt::format("by '{0}' the samples come {1}. Resample them; or, to take them as they are, leave '{0}' out {2}",
                  log.time->name, rates, log.spelling.ignoring));
}

/// Sketches that capture gestures print a blank line after each. Others are strays, or follow every row.
std::vector<std::uint32_t> pauses_in(Log& log, std::uint32_t window) {
  std::vector<std::uint32_t> pauses;
  for (std::size_t recording = 0; recording < log.recordings.size(); ++recording) {
    const auto first = std::ranges::upper_bound(log.after_blanks, log.recordings[recording].first);
    const auto end = std::ranges::lower_bound(log.after_blanks, log.end_of(recording));
    std::ptrdiff_t long_runs = 0;
    for (auto blank = first; end - blank > 1; ++blank) long_runs += 2 * (blank[1] - blank[0]) > window ? 1 : 0;
    if (2 * long_runs >= end - first && long_runs != 0) pauses.insert(pauses.end(), first, end);
  }
  if (pauses.empty()) return pauses;
  log.notes.push_back(fmt::format("{}: a blank line starts a new recording, here and in {} in all",
                                  log.place(pauses[0]), count_text(pauses.size(), "place")));
  return pauses;
}

void refuse_interleaving(const Log& log) {
  if (log.recordings.size() < 20 || 2 * log.recordings.size() <= log.rows) return;
  throw Error(
      fmt::format("{}: a new recording starts here, as at most samples. If the rows of several take turns, sort them "
                  "by {} and {}, and then by time",
                  log.place(log.recordings[1].first), log.spelling.group, log.spelling.recording));
}

/// Moves the whole samples of one column to the end of `into`.
void move_whole(std::vector<double>& column, const std::vector<bool>& whole, std::vector<double>& into) {
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (whole[row]) into.push_back(column[row]);
  }
  std::vector<double>().swap(column);
}

void move_values(Log& log, const std::vector<bool>& whole, Timeline& timeline) {
  timeline.samples.reserve(timeline.rows * log.columns.size());
  for (Series& channel : log.columns) {
    timeline.columns.channels.push_back(channel.name);
    move_whole(channel.values, whole, timeline.samples);
  }
  timeline.targets.reserve(timeline.rows * log.targets.size());
  for (std::vector<double>& target : log.targets) move_whole(target, whole, timeline.targets);
  move_whole(log.weights, whole, timeline.weights);
  timeline.n_targets = static_cast<std::uint32_t>(log.targets.size());
  timeline.n_classes = log.n_classes;
}

Timeline cut(Log& log, const Clock& clock, const WindowOptions& window) {
  const std::vector<std::uint32_t> breaks = log.time ? clock.breaks : pauses_in(log, window.length);
  // A time shows by itself whether samples were lost.
  if (log.time) log.after_restarts.clear();
  if (!log.after_restarts.empty()) {
    log.notes.push_back(
        fmt::format("{}: a new recording starts after the lines that were left out, here and in {} in all",
                    log.place(log.after_restarts[0]), count_text(log.after_restarts.size(), "place")));
  }
  // The pieces of a recording are held out together, unless nothing else parts the samples.
  const bool breaks_part_groups = !log.time || log.recordings.size() == 1;
  Timeline timeline;
  if (log.time) timeline.columns.time = log.time->name;
  log.time.reset();
  std::vector<bool> starts(log.rows);
  for (const LoggedRecording& recording : log.recordings) starts[recording.first] = true;
  for (const std::uint32_t row : breaks) starts[row] = true;
  for (const std::uint32_t row : log.after_restarts) starts[row] = true;
  const std::vector<bool> whole = fill_missing(log, starts);

  std::uint32_t own_group = 0;
  for (std::uint32_t recording = 0; recording < log.recordings.size(); ++recording, ++own_group) {
    const LoggedRecording& logged = log.recordings[recording];
    for (std::uint32_t row = logged.first; row < log.end_of(recording); ++row) {
      if (starts[row] && row != logged.first && breaks_part_groups) ++own_group;
      if (!whole[row]) continue;
      if (starts[row] || !whole[row - 1]) {
        timeline.starts.push_back(timeline.rows);
        timeline.groups.push_back(log.is_grouped ? logged.group : own_group);
        timeline.origins.push_back({recording, row - logged.first});
      }
      ++timeline.rows;
    }
  }
  move_values(log, whole, timeline);
  timeline.logged = std::move(log.recordings);
  if (log.is_grouped) timeline.group_names = std::move(log.group_names);
  timeline.window = window;
  timeline.notes = std::move(log.notes);
  return timeline;
}

}  // namespace

Recordings Timeline::recordings() const {
  Recordings view{column_major(samples.data(), rows, static_cast<std::uint32_t>(columns.channels.size())), starts,
                  groups};
  if (n_targets != 0) view.targets = column_major(targets.data(), rows, n_targets);
  view.n_classes = n_classes;
  view.trained_windows = trained_windows;
  if (!weights.empty()) view.weights = column(weights.data(), rows);
  return view;
}

Timeline cut_for_training(Log log, const WindowRequest& request) {
  refuse_interleaving(log);
  find_channels(log, true);
  const Clock clock = log.time ? read_clock(log, request.length) : Clock();
  const double rate = rate_for_training(request, clock, log);
  const WindowOptions window{request.length.samples(rate), request.hop.samples(rate)};
  Timeline timeline = cut(log, clock, window);
  timeline.columns.rate = rate;
  timeline.columns.time_step = rounded(clock.step);
  return timeline;
}

Timeline cut_for_model(Log log, const RecordingColumns& trained, const WindowOptions& window) {
  refuse_interleaving(log);
  find_channels(log, false);
  const Clock clock = log.time ? read_clock(log, {static_cast<double>(window.length)}) : Clock();
  require_trained_rate(trained, clock, log);
  Timeline timeline = cut(log, clock, window);
  timeline.columns = trained;
  return timeline;
}

}  // namespace sapwood::timeline
