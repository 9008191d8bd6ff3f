// From recordings to windows, folds and models, with and without a budget.
#include <doctest/doctest.h>

#include <set>

#include "codegen/window/window_cost.hpp"
#include "host/budget/window_budget.hpp"
#include "host/model/evaluate.hpp"
#include "host/model/merge.hpp"
#include "host/target/verify.hpp"
#include "host/window/bank.hpp"
#include "host/window/channels.hpp"
#include "host/window/folds.hpp"
#include "support/random_model.hpp"
#include "support/refusal.hpp"

namespace sapwood::testing::window_test {
namespace {

/// Recordings of two channels. Each has a level of its own, by which it could be recognised. Unless the labels are
/// `arbitrary`, the second channel hums at the pitch of its class.
struct Hums {
  Hums(std::uint32_t count, std::uint32_t samples, std::uint64_t seed, bool arbitrary = false) {
    Dice dice(seed);
    for (std::uint32_t r = 0; r < count; ++r) {
      starts.push_back(r * samples);
      const float level = dice.real(5);
      const std::uint32_t period = arbitrary ? 8 : 6 + 4 * (r % 3);
      for (std::uint32_t t = 0; t < samples; ++t) {
        readings.insert(readings.end(),
                        {level + dice.real(0.1F), (t % period < period / 2 ? 1.F : -1.F) + dice.real(1)});
        labels.push_back(r % 3);
      }
    }
    description.targets = {"pitch"};
    description.classes = {"high", "middle", "low"};
    description.recordings = RecordingColumns{{"level", "hum"}};
  }

  [[nodiscard]] Recordings recordings() const {
    const auto rows = static_cast<std::uint32_t>(labels.size());
    return {row_major(readings.data(), rows, 2), starts, groups, column(labels.data(), rows),
            static_cast<std::uint32_t>(description.classes.size())};
  }
  [[nodiscard]] Metrics metrics_of(const ModelFile& file) const {
    return evaluate(file.model(), windows_of(file.model(), recordings()).dataset());
  }

  std::vector<float> readings;
  std::vector<double> labels;
  std::vector<std::uint32_t> starts;
  std::vector<std::uint32_t> groups;
  Description description;
};

const WindowOptions hum_window{48, 24};
const GivenSettings few_trees = {{"n_estimators", std::uint64_t{12}}};

template <class Value>
Channels channels_for(const std::vector<Value>& readings, const std::vector<std::string>& names) {
  const auto columns = static_cast<std::uint32_t>(names.size());
  return fit_channels(row_major(readings.data(), static_cast<std::uint32_t>(readings.size() / columns), columns), names,
                      {10});
}

}  // namespace

TEST_CASE("windows start at each recording's first sample, and take its commonest label or its mean") {
  const std::vector<float> readings(16);
  const std::vector<double> targets = {0, 1, 1, 2, 2, 0, 0, /**/ 1, 1, /**/ 2, 1, NAN, NAN, NAN, 0, 0};
  const std::vector<std::uint32_t> starts = {0, 7, 9};
  Recordings recordings{column(readings.data(), 16), starts, {}, column(targets.data(), 16), 3};
  const Windows windows = cut_windows(recordings, {4, 2});
  CHECK(windows.targets == std::vector<double>{1, 2, 1});
  CHECK(windows.places[1].first_sample == 2);
  CHECK(windows.places[2].recording == 2);
  REQUIRE(windows.notes.size() == 2);
  check_holds(windows.notes[0], "1 of 3 recordings");
  check_holds(windows.notes[1], "1 of 4 windows");
  recordings.n_classes = 0;
  CHECK(cut_windows(recordings, {4, 2}).targets == std::vector<double>{1, 1.25, 1.5});
}

TEST_CASE("a channel's scale suits its readings") {
  using format::Scale;
  const FrontEnd counts = channels_for<float>({-32768, 1, 700, 0}, {"a", "door"}).front_end;
  CHECK(counts.sample_type == Element::int16);
  CHECK(counts.scales == std::vector<Scale>{{0, 0}, {9, 0}});
  const FrontEnd wide = channels_for<double>({-8e6, 101300, 8e6, 101340}, {"load", "pascals"}).front_end;
  CHECK(wide.sample_type == Element::int32);
  CHECK(wide.scales == std::vector<Scale>{{-10, 0}, {0, 101320}});

  const Channels axes = channels_for<float>({20.5, 0.1F, 0.2F, 9.8F, 21, 0, 0, 9.7F}, {"t", "X (g)", "Y (g)", "Z (g)"});
  CHECK(axes.axes == std::vector<std::uint32_t>{1});
  CHECK(axes.front_end.scales[1] == Scale{9, 0});
  CHECK(axes.front_end.scales[3] == Scale{9, 0});
  CHECK(channels_for<float>({1013.2F, 0.4F, 20, 1013.9F, 0.5F, 22}, {"hpa", "wet", "celsius"}).axes.empty());
  const Channels biased = channels_for<double>({8388000, 8388100, 8389000, 8388400, 8388900, 8389200}, {"x", "y", "z"});
  CHECK(biased.axes.empty());
  CHECK(biased.front_end.scales[0].shift == -5);

  std::vector<float> spiked(5000, 0.5F);
  std::fill_n(spiked.begin(), 2000, -0.5F);
  spiked[77] = 1e9F;
  CHECK(channels_for(spiked, {"a"}).front_end.scales[0].shift == 8);
}

TEST_CASE("no fold has a group or a recording on both sides, or trains near what it holds out") {
  for (const std::uint32_t count : {3U, 4U, 6U, 30U}) {
    Hums hums(count, 600, 1);
    for (std::uint32_t r = 0; count == 30 && r < count; ++r) hums.groups.push_back(r / 5);
    const Windows windows = cut_windows(hums.recordings(), {48, 8});
    const WindowFolds dealt = deal_windows(hums.recordings(), windows, 48, hums.description.classes, 5, 0);
    CHECK(dealt.units == (count == 3   ? "runs of time"
                          : count == 4 ? "whole recordings and runs of time"
                          : count == 6 ? "whole recordings"
                                       : "whole groups"));
    CHECK(dealt.notes.empty() == (count > 4));
    std::size_t held_out = 0;
    for (const WindowFolds::Fold& fold : dealt.folds) {
      held_out += fold.held_out.size();
      std::set<double> classes;
      bool is_apart = true;
      for (const std::uint32_t trained : fold.training) {
        classes.insert(windows.targets[trained]);
        for (const std::uint32_t held : fold.held_out) {
          const WindowPlace a = windows.places[trained];
          const WindowPlace b = windows.places[held];
          if (count == 30 ? a.recording / 5 != b.recording / 5 : a.recording != b.recording) continue;
          const bool is_alone = count == 3 || (count == 4 && a.recording % 3 != 0);
          is_apart = is_apart && is_alone && std::abs(std::int64_t{a.first_sample} - b.first_sample) >= 96;
        }
      }
      CHECK(is_apart);
      CHECK(classes.size() == 3);
    }
    CHECK(held_out == windows.count());
  }
}

TEST_CASE("every kind trains on windows, whatever the threads") {
  const Hums training(18, 300, 2);
  const Hums test(9, 300, 3);
  for (const Kind kind : {Kind::tree, Kind::forest, Kind::extra_trees, Kind::boost, Kind::adaboost}) {
    const GivenSettings settings = kind == Kind::tree ? GivenSettings() : few_trees;
    WindowFitOptions options;
    options.threads = 1;
    const TrainingResult one =
        fit_windows(training.recordings(), training.description, hum_window, kind, settings, options);
    CHECK(one.rows == 18 * 11);
    CHECK_MESSAGE(test.metrics_of(one.file).accuracy > 0.9, name_of(kind));
    options.threads = 3;
    CHECK(fit_windows(training.recordings(), training.description, hum_window, kind, settings, options).file.bytes() ==
          one.file.bytes());
  }
}

TEST_CASE("windows serve regression and isolation forests") {
  Hums training(18, 300, 2);
  Hums test(9, 300, 3);
  training.description.classes = test.description.classes = {};
  const TrainingResult regressor =
      fit_windows(training.recordings(), training.description, hum_window, Kind::forest, few_trees);
  CHECK(test.metrics_of(regressor.file).r2 > 0.9);

  Hums normal(12, 300, 4, true);
  normal.description.classes = normal.description.targets = {};
  const TrainingResult forest =
      fit_windows({normal.recordings().samples, normal.starts}, normal.description, hum_window, Kind::isolation, {});
  for (std::size_t i = 1; i < 600; i += 2) normal.readings[i] *= 3;
  const Windows windows = windows_of(forest.file.model(), {normal.recordings().samples, normal.starts});
  std::vector<float> scores(windows.count());
  predict(forest.file.model(), windows.dataset().features, {.scores = scores.data()});
  const float loud = std::ranges::min(std::span(scores).first(11));
  CHECK(std::ranges::count_if(std::span(scores).subspan(11), [&](float score) { return score > loud; }) < 12);
}

TEST_CASE("a window model is continued with its own features, and merges only with the same window") {
  const Hums first(9, 300, 5);
  const Hums second(9, 300, 6);
  const ModelFile start = fit_windows(first.recordings(), first.description, hum_window, Kind::forest, few_trees).file;
  WindowFitOptions options;
  options.continued = &start;
  const ModelFile longer =
      fit_windows(second.recordings(), second.description, {}, Kind::forest, few_trees, options).file;
  CHECK(longer.model().n_trees() == 24);
  CHECK(front_end_of(longer.model()) == front_end_of(start.model()));
  check_refused([&] { fit_windows(second.recordings(), second.description, {50}, Kind::forest, few_trees, options); },
                "another window");

  FrontEnd rescaled = front_end_of(start.model()).value();
  ++rescaled.scales[0].shift;
  const ModelFile other(open_model(with_front_end(start.model(), rescaled)), start.description(), {});
  check_refused([&] { merge(std::vector{start, other}); }, "scales differ");
}

TEST_CASE("labels that only a leak could predict get the score of chance") {
  const Hums hums(45, 400, 7, true);
  const TrainingResult found =
      fit_windows_to_budget(hums.recordings(), hums.description, {48, 8}, {.flash_bytes = 2500}, {.kind = Kind::tree});
  const BudgetRecord& record = found.file.provenance().budget.value();
  CHECK(record.candidates[record.chosen].score < 0.55);
  check_holds(record.validation, "whole recordings");

  const GivenSettings stopping = {{"n_iter_no_change", std::uint64_t{2}}, {"learning_rate", 0.3}};
  CHECK(fit_windows(hums.recordings(), hums.description, {48, 8}, Kind::boost, stopping).file.model().n_trees() < 100);
  WindowFitOptions options;
  options.oob_score = true;
  check_refused([&] { fit_windows(hums.recordings(), hums.description, hum_window, Kind::forest, {}, options); },
                "out-of-bag");
}

TEST_CASE("features and trees together keep to a budget, and the least that is named works") {
  const Hums training(12, 300, 8);
  const Hums test(6, 200, 9);
  const auto search = [&](const Budget& budget, const Recordings* validation = nullptr) {
    return fit_windows_to_budget(training.recordings(), training.description, hum_window, budget,
                                 {.kind = Kind::extra_trees}, validation)
        .file;
  };
  const Recordings validation = test.recordings();
  for (const Budget& budget : {Budget{.flash_bytes = 2400, .max_instructions = 7000, .ram_bytes = 800},
                               Budget{.flash_bytes = 3000, .cpu = cpu_named("cortex-m0"), .layout = Layout::if_else}}) {
    const ModelFile file = search(budget, budget.ram_bytes != 0 ? nullptr : &validation);
    const Verification real = verify(file.model(), file.description(), {"hum", file.provenance().budget->budget.layout},
                                     budget.cpu, test.recordings());
    CHECK(real.first_mismatch == "");
    CHECK(real.flash_bytes <= budget.flash_bytes);
    CHECK(test.metrics_of(file).accuracy > 0.9);
    if (budget.ram_bytes == 0) continue;
    CHECK(real.ram_bytes <= budget.ram_bytes);
    CHECK(real.cost->instructions_max <= budget.max_instructions);
  }

  std::string message;
  try {
    search({.flash_bytes = 100, .max_instructions = 10, .ram_bytes = 10});
  } catch (const Error& error) {
    message = error.what();
  }
  Budget least;
  unsigned long instructions = 0;
  REQUIRE(std::sscanf(message.substr(message.find("work is")).c_str(), "work is %zu bytes and %lu instructions and %zu",
                      &least.flash_bytes, &instructions, &least.ram_bytes) == 3);
  least.max_instructions = instructions;
  CHECK(search(least).model().n_features() == 1);
}

TEST_CASE("Cortex-M4 needs at most 768 bytes beside the window, for many channels, features and classes") {
  const Cpu cpu = cpu_named("cortex-m4");
  const auto more_ram = [&](const FrontEnd& front_end, std::size_t classes) {
    return window_cost(front_end, cpu, 4 * classes).ram_bytes - 2 * front_end.length * front_end.scales.size();
  };
  FrontEnd front_end;
  front_end.length = 200;
  for (std::uint32_t channels = 1; channels <= 80; ++channels) {
    front_end.scales.resize(channels);
    front_end.features = unchosen_features(front_end);
    if (channels <= 32) CHECK(more_ram(front_end, 1) <= 768);
    front_end.features.clear();
    for (std::uint32_t f = 0; f < 48; ++f) {
      const format::Signal signal = channels < 3
                                        ? format::Signal{f % channels}
                                        : format::Signal{std::min(3 * f, channels - 3), format::Signal::magnitude};
      front_end.features.push_back(format::Feature::of(signal, 0, format::Family::max));
      if (3 * f + 3 >= channels) CHECK(more_ram(front_end, channels <= 32 ? 64 : 40) <= 768);
    }
  }
}

TEST_CASE("where many candidates get every held-out window right, the smallest is not chosen") {
  const Hums hums(9, 200, 13);
  const BudgetRecord record = fit_windows_to_budget(hums.recordings(), hums.description, hum_window,
                                                    {.flash_bytes = 2500}, {.kind = Kind::boost})
                                  .file.provenance()
                                  .budget.value();
  const Candidate& chosen = record.candidates[record.chosen];
  REQUIRE(chosen.score == 1);
  CHECK(std::ranges::any_of(
      record.candidates, [&](const Candidate& other) { return other.score == 1 && 4 * other.trees < chosen.trees; }));
}

TEST_CASE("a search learns a regression whose every fold has one target") {
  Hums training(5, 400, 12);
  training.description.classes = {};
  const ModelFile file = fit_windows_to_budget(training.recordings(), training.description, hum_window,
                                               {.flash_bytes = 3000}, {.kind = Kind::tree})
                             .file;
  CHECK(training.metrics_of(file).r2 > 0.7);
}

TEST_CASE("recordings that cannot be trained on are refused with the cause") {
  Hums hums(6, 100, 10);
  const auto train = [&](const WindowOptions& window) {
    return [&, window] { fit_windows(hums.recordings(), hums.description, window, Kind::tree, {}); };
  };
  check_refused(train({101}), "the longest has 100");
  check_refused(train({20000}), "from 2 to 16384");
  hums.description.classes.emplace_back("silent");
  check_refused(train(hum_window), "the class 'silent' has no window");
  hums.description.classes.pop_back();
  hums.readings[31] = NAN;
  check_refused(train(hum_window), "sample 15 of channel 1");

  const Hums lengthy(6, 4000, 14);
  const Budget on_avr{.flash_bytes = 4000, .cpu = cpu_named("avr")};
  check_refused([&] { fit_windows_to_budget(lengthy.recordings(), lengthy.description, {4000}, on_avr); },
                "fits in 7168 bytes of RAM");

  const Hums brief(3, 60, 11);
  check_refused(
      [&] {
        fit_windows_to_budget(brief.recordings(), brief.description, {48, 4}, {.flash_bytes = 4000});
      },
      "too few windows");
}

}  // namespace sapwood::testing::window_test
