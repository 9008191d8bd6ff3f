#include "host/table/training_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/core/error.hpp"
#include "host/model/describe.hpp"
#include "host/table/vocabulary.hpp"

namespace sapwood::tables {
namespace {

constexpr std::size_t few_classes = 20;
constexpr std::size_t rows_a_class = 5;

/// What each column of the file is read as, and for.
struct Selection {
  std::vector<Reading> readings;
  /// As the model will have them.
  std::vector<std::string> names;
  std::vector<std::size_t> features;
  std::vector<std::size_t> targets;
  std::optional<std::size_t> weight;
  std::optional<std::size_t> group;
};

/// pandas writes its index with no name, and calls that "Unnamed: 0" when it reads the file back. R calls it "...1".
bool is_index(const std::vector<std::string>& names, std::size_t column) {
  const auto unnamed = [](const std::string& name) {
    return name.empty() || name.starts_with("Unnamed: 0") || name == "...1";
  };
  return column < 2 && unnamed(names[0]) && unnamed(names[column]);
}

void assign_roles(const TableReader& reader, const ColumnRoles& roles, std::optional<Task> task, Selection& selection) {
  std::vector<std::string_view> taken(selection.names.size());
  const auto claim = [&](const std::string& name, std::string_view option, Reading reading) {
    const std::size_t column = reader.require(name, fmt::format("for {}", option));
    if (!taken[column].empty() && (taken[column] != option || option == "--target")) {
      throw Error(fmt::format("the column {} is given to {} and again to {}", quote(name), taken[column], option));
    }
    taken[column] = option;
    selection.readings[column] = reading;
    return column;
  };
  const Reading target = !task ? Reading::target : task == Task::classify ? Reading::texts : Reading::doubles;
  for (const std::string& name : roles.targets) selection.targets.push_back(claim(name, "--target", target));
  if (!roles.weight.empty()) selection.weight = claim(roles.weight, "--weight", Reading::doubles);
  if (!roles.group.empty()) selection.group = claim(roles.group, "--group", Reading::texts);
  for (const std::string& name : roles.ignored) claim(name, "--ignore", Reading::skip);
  for (const std::string& name : roles.categorical) claim(name, "--categorical", Reading::texts);
  for (std::size_t column = 0; column < taken.size(); ++column) {
    if (taken[column].empty() || taken[column] == "--categorical") selection.features.push_back(column);
  }
}

void follow(const TableReader& reader, const Description& earlier, Selection& selection) {
  std::vector<std::size_t> ranks(selection.names.size(), SIZE_MAX);
  for (std::size_t f = 0; f < earlier.features.size(); ++f) {
    const auto column = reader.find(earlier.features[f].name);
    if (!column || !std::ranges::binary_search(selection.features, *column)) continue;
    ranks[*column] = f;
    selection.names[*column] = earlier.features[f].name;
    selection.readings[*column] = earlier.features[f].categories.empty() ? Reading::floats : Reading::texts;
  }
  std::ranges::stable_sort(selection.features, {}, [&](std::size_t column) { return ranks[column]; });
  for (const std::string& name : earlier.targets) {
    if (const auto column = reader.find(name)) selection.names[*column] = name;
  }
}

Selection select(const TableReader& reader, const ColumnRoles& roles, std::optional<Task> task,
                 std::vector<std::string>& notes) {
  Selection selection{{}, reader.layout().names, {}, {}, {}, {}};
  selection.readings.assign(selection.names.size(), Reading::feature);
  assign_roles(reader, roles, task, selection);
  std::erase_if(selection.features, [&](std::size_t column) {
    const std::string& name = selection.names[column];
    if (is_index(selection.names, column)) {
      notes.push_back(fmt::format("left out column {}: it is an unnamed index", column + 1));
      selection.readings[column] = Reading::skip;
      return true;
    }
    if (!name.empty() && !reader.find(name)) reader.refuse_duplicate(name);
    return false;
  });
  return selection;
}

/// `column` was read as Reading::target.
Task task_of(const Column& column, const std::string& file) {
  if (!column.is_text()) return Task::regress;
  refuse_stray_words(column);
  return infer_task(vocabulary_of(column), column.name(), file);
}

/// They are not joined, since a and A may well be two classes.
void note_look_alikes(const std::string& column, const std::vector<std::string>& names,
                      std::vector<std::string>& notes) {
  if (const auto pair = NameIndex(names).look_alikes()) {
    notes.push_back(fmt::format("{} and {} in {} are taken as different; if they are not, spell them alike",
                                quote(names[pair->first]), quote(names[pair->second]), quote(column)));
  }
}

void read_targets(Table& table, const Selection& selection, TrainingTable& result) {
  for (const std::size_t index : selection.targets) {
    Column& column = table.columns[index];
    result.description.targets.push_back(selection.names[index]);
    if (result.task == Task::regress) {
      column.to_doubles();
      continue;
    }
    const std::vector<std::string>& classes = result.description.classes = vocabulary_of(column).names;
    result.rows.n_classes = static_cast<std::uint32_t>(classes.size());
    recode(column, classes, NAN);
    note_doubtful_classes(classes, column.name(), result.rows.notes);
  }
}

bool is_identifier(const Column& column, const Vocabulary& values) {
  const std::size_t count = values.names.size();
  if (count > format::max_categories) return 2 * count > values.cells || column.overflowed();
  return count >= 10 && 10 * count > 9 * values.cells;
}

/// The categories of a text column; none if it is left out.
std::vector<std::string> read_categories(Column& column, bool asked_for, const std::string& file,
                                         std::vector<std::string>& notes) {
  Vocabulary values = vocabulary_of(column);
  if (values.names.empty()) {
    if (!column.name().empty()) notes.push_back(fmt::format("left out {}: it has no values", quote(column.name())));
    return {};
  }
  if (!asked_for && is_identifier(column, values)) {
    notes.push_back(
        fmt::format("left out {}: it is text that seldom repeats, like an identifier", quote(column.name())));
    return {};
  }
  if (values.names.size() > format::max_categories) {
    throw Error(
        fmt::format("{}: the column {} has {} categories, and the limit is {}. Join the rare ones, or leave it "
                    "out with --ignore",
                    file, quote(column.name()), values.names.size(), format::max_categories));
  }
  std::ranges::sort(values.names);
  recode(column, values.names, NAN);
  note_look_alikes(column.name(), values.names, notes);
  return std::move(values.names);
}

void require_finite(Column& column, const RowLines& lines, const std::vector<bool>& keep) {
  const std::span<const float> values = column.floats().span();
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (!std::isinf(values[row]) || !keep[row]) continue;
    throw Error(column.place(lines.line_of(row)) +
                ": the number is infinite, or beyond float32's 3.4e38. Correct the cell, or empty it");
  }
}

void read_features(Table& table, const Selection& selection, const std::vector<bool>& keep, const std::string& file,
                   TrainingTable& result) {
  std::vector<std::string>& notes = result.rows.notes;
  for (const std::size_t index : selection.features) {
    Column& column = table.columns[index];
    if (column.name().empty() && (!column.is_text() || !vocabulary_of(column).names.empty())) {
      throw Error(
          fmt::format("{}: column {} has values but no name. Name it; or, if the first row is a title, use "
                      "--skip-rows",
                      file, index + 1));
    }
    const bool asked_for = selection.readings[index] == Reading::texts;
    if (!asked_for) refuse_stray_words(column);
    require_finite(column, table.lines, keep);
    if (result.rows.count != table.rows) column.keep_rows(keep);
    FeatureDescription feature{selection.names[index], {}, {}};
    if (column.is_text()) {
      feature.categories = read_categories(column, asked_for, file, notes);
      if (feature.categories.empty()) continue;
    } else if (column.merges_values()) {
      notes.push_back(fmt::format("{} has values that float32 cannot tell apart; subtract an offset to keep them",
                                  quote(column.name())));
    }
    result.rows.add_feature(column.floats(), column.is_text());
    result.description.features.push_back(std::move(feature));
  }
}

}  // namespace

Task infer_task(const Vocabulary& values, const std::string& target, const std::string& file) {
  const std::size_t count = values.names.size();
  if (values.numbers.empty()) {
    if (count <= 100 || 2 * count <= values.cells) return Task::classify;
    throw Error(
        fmt::format("{}: the target {} has {} different texts in {} rows, like an identifier. If they are "
                    "classes, use --task classify",
                    file, quote(target), count, values.cells));
  }
  const auto is_whole = [](double x) { return std::isfinite(x) && x == std::floor(x); };
  if (!std::ranges::all_of(values.numbers, is_whole)) return Task::regress;
  if (count <= few_classes && values.cells >= rows_a_class * count) return Task::classify;
  const double least = values.numbers.front();
  const bool gapless = (least == 0 || least == 1) && values.numbers.back() - least + 1 == static_cast<double>(count);
  if (count > few_classes && !gapless) return Task::regress;
  throw Error(
      fmt::format("{}: the target {} has {} different whole numbers in {} rows, which may be classes or "
                  "amounts. Say which, with --task classify or --task regress",
                  file, quote(target), count, values.cells));
}

void note_doubtful_classes(const std::vector<std::string>& classes, const std::string& target,
                           std::vector<std::string>& notes) {
  note_look_alikes(target, classes, notes);
  for (const std::string& label : classes) {
    if (!is_missing(label)) continue;
    notes.push_back(fmt::format("{} is taken as a class; empty the cells that have no label", quote(label)));
  }
}

TrainingTable read_training_table(TableReader& reader, const ColumnRoles& roles, std::optional<Task> task,
                                  const Description* earlier) {
  TrainingTable result;
  Rows& rows = result.rows;
  Selection selection = select(reader, roles, task, rows.notes);
  if (earlier != nullptr) follow(reader, *earlier, selection);
  Table table = reader.read(selection.readings);
  if (table.rows == 0) throw Error(fmt::format("{} has a header but no rows", reader.file()));

  result.task = task ? *task : task_of(table.columns[selection.targets.at(0)], reader.file());
  read_targets(table, selection, result);
  const std::vector<bool> keep = rows_with_targets(table, selection.targets, rows.notes);
  rows.count = static_cast<std::uint32_t>(std::count(keep.begin(), keep.end(), true));
  if (rows.count == 0) throw Error(fmt::format("{}: no row has a target", reader.file()));
  if (selection.weight) rows.weights = take_weights(table.columns[*selection.weight], table.lines, keep);
  if (selection.group) rows.groups = take_groups(table.columns[*selection.group], table.lines, keep);
  for (const std::size_t index : selection.targets) {
    table.columns[index].keep_rows(keep);
    rows.add_target(table.columns[index]);
  }

  read_features(table, selection, keep, reader.file(), result);
  if (rows.categorical.empty()) {
    std::string message = fmt::format("{} has no column to use as a feature", reader.file());
    for (const std::string& note : rows.notes) message += "; " + note;
    throw Error(message);
  }
  measure_ranges(result.description, rows.dataset().features);
  return result;
}

}  // namespace sapwood::tables
