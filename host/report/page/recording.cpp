// One recording over time: its first channels, and what each window is and is taken for.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "host/report/page/chart.hpp"
#include "host/report/page/sections.hpp"

namespace sapwood::report {
namespace {

constexpr std::uint32_t most_windows_drawn = 300;
/// A recording with fewer, or with only one label, is drawn with its neighbours.
constexpr std::uint32_t few_windows = 12;
constexpr std::size_t most_channels_drawn = 3;
constexpr std::size_t most_lanes = 16;
constexpr std::uint32_t trace_columns = 500;

/// A run of windows, and the rows of the samples under them.
class Excerpt {
 public:
  explicit Excerpt(const TestSet& test_set) : timeline_(*test_set.timeline), windows_(*test_set.windows) {
    const std::uint32_t changes = pick_recording();
    if (end - first < few_windows || (changes == 0 && windows_.n_classes != 0)) {
      first = std::min(first, windows_.count() - std::min(windows_.count(), most_windows_drawn));
      end = windows_.count();
    }
    end = std::min(end, first + most_windows_drawn);
    first_row = row_of(first);
    rows = row_of(end - 1) + timeline_.window.length - first_row;
  }

  [[nodiscard]] timeline::Origin origin(std::uint32_t window) const {
    return timeline_.origin_of(windows_.places[window]);
  }
  /// In percent of the width.
  [[nodiscard]] double middle(std::uint32_t window) const {
    return 100 * (row_of(window) - first_row + timeline_.window.length / 2.0) / rows;
  }
  /// A box about the window's middle. It is a hop wide, so that overlapping windows lie side by side.
  [[nodiscard]] std::string box(std::uint32_t window, int top, int height) const {
    const double width = 100.0 * std::min(timeline_.window.hop, timeline_.window.length) / rows;
    return fmt::format("M{:.2f} {}h{:.2f}v{}h-{:.2f}z", middle(window) - width / 2, top, width, height, width);
  }

  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::uint32_t first_row = 0;
  std::uint32_t rows = 0;

 private:
  [[nodiscard]] std::uint32_t row_of(std::uint32_t window) const {
    return timeline_.starts[windows_.places[window].recording] + windows_.places[window].first_sample;
  }

  /// The one whose label changes most often, and of those the longest. The predictions have no say.
  /// Returns how often that is.
  std::uint32_t pick_recording() {
    std::pair<std::uint32_t, std::uint32_t> best;
    for (std::uint32_t from = 0, to = 1; from < windows_.count(); from = to++) {
      std::uint32_t changes = 0;
      for (; to < windows_.count() && origin(to).recording == origin(from).recording; ++to) {
        if (windows_.n_classes != 0 && !windows_.targets.empty() && windows_.targets[to] != windows_.targets[to - 1])
          ++changes;
      }
      if (std::pair(changes, to - from) <= best) continue;
      best = {changes, to - from};
      first = from;
      end = to;
    }
    return best.first;
  }

  const timeline::Timeline& timeline_;
  const Windows& windows_;
};

/// From 100 at `least` up to 0 at `greatest`.
double height_of(double value, double least, double greatest) {
  return greatest > least ? 100 * ((greatest - value) / (greatest - least)) : 50;
}

/// A line through the least and the greatest sample of each column of the drawing.
View channel_trace(const timeline::Timeline& timeline, const Excerpt& excerpt, std::size_t channel) {
  const auto values = std::span(timeline.samples).subspan(channel * timeline.rows + excerpt.first_row, excerpt.rows);
  const auto [least, greatest] = std::ranges::minmax(values);
  const std::size_t step = (values.size() + trace_columns - 1) / trace_columns;
  std::string path;
  for (std::size_t at = 0; at < values.size(); at += step) {
    const auto [low, high] = std::ranges::minmax(values.subspan(at, std::min(step, values.size() - at)));
    path += fmt::format("{}{:.1f} {:.0f}V{:.0f}", at == 0 ? 'M' : 'L', 100.0 * static_cast<double>(at) / excerpt.rows,
                        height_of(low, least, greatest), height_of(high, least, greatest));
  }
  return {{"lane", name(timeline.columns.channels[channel], 24)}, {"trace", path}};
}

List label_lanes(const ModelFile& file, const TestSet& test_set, const Excerpt& excerpt, const Matrix& rows) {
  std::vector<std::int32_t> labels(rows.rows);
  BatchOutput output;
  output.labels = labels.data();
  predict(file.model(), rows, output, test_set.options);
  const std::vector<std::string>& classes = file.description().classes;
  const bool has_labels = !test_set.windows->targets.empty();
  struct Lane {
    std::string actual, right, wrong;
  };
  std::map<std::int32_t, Lane> lanes;
  const std::int32_t others = INT32_MAX;
  const auto lane = [&](std::int32_t label) -> Lane& {
    return lanes[lanes.contains(label) || lanes.size() < most_lanes ? label : others];
  };
  for (std::uint32_t window = excerpt.first; window < excerpt.end; ++window) {
    const std::int32_t predicted = labels[window - excerpt.first];
    const std::int32_t target = has_labels ? static_cast<std::int32_t>(test_set.windows->targets[window]) : 0;
    // An isolation forest says 1 for an inlier, whose target is 0, and -1 for an outlier.
    const std::int32_t actual = classes.empty() ? 1 - 2 * target : target;
    if (has_labels) lane(actual).actual += excerpt.box(window, 0, 100);
    (predicted == actual ? lane(predicted).right : lane(predicted).wrong) += excerpt.box(window, 28, 44);
  }
  List views;
  for (const auto& [label, paths] : lanes) {
    std::string title = label == others ? "(others)" : "(unknown)";
    if (classes.empty()) title = label == 1 ? "inlier" : "outlier";
    if (static_cast<std::size_t>(label) < classes.size()) title = classes[static_cast<std::size_t>(label)];
    views.emplace_back(
        View{{"lane", name(title, 24)}, {"actual", paths.actual}, {"hits", paths.right}, {"misses", paths.wrong}});
  }
  return views;
}

/// The first output, actual and predicted.
View value_lane(const ModelFile& file, const TestSet& test_set, const Excerpt& excerpt, const Matrix& rows) {
  const std::size_t outputs = file.model().n_outputs();
  std::vector<double> all(rows.rows * outputs);
  BatchOutput output;
  output.values = all.data();
  predict(file.model(), rows, output, test_set.options);
  const auto actual = std::span(test_set.windows->targets).subspan(excerpt.first, rows.rows);
  std::vector<double> predicted;
  predicted.reserve(rows.rows);
  for (std::size_t row = 0; row < rows.rows; ++row) predicted.push_back(all[row * outputs]);
  const double least = std::min(std::ranges::min(actual), std::ranges::min(predicted));
  const double greatest = std::max(std::ranges::max(actual), std::ranges::max(predicted));
  const auto line = [&](std::span<const double> values) {
    std::string path;
    for (std::uint32_t i = 0; i < values.size(); ++i) {
      path += fmt::format("{}{:.2f} {:.1f}", i == 0 ? 'M' : 'L', excerpt.middle(excerpt.first + i),
                          height_of(values[i], least, greatest));
    }
    return path;
  };
  return {{"lane", name(file.description().targets[0], 24)},
          {"range", number(least) + " to " + number(greatest)},
          {"actual", line(actual)},
          {"predicted", line(predicted)}};
}

List time_ticks(double start, double end) {
  List ticks;
  for (const auto& [value, text] : linear_axis("", start, end).ticks) {
    const double x = 100 * (value - start) / (end - start);
    if (x < 0 || x > 97) continue;
    ticks.emplace_back(View{{"x", fmt::format("{:.2f}", x)}, {"text", text}, {"on_phone", ticks.size() % 2 == 0}});
  }
  return ticks;
}

}  // namespace

View recording_section(const ModelFile& file, const TestSet& test_set) {
  const timeline::Timeline& timeline = *test_set.timeline;
  const Excerpt excerpt(test_set);
  const timeline::Origin origin = excerpt.origin(excerpt.first);
  const std::uint32_t later = excerpt.origin(excerpt.end - 1).recording - origin.recording;
  const double rate = timeline.columns.rate != 0 ? timeline.columns.rate : 1;
  const double start = later == 0 ? origin.sample : 0;
  List traces;
  for (std::size_t channel = 0; channel < std::min(timeline.columns.channels.size(), most_channels_drawn); ++channel) {
    traces.emplace_back(channel_trace(timeline, excerpt, channel));
  }
  const Matrix rows = slice_rows(test_set.data.features, excerpt.first, excerpt.end - excerpt.first);
  const bool regresses = file.model().header().task == Task::regress;
  return {{"recording", name(base_name(timeline.logged[origin.recording].name))},
          {"n_later", only_if(later != 0, counted(later, "recording"))},
          {"n_windows", counted(rows.rows, "window")},
          {"has_actual", !regresses && !test_set.windows->targets.empty()},
          {"traces", traces},
          {"lanes", regresses ? List() : label_lanes(file, test_set, excerpt, rows)},
          {"output", regresses ? Value(value_lane(file, test_set, excerpt, rows)) : false},
          {"ticks", time_ticks(start / rate, (start + excerpt.rows) / rate)},
          {"x_title", timeline.columns.rate != 0 ? "Seconds" : "Samples"}};
}

}  // namespace sapwood::report
