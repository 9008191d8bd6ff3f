// Recordings: cutting a log into them, training on their windows, and the windows that a model sees.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>

#include <algorithm>
#include <utility>

#include "bindings.hpp"
#include "host/timeline/timeline.hpp"
#include "request.hpp"

namespace sapwood::python {
namespace {

using namespace nb::literals;
using timeline::Log;
using timeline::Timeline;
using Values = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

std::vector<double> copy_of(const Values& values, const Log& log) {
  if (values.size() != log.rows) throw Error(describe(Code::shape_mismatch));
  return {values.data(), values.data() + values.size()};
}

/// `recordings` has each one's name, first row and group. `are_files` says whether the names help to find a row.
Log make_log(std::uint32_t rows, const std::vector<std::tuple<std::string, std::uint32_t, std::uint32_t>>& recordings,
             bool are_files, bool is_grouped) {
  Log log;
  log.rows = rows;
  for (const auto& [name, first, group] : recordings) log.recordings.push_back({name, first, group});
  log.is_grouped = is_grouped;
  log.place = [](std::uint32_t row) { return "X, row " + std::to_string(row); };
  if (are_files) {
    log.place = [logged = log.recordings](std::uint32_t row) {
      const auto& recording = *(std::ranges::upper_bound(logged, row, {}, &timeline::LoggedRecording::first) - 1);
      return "recording " + recording.name + ", sample " + std::to_string(row - recording.first);
    };
  }
  log.spelling = {"rate=", "time=", "recording=", "groups=", "channels=", "of X"};
  return log;
}

void bind_log(nb::module_& module) {
  nb::class_<Log>(module, "Log")
      .def_rw("n_classes", &Log::n_classes)
      .def_rw("has_names", &Log::has_names)
      .def_rw("after_restarts", &Log::after_restarts)
      .def_rw("after_blanks", &Log::after_blanks)
      .def_rw("group_names", &Log::group_names)
      .def("add_column",
           [](Log& log, const std::string& name, const Values& values, bool is_chosen, bool is_date) {
             log.columns.push_back({name, copy_of(values, log), is_chosen, is_date});
           })
      .def("set_time",
           [](Log& log, const std::string& name, const Values& values, bool is_date) {
             log.time = {name, copy_of(values, log), false, is_date};
           })
      .def("add_target", [](Log& log, const Values& values) { log.targets.push_back(copy_of(values, log)); })
      .def("set_weights", [](Log& log, const Values& values) { log.weights = copy_of(values, log); });
  module.def("log", make_log);
}

// These two leave the log empty, so that its samples are not held twice.

Timeline cut_for_training(Log& log, const std::string& window, const std::string& hop, const std::string& rate) {
  return timeline::cut_for_training(
      std::exchange(log, {}),
      {timeline::parse_length(window), hop.empty() ? timeline::Length() : timeline::parse_length(hop),
       rate.empty() ? 0 : timeline::parse_rate(rate)});
}

Timeline cut_like(Log& log, const RecordingColumns& columns, std::uint32_t window, std::uint32_t hop) {
  return timeline::cut_for_model(std::exchange(log, {}), columns, {window, hop});
}

TrainingResult fit_timeline(const Timeline& training, const Description& description, const Budget* budget,
                            const std::optional<std::string>& kind, const GivenSettings::map& settings,
                            unsigned threads, const Timeline* validation, nb::handle report,
                            const std::optional<std::string>& metric) {
  const Recordings held_out = validation != nullptr ? validation->recordings() : Recordings();
  TrainingRequest request = request_for(kind, settings, threads, report);
  if (budget != nullptr) request.budget = *budget;
  if (metric) request.metric = metric_named(*metric);
  if (validation != nullptr) request.validation_recordings = &held_out;
  const nb::gil_scoped_release unlocked;
  return train(training.recordings(), description, training.window, request);
}

/// Features and targets have a row for each of their columns.
nb::tuple windows_in(const ModelFile& file, const Timeline& timeline, unsigned threads) {
  Windows windows = [&] {
    const nb::gil_scoped_release unlocked;
    return windows_of(file.model(), timeline.recordings(), threads);
  }();
  std::vector<std::uint32_t> recordings;
  std::vector<std::uint32_t> samples;
  for (const WindowPlace place : windows.places) {
    recordings.push_back(timeline.origin_of(place).recording);
    samples.push_back(timeline.origin_of(place).sample);
  }
  return nb::make_tuple(array_of(std::move(windows.features), {windows.n_features, windows.count()}),
                        array_of(std::move(windows.targets), {windows.n_targets, windows.count()}),
                        array_of(std::move(windows.weights)), array_of(std::move(recordings)),
                        array_of(std::move(samples)), windows.notes);
}

}  // namespace

void bind_windows(nb::module_& module) {
  bind_log(module);
  nb::class_<RecordingColumns>(module, "RecordingColumns")
      .def_ro("channels", &RecordingColumns::channels)
      .def_rw("recording", &RecordingColumns::recording)
      .def_rw("group", &RecordingColumns::group)
      .def_ro("time", &RecordingColumns::time)
      .def_ro("rate", &RecordingColumns::rate)
      .def_rw("ignored", &RecordingColumns::ignored);
  nb::class_<Timeline>(module, "Timeline")
      .def_ro("columns", &Timeline::columns)
      .def_ro("notes", &Timeline::notes)
      .def_rw("trained_windows", &Timeline::trained_windows)
      .def("samples",
           [](const Timeline& self) -> nb::object {
             return array_of(self.samples, {self.columns.channels.size(), self.rows}).attr("T");
           })
      .def_prop_ro("window", [](const Timeline& self) { return std::pair(self.window.length, self.window.hop); });
  module.def("cut_for_training", cut_for_training, WithoutGil());
  module.def("cut_like", cut_like, WithoutGil());
  module.def("fit_windows", fit_timeline, "training"_a, "description"_a, "budget"_a.none(), "kind"_a.none(),
             "settings"_a, "threads"_a, "validation"_a.none(), "report"_a.none(), "metric"_a.none());
  module.def("window_of", [](const ModelFile& file) {
    const WindowOptions window = window_of(file.model());
    return std::pair(window.length, window.hop);
  });
  module.def("windows", windows_in);
}

}  // namespace sapwood::python
