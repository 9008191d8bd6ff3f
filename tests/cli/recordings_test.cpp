// Recordings as people save them: their files, columns, clocks and holes.
#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "host/core/process.hpp"
#include "host/recordings/reading.hpp"
#include "support/refusal.hpp"

using namespace sapwood;
using namespace sapwood::testing;

namespace {

using Names = std::vector<std::string>;
using Starts = std::vector<std::uint32_t>;
using Numbers = std::vector<double>;
using Line = std::function<std::string(int)>;

std::string lines(int count, const Line& line) {
  std::string text;
  for (int row = 0; row < count; ++row) text += line(row) + "\n";
  return text;
}

/// Two channels that neither rise nor repeat soon.
std::string xy(int row) { return fmt::format("{},{}", row * 7 % 11, row * 5 % 13); }

/// A time column, then x and y.
std::string timed(const std::string& name, int count, const Line& time) {
  return name + ",x,y\n" + lines(count, [&](int row) { return time(row) + "," + xy(row); });
}

Line every(long step, long start = 0) {
  return [=](int row) { return std::to_string(start + step * row); };
}

class Folder : public ScratchDirectory {
 public:
  void put(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((path() / name).parent_path());
    write(name, text);
  }
  [[nodiscard]] recordings::Input input(const Names& names, const recordings::Roles& roles) const {
    recordings::Input given{{}, {}, roles};
    for (const std::string& name : names) given.paths.push_back((path() / name).string());
    return given;
  }
  recordings::TrainingRecordings train(const Names& names = {"."}, const recordings::Roles& roles = {},
                                       std::optional<Task> task = {}) const {
    return recordings::read_for_training(input(names, roles), task, {{50}, {}, 0});
  }
  timeline::Timeline test(const recordings::TrainingRecordings& trained, const Names& names,
                          tables::Targets targets = tables::Targets::unused,
                          const recordings::Roles& roles = {}) const {
    return recordings::read_for_model(input(names, roles), trained.description, {50, 25}, targets);
  }
};

timeline::Timeline unlabelled(const std::string& text, const recordings::Roles& roles = {},
                              const timeline::WindowRequest& window = {{50}, {}, 0}) {
  const Folder folder;
  folder.put("log.csv", text);
  return recordings::read_for_training(folder.input({"log.csv"}, roles), Task::none, window).timeline;
}

std::string notes_of(const timeline::Timeline& timeline) { return fmt::format("{}", fmt::join(timeline.notes, "\n")); }

const std::string plain = "x,y\n" + lines(60, xy);

}  // namespace

TEST_CASE("recordings: every usual form of a file gives the same samples") {
  const Numbers expected = unlabelled(plain).samples;
  REQUIRE(expected.size() == 120);
  CHECK(Numbers(expected.begin(), expected.begin() + 3) == Numbers{0, 7, 3});
  const auto with = [](const char* pattern) {
    return lines(60, [&](int row) { return fmt::format(fmt::runtime(pattern), row * 7 % 11, row * 5 % 13, row); });
  };
  for (const std::string& text : {
           with("{0}, {1}"),
           with("{0},{1},"),
           with("{0} {1}"),
           with("{0} mg,{1} mg"),
           with("ACC: {0},y={1}"),
           with("12:00:{2:02}.020 -> {0},{1}"),
           with("{2}0,{0},{1}"),
           "# x y\n" + with("{0}.0 {1}.0"),
           "0,1\n" + with("{0}.0,{1}.0"),
           "BOARD-1 (IMU)\n\nX [mg] \t Y [mg] \t\n" + with("{0} \t {1} \t") + "\t",
           "My logger, version 2\nrate: 100\nx y\n" + with("{0} {1}"),
           "Range,16\nx,y\ng,g\n" + with("{0},{1}"),
           "x,y\nV,mA\n" + with("{0},{1}"),
           "booting\n3\n" + with("{0},{1}"),
           "x;y\n" + with("{0},0;{1},0"),
           ",x,y\n" + with("{2},{0},{1}"),
           "sample,subject,x,remark,y,empty\n" + with("{2},4,{0},fine,{1},"),
           "epoch (ms),x,y,date\n" + with("{2}0,{0},{1},2024-05-01"),
       }) {
    CAPTURE(text);
    const timeline::Timeline read = unlabelled(text);
    CHECK(read.samples == expected);
    CHECK(read.starts == Starts{0});
  }
  check_refused([] { unlabelled("x,y\n"); }, "no rows of numbers");
  check_refused([] { unlabelled("x,y\n1 g,2 mg\n" + lines(9, [](int) { return "1 mg,2 mg"; })); },
                "'1 g' is not a number");
  CHECK(unlabelled(plain + plain + plain.substr(4)).starts == Starts{0, 60});
  check_refused([] { unlabelled("x,y,z\n1,oops,3\n" + lines(9, [](int) { return "1,2,3"; })); }, "line 2, column 'y'");
  check_refused([] { unlabelled("x,x\n" + lines(9, xy)); }, "two columns named 'x'");
  check_refused([] { unlabelled(plain + "inf,1\n"); }, "line 62, column 'x': the number is infinite");
}

TEST_CASE("recordings: a time column gives the rate, whatever its unit") {
  const auto printed = [](const char* pattern) -> Line {
    return [=](int row) { return fmt::format(fmt::runtime(pattern), row / 50, row % 50 * 20); };
  };
  for (const auto& [name, time] : std::vector<std::pair<std::string, Line>>{
           {"timestamp", every(20)},
           {"timestamp", every(20, 1657533977810)},
           {"time", every(20'000'000, 1657533977810000000)},
           {"time[us]", every(20'000, 6365400416)},
           {"Time (s)", printed("{}.{:03}")},
           {"t", printed("{}.{:03}")},
           {"when", printed("2024-02-29T12:00:{:02}.{:03}Z")},
           {"when", printed("05/01/2024 1:00:{:02}.{:03} PM")},
           {"when", printed("07:{:02}.{:03}")},
           {"when", [](int row) { return fmt::format("{}.{:03}", row < 50 ? "23:59:59" : "00:00:00", row % 50 * 20); }},
           {"millis", [](int row) { return std::to_string((65000 + 20 * row) % 65536); }},
           {"micros", [](int row) { return std::to_string(static_cast<std::int32_t>(2147000000L + 20000L * row)); }},
           {"ms", [](int row) { return std::to_string(20 * row + (row % 3 == 1 ? 13 : 0)); }},
       }) {
    const std::string example = time(1);
    CAPTURE(example);
    const timeline::Timeline read = unlabelled(timed(name, 100, time), {}, {{1.5, true}, {0.2, true}, 0});
    CHECK(read.columns.channels == Names{"x", "y"});
    CHECK(read.columns.time == name);
    CHECK(read.columns.rate == doctest::Approx(50));
    CHECK(read.starts == Starts{0});
    CHECK(read.window.length == 75);
    CHECK(read.window.hop == 10);
  }
  // A clock that ticks once a second, and samples that are stamped in packets of 20.
  for (const Line& time : {Line([](int row) { return std::to_string(1657533977 + row / 50); }),
                           Line([](int row) { return std::to_string(row / 20 * 400 + row % 20); })}) {
    const timeline::Timeline read = unlabelled(timed("time", 2000, time));
    CHECK(read.starts == Starts{0});
    CHECK(read.columns.rate == doctest::Approx(50).epsilon(0.03));
  }
  CHECK(unlabelled("x,y\nms,V\n" + lines(60, xy)).columns.channels == Names{"x", "y"});
  const timeline::Timeline warm = unlabelled(timed("T", 100, [](int row) { return std::to_string(20 + row / 30); }));
  CHECK(warm.columns.channels == Names{"T", "x", "y"});
}

TEST_CASE("recordings: a duration needs a rate that agrees with the time") {
  const timeline::Length second = timeline::parse_length("1000ms");
  CHECK(unlabelled(plain, {}, {second, {}, timeline::parse_rate("0.03kHz")}).window.length == 30);
  check_refused([&] { unlabelled(plain, {}, {second, {}, 0}); }, "give it with --rate");
  check_refused([&] { unlabelled(timed("time", 60, every(1)), {}, {second, {}, 0}); }, "the unit of 'time'");
  check_holds(notes_of(unlabelled(timed("time", 60, every(20)), {}, {second, {}, 0})), "taken to be 50 Hz");
  CHECK(unlabelled(timed("ticks", 60, every(328)), {}, {second, {}, 100}).window.length == 100);
  check_refused([&] { unlabelled(timed("ms", 60, every(20)), {}, {second, {}, 100}); }, "come at 50 Hz");
  check_refused([&] { unlabelled(plain, {}, {second, {}, 0.1}); }, "is 0 samples");
  for (const char* text : {"0", "-3", "2.5", "3h", "s", "nan", "1e99"}) {
    check_refused([&] { timeline::parse_length(text); }, "neither a number of samples");
  }
}

TEST_CASE("recordings: gaps, jumps back and regular blank lines start new recordings") {
  const timeline::Timeline read = unlabelled(timed("ms", 200, [](int row) {
    return std::to_string(row < 150 ? 10 * row + (row >= 30 ? 10 : 0) + (row >= 70 ? 50 : 0) : 10 * (row - 150));
  }));
  CHECK(read.starts == Starts{0, 70, 150});
  CHECK(read.origin_of({1, 25}).sample == 95);
  check_holds(notes_of(read), "line 72: the time has 1 gap");
  check_holds(notes_of(read), "line 152: the time has 1 jump back");
  check_holds(notes_of(read), "line 32: the time has 1 long step");
  check_refused([] { unlabelled(timed("time", 60, every(-10, 1000))); }, "oldest first");

  const auto blank_after = [](int rows) {
    return unlabelled(lines(180, [&](int row) { return xy(row) + (row % rows == rows - 1 ? "\n" : ""); })).starts;
  };
  CHECK(blank_after(60) == Starts{0, 60, 120});
  CHECK(blank_after(1) == Starts{0});
  CHECK(blank_after(100) == Starts{0});
}

TEST_CASE("recordings: a few missing values are repeated, and more part the recording") {
  const timeline::Timeline read =
      unlabelled("x,y\n,1\n1,2\n,3\nNaN,4\n5,5\n" + lines(5, [](int) { return "9,"; }) + "6,6\n");
  CHECK(read.samples == Numbers{1, 1, 1, 1, 5, 6, 1, 2, 3, 4, 5, 6});
  CHECK(read.starts == Starts{0, 5});
  CHECK(read.groups == Starts{0, 0});
  CHECK(read.origin_of({1, 0}).sample == 10);
  check_holds(notes_of(read), "line 2, column 'x': the value is missing");
  check_holds(notes_of(read), "Left out 5 samples");
  const timeline::Timeline slow =
      unlabelled("x,pulse\n" + lines(200, [](int row) { return "1," + (row % 10 == 0 ? std::to_string(row) : ""); }));
  CHECK(slow.starts == Starts{0});
  CHECK(slow.samples[200 + 29] == 20);
}

TEST_CASE("recordings: a new value of the recording or the group starts one") {
  const Folder folder;
  folder.put("a.csv", "run,who,state,x\n1,ann,b,1\n1,ann,a,2\n2,ann,a,3\n2,bob,,4\n,,b,5\n1,ann,b,6\n");
  const auto read = folder.train({"a.csv"}, {{.targets = {"state"}, .group = "who"}, "run"});
  CHECK(read.timeline.starts == Starts{0, 2, 3, 5});
  CHECK(read.timeline.groups == Starts{0, 0, 1, 0});
  CHECK(fmt::format("{}", fmt::join(read.timeline.targets, " ")) == "1 0 0 nan 1 1");
  check_holds(notes_of(unlabelled("run,x,rpm\n1,1,5\n1,2,5\n2,3,6\n", {{}, "run"})),
              "'rpm' changes only between recordings");
  CHECK(folder.test(read, {"a.csv"}).starts == read.timeline.starts);
  CHECK(unlabelled("recording,x\n" + lines(20, [](int row) { return fmt::format("{},1", row / 10); })).starts ==
        Starts{0, 10});
}

TEST_CASE("recordings: labels come from folders, names or a column") {
  const Folder folder;
  for (const char* name : {"folders/walk/1.csv", "folders/walk/2.CSV", "folders/run/day 1/1.txt", "names/walk.a1.csv",
                           "names/walk.b2.csv", "names/run.c3.csv"}) {
    folder.put(name, plain);
  }
  for (const char* stray :
       {"folders/LICENSE", "folders/walk/._1.csv", "folders/walk/plot.png", "folders/run/todo.txt"}) {
    folder.put(stray, "Redistribution and use, with\nor without modification\n");
  }
  for (const Names& paths : {Names{"folders"}, {"names"}, {"folders/run/day 1/../../walk/..", "names/run.c3.csv"}}) {
    CHECK(folder.train(paths).description.classes == Names{"run", "walk"});
  }
  const auto read = folder.train({"folders"});
  CHECK(read.timeline.starts == Starts{0, 60, 120});
  CHECK(Numbers{read.timeline.targets[59], read.timeline.targets[60]} == Numbers{0, 1});
  CHECK(read.timeline.logged[1].name == "walk/1.csv");
  CHECK(notes_of(read.timeline) == "left out 3 files with no samples: LICENSE, walk/plot.png, run/todo.txt");
  CHECK(folder.test(read, {"folders/walk"}, tables::Targets::scored).targets == Numbers(120, 1));
  CHECK(folder.train({"folders/walk/1.csv", "folders/run/day 1/1.txt"}).description.classes == Names{"day 1", "walk"});
  check_refused(
      [&] {
        folder.train({"names/walk.a1.csv", "names/walk.b2.csv"});
      },
      "all recordings have the label 'walk'");

  const auto labelled = [](const char* first, const char* second) {
    return "x,y,label\n" + lines(60, [&](int row) { return xy(row) + "," + (row < 30 ? first : second); });
  };
  folder.put("people/ann/1.csv", labelled("10", "9"));
  folder.put("people/bob/1.csv", labelled("9.0", "2"));
  CHECK(folder.train({"people"}).description.classes == Names{"2", "9", "10"});
  CHECK(folder.train({"people"}, {{{"label"}}}, Task::regress).timeline.targets[0] == 10);
  folder.put("coded/run/1.csv", labelled("0", "0"));
  folder.put("coded/walk/1.csv", labelled("1", "1"));
  const auto coded = folder.train({"coded"});
  CHECK(coded.description.classes == Names{"run", "walk"});
  CHECK(folder.test(coded, {"coded"}, tables::Targets::known).targets == coded.timeline.targets);
  folder.put("split/training/a.1.csv", plain);
  folder.put("split/testing/b.1.csv", plain);
  check_refused([&] { folder.train({"split"}); }, "both training and test recordings");
}

TEST_CASE("recordings: all files have the same channels, in any order, and one rate") {
  const Folder folder;
  folder.put("a.csv", timed("ms", 60, every(10)));
  folder.put("b.csv", "Y,ms,X\n" + lines(60, [](int row) { return fmt::format("2,{}0,1", row); }));
  folder.put("more.csv", "ms,x,y,z\n0,1,2,3\n10,1,2,3\n");
  folder.put("slow.csv", timed("ms", 30, every(20)));
  folder.put("bare.csv", lines(60, xy));
  const auto read = folder.train({"a.csv", "b.csv"});
  CHECK(Numbers{read.timeline.samples[119], read.timeline.samples[239]} == Numbers{1, 2});
  check_refused([&] { folder.train({"a.csv", "more.csv"}); }, "more.csv has the channel 'z', and");
  check_refused([&] { folder.train({"more.csv", "a.csv"}); }, "a.csv has not");
  CHECK(folder.train({"a.csv", "more.csv"}, {{.ignored = {"z"}}}).timeline.rows == 62);
  CHECK(folder.train({"a.csv", "more.csv"}, {{}, "", "", {"y"}}).timeline.columns.channels == Names{"y"});
  check_refused([&] { folder.train({"a.csv", "b.csv"}, {{.ignored = {"z"}}}); }, "no recording has a column 'z'");
  check_refused(
      [&] {
        folder.train({"a.csv", "slow.csv"});
      },
      "slow.csv, line 2: the samples from here on come at 50 Hz");

  CHECK(folder.test(read, {"more.csv"}).samples == Numbers{1, 1, 2, 2});
  CHECK(folder.test(read, {"bare.csv"}).samples == unlabelled(plain).samples);
  check_refused([&] { folder.test(read, {"slow.csv"}); }, "at 50 Hz, but the model was trained at 100 Hz");
  CHECK(folder.test(read, {"slow.csv"}, tables::Targets::unused, {{.ignored = {"ms"}}}).rows == 30);
  const auto untimed = folder.train({"a.csv", "slow.csv"}, {{.ignored = {"ms"}}});
  CHECK(folder.test(untimed, {"a.csv", "slow.csv"}).rows == 90);
  check_refused([&] { folder.test(read, {"more.csv"}, tables::Targets::scored); }, "no column 'label' for the target");
}

TEST_CASE("recordings: a model that was trained with no header finds its columns by their numbers") {
  const Folder folder;
  folder.put("a.csv",
             lines(60, [](int row) { return fmt::format("7,{},{}0,{}", row < 30 ? "up" : "down", row, xy(row)); }));
  folder.put("bare.csv", lines(60, xy));
  folder.put("wide.csv", lines(60, [](int row) { return "7,up,5," + xy(row) + ",1"; }));
  const auto read = folder.train({"a.csv"}, {{.targets = {"2"}, .ignored = {"1"}}});
  CHECK(read.timeline.columns.channels == Names{"4", "5"});
  CHECK(folder.test(read, {"a.csv"}, tables::Targets::known).targets == read.timeline.targets);
  CHECK(folder.test(read, {"bare.csv"}).samples == read.timeline.samples);
  check_refused([&] { folder.test(read, {"wide.csv"}); }, "there are 3 for the model's 2 channels");
}

TEST_CASE("recordings: a sensor that rises stays a channel") {
  const Line warming = [](int row) { return fmt::format("{:.2f}", 20 + 0.03 * row + (row > 70 ? 1 : 0)); };
  for (const std::string name : {"s1", "s", "T2", "T (\u00B0C)"}) {
    const timeline::Timeline read = unlabelled(timed(name, 100, warming));
    CHECK(read.columns.channels == Names{name, "x", "y"});
    check_holds(notes_of(read), "keeps rising");
  }
  const std::string with_time =
      "T,ms\n" + lines(100, [&](int row) { return fmt::format("{},{}0", warming(row), row); });
  CHECK(unlabelled(with_time).columns.channels == Names{"T"});
  check_holds(notes_of(unlabelled(timed("t", 100, every(20)))), "'t' rises, and is taken as the time");

  const Folder folder;
  folder.put("a.csv", plain);
  folder.put("b.csv", plain);
  folder.put("warm.csv", timed("T", 100, warming));
  CHECK(folder.test(folder.train({"a.csv", "b.csv"}), {"warm.csv"}).starts == Starts{0});
}

TEST_CASE("recordings: what would be misread is refused") {
  const auto with = [](const char* pattern) {
    return lines(60, [&](int row) { return fmt::format(fmt::runtime(pattern), xy(row), row, row % 2); });
  };
  for (const char* pattern : {"12:00:{1:02}.020 ACC {0}", "ACC {0}"}) {
    check_refused([&] { unlabelled(with(pattern)); }, "a number after other text");
  }
  CHECK(unlabelled(with("12:00:{1:02}.020 > {0}")).samples == unlabelled(plain).samples);
  CHECK(unlabelled(with("2024-05-01 12:00:{1:02} +0200,{0},run 1")).samples == unlabelled(plain).samples);

  check_refused([&] { unlabelled("sensor,x,y\n" + with("imu{2},{0}")); }, "'imu0' and 'imu1' take turns");
  const std::string two_devices = "device_id,x,y\n" + with("{2},{0}");
  check_refused([&] { unlabelled(two_devices, {{}, "", "", {"x"}}); }, "take turns");
  check_refused([&] { unlabelled(two_devices, {{}, "device_id"}); }, "line 3: a new recording starts here, as at most");
  CHECK(unlabelled(two_devices, {{.ignored = {"device_id"}}}).rows == 60);

  check_refused([&] { unlabelled("x\n" + with("{2},{1:02}")); }, "line 2: '0,00' may be one number, or two");
  CHECK(unlabelled(with("0{2},0{2}")).columns.channels.size() == 2);

  const Folder folder;
  const std::string set_point = "x,y,target\n" + with("{0},100") + with("{0},150");
  folder.put("worn/1.csv", set_point);
  folder.put("new/1.csv", set_point);
  check_refused([&] { folder.train(); }, "the numbers in the column 'target', or come from the paths");
  CHECK(folder.train({"."}, {{}, "", "", {"x", "target"}}).description.classes == Names{"new", "worn"});
}

TEST_CASE("recordings: a cut last line, faulty first rows, a class called 'notes', and a broken link") {
  for (const char* end : {"-", "3\n"}) {
    const timeline::Timeline read = unlabelled(plain + end);
    CHECK(read.samples == unlabelled(plain).samples);
    check_holds(notes_of(read), "1 stray line, on line 62");
  }
  check_refused([] { unlabelled(plain + "3\n3\n3\n3\n1,2\n"); }, "line 62: the row has 1 cell");
  check_refused([] { unlabelled("x,y\n1,ERR\n" + lines(60, xy)); }, "line 2, column 'y'");
  const Folder folder;
  for (const char* name : {"notes.1.csv", "noise.1.csv", "notes.csv"}) folder.put(name, plain);
  CHECK(folder.train().description.classes == Names{"noise", "notes"});
  CHECK(folder.train().timeline.rows == 120);
  std::filesystem::create_symlink("gone", folder.path() / "noise.2.csv");
  check_refused([&] { folder.train(); }, "noise.2.csv");
}
