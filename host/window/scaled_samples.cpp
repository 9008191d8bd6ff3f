#include "host/window/scaled_samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/core/error.hpp"
#include "host/core/executor.hpp"
#include "sapwood/window/features.hpp"

namespace sapwood {
namespace {

/// A thread's share at a time: enough to fill a cache line of each column.
constexpr std::size_t windows_a_job = 32;

struct Losses {
  std::size_t saturated = 0;
  std::size_t rounded = 0;
};

Losses scale_channel(const Matrix& readings, std::uint32_t channel, const FrontEnd& front_end, std::int16_t* out) {
  const format::Scale scale = front_end.scales[channel];
  const bool floats = front_end.sample_type == Element::float32;
  Losses losses;
  for (std::uint32_t row = 0; row < readings.rows; ++row) {
    const auto reading = readings.at<double>(row, channel);
    if (!std::isfinite(reading)) {
      throw Error(fmt::format("sample {} of channel {} is missing or infinite (both counted from 0)", row, channel));
    }
    const double passed = as_sample_type(reading, front_end.sample_type);
    out[row] = floats ? scaled_sample(static_cast<float>(passed), scale)
                      : scaled_sample(static_cast<std::int32_t>(passed), scale);
    const bool is_taken_as_it_is = !floats && out[row] == reading;
    if ((out[row] == INT16_MAX || out[row] == INT16_MIN) && !is_taken_as_it_is) {
      ++losses.saturated;
    } else if (!floats && passed != reading) {
      ++losses.rounded;
    }
  }
  return losses;
}

}  // namespace

double as_sample_type(double reading, Element type) {
  constexpr double largest_float = std::numeric_limits<float>::max();
  if (type == Element::float32) return static_cast<float>(std::clamp(reading, -largest_float, largest_float));
  const double most = type == Element::int16 ? INT16_MAX : INT32_MAX;
  const double held = std::clamp(reading, -most - 1, most);
  return static_cast<double>(static_cast<std::int64_t>(held + (held < 0 ? -0.5 : 0.5)));
}

ScaledSamples::ScaledSamples(const Recordings& recordings, const FrontEnd& front_end, unsigned threads)
    : recordings_(recordings), length_(front_end.length), threads_(threads_or_cores(threads)) {
  const Matrix& readings = recordings.samples;
  if (readings.columns != front_end.scales.size()) {
    throw Error(fmt::format("the recordings have {} channels, and the model takes {}", readings.columns,
                            front_end.scales.size()));
  }
  samples_.resize(std::size_t{readings.rows} * readings.columns);
  std::vector<Losses> losses(readings.columns);
  Executor(std::min(threads_, readings.columns)).for_each(readings.columns, [&](std::size_t channel, unsigned) {
    losses[channel] = scale_channel(readings, static_cast<std::uint32_t>(channel), front_end,
                                    samples_.data() + channel * readings.rows);
  });
  for (const Losses& own : losses) {
    saturated_ += own.saturated;
    rounded_ += own.rounded;
  }
}

void ScaledSamples::add_notes(std::vector<std::string>& notes) const {
  if (saturated_ != 0) {
    notes.push_back(
        fmt::format("{} of {} readings lie beyond the range that their channel is scaled for, and count as its end",
                    saturated_, samples_.size()));
  }
  if (rounded_ != 0) {
    notes.push_back(fmt::format("{} of {} readings were rounded, since the model was trained on whole numbers",
                                rounded_, samples_.size()));
  }
}

std::vector<std::int16_t> ScaledSamples::table(std::span<const WindowPlace> places,
                                               std::span<const format::Feature> features) const {
  std::vector<std::int16_t> columns(places.size() * features.size());
  const std::size_t jobs = (places.size() + windows_a_job - 1) / windows_a_job;
  Executor(jobs > 1 ? threads_ : 1).for_each(jobs, [&](std::size_t job, unsigned) {
    const std::size_t first = job * windows_a_job;
    const std::size_t count = std::min(windows_a_job, places.size() - first);
    std::vector<std::int16_t> rows(count * features.size());
    for (std::size_t i = 0; i < count; ++i) {
      const WindowPlace place = places[first + i];
      const std::size_t next = std::size_t{recordings_.start(place.recording)} + place.first_sample + length_;
      compute_features({samples_.data(), recordings_.samples.rows, next, length_}, features.data(), features.size(),
                       &rows[i * features.size()]);
    }
    for (std::size_t f = 0; f < features.size(); ++f) {
      for (std::size_t i = 0; i < count; ++i) columns[f * places.size() + first + i] = rows[i * features.size() + f];
    }
  });
  return columns;
}

void ScaledSamples::add_features(Windows& windows, std::span<const format::Feature> features) const {
  windows.features = table(windows.places, features);
  windows.n_features = static_cast<std::uint32_t>(features.size());
}

}  // namespace sapwood
