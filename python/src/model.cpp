// Model files: what they say about themselves, saving, merging, and their generated predictors.
#include <nanobind/stl/tuple.h>

#include <algorithm>

#include "bindings.hpp"
#include "host/core/output_file.hpp"
#include "host/model/describe.hpp"
#include "host/model/fingerprint.hpp"
#include "host/model/merge.hpp"
#include "host/settings/option_values.hpp"
#include "host/target/predictor_files.hpp"
#include "host/target/verify.hpp"
#include "host/timeline/timeline.hpp"
#include "sapwood/predict.hpp"

namespace sapwood::python {
namespace {

using namespace nb::literals;
using Texts = std::vector<std::string>;
using OptionalText = std::optional<std::string>;

Description make_description(const Texts& features, const std::vector<Texts>& categories, const Texts& targets,
                             const Texts& classes) {
  Description description{{}, targets, classes};
  for (std::size_t f = 0; f < features.size(); ++f) description.features.push_back({features[f], categories.at(f), {}});
  return description;
}

nb::list categories_of(const Description& description) {
  nb::list values;
  for (const FeatureDescription& feature : description.features) values.append(feature.categories);
  return values;
}

bool ranges_known(const Description& description) {
  return std::ranges::all_of(description.features, [](const auto& feature) { return feature.range.has_value(); });
}

/// A TableForm as plain values, which can be pickled and saved with a data frame. Its marks are characters' numbers.
using PlainForm = std::tuple<std::optional<bool>, int, int, int, std::size_t, std::string, Texts,
                             std::map<std::string, std::string>, std::map<std::string, std::string>, std::size_t>;

PlainForm form_of(const Description& description) {
  const auto& [header, separator, decimal, thousands, skip_rows, encoding, missing, units, units_row, columns] =
      description.form;
  return {header, separator, decimal, thousands, skip_rows, encoding, missing, units, units_row, columns};
}

void set_form(Description& description, const PlainForm& form) {
  const auto& [header, separator, decimal, thousands, skip_rows, encoding, missing, units, units_row, columns] = form;
  description.form = {header,
                      static_cast<char>(separator),
                      static_cast<char>(decimal),
                      static_cast<char>(thousands),
                      skip_rows,
                      encoding,
                      missing,
                      units,
                      units_row,
                      columns};
}

/// The same features and recordings, for other targets.
Description with_targets(Description description, const Texts& targets, const Texts& classes) {
  description.targets = targets;
  description.classes = classes;
  return description;
}

/// It keeps the features' categories and ranges.
ModelFile renamed(const ModelFile& file, const Description& names) {
  Description description = with_targets(file.description(), names.targets, names.classes);
  description.classes_are_text = names.classes_are_text;
  for (std::size_t f = 0; f < description.features.size(); ++f)
    description.features[f].name = names.features.at(f).name;
  return {file.model(), description, file.provenance()};
}

void bind_description(nb::module_& module) {
  nb::class_<Description>(module, "Description")
      .def_prop_ro("features", &Description::feature_names)
      .def_prop_ro("categories", categories_of)
      .def_ro("targets", &Description::targets)
      .def_prop_ro("ranges_known", ranges_known)
      .def_ro("classes", &Description::classes)
      .def_rw("recordings", &Description::recordings)
      .def_rw("classes_are_text", &Description::classes_are_text)
      .def_prop_rw("form", form_of, set_form)
      .def("with_targets", with_targets)
      .def(
          "measure_ranges", [](Description& self, const Table& rows) { measure_ranges(self, matrix_of(rows)); },
          WithoutGil());
  module.def("description", make_description);
  module.def("default_description", [](std::uint32_t features, std::uint32_t outputs) {
    return default_description(features, Task::regress, outputs);
  });
}

nb::object budget_of(const ModelFile& file) {
  if (!file.provenance().budget) return nb::none();
  const BudgetRecord& record = *file.provenance().budget;
  nb::list candidates;
  for (const Candidate& c : record.candidates) {
    candidates.append(nb::make_tuple(name_of(c.kind), c.method, c.trees, c.splits, c.flash_bytes, c.score));
  }
  return nb::make_tuple(record.flash_bytes, record.chosen, candidates);
}

PredictorChoice choice_of(const OptionalText& name, const std::string& layout, const OptionalText& input,
                          const OptionalText& cpu, std::uint32_t smoothing) {
  return {name.value_or(""), layout_named(layout), input ? std::optional(input_named(*input)) : std::nullopt,
          cpu ? std::optional(cpu_named(*cpu)) : std::nullopt, smoothing};
}

std::string path_of(const nb::bytes& path) { return {path.c_str(), path.size()}; }

const char* generate_files(const ModelFile& file, const nb::bytes& path, const OptionalText& name,
                           const std::string& layout, const OptionalText& input, const OptionalText& cpu,
                           const std::optional<Table>& rows, std::uint32_t smoothing) {
  const std::string output = path_of(path);
  const nb::gil_scoped_release unlocked;
  Matrix vectors;
  if (rows) vectors = file.description().recordings ? matrix_of(*rows) : rows_for(file, *rows);
  return name_of(write_predictor(file, choice_of(name, layout, input, cpu, smoothing), output, vectors));
}

/// `data` is a table of rows, or for a window model a Timeline.
nb::dict verify_predictor(const ModelFile& file, nb::handle data, const OptionalText& cpu_name,
                          const std::string& layout, const OptionalText& input, const std::string& compiler,
                          const std::string& flags, bool needs_cycles, std::uint32_t smoothing) {
  const PredictorChoice choice = choice_of({}, layout, input, cpu_name, smoothing);
  const Cpu cpu = with_compiler(choice.cpu.value_or(default_cpu(file)), compiler, flags);
  if (needs_cycles) require_cycles(cpu);
  const auto run = [&](const auto& rows) {
    const nb::gil_scoped_release unlocked;
    return verify(file.model(), file.description(), choice.resolve(file), cpu, rows);
  };
  const Verification result = file.description().recordings
                                  ? run(nb::cast<const timeline::Timeline&>(data).recordings())
                                  : run(rows_for(file, nb::cast<Table>(data)));
  nb::dict fields;
  fields["cpu"] = name_of(cpu);
  fields["machine"] = result.machine;
  fields["layout"] = name_of(result.layout);
  fields["rows"] = result.rows;
  fields["mismatches"] = result.mismatches;
  fields["first_mismatch"] = result.first_mismatch;
  fields["flash_bytes"] = result.flash_bytes;
  nb::dict function_flash;
  for (const auto& [function, bytes] : result.function_flash) function_flash[function.c_str()] = bytes;
  fields["function_flash_bytes"] = function_flash;
  if (!result.cost) return fields;
  fields["ram_bytes"] = result.ram_bytes;
  fields["stack_bytes"] = result.cost->stack_bytes;
  fields["instructions_mean"] = result.cost->instructions_mean;
  fields["instructions_max"] = result.cost->instructions_max;
  if (const auto& cycles = result.cost->cycles) {
    fields["cycles_mean"] = cycles->mean;
    fields["cycles_max"] = cycles->max;
    fields["cycles_are"] = cycles->how_found();
  } else {
    fields["why_no_cycles"] = result.cost->why_no_cycles;
  }
  return fields;
}

ModelFile from_bytes(const nb::bytes& bytes, const std::string& name) {
  return ModelFile(std::vector<unsigned char>(bytes.c_str(), bytes.c_str() + bytes.size()), name);
}

void save(const ModelFile& file, const nb::bytes& path) {
  const std::string output = path_of(path);
  const nb::gil_scoped_release unlocked;
  write_file(output, file.bytes());
}

}  // namespace

void bind_model(nb::module_& module) {
  bind_description(module);
  using File = const ModelFile&;
  nb::class_<ModelFile>(module, "ModelFile")
      .def_prop_ro("description", &ModelFile::description)
      .def_prop_ro("kind", [](File file) { return name_of(file.model().header().kind); })
      .def_prop_ro("task", [](File file) { return name_of(file.model().header().task); })
      .def_prop_ro("n_trees", [](File file) { return file.model().n_trees(); })
      .def_prop_ro("n_stages", [](File file) { return n_stages(file.model()); })
      .def_prop_ro("n_columns", [](File file) { return n_columns(file.model()); })
      .def_prop_ro("anomaly_threshold", [](File file) { return anomaly_threshold(file.model()); })
      .def_prop_ro("parameters", [](File file) { return file.provenance().parameters; })
      .def_prop_ro("budget", budget_of)
      .def_prop_ro("fingerprint", &ModelFile::fingerprint)
      .def_prop_ro("is_stripped", &ModelFile::is_stripped)
      .def("stripped", [](File file) { return stripped(file.model(), file.fingerprint()); })
      .def("to_bytes", [](File file) { return nb::bytes(file.bytes().data(), file.bytes().size()); })
      .def("renamed", renamed)
      .def("save", save)
      .def("generate", generate_files, "path"_a, "name"_a.none(), "layout"_a, "input"_a.none(), "cpu"_a.none(),
           "rows"_a.none(), "smoothing"_a)
      .def("verify", verify_predictor, "rows"_a, "cpu"_a.none(), "layout"_a, "input"_a.none(), "cc"_a, "cflags"_a,
           "needs_cycles"_a, "smoothing"_a);
  module.def("is_for_columns", is_for_columns);
  module.def("from_bytes", from_bytes);
  module.def(
      "merge", [](const std::vector<ModelFile>& parts) { return merge(parts); }, WithoutGil());
}

}  // namespace sapwood::python
