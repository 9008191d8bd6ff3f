// Scoring a model, and cross-validation whose models Python trains. Results go back as the command's text and JSON.
#include <nanobind/stl/variant.h>

#include "host/report/score_summaries.hpp"
#include "host/report/text/phrases.hpp"
#include "host/train/cross_validation.hpp"
#include "host/window/smoothing.hpp"
#include "request.hpp"
#include "rows.hpp"

namespace sapwood::python {
namespace {

using namespace nb::literals;
using Numbers = std::vector<std::uint32_t>;
using Names = std::vector<std::string>;

/// A Timeline holds its own groups, which count only `by_group`: it finds the column that training used unasked.
nb::tuple evaluate_on(const ModelFile& file, nb::handle given, const Numbers& numbers, const Names& names,
                      bool by_group, const std::optional<std::string>& normal, std::uint32_t smoothing,
                      unsigned threads) {
  check_smoothing(file.model(), smoothing);
  Outcomes outcomes(file, normal);
  const ModelData data(file, given, threads);
  const report::Summary summary = [&] {
    const nb::gil_scoped_release unlocked;
    Groups groups{numbers, names};
    if (by_group && data.timeline != nullptr) {
      groups = {groups_of_windows(data.timeline->recordings(), data.windows), data.timeline->group_names};
    }
    outcomes.groups.names = groups.names;
    const PredictOptions options{{all_stages, kernel_from_environment()}, threads};
    outcomes.add(file, data.dataset(), groups.numbers, options);
    if (smoothing != 0 && data.timeline != nullptr) {
      outcomes.relabel(smoothed_labels(file.model(), data.timeline->recordings(), data.windows, smoothing, options));
    }
    return report::evaluation_summary(outcomes, report::row_noun(file), nullptr);
  }();
  return nb::make_tuple(summary.text, summary.json, data.windows.notes);
}

TrainingRequest request_of_folds(const std::optional<std::string>& metric, const GivenSettings::map& settings,
                                 unsigned threads) {
  TrainingRequest request = request_for(std::nullopt, settings, threads, nb::handle());
  if (metric) request.metric = metric_named(*metric);
  return request;
}

CrossValidator folds_of_rows(const Rows& rows, const Numbers& numbers, const Names& names, std::uint32_t count,
                             const std::optional<std::string>& metric, const GivenSettings::map& settings,
                             unsigned threads) {
  return {rows.dataset(), rows.description, {numbers, names}, count, request_of_folds(metric, settings, threads)};
}

CrossValidator folds_of_windows(const timeline::Timeline& timeline, const Description& description, std::uint32_t count,
                                const std::optional<std::string>& metric, const GivenSettings::map& settings,
                                unsigned threads) {
  return {timeline.recordings(), description, timeline.window,
          timeline.group_names,  count,       request_of_folds(metric, settings, threads)};
}

void score_fold(CrossValidator& validator, std::size_t number, const ModelFile& file,
                const std::optional<Table>& features) {
  const Matrix rows = features ? rows_for(file, *features) : Matrix();
  const nb::gil_scoped_release unlocked;
  validator.score(number, file, features ? &rows : nullptr);
}

}  // namespace

void bind_evaluation(nb::module_& module) {
  module.def("evaluate", evaluate_on, "file"_a, "data"_a, "groups"_a, "group_names"_a, "by_group"_a, "normal"_a.none(),
             "smoothing"_a, "threads"_a);
  nb::class_<CrossValidator>(module, "CrossValidator")
      .def_prop_ro("n_folds", &CrossValidator::n_folds)
      .def("fold",
           [](const CrossValidator& self, std::size_t number) {
             return nb::make_tuple(array_of(self.fold(number).training), array_of(self.fold(number).held_out));
           })
      .def("score", score_fold, "number"_a, "file"_a, "features"_a.none())
      .def("summary", [](const CrossValidator& self, const std::string& noun) {
        const report::Summary summary = report::with_cross_validation({}, self.result(), noun);
        return nb::make_tuple(summary.text, summary.json,
                              report::evaluation_summary(self.result().outcomes, noun, nullptr).text);
      });
  module.def("folds_of_rows", folds_of_rows, "rows"_a, "groups"_a, "group_names"_a, "count"_a, "metric"_a.none(),
             "settings"_a, "threads"_a, nb::keep_alive<0, 1>());
  module.def("folds_of_windows", folds_of_windows, "timeline"_a, "description"_a, "count"_a, "metric"_a.none(),
             "settings"_a, "threads"_a, nb::keep_alive<0, 1>());
}

}  // namespace sapwood::python
