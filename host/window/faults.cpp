#include "host/window/faults.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sapwood/base/random.hpp"

namespace sapwood {
namespace {

using detail::Random;

/// One channel of one window.
struct Trace {
  explicit Trace(std::span<double> own) : samples(own) {
    const auto count = static_cast<double>(samples.size());
    for (const double sample : samples) mean += sample / count;
    for (const double sample : samples) deviation += (sample - mean) * (sample - mean) / count;
    deviation = std::sqrt(deviation);
  }

  std::span<double> samples;
  double mean = 0;
  double deviation = 0;
};

/// What is drawn once for all channels that a fault strikes.
struct Severity {
  /// From 0 to 1.
  double size;
  bool rises;
  /// From 2 samples up to about the window, with each octave as likely as any other.
  double period;
};

using Fault = void (*)(const Trace& trace, const Severity& severity, Random& random);

double fault_factor(const Severity& severity, double most) {
  const double factor = 1 + (most - 1) * (0.25 + 0.75 * severity.size);
  return severity.rises ? factor : 1 / factor;
}

void change_gain(const Trace& trace, const Severity& severity, Random& /*random*/) {
  for (double& sample : trace.samples) sample = trace.mean + (sample - trace.mean) * fault_factor(severity, 3);
}

void change_level(const Trace& trace, const Severity& severity, Random& /*random*/) {
  const double step = (0.5 + 2 * severity.size) * (trace.deviation + std::abs(trace.mean) / 4);
  for (double& sample : trace.samples) sample += severity.rises ? step : -step;
}

void change_speed(const Trace& trace, const Severity& severity, Random& /*random*/) {
  const std::vector<double> old(trace.samples.begin(), trace.samples.end());
  for (std::size_t i = 0; i < old.size(); ++i) {
    // Past its end, the window is read backwards.
    const auto at = static_cast<std::size_t>(static_cast<double>(i) * fault_factor(severity, 1.8));
    trace.samples[i] = old[at < old.size() ? at : 2 * old.size() - 1 - at];
  }
}

/// Two parabolas stand in for a sine, whose last bit differs between maths libraries.
void add_tone(const Trace& trace, const Severity& severity, Random& random) {
  double phase = random.unit();
  for (double& sample : trace.samples) {
    const double x = 2 * (phase - std::floor(phase)) - 1;
    sample += 4 * x * (1 - std::abs(x)) * (0.5 + 1.5 * severity.size) * trace.deviation;
    phase += 1 / severity.period;
  }
}

void add_noise(const Trace& trace, const Severity& severity, Random& random) {
  for (double& sample : trace.samples) sample += (2 * random.unit() - 1) * (0.5 + 2 * severity.size) * trace.deviation;
}

void add_knocks(const Trace& trace, const Severity& severity, Random& random) {
  const auto gap =
      static_cast<std::uint32_t>(std::min<double>(4 * severity.period, static_cast<double>(trace.samples.size())));
  for (std::size_t i = random.below(gap); i < trace.samples.size(); i += gap) {
    trace.samples[i] += (severity.rises ? 1 : -1) * (3 + 4 * severity.size) * trace.deviation;
  }
}

void muffle(const Trace& trace, const Severity& severity, Random& /*random*/) {
  double state = trace.samples[0];
  for (double& sample : trace.samples) sample = state += (sample - state) / (2 + 6 * severity.size);
}

constexpr Fault faults[] = {change_gain, change_level, change_speed, add_tone, add_noise, add_knocks, muffle};

}  // namespace

std::vector<std::int16_t> features_of_faults(const TrainingWindows& training, std::span<const WindowPlace> places,
                                             std::span<const format::Feature> features, std::uint64_t seed,
                                             unsigned threads) {
  const Recordings& recordings = training.samples.recordings();
  const std::uint32_t length = training.channels.front_end.length;
  const std::uint32_t channels = recordings.samples.columns;
  const auto rows = static_cast<std::uint32_t>(places.size() * length);
  std::vector<double> samples(std::size_t{rows} * channels);
  std::vector<WindowPlace> copies;
  Random random(detail::derive(seed, detail::Use::targets));
  const std::uint32_t octaves = std::max(static_cast<std::uint32_t>(std::bit_width(length / 4)), std::uint32_t{1});
  for (std::uint32_t w = 0; w < places.size(); ++w) {
    const double octave = std::ldexp(2.0, static_cast<int>(random.below(octaves)));
    const Severity severity{random.unit(), random.below(2) == 0, octave * (1 + random.unit())};
    // Half of the faults strike one channel, and the others all.
    const std::uint32_t struck = random.below(2 * channels);
    const std::uint32_t first = recordings.start(places[w].recording) + places[w].first_sample;
    for (std::uint32_t channel = 0; channel < channels; ++channel) {
      const std::span<double> own(&samples[std::size_t{channel} * rows + std::size_t{w} * length], length);
      for (std::uint32_t i = 0; i < length; ++i) own[i] = recordings.samples.at<double>(first + i, channel);
      if (struck == channel || struck >= channels) faults[w % std::size(faults)](Trace(own), severity, random);
    }
    copies.push_back({0, w * length});
  }
  const Recordings faulty{column_major(samples.data(), rows, channels)};
  return ScaledSamples(faulty, training.channels.front_end, threads).table(copies, features);
}

}  // namespace sapwood
