#include "host/table/training_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/core/error.hpp"
#include "host/model/describe.hpp"
#include "host/timeline/column_names.hpp"

namespace sapwood::tables {
namespace {

constexpr std::size_t few_classes = 20;
constexpr std::size_t rows_a_class = 5;
constexpr const char* holds_dates = "it holds dates or times. To keep it, use --feature";

/// What each column of the file is read as, and for.
struct Selection {
  std::vector<Reading> readings;
  /// As the model will have them.
  std::vector<std::string> names;
  std::vector<std::size_t> features;
  /// Whether the user or the earlier model says that a column is a feature.
  std::vector<bool> is_chosen;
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
  for (const auto& option : taken) selection.is_chosen.push_back(option == "--categorical");
  for (const std::string& name : roles.features) {
    const std::size_t column = reader.require(name, "for --feature");
    if (selection.is_chosen[column]) continue;
    const std::vector<ColumnShape>& shapes = reader.layout().shape.columns;
    claim(name, "--feature",
          column < shapes.size() && shapes[column].unit == time_unit ? Reading::floats : Reading::feature);
    selection.is_chosen[column] = true;
  }
  for (std::size_t column = 0; column < taken.size(); ++column) {
    if (taken[column].empty() || selection.is_chosen[column]) selection.features.push_back(column);
  }
}

void follow(const TableReader& reader, const Description& earlier, Selection& selection) {
  std::vector<std::size_t> ranks(selection.names.size(), SIZE_MAX);
  for (std::size_t f = 0; f < earlier.features.size(); ++f) {
    const auto column = reader.find(earlier.features[f].name);
    if (!column || !std::ranges::binary_search(selection.features, *column)) continue;
    ranks[*column] = f;
    selection.is_chosen[*column] = true;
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
  Selection selection{{}, reader.layout().names, {}, {}, {}, {}, {}};
  selection.readings.assign(selection.names.size(), Reading::feature);
  assign_roles(reader, roles, task, selection);
  std::erase_if(selection.features, [&](std::size_t column) {
    const std::string& name = selection.names[column];
    if (is_index(selection.names, column) && !selection.is_chosen[column]) {
      notes.push_back(fmt::format("left out column {}: it is an unnamed index", column + 1));
      selection.readings[column] = Reading::skip;
      return true;
    }
    if (!name.empty() && !reader.find(name)) reader.refuse_duplicate(name);
    return false;
  });
  return selection;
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
      column.to_numbers();
      continue;
    }
    const std::vector<std::string>& classes = result.description.classes = vocabulary_of(column).names;
    result.rows.n_classes = static_cast<std::uint32_t>(classes.size());
    recode(column, classes, NAN);
    note_doubtful_classes(classes, column.name(), result.rows.notes);
  }
}

/// Why a column of texts is no feature, or nothing if it is one.
std::string objection_to_texts(const Column& column, bool is_chosen) {
  const Vocabulary values = vocabulary_of(column);
  const std::size_t count = values.names.size();
  if (count == 0) return "it has no values";
  if (is_chosen) return {};
  // A date that is missing may be spelled in any way, like NaT or unknown.
  std::size_t dates = 0;
  std::size_t cells = 0;
  for (const Text& text : std::span(column.texts()).first(std::min<std::size_t>(column.texts().size(), 1000))) {
    dates += is_date(text.text) ? text.count : 0;
    cells += is_missing(text.text) ? 0 : text.count;
  }
  if (10 * dates > 9 * cells) return holds_dates;
  const bool seldom_repeats = count > format::max_categories ? 2 * count > values.cells || column.overflowed()
                                                             : count >= 10 && 10 * count > 9 * values.cells;
  return seldom_repeats ? "it is text that seldom repeats, like an identifier" : "";
}

/// Takes out of the features what only names or counts the rows. Trees would learn the rows' order from it.
void leave_out_features(const Table& table, Selection& selection, const std::string& file,
                        std::vector<std::string>& notes) {
  const auto leave_out = [&](auto objection_to) {
    std::erase_if(selection.features, [&](std::size_t index) {
      const Column& column = table.columns[index];
      const std::string objection = objection_to(column, selection.is_chosen[index]);
      if (!objection.empty() && !column.name().empty())
        notes.push_back(fmt::format("left out {}: {}", quote(column.name()), objection));
      return !objection.empty();
    });
  };
  leave_out([&](const Column& column, bool is_chosen) {
    if (column.name().empty() && (!column.is_text() || !vocabulary_of(column).names.empty())) {
      throw Error(
          fmt::format("{}: column {} has values but no name. Name it; or, if the first row is a title, use --skip-rows",
                      file, &column - table.columns.data() + 1));
    }
    return column.is_text() ? objection_to_texts(column, is_chosen) : "";
  });
  if (selection.features.size() < 2) return;
  leave_out([](const Column& column, bool is_chosen) {
    if (is_chosen) return "";
    // Dates like 20240301, 10/03 or a Unix time show only by their column's name.
    if (is_one_of(column.name(), {"date", "datetime", "timestamp"})) return holds_dates;
    const bool is_order = column.trend().rises() && timeline::names_the_order(column.name());
    return is_order ? "it goes with the rows' order, like a row number or a clock. To keep it, use --feature" : "";
  });
  for (const std::size_t index : selection.features) {
    if (selection.features.size() < 2 || selection.is_chosen[index] || !table.columns[index].trend().counts()) continue;
    throw Error(
        fmt::format("{}: the column {} counts up by 1. If it numbers the rows, give it to --ignore; if it is a value "
                    "that was swept, to --feature",
                    file, quote(table.columns[index].name())));
  }
}

std::vector<std::string> read_categories(Column& column, const std::string& file, std::vector<std::string>& notes) {
  std::vector<std::string> names = vocabulary_of(column).names;
  if (names.size() > format::max_categories) {
    throw Error(
        fmt::format("{}: the column {} has {} categories, and the limit is {}. Join the rare ones, or leave it "
                    "out with --ignore",
                    file, quote(column.name()), names.size(), format::max_categories));
  }
  std::ranges::sort(names);
  recode(column, names, NAN);
  note_look_alikes(column.name(), names, notes);
  return names;
}

void read_features(Table& table, const Selection& selection, const std::string& file, TrainingTable& result) {
  for (const std::size_t index : selection.features) {
    Column& column = table.columns[index];
    const std::span<const float> values = column.floats().span();
    if (const auto at = std::ranges::find_if(values, [](float x) { return std::isinf(x); }); at != values.end()) {
      throw Error(column.place(table.lines.line_of(static_cast<std::size_t>(at - values.begin()))) +
                  ": the number is infinite, or beyond float32's 3.4e38. Correct the cell, or empty it");
    }
    FeatureDescription feature{selection.names[index], {}, {}};
    if (column.is_text()) feature.categories = read_categories(column, file, result.rows.notes);
    if (column.trend().merges()) {
      result.rows.notes.push_back(fmt::format(
          "{} has values that float32 cannot tell apart; subtract an offset to keep them", quote(column.name())));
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
  // Classes are numbered from 0 or 1, and a file may lack some of them.
  const double least = values.numbers.front();
  const double absent = values.numbers.back() - least + 1 - static_cast<double>(count);
  const bool are_numbered = absent <= 0
                                ? least >= 0 && least <= (count <= 256 ? 2 : 1)
                                : least >= 0 && least <= 2 && count <= 256 && 4 * absent <= static_cast<double>(count);
  if (count > few_classes && !are_numbered) return Task::regress;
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

TableReader open_for_training(Source source, const TableOptions& options, const ColumnRoles& roles,
                              const Description* earlier) {
  Expectation expected{earlier != nullptr ? earlier->feature_names() : roles.ignored};
  expected.names.insert(expected.names.end(), roles.targets.begin(), roles.targets.end());
  for (const std::string& name : roles.categorical) expected.categories.try_emplace(name);
  if (earlier != nullptr) {
    expected.trained = earlier->form;
    for (const FeatureDescription& feature : earlier->features) {
      if (!feature.categories.empty()) expected.categories[feature.name] = feature.categories;
    }
  }
  return {std::move(source), options, std::move(expected)};
}

TrainingTable read_training_table(TableReader& reader, const ColumnRoles& roles, std::optional<Task> task,
                                  const Description* earlier) {
  TrainingTable result;
  Rows& rows = result.rows;
  Selection selection = select(reader, roles, task, rows.notes);
  if (earlier != nullptr) follow(reader, *earlier, selection);
  Table table = reader.read(selection.readings, selection.names);
  if (table.rows == 0) throw Error(fmt::format("{} has a header but no rows", reader.file()));
  if (!reader.layout().has_header) table.form.columns = table.columns.size();
  result.description.form = earlier != nullptr ? earlier->form : table.form;

  result.task = task.value_or(Task::regress);
  if (const Column* target = task ? nullptr : &table.columns[selection.targets.at(0)]; target && target->is_text()) {
    result.task = infer_task(vocabulary_of(*target), target->name(), reader.file());
  }
  if (result.task == Task::classify) table.drop_cut_labels(selection.targets.at(0));
  read_targets(table, selection, result);
  rows.take_answers(table, selection.targets, selection.weight, selection.group);
  if (rows.count == 0) throw Error(fmt::format("{}: no row has a target", reader.file()));

  leave_out_features(table, selection, reader.file(), rows.notes);
  read_features(table, selection, reader.file(), result);
  if (rows.categorical.empty()) {
    std::string message = fmt::format("{} has no column to use as a feature", reader.file());
    for (const std::string& note : rows.notes) message += "; " + note;
    throw Error(message);
  }
  measure_ranges(result.description, rows.dataset().features);
  return result;
}

}  // namespace sapwood::tables
