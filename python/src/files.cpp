// Reading tables and recordings from files, with the command's readers. Python makes data frames of what these return.
#include "host/recordings/files.hpp"
#include "bindings.hpp"
#include "host/core/choice.hpp"
#include "host/model/foreign_file.hpp"
#include "host/recordings/reading.hpp"
#include "host/table/names.hpp"
#include "host/table/option_values.hpp"

namespace sapwood::python {
namespace {

using namespace nb::literals;
using recordings::Input;
using Names = std::vector<std::string>;

/// Sets `into` if the dictionary has the key.
template <class T>
void take(const nb::dict& given, const char* key, T& into) {
  if (given.contains(key) && !nb::try_cast(given[key], into)) {
    throw Error(std::string(key) + " cannot be " + std::string(nb::repr(given[key]).c_str()).substr(0, 80));
  }
}

template <class Parse>
char take_mark(const nb::dict& given, const char* key, const Parse& parse) {
  if (!given.contains(key)) return 0;
  std::string text;
  take(given, key, text);
  try {
    return parse(text);
  } catch (const Error& error) {
    throw Error(std::string(key) + ": " + error.what());
  }
}

Input make_input(const std::vector<nb::bytes>& paths, const nb::dict& given) {
  Input input;
  for (const nb::bytes& path : paths) input.paths.emplace_back(path.c_str(), path.size());
  tables::TableOptions& options = input.options;
  options.separator = take_mark(given, "separator", tables::parse_separator);
  options.decimal = take_mark(given, "decimal", tables::parse_decimal);
  options.thousands = take_mark(
      given, "thousands", [&](const std::string& text) { return tables::parse_thousands(text, options.decimal); });
  take(given, "header", options.header);
  take(given, "skip_rows", options.skip_rows);
  take(given, "units_row", options.units_row);
  take(given, "encoding", options.encoding);
  take(given, "missing", options.missing);
  take(given, "skip_bad_rows", options.skip_bad_rows);
  take(given, "threads", options.threads);
  recordings::Roles& roles = input.roles;
  take(given, "target", roles.targets);
  take(given, "ignore", roles.ignored);
  take(given, "categorical", roles.categorical);
  take(given, "features", roles.features);
  take(given, "channels", roles.channels);
  take(given, "weight", roles.weight);
  take(given, "group", roles.group);
  take(given, "recording", roles.recording);
  take(given, "time", roles.time);
  return input;
}

std::optional<Task> task_named(const std::optional<std::string>& name) {
  constexpr Choice<Task> tasks[] = {{Task::classify, "classify"}, {Task::regress, "regress"}, {Task::none, "none"}};
  return name ? std::optional(choose_exactly(*name, tasks).value) : std::nullopt;
}

tables::Source open_table(const Input& input) {
  if (input.paths.size() != 1 || recordings::is_folder(input.paths[0])) {
    throw Error("a table is one file; folders and several files are for recordings");
  }
  return tables::open_file(input.paths[0]);
}

nb::list readable_notes(const Names& notes) {
  nb::list texts;
  for (const std::string& note : notes) texts.append(readable_text(note));
  return texts;
}

/// Features and targets have a row for each of their columns. The features are not copied.
nb::dict table_fields(tables::Rows rows, const Description& description) {
  auto* features = new tables::FloatBuffer(std::move(rows.features));
  const nb::capsule owner(features, [](void* buffer) noexcept { delete static_cast<tables::FloatBuffer*>(buffer); });
  nb::dict fields;
  fields["features"] =
      nb::ndarray<nb::numpy, float>(features->span().data(), {rows.categorical.size(), rows.count}, owner).cast();
  fields["targets"] = array_of(std::move(rows.targets), {rows.n_targets, rows.count});
  fields["weights"] = array_of(std::move(rows.weights));
  fields["groups"] = array_of(std::move(rows.groups.numbers));
  fields["group_names"] = rows.groups.names;
  fields["gaps"] = rows.gaps;
  fields["notes"] = readable_notes(rows.notes);
  fields["description"] = Description(description);
  return fields;
}

nb::dict training_table(const Input& input, const std::optional<std::string>& task) {
  tables::TrainingTable table = without_gil([&] {
    tables::TableReader reader = tables::open_for_training(open_table(input), input.options, input.roles);
    return tables::read_training_table(reader, input.roles, task_named(task));
  });
  return table_fields(std::move(table.rows), table.description);
}

/// `description` may have other targets than the file's.
nb::dict model_table(const Input& input, const ModelFile& file, const Description& description,
                     tables::Targets targets) {
  tables::Rows rows = without_gil([&] {
    tables::TableReader reader = tables::open_for_model(open_table(input), input.options, description);
    return tables::read_model_table(reader, description, file.is_described(), input.roles, targets, file.fingerprint());
  });
  return table_fields(std::move(rows), description);
}

nb::object series_fields(timeline::Series& series) {
  return nb::make_tuple(series.name, array_of(std::move(series.values)), series.is_chosen, series.is_date);
}

nb::dict log_fields(timeline::Log log, const Description& description) {
  nb::list columns;
  for (timeline::Series& series : log.columns) columns.append(series_fields(series));
  nb::list targets;
  for (std::vector<double>& target : log.targets) targets.append(array_of(std::move(target)));
  nb::list recordings;
  for (const auto& logged : log.recordings)
    recordings.append(nb::make_tuple(readable_text(logged.name), logged.first, logged.group));
  nb::dict fields;
  fields["rows"] = log.rows;
  fields["columns"] = columns;
  fields["has_names"] = log.has_names;
  fields["time"] = log.time ? series_fields(*log.time) : nb::none();
  fields["targets"] = targets;
  fields["weights"] = array_of(std::move(log.weights));
  fields["recordings"] = recordings;
  fields["group_names"] = log.is_grouped ? log.group_names : Names();
  fields["after_restarts"] = log.after_restarts;
  fields["after_blanks"] = log.after_blanks;
  fields["notes"] = readable_notes(log.notes);
  fields["description"] = Description(description);
  return fields;
}

nb::dict training_log(const Input& input, const std::optional<std::string>& task) {
  recordings::TrainingLog read = without_gil([&] { return recordings::read_training_log(input, task_named(task)); });
  return log_fields(std::move(read.log), read.description);
}

nb::dict model_log(const Input& input, const Description& description, tables::Targets targets) {
  return log_fields(without_gil([&] { return recordings::read_model_log(input, description, targets); }), description);
}

std::vector<std::optional<std::size_t>> find_names(const Names& wanted, const Names& names) {
  const tables::NameIndex index(names);
  std::vector<std::optional<std::size_t>> positions;
  for (const std::string& name : wanted) positions.push_back(index.find(name));
  return positions;
}

}  // namespace

void bind_files(nb::module_& module) {
  const nb::class_<Input> input(module, "Input");
  nb::enum_<tables::Targets>(module, "Targets")
      .value("unused", tables::Targets::unused)
      .value("scored", tables::Targets::scored)
      .value("open", tables::Targets::open);
  module.def("input", make_input);
  module.def("training_table", training_table, "input"_a, "task"_a.none());
  module.def("model_table", model_table);
  module.def("training_log", training_log, "input"_a, "task"_a.none());
  module.def("model_log", model_log);
  module.def("find_names", find_names);
  nb::enum_<ForeignFile>(module, "ForeignFile")
      .value("unknown", ForeignFile::unknown)
      .value("xgboost", ForeignFile::xgboost)
      .value("lightgbm", ForeignFile::lightgbm)
      .value("dump", ForeignFile::dump)
      .value("pickle", ForeignFile::pickle)
      .value("compressed", ForeignFile::compressed);
  module.def("recognise_foreign", [](const nb::bytes& data) { return recognise_foreign({data.c_str(), data.size()}); });
}

}  // namespace sapwood::python
