// Training, by parameters or to a flash budget, without the GIL and stopping on Ctrl-C.
#include <nanobind/stl/variant.h>

#include "bindings.hpp"
#include "request.hpp"
#include "rows.hpp"

namespace sapwood::python {
namespace {

using namespace nb::literals;

TrainingResult train_rows(const Rows& rows, const Rows* validation, TrainingRequest request) {
  const Dataset held_out = validation != nullptr ? validation->dataset() : Dataset();
  if (validation != nullptr) request.validation = &held_out;
  const nb::gil_scoped_release unlocked;
  return train(rows.dataset(), rows.description, request);
}

TrainingResult fit_rows(const Rows& rows, const std::string& kind, const GivenSettings::map& settings, unsigned threads,
                        const Rows* validation, const ModelFile* continued, nb::handle after_stage, nb::handle report) {
  TrainingRequest request = request_for(kind, settings, threads, report);
  request.continued = continued;
  if (!after_stage.is_none()) {
    request.after_stage = [after_stage](const ModelFile& so_far) {
      const nb::gil_scoped_acquire locked;
      return nb::cast<bool>(after_stage(ModelFile(so_far)));
    };
  }
  return train_rows(rows, validation, request);
}

Budget make_budget(const std::string& flash, const std::string& cpu, const std::string& input,
                   const std::string& layout, std::uint64_t max_instructions, const std::string& ram) {
  return {parse_size(flash),    cpu_named(cpu),   input_named(input),
          layout_named(layout), max_instructions, ram.empty() ? 0 : parse_size(ram)};
}

/// For the estimators that hold rows out: for a budget, a threshold or both.
TrainingResult search(const Rows& rows, const Budget* budget, const std::optional<std::string>& kind,
                      const GivenSettings::map& settings, unsigned threads, const Rows* validation,
                      const std::vector<std::uint32_t>& groups, nb::handle report,
                      const std::optional<std::string>& metric) {
  TrainingRequest request = request_for(kind, settings, threads, report);
  if (budget != nullptr) request.budget = *budget;
  request.groups = groups;
  if (metric) request.metric = metric_named(*metric);
  return train_rows(rows, validation, request);
}

}  // namespace

void bind_training(nb::module_& module) {
  nb::class_<Rows>(module, "Rows")
      .def(nb::init<const Description&, const Table&, const std::optional<Table>&, const std::optional<Table>&>(),
           "description"_a, "features"_a, "targets"_a.none(), "weights"_a.none());
  nb::class_<TrainingResult>(module, "TrainingResult")
      // A copy, so that a model does not keep the rest alive.
      .def_ro("file", &TrainingResult::file, nb::rv_policy::copy)
      .def_ro("notes", &TrainingResult::notes)
      .def_ro("rows", &TrainingResult::rows)
      .def_prop_ro("kernel", [](const TrainingResult& self) { return std::string(name_of(self.fit.kernel)); })
      .def_prop_ro("seconds", [](const TrainingResult& self) { return self.fit.seconds; })
      .def_prop_ro("workspace_bytes", [](const TrainingResult& self) { return self.fit.workspace_bytes; });
  module.def("fit", fit_rows, "rows"_a, "kind"_a, "settings"_a, "threads"_a, "validation"_a.none(),
             "continued"_a.none(), "after_stage"_a.none(), "report"_a.none());
  nb::class_<Budget>(module, "Budget").def_rw("confidence", &Budget::confidence);
  module.def("budget", make_budget);
  module.def("search", search, "rows"_a, "budget"_a.none(), "kind"_a.none(), "settings"_a, "threads"_a,
             "validation"_a.none(), "groups"_a, "report"_a.none(), "metric"_a.none());
}

}  // namespace sapwood::python
