// The command's smaller jobs: report, inspect, plan, and train --continue.
#include <nanobind/stl/variant.h>

#include "bindings.hpp"
#include "host/model/describe.hpp"
#include "host/report/report.hpp"
#include "host/report/summaries.hpp"
#include "request.hpp"
#include "rows.hpp"

namespace sapwood::python {
namespace {

using namespace nb::literals;
using Notes = std::vector<std::string>;

/// `data` is None, or as for ModelData. Returns the page, and the notes on its windows.
nb::tuple report_page(const ModelFile& file, nb::handle data, const Notes& names, Notes notes, std::uint32_t tree,
                      const std::optional<std::string>& normal, unsigned threads) {
  std::optional<ModelData> tried;
  if (!data.is_none()) tried.emplace(file, data, threads);
  const std::string page = [&] {
    const nb::gil_scoped_release unlocked;
    if (!tried) return report::html_report(file, nullptr, tree);
    PredictOptions options;
    options.threads = threads;
    options.kernel = kernel_from_environment();
    notes.insert(notes.end(), tried->windows.notes.begin(), tried->windows.notes.end());
    report::TestSet test_set{names.at(0), tried->dataset(), options, notes};
    test_set.further_paths = names.size() - 1;
    test_set.normal = normal;
    test_set.timeline = tried->timeline;
    test_set.windows = &tried->windows;
    return report::html_report(file, &test_set, tree);
  }();
  return nb::make_tuple(page, tried ? tried->windows.notes : Notes());
}

void write_json(const ModelFile& file, const nb::bytes& path) {
  OutputFile out({path.c_str(), path.size()});
  const nb::gil_scoped_release unlocked;
  report::write_model_json(file, out);
  out.commit();
}

nb::tuple plan_memory(const std::string& kind_name, std::uint32_t rows, std::uint32_t features, std::uint32_t outputs,
                      bool classifies, bool weighted, bool categorical, std::uint32_t validation_rows,
                      const GivenSettings::map& settings) {
  Shape shape;
  shape.rows = rows;
  shape.features = features;
  shape.outputs = outputs;
  shape.weighted = weighted;
  shape.categorical = categorical;
  shape.validation_rows = validation_rows;
  const Kind kind = kind_named(kind_name);
  if (!traits_of(kind).takes_target && (classifies || outputs != 1)) {
    throw Error("the kind " + kind_name + " has no target, and so neither classes nor outputs");
  }
  const Task task = classifies ? Task::classify : Task::regress;
  const Description names = default_description(features, task, outputs);
  const Plan result = plan(shape, make_parameters(kind, task, {settings.begin(), settings.end()}, names));
  if (!result.status.ok()) throw Error(explain(result));
  return nb::make_tuple(result.min_workspace_bytes, result.fast_workspace_bytes, result.max_model_bytes);
}

/// `data` is as for ModelData.
TrainingResult continue_training(const ModelFile& earlier, nb::handle data, const GivenSettings::map& given,
                                 unsigned threads, nb::handle report) {
  TrainingRequest request = request_for(name_of(earlier.model().header().kind), given, threads, report);
  request.settings.merge(GivenSettings(continued_settings(earlier, {})));
  request.continued = &earlier;
  const auto* recorded = earlier.description().recordings ? &nb::cast<const timeline::Timeline&>(data) : nullptr;
  const Rows* rows = recorded == nullptr ? &nb::cast<const Rows&>(data) : nullptr;
  return without_gil([&] {
    Description description = earlier.description();
    if (recorded != nullptr) {
      description.features.clear();
      return train(recorded->recordings(), description, recorded->window, request);
    }
    measure_ranges(description, rows->dataset().features);
    return train(rows->dataset(), description, request);
  });
}

}  // namespace

void bind_jobs(nb::module_& module) {
  module.def("report", report_page, "file"_a, "data"_a.none(), "names"_a, "notes"_a, "tree"_a, "normal"_a.none(),
             "threads"_a);
  module.def("tree_dot", report::tree_dot, WithoutGil());
  module.def("overview", report::model_overview, WithoutGil());
  module.def("write_json", write_json);
  module.def("write_file", [](const nb::bytes& path, const std::string& text) {
    write_file({path.c_str(), path.size()}, text);
  });
  module.def("plan", plan_memory);
  module.def("continue_training", continue_training, "earlier"_a, "data"_a, "settings"_a, "threads"_a,
             "report"_a.none());
}

}  // namespace sapwood::python
