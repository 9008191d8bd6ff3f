#include "host/recordings/log_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/core/error.hpp"
#include "host/table/vocabulary.hpp"
#include "host/timeline/column_names.hpp"

namespace sapwood::recordings {
namespace {

/// Follows a column of texts down its rows. An empty cell continues the value above it.
class Runs {
 public:
  Runs(tables::Table& table, std::optional<std::size_t> column) : column_(column ? &table.columns[*column] : nullptr) {}

  /// Whether `row`, which is the next, has a new value.
  bool changes_at(std::size_t row) {
    if (column_ == nullptr || std::isnan(column_->floats().span()[row])) return false;
    const tables::Text* text = &column_->texts()[static_cast<std::size_t>(column_->floats().span()[row])];
    return std::exchange(text_, text) != text;
  }
  [[nodiscard]] std::string value() const { return text_ != nullptr ? text_->text : ""; }

 private:
  tables::Column* column_;
  const tables::Text* text_ = nullptr;
};

/// Whether every file must have the column. A time, a counter or a subject's number may be in only some.
bool is_surely_channel(const timeline::Series& series) {
  return timeline::hint_of(series.name) == timeline::Hint::none && !series.is_date &&
         !std::ranges::all_of(series.values, [](double value) { return std::isnan(value); });
}

/// Numbers may yet prove to be amounts, of which one often begins another.
bool holds_labels(const tables::Column& target, const Selection& selection) {
  return selection.readings[selection.targets[0]] == tables::Reading::texts ||
         tables::vocabulary_of(target).numbers.empty();
}

}  // namespace

LogBuilder::LogBuilder(bool several_files) : several_files_(several_files) {
  log.place = [files = files_](std::uint32_t row) {
    const FileLines& file = *(std::ranges::upper_bound(*files, row, {}, &FileLines::first) - 1);
    return fmt::format("{}, line {}", file.path, file.lines.line_of(row - file.first));
  };
}

void LogBuilder::add(const DataFile& file, tables::TableReader& reader, const Selection& selection,
                     const std::string& label) {
  std::vector<std::string> names = reader.layout().names;
  for (const Source& source : selection.sources) names[source.column] = source.name;
  tables::Table table = reader.read(selection.readings, names);
  if (selection.targets.size() == 1 && holds_labels(table.columns[selection.targets[0]], selection)) {
    table.drop_cut_labels(selection.targets[0]);
  }
  for (const std::string& note : table.notes) files_by_note[note].push_back(file.name);
  if (files_->empty()) form = table.form;
  if (table.rows == 0) return;
  if (table.rows > max_rows - log.rows) {
    throw Error(fmt::format("with {}, the recordings have more samples than the limit of {}", reader.file(), max_rows));
  }
  files_->push_back({reader.file(), log.rows, table.lines});
  add_columns(table, selection, reader.layout().has_header);
  add_recordings(table, selection, file.name);
  add_interruptions(table, selection.recording.has_value());
  if (selection.time) {
    if (!log.time) log.time = {table.columns[*selection.time].name()};
    add_values(table.columns[*selection.time], selection.readings[*selection.time], *log.time);
  }
  if (selection.weight) {
    const std::vector<double> weights = table.take_weights(*selection.weight);
    log.weights.insert(log.weights.end(), weights.begin(), weights.end());
  }
  targets.push_back({reader.file(), table.rows, {}, label});
  for (const std::size_t column : selection.targets) targets.back().columns.push_back(std::move(table.columns[column]));

  log.rows += static_cast<std::uint32_t>(table.rows);
  for (timeline::Series& series : log.columns) series.values.resize(log.rows, NAN);
  if (log.time) log.time->values.resize(log.rows, NAN);
}

void LogBuilder::add_values(tables::Column& column, tables::Reading reading, timeline::Series& series) const {
  series.is_date = series.is_date || reading == tables::Reading::times;
  // It began with empty cells. If words follow, as in a column of remarks, it has no values.
  if (column.is_text() && tables::vocabulary_of(column).numbers.empty()) return;
  column.to_numbers();
  std::vector<double> values = std::move(column.doubles());
  series.values.resize(log.rows, NAN);
  if (series.values.empty()) return series.values.swap(values);
  series.values.insert(series.values.end(), values.begin(), values.end());
}

void LogBuilder::add_columns(tables::Table& table, const Selection& selection, bool has_header) {
  if (files_->size() == 1) log.has_names = has_header;
  std::vector<std::string> names;
  names.reserve(log.columns.size());
  for (const timeline::Series& series : log.columns) names.push_back(series.name);
  const tables::NameIndex known(names);
  // Where only some files have a header, the columns can only go by their order.
  const bool in_order = has_header != log.has_names && selection.sources.size() == names.size();
  std::vector<bool> is_present(names.size());
  for (std::size_t i = 0; i < selection.sources.size(); ++i) {
    const Source& source = selection.sources[i];
    std::optional<std::size_t> at = in_order ? i : known.find(source.name);
    if (source.name.empty() && i < names.size() && names[i].empty()) at = i;
    if (at) is_present[*at] = true;
    timeline::Series& series =
        at ? log.columns[*at] : log.columns.emplace_back(timeline::Series{source.name, {}, source.is_chosen});
    add_values(table.columns[source.column], selection.readings[source.column], series);
  }
  const std::string& first = files_->front().path;
  const std::string& last = files_->back().path;
  for (std::size_t at = 0; at < log.columns.size() && files_->size() > 1; ++at) {
    const timeline::Series& series = log.columns[at];
    if ((at < names.size() && is_present[at]) || !is_surely_channel(series)) continue;
    if (at < names.size()) refuse_channel(series.name, first, last);
    refuse_channel(series.name, last, first);
  }
}

void LogBuilder::refuse_channel(const std::string& name, const std::string& with, const std::string& without) const {
  throw Error(
      fmt::format("{} has the channel {}, and {} has not. All recordings need the same channels: leave that one "
                  "out with --ignore, or name them with --channel. If a file is no recording, move it away",
                  with, tables::quote(name), without));
}

void LogBuilder::add_interruptions(const tables::Table& table, bool has_recordings) {
  for (std::size_t row = 1; row < table.rows; ++row) {
    const std::size_t above = table.lines.line_of(row - 1);
    const std::size_t line = table.lines.line_of(row);
    if (line == above + 1) continue;
    const auto count_between = [&](const std::vector<std::size_t>& lines) {
      return static_cast<std::size_t>(std::ranges::lower_bound(lines, line) - std::ranges::upper_bound(lines, above));
    };
    const std::size_t left_out = count_between(table.left_out);
    const auto at = static_cast<std::uint32_t>(log.rows + row);
    // One line is a message or one lost sample, and the samples close up over it.
    if (left_out > 1 || count_between(table.restarts) != 0) log.after_restarts.push_back(at);
    if (line > above + 1 + left_out && !has_recordings) log.after_blanks.push_back(at);
  }
}

void LogBuilder::add_recordings(tables::Table& table, const Selection& selection, const std::string& name) {
  Runs recording(table, selection.recording);
  Runs group(table, selection.group);
  log.is_grouped = log.is_grouped || selection.group;
  for (std::size_t row = 0; row < table.rows; ++row) {
    const auto at = static_cast<std::uint32_t>(log.rows + row);
    const bool recording_changes = recording.changes_at(row);
    if (!group.changes_at(row) && !recording_changes && row != 0) continue;
    if (selection.group && group.value().empty()) throw Error(log.place(at) + ": the group is missing");
    const std::string own = selection.recording ? recording.value() : group.value();
    const auto number = groups_.try_emplace(group.value(), static_cast<std::uint32_t>(groups_.size())).first->second;
    if (number == log.group_names.size()) log.group_names.push_back(group.value());
    log.recordings.push_back({own.empty() ? name : several_files_ ? name + ":" + own : own, at, number});
  }
}

}  // namespace sapwood::recordings
