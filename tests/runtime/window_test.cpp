// A window's features against the manual's formulas, worked out plainly in 64 bits; and windows on a device.
#include "sapwood/window.hpp"

#include <doctest/doctest.h>

#include <bit>
#include <cstring>
#include <numeric>

#include "sapwood/learner.hpp"
#include "support/windows.hpp"

namespace sapwood::testing::window_test {
namespace {

using format::Family;
using format::Feature;
using Series = std::vector<std::int64_t>;

std::int64_t floor_of(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

std::int64_t level_of(std::int64_t total) {
  const int top = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(total + 1))) - 1;
  return 64 * top + (64 * (total + 1) >> top) - 64;
}

Series series_of(const std::vector<std::int16_t>& samples, std::uint32_t channel, bool magnitude, unsigned halvings) {
  Series x;
  for (std::size_t at = channel; at < samples.size(); at += 3) {
    if (!magnitude) {
      x.push_back(samples[at]);
      continue;
    }
    const int a = std::abs(samples[at]);
    const int b = std::abs(samples[at + 1]);
    const int c = std::abs(samples[at + 2]);
    x.push_back((11 * (a + b + c) + 20 * std::max({a, b, c})) / 64);
  }
  for (; halvings != 0; --halvings) {
    for (std::size_t i = 0; i < x.size() / 2; ++i) x[i] = floor_of(x[2 * i] + x[2 * i + 1], 2);
    x.resize(x.size() / 2);
  }
  return x;
}

Series part_of(const Series& x, std::uint32_t part) {
  if (part == 1) return x;
  const Series whole = part_of(x, part / 2);
  const auto middle = whole.begin() + std::ssize(whole) / 2;
  return part % 2 == 0 ? Series(whole.begin(), middle) : Series(middle, whole.end());
}

std::int64_t mean_of(const Series& x) {
  return floor_of(std::accumulate(x.begin(), x.end(), std::int64_t{0}), std::ssize(x));
}

template <class Term>
std::int64_t sum_of(std::size_t count, std::size_t reach, const Term& term) {
  std::int64_t total = 0;
  for (std::size_t i = 0; i + reach < count; ++i) total += term(i);
  return total;
}

std::int64_t spectrum_of(const Series& x, std::size_t bin) {
  const auto wave = [](std::size_t phase) {
    const auto p = static_cast<std::int64_t>(phase % 32) - 16;
    return p * (16 - std::abs(p));
  };
  const std::int64_t mean = mean_of(x);
  return level_of(sum_of(x.size() / 32, 0, [&](std::size_t frame) {
    const auto along = [&](std::size_t phase) {
      return std::abs(sum_of(32, 0, [&](std::size_t i) {
        return (x[32 * frame + i] - mean) * static_cast<std::int64_t>(std::min(i + 1, 32 - i)) * wave(bin * i + phase);
      }));
    };
    return (along(0) + along(8)) / 512;
  }));
}

std::int64_t pair_of(Series u, Series v, std::size_t lag) {
  for (Series* x : {&u, &v}) {
    const std::int64_t mean = mean_of(*x);
    for (std::int64_t& value : *x) value = floor_of(value - mean, 2);
  }
  const auto side = [&](std::int64_t sign) {
    return sum_of(u.size(), lag, [&](std::size_t i) {
      return std::max<std::int64_t>(sign * (lag == 0 ? u[i] * v[i] : u[i] * v[i + 1] - v[i] * u[i + 1]), 0);
    });
  };
  std::int64_t positive = side(1);
  std::int64_t negative = side(-1);
  for (; std::max(positive, negative) > INT32_MAX; negative /= 2) positive /= 2;
  return level_of(positive) - level_of(negative);
}

std::int64_t by_formula(const std::vector<std::int16_t>& samples, Feature feature) {
  const format::Signal signal = feature.signal();
  const Series x = series_of(samples, signal.channel, signal.source == format::Signal::magnitude, feature.halvings());
  const std::uint32_t k = feature.argument();
  const std::int64_t mean = mean_of(x);
  const auto deviation = [&](const Series& y) {
    return level_of(sum_of(y.size(), 0, [&](std::size_t i) { return std::abs(y[i] - mean); }));
  };
  const auto change = [&] {
    return level_of(sum_of(x.size(), k, [&](std::size_t i) { return std::abs(x[i + k] - x[i]); }));
  };
  const auto step = [&](std::int64_t sign) {
    std::int64_t greatest = 0;
    for (std::size_t i = 1; i < x.size(); ++i) greatest = std::max(greatest, sign * (x[i] - x[i - 1]));
    return level_of(greatest);
  };
  switch (feature.family()) {
    case Family::mean: return mean_of(part_of(x, k));
    case Family::offset: return std::clamp<std::int64_t>(mean_of(part_of(x, k)) - mean, INT16_MIN, INT16_MAX);
    case Family::deviation: return deviation(part_of(x, k));
    case Family::min: return std::ranges::min(x);
    case Family::max: return std::ranges::max(x);
    case Family::crossings:
      return sum_of(x.size(), 1, [&](std::size_t i) { return (x[i] > mean) != (x[i + 1] > mean); });
    case Family::rise: return step(1);
    case Family::fall: return step(-1);
    case Family::relative_rise: return step(1) - deviation(x);
    case Family::relative_fall: return step(-1) - deviation(x);
    case Family::change: return change();
    case Family::relative_change: return change() - deviation(x);
    case Family::spectrum: return spectrum_of(x, k);
    case Family::relative_spectrum: return spectrum_of(x, k) - deviation(x);
    default: break;
  }
  return pair_of(x, series_of(samples, signal.last_channel(), false, feature.halvings()),
                 feature.family() == Family::rotation ? 1 : 0);
}

/// Lays three channels out in rings with five spare places, of which none may matter.
std::vector<std::int16_t> computed(const std::vector<std::int16_t>& samples, const std::vector<Feature>& features,
                                   Dice& dice) {
  const auto length = static_cast<std::uint32_t>(samples.size() / 3);
  const std::uint32_t capacity = length + 5;
  const std::uint32_t first = dice.below(capacity);
  std::vector<std::int16_t> rings = hard_signal(6, capacity, 3, dice);
  for (std::size_t i = 0; i < samples.size(); ++i) rings[i % 3 * capacity + (first + i / 3) % capacity] = samples[i];
  std::vector<std::int16_t> values(features.size());
  compute_features({rings.data(), capacity, (first + length) % capacity, length}, features.data(), features.size(),
                   values.data());
  return values;
}

}  // namespace

TEST_CASE("window features equal their formulas, for extreme signals too") {
  Dice dice(1);
  for (const std::uint32_t length : {1U, 2U, 7U, 33U, 50U, 128U, 201U, 2050U, format::Window::max_length}) {
    for (std::uint32_t kind = 0; kind < n_signal_kinds; ++kind) {
      const std::vector<std::int16_t> samples = hard_signal(kind, length, 3, dice);
      std::vector<Feature> features;
      features.reserve((length < 1000 ? 6 : 1) * n_families);
      for (std::uint32_t i = 0; i < (length < 1000 ? 6 : 1) * n_families; ++i) {
        features.push_back(random_feature(i % n_families, length, 3, dice));
      }
      // These reach the greatest sums.
      if (length > 1000) features.insert(features.end(), {{0xC01}, {0xC08}, {0xA01}, {0x201}, {0x200E01}, {0x200F01}});
      if (kind % 3 != 0) std::sort(features.begin(), features.end());
      const std::vector<std::int16_t> values = computed(samples, features, dice);
      for (std::size_t f = 0; f < features.size(); ++f) {
        if (values[f] == by_formula(samples, features[f])) continue;
        FAIL("length ", length, ", signal ", kind, ", feature ", features[f].word, ": ", values[f]);
      }
    }
  }
}

TEST_CASE("window features see a tone's pitch, period and sense of turning") {
  Dice dice(2);
  std::vector<std::int16_t> circle;
  for (int t = 0; t < 128; ++t) {
    const double angle = 2 * 3.141592653589793 * t / 8 + 0.3;
    circle.insert(circle.end(), {static_cast<std::int16_t>(1000 * std::cos(angle)),
                                 static_cast<std::int16_t>(1000 * std::sin(angle)), 0});
  }
  const auto value = [&](std::uint32_t source, Family family, std::uint32_t argument) {
    return computed(circle, {Feature::of({0, source}, 0, family, argument)}, dice)[0];
  };
  for (const std::uint32_t other : {1U, 2U, 6U, 9U, 12U, 15U}) {
    CHECK(value(0, Family::spectrum, 4) > value(0, Family::spectrum, other) + 3 * 64);
  }
  CHECK(value(0, Family::change, 8) < value(0, Family::change, 4) - 8 * 64);
  CHECK(value(0, Family::crossings, 1) == 32);
  CHECK(value(format::Signal::pair(1), Family::rotation, 1) > 20 * 64);
  CHECK(std::abs(value(format::Signal::pair(1), Family::correlation, 1)) < 4);
  CHECK(std::abs(value(format::Signal::magnitude, Family::mean, 1) - 500) <= 45);
}

TEST_CASE("readings are scaled, rounded and saturated") {
  Dice dice(3);
  const auto held = [](double value) { return std::clamp<double>(value, INT16_MIN, INT16_MAX); };
  for (int i = 0; i < 20000; ++i) {
    const format::Scale scale{dice.between(-16, 15), dice.percent(50) ? 0 : dice.between(-(1 << 30), 1 << 30)};
    const float reading = dice.percent(30)
                              ? std::ldexp(dice.real(1), dice.between(-140, 127))
                              : std::ldexp(static_cast<float>(scale.offset) + dice.real(40000), -scale.shift);
    REQUIRE(scaled_sample(reading, scale) == held(std::round(std::ldexp(double{reading}, scale.shift)) - scale.offset));
    const std::int32_t whole = dice.between(-40000, 40000) * (dice.percent(50) ? 1 : 50000);
    const double before = scale.shift > 0 ? held(whole) : whole;
    REQUIRE(scaled_sample(whole, scale) == held(std::floor(std::ldexp(before, scale.shift)) - scale.offset));
  }
  CHECK(scaled_sample(-2.5F, {0, 0}) == -3);
  CHECK(scaled_sample(-INFINITY, {-128, 0}) == INT16_MIN);
  CHECK(scaled_sample(std::int32_t{INT32_MIN}, {0, 1 << 30}) == INT16_MIN);
}

TEST_CASE("a window section is refused unless every feature can be computed") {
  struct Section {
    format::Window window{40, 20, 1, 3, Element::int16};
    format::Scale scales[3]{};
    Feature feature = Feature::of({1, format::Signal::pair(1)}, 4, Family::rotation);
  };
  const auto is_valid = [](const auto& change) {
    Section section;
    change(section);
    return format::is_valid_window({&section, sizeof(section)});
  };
  CHECK(is_valid([](Section&) {}));
  CHECK(!is_valid([](Section& s) { s.window.hop = 0; }));
  CHECK(!is_valid([](Section& s) { s.window.length = 15; }));
  CHECK(!is_valid([](Section& s) { s.window.length = 16385; }));
  CHECK(!is_valid([](Section& s) { s.window.n_features = 2; }));
  CHECK(!is_valid([](Section& s) { s.window.sample_type = Element::float64; }));
  CHECK(!is_valid([](Section& s) { s.scales[2].shift = 16; }));
  CHECK(!is_valid([](Section& s) { s.scales[2].offset = INT32_MIN; }));
  // In turn: channels that there are not; a pair for one channel, and the reverse; halvings; a family; arguments.
  for (const std::uint32_t word : {0x03000001U, 0x01100001U, 0x01300F01U, 0x00200001U, 0x00000F01U, 0x00050001U,
                                   0x00001001U, 0x00000000U, 0x00000010U, 0x00000A21U, 0x00030008U}) {
    CHECK_MESSAGE(!is_valid([&](Section& s) { s.feature.word = word; }), word);
  }
}

TEST_CASE("a device's window is due after its length and then each hop, however long that is") {
  Dice dice(4);
  for (const std::uint32_t hop : {1U, 7U, 20U, 33U}) {
    Window<20, 3> window;
    const std::vector<std::int16_t> samples = hard_signal(6, 150, 3, dice);
    CHECK(!window.push(samples.data()));
    REQUIRE(window.start(hop).ok());
    for (std::uint32_t pushed = 1; pushed <= 150; ++pushed) {
      REQUIRE(window.push(&samples[3 * (pushed - 1)]) == (pushed >= 20 && (pushed - 20) % hop == 0));
      if (pushed < 20) continue;
      std::int16_t row[Window<20, 3>::standard_count];
      window.features(row);
      const std::size_t f = dice.below(window.n_features());
      const auto end = samples.begin() + 3 * static_cast<std::ptrdiff_t>(pushed);
      REQUIRE(row[f] == by_formula({end - 60, end}, window.section()->features()[f]));
    }
  }
}

namespace {
using TwoAxes = Window<16, 2, float>;
constexpr Plan window_plan = [] {
  Parameters forest = defaults(Kind::forest, Task::classify);
  forest.n_estimators = 3;
  Shape shape{20, TwoAxes::standard_count, 2};
  shape.fingerprint = 0x1234567800000001;
  return plan(shape, forest);
}();
}  // namespace

TEST_CASE("a model that a device trains on windows keeps its window and its fingerprint") {
  static TwoAxes window;
  static Learner<window_plan> learner;
  REQUIRE(window.start(16, {10, -1}).ok());
  CHECK(learner.add_window(window).code == Code::not_started);
  Dice dice(5);
  std::int16_t rows[20][TwoAxes::standard_count];
  std::uint8_t labels[20];
  for (std::uint8_t w = 0; w < 20; ++w) {
    labels[w] = w % 2;
    for (bool is_due = false; !is_due;) {
      const float sample[] = {dice.real(w % 2 != 0 ? 9.F : 1.F), dice.real(5000)};
      is_due = window.push(sample);
    }
    window.features(rows[w]);
  }
  const Dataset data{row_major(rows[0], 20, TwoAxes::standard_count), column(labels, 20), 2};
  REQUIRE(learner.train(data).ok());
  REQUIRE(learner.add_window(window).ok());
  REQUIRE(learner.refresh(data, 1).ok());
  CHECK(learner.add_window(window).ok());
  CHECK(learner.classify(rows[7]) == 1);

  Model saved;
  REQUIRE(saved.open(learner.bytes()).ok());
  CHECK(saved.fingerprint() == window_plan.shape.fingerprint);
  CHECK(format::window_in(saved)->scales()[0].shift == 10);
  CHECK(TwoAxes().open(saved).ok());
  CHECK(Window<16, 3, float>().open(saved).code == Code::other_features);
  CHECK(Window<16, 2>().open(saved).code == Code::bad_element_type);
  REQUIRE(window.start(8, {10, -1}).ok());
  CHECK(learner.add_window(window).code == Code::other_features);
}

}  // namespace sapwood::testing::window_test
