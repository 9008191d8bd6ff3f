#include "host/recordings/reading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "host/core/error.hpp"
#include "host/core/text.hpp"
#include "host/recordings/first_cells.hpp"
#include "host/recordings/log_builder.hpp"
#include "host/timeline/column_names.hpp"

namespace sapwood::recordings {
namespace {

using tables::quote;
using Select = std::function<Selection(const DataFile&, const tables::TableReader&, std::string& label)>;

/// The target's name, where the paths give it.
const std::string path_target = "label";

/// Thousands of files may each have a note of their own.
void note_files(const std::map<std::string, std::vector<std::string>>& files_by_note, std::vector<std::string>& notes) {
  constexpr std::size_t most = 10;
  std::size_t count = 0;
  std::set<std::string> others;
  for (const auto& [note, files] : files_by_note) {
    if (++count > most) others.insert(files.begin(), files.end());
    if (count <= most)
      notes.push_back(fmt::format("{}{}: {}", list_text(files), files.size() > 1 ? ", each" : "", note));
  }
  if (others.empty()) return;
  notes.push_back(fmt::format("there are {} like those, on {}: {}", count_text(count - most, "more note"),
                              count_text(others.size(), "file"), list_text({others.begin(), others.end()})));
}

LogBuilder read_files(const Input& input, tables::Expectation expected, const Select& select) {
  Listing listing = list_files(input.paths);
  tables::TableOptions options = input.options;
  options.rows_are_numbers = true;
  LogBuilder builder(listing.files.size() > 1);
  std::set<std::string> never_seen(input.roles.ignored.begin(), input.roles.ignored.end());
  for (const DataFile& file : listing.files) {
    tables::TableReader reader(tables::open_file(file.path), options, expected);
    if (reader.layout().sample.empty()) {
      if (file.was_named && listing.files.size() == 1)
        throw Error(reader.file() +
                    " has no rows of numbers near its top; check --separator, and pass a long title with --skip-rows");
      listing.strays.push_back(file.name);
      continue;
    }
    if (options.separator == 0 && (!expected.trained || expected.trained->separator == 0))
      refuse_split_decimals(reader);
    std::erase_if(never_seen, [&](const std::string& name) { return reader.find(name).has_value(); });
    std::string label = file.labels.empty() ? "" : file.labels[0];
    const Selection selection = select(file, reader, label);
    builder.add(file, reader, selection, label);
    if (!expected.trained) expected.trained = builder.form;  // so a channel has one unit in all files
  }
  if (builder.log.rows == 0) {
    throw Error(fmt::format("found no recordings in {}: they are text files with rows of numbers, such as CSV{}",
                            list_text(input.paths),
                            listing.strays.empty() ? "" : ". Left out " + list_text(listing.strays)));
  }
  if (!never_seen.empty())
    throw Error(fmt::format("no recording has a column {} for --ignore", quote(*never_seen.begin())));
  if (!listing.strays.empty()) {
    builder.log.notes.push_back(fmt::format("left out {} with no samples: {}",
                                            count_text(listing.strays.size(), "file"), list_text(listing.strays)));
  }
  note_files(builder.files_by_note, builder.log.notes);
  return builder;
}

/// What the first file's columns are called, and which are text.
struct FirstFile {
  std::vector<std::string> names;
  bool has_header = true;
  Selection selection;

  [[nodiscard]] std::string name(std::optional<std::size_t> column) const { return column ? names[*column] : ""; }
};

void note_assumptions(const FirstFile& first, const Roles& roles, std::vector<std::string>& notes) {
  if (roles.recording.empty() && first.selection.recording) {
    notes.push_back(
        fmt::format("a new value of {} starts a new recording", quote(first.name(first.selection.recording))));
  }
  for (const std::size_t column : first.selection.texts) {
    notes.push_back(fmt::format("left out {}: it is text. To use it, give it to --target, --recording or --group",
                                quote(first.names[column])));
  }
}

/// The names of the targets. A column that is only named like one gives way to the paths, where those say as much.
std::vector<std::string> settle_targets(const FirstFile& first, const Roles& roles, LogBuilder& builder) {
  std::vector<std::string> names;
  names.reserve(first.selection.targets.size());
  for (const std::size_t column : first.selection.targets) names.push_back(first.names[column]);
  if (!roles.targets.empty()) return names;
  if (builder.targets[0].label.empty() && names.empty()) throw Error("name the column to predict with --target");
  if (!paths_explain_columns(builder.targets)) {
    if (first.selection.label_may_be_channel && std::ranges::any_of(builder.targets, [&](const FileTargets& file) {
          return file.label != builder.targets[0].label;
        })) {
      throw Error(
          fmt::format("the labels may be the numbers in the column {}, or come from the paths. Give the column to "
                      "--target; or to --ignore, or with the other channels to --channel",
                      quote(names[0])));
    }
    builder.log.notes.push_back(fmt::format("the labels are taken from the column {}", quote(names[0])));
    return names;
  }
  if (!names.empty())
    builder.log.notes.push_back(fmt::format("left out {}: the paths give the labels", quote(names[0])));
  for (FileTargets& file : builder.targets) file.columns.clear();
  return {path_target};
}

/// The unused columns that reading for the model would otherwise take: as the time, or by their order as channels.
std::vector<std::string> columns_to_ignore(const FirstFile& first, const Roles& roles, const Description& description) {
  const RecordingColumns& used = *description.recordings;
  const tables::NameIndex given(roles.ignored);
  std::vector<std::string> ignored;
  for (const std::string& name : first.names) {
    const bool is_unused = name != used.time && name != used.recording && name != used.group &&
                           std::ranges::count(used.channels, name) + std::ranges::count(description.targets, name) == 0;
    if (first.has_header ? given.find(name) && timeline::hints_at_time(name) : is_unused) ignored.push_back(name);
  }
  return ignored;
}

/// The first of the path's labels that the model can have, if any.
std::optional<std::string> known_label(const DataFile& file, const Description& description,
                                       const tables::NameIndex& classes) {
  const bool regresses_on_paths = description.classes.empty() && description.targets == std::vector{path_target};
  for (const std::string& label : file.labels) {
    if (classes.find(label) || (regresses_on_paths && tables::parse_number(label, {}))) return label;
  }
  return std::nullopt;
}

TrainingLog read_with_first_file(const Input& input, std::optional<Task> task, std::optional<FirstFile>& first) {
  LogBuilder builder =
      read_files(input, {input.roles.targets}, [&](const DataFile&, const tables::TableReader& reader, std::string&) {
        Selection selection = select_for_training(reader, input.roles, task);
        if (!first) first = {reader.layout().names, reader.layout().has_header, selection};
        return selection;
      });
  note_assumptions(*first, input.roles, builder.log.notes);
  TrainingLog result;
  Description& description = result.description;
  description.form = builder.form.value();
  if (task != Task::none) {
    description.targets = settle_targets(*first, input.roles, builder);
    if (input.roles.targets.empty() && !task) task = Task::classify;
    result.task = add_training_targets(builder.targets, task, description, builder.log);
  }
  RecordingColumns& columns = description.recordings.emplace();
  columns.recording = first->name(first->selection.recording);
  columns.group = first->name(first->selection.group);
  result.log = std::move(builder.log);
  return result;
}

}  // namespace

TrainingLog read_training_log(const Input& input, std::optional<Task> task) {
  std::optional<FirstFile> first;
  TrainingLog read = read_with_first_file(input, task, first);
  Description all_used = read.description;
  for (const timeline::Series& series : read.log.columns) all_used.recordings->channels.push_back(series.name);
  if (read.log.time) all_used.recordings->time = read.log.time->name;
  read.description.recordings->ignored = columns_to_ignore(*first, input.roles, all_used);
  return read;
}

TrainingRecordings read_for_training(const Input& input, std::optional<Task> task,
                                     const timeline::WindowRequest& window) {
  std::optional<FirstFile> first;
  TrainingLog read = read_with_first_file(input, task, first);
  TrainingRecordings result{timeline::cut_for_training(std::move(read.log), window), read.description, read.task};
  RecordingColumns& columns = result.description.recordings.emplace(result.timeline.columns);
  columns.recording = read.description.recordings->recording;
  columns.group = read.description.recordings->group;
  columns.ignored = columns_to_ignore(*first, input.roles, result.description);
  return result;
}

timeline::Timeline read_for_model(const Input& input, const Description& description, const WindowOptions& window,
                                  tables::Targets targets) {
  return timeline::cut_for_model(read_model_log(input, description, targets), *description.recordings, window);
}

timeline::Log read_model_log(const Input& input, const Description& description, tables::Targets targets) {
  const bool needs_targets = targets != tables::Targets::unused;
  const std::size_t given = input.roles.targets.size();
  if (needs_targets && given != 0 && given != description.targets.size()) {
    throw Error(
        fmt::format("the model has {} target columns, and --target names {}", description.targets.size(), given));
  }
  const tables::NameIndex classes(description.classes);
  bool any_has_target = false;
  LogBuilder builder = read_files(
      input, {description.recordings->channels, description.form},
      [&](const DataFile& file, const tables::TableReader& reader, std::string& label) {
        const std::optional<std::string> known = known_label(file, description, classes);
        if (known) label = *known;
        Selection selection = select_for_model(reader, input.roles, description, needs_targets, known.has_value());
        if (needs_targets && description.targets.size() > 1 && selection.targets.size() != description.targets.size()) {
          throw Error(fmt::format("{} lacks one of the targets {}", reader.file(), list_text(description.targets)));
        }
        any_has_target = any_has_target || known || !selection.targets.empty();
        return selection;
      });
  if (needs_targets && !any_has_target) {
    throw Error(fmt::format(
        "{} has no column {} for the target (--target names another), and its path gives {}", builder.targets[0].file,
        quote(description.targets[0]),
        description.classes.empty() ? "no number" : "none of the classes " + list_text(description.classes)));
  }
  if (needs_targets) add_model_targets(builder.targets, description, targets, builder.log);
  return std::move(builder.log);
}

}  // namespace sapwood::recordings
