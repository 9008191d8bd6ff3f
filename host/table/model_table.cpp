#include "host/table/model_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/core/error.hpp"
#include "host/core/text.hpp"
#include "host/model/fingerprint.hpp"
#include "host/table/vocabulary.hpp"

namespace sapwood::tables {
namespace {

using Columns = std::vector<std::size_t>;

/// Where the model's columns have numbers for names: the column for one, if this table has all that training's had, or
/// all but the targets.
std::optional<std::size_t> find_numbered(const TableReader& reader, const Description& description,
                                         const std::string& name) {
  const double number = parse_number(name, {}).value_or(0);
  const auto is_before = [&](const std::string& target) { return parse_number(target, {}) < number; };
  const std::size_t width = reader.layout().names.size();
  const bool lacks_targets = width != description.form.columns;
  if (lacks_targets && (width + description.targets.size() != description.form.columns ||
                        std::ranges::count(description.targets, name) != 0))
    return std::nullopt;
  const double column =
      number - 1 - static_cast<double>(lacks_targets ? std::ranges::count_if(description.targets, is_before) : 0);
  return column >= 0 && column < static_cast<double>(width) ? std::optional(static_cast<std::size_t>(column))
                                                            : std::nullopt;
}

Columns features_by_position(const TableReader& reader, std::size_t count, const ColumnRoles& roles) {
  const std::vector<std::string>& names = reader.layout().names;
  std::vector<bool> other(names.size());
  for (const std::string& name : roles.targets) other[reader.require(name, "for --target")] = true;
  for (const std::string& name : roles.ignored) other[reader.require(name, "for --ignore")] = true;
  if (!roles.weight.empty()) other[reader.require(roles.weight, "for --weight")] = true;
  if (!roles.group.empty()) other[reader.require(roles.group, "for --group")] = true;
  Columns columns;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (!other[column] && !names[column].empty()) columns.push_back(column);
  }
  if (columns.size() == count) return columns;
  throw Error(
      fmt::format("{}: with no names to go by, columns are taken in order, but there are {} for the model's {} "
                  "features. Name the others with --target and --ignore",
                  reader.file(), columns.size(), count));
}

Columns find_features(const TableReader& reader, const Description& description, bool model_is_named,
                      const ColumnRoles& roles) {
  const bool is_numbered = description.form.columns != 0;
  const auto has_role = [&](const std::string& name) {
    return std::ranges::count(roles.targets, name) + std::ranges::count(roles.ignored, name) != 0;
  };
  Columns columns;
  for (const FeatureDescription& feature : description.features) {
    const auto column = is_numbered ? find_numbered(reader, description, feature.name) : reader.find(feature.name);
    const bool must_have_name = model_is_named && !is_numbered && reader.layout().has_header;
    if (!must_have_name && (!column || has_role(reader.layout().names[*column]))) {
      return features_by_position(reader, description.features.size(), roles);
    }
    columns.push_back(column ? *column : reader.require(feature.name, "for the model's feature"));
  }
  return columns;
}

void check_fingerprint(const TableReader& reader, const Columns& features, std::uint64_t fingerprint) {
  std::vector<std::string> names;
  for (const std::size_t column : features) names.push_back(reader.layout().names[column]);
  if (!reader.layout().has_header || is_for_columns(fingerprint, names)) return;
  throw Error(
      fmt::format("{}: the model is stripped, and was made for other columns than {}, another order of them, or "
                  "categories. Use the file from before stripping, which has the names",
                  reader.file(), list_text(names)));
}

Columns find_targets(const TableReader& reader, const Description& description, const ColumnRoles& roles) {
  const bool given = !roles.targets.empty();
  if (given && roles.targets.size() != description.targets.size()) {
    throw Error(fmt::format("the model has {} target columns, and --target names {}", description.targets.size(),
                            roles.targets.size()));
  }
  Columns columns;
  for (const std::string& name : given ? roles.targets : description.targets) {
    const auto numbered =
        given || description.form.columns == 0 ? std::nullopt : find_numbered(reader, description, name);
    columns.push_back(numbered
                          ? *numbered
                          : reader.require(name, given ? "for --target" : "for the target (--target names another)"));
  }
  return columns;
}

void read_labels(Column& column, const std::vector<std::string>& classes, Targets targets, Rows& rows) {
  rows.n_classes = static_cast<std::uint32_t>(classes.size());
  const Unknown unknown = recode(column, classes, static_cast<float>(classes.size()));
  if (unknown.cells == 0 || targets == Targets::open) return;
  const std::string fault = fmt::format("{}: {} is not one of the model's classes",
                                        column.place(unknown.first->first_line), quote(unknown.first->text));
  if (targets == Targets::known) throw Error(fmt::format("{}, which are {}", fault, list_text(classes)));
  rows.notes.push_back(fmt::format("{}; such rows, {} in all, count as wrong", fault, unknown.cells));
}

void read_categories(Column& column, const std::vector<std::string>& categories, Rows& rows) {
  const Unknown unknown = recode(column, categories, NAN);
  if (unknown.cells == 0) return;
  const std::string fault = fmt::format("{}: the category {} was not seen in training",
                                        column.place(unknown.first->first_line), quote(unknown.first->text));
  // One cell may well be a new category. A whole column of them is spelled or coded in another way.
  if (unknown.cells > 1 && std::ranges::all_of(column.floats().span(), [](float code) { return std::isnan(code); })) {
    throw Error(
        fmt::format("{}, nor was any other in this column; the categories are {}. Spell them alike, or empty the cells",
                    fault, list_text(categories)));
  }
  rows.notes.push_back(fmt::format("{}; such cells, {} in all, count as missing", fault, unknown.cells));
}

/// A table of normal rows often keeps its column of labels, which an isolation forest then takes for a feature with one
/// value. To be scored against that column, the model gets the value that it knows.
Rows read_with_constant(TableReader& reader, Description description, const ColumnRoles& roles, std::size_t feature) {
  const std::optional<FeatureRange> range = description.features[feature].range;
  if (!range || range->least != range->greatest) {
    throw Error(fmt::format("the model was trained with the labels in {} as a feature; train it again without them",
                            quote(description.targets[0])));
  }
  const auto at = static_cast<std::ptrdiff_t>(feature);
  const bool is_categorical = !description.features[feature].categories.empty();
  description.features.erase(description.features.begin() + at);
  Rows rows = read_model_table(reader, description, true, roles, Targets::open);
  std::fill_n(rows.features.extend(rows.count), rows.count, range->least);
  const std::span<float> values = rows.features.span();
  std::rotate(values.begin() + at * rows.count, values.end() - rows.count, values.end());
  rows.categorical.insert(rows.categorical.begin() + at, is_categorical ? 1 : 0);
  return rows;
}

/// Rows may be grouped by one of the model's features, such as a site or a gear.
Groups groups_by_feature(const Rows& rows, std::uint32_t column, const FeatureDescription& feature) {
  const Matrix features = rows.dataset().features;
  Groups groups;
  std::map<std::string, std::uint32_t> numbers;
  for (std::uint32_t row = 0; row < rows.count; ++row) {
    const auto value = features.at<float>(row, column);
    std::string name = std::isnan(value) ? "(missing)" : fmt::format("{}", value);
    if (!std::isnan(value) && !feature.categories.empty()) name = feature.categories[static_cast<std::size_t>(value)];
    const auto [found, is_new] = numbers.try_emplace(name, static_cast<std::uint32_t>(numbers.size()));
    if (is_new) groups.names.push_back(name);
    groups.numbers.push_back(found->second);
  }
  return groups;
}

/// Finds where the lines that were left out lie among the rows. A spreadsheet saves an empty cell of a lone column as
/// a blank line, which is no row, and the answers would then not line up.
void find_gaps(const Table& table, const std::string& file, Rows& rows) {
  bool minds_blanks = table.columns.size() == 1 && !table.columns[0].is_text() && table.left_out.empty();
  for (std::uint32_t row = 0; row < table.rows && (minds_blanks || rows.gaps.size() < table.left_out.size()); ++row) {
    const std::size_t line = table.lines.line_of(row);
    while (rows.gaps.size() < table.left_out.size() && table.left_out[rows.gaps.size()] < line)
      rows.gaps.push_back(row);
    if (!minds_blanks || row + 1 == table.rows || table.lines.line_of(row + 1) == line + 1) continue;
    rows.notes.push_back(
        fmt::format("{}, line {}: blank lines are not rows; write NA for a missing value", file, line + 1));
    minds_blanks = false;
  }
  rows.gaps.resize(table.left_out.size(), static_cast<std::uint32_t>(table.rows));
}

}  // namespace

TableReader open_for_model(Source source, const TableOptions& options, const Description& description) {
  return open_for_training(std::move(source), options, {description.targets}, &description);
}

Rows read_model_table(TableReader& reader, const Description& description, bool model_is_named,
                      const ColumnRoles& roles, Targets targets, std::uint64_t fingerprint) {
  for (std::size_t f = 0; f < description.features.size(); ++f) {
    const bool holds_labels = targets == Targets::open && description.features[f].name == description.targets.at(0);
    if (holds_labels) return read_with_constant(reader, description, roles, f);
  }
  std::vector<Reading> readings(reader.layout().names.size(), Reading::skip);
  const auto claim = [&](std::size_t column, Reading reading) {
    if (readings[column] != Reading::skip) {
      throw Error(
          fmt::format("{}: the column {} would have to serve as two of the features, targets, weights and groups",
                      reader.file(), quote(reader.layout().names[column])));
    }
    readings[column] = reading;
    return column;
  };
  const Columns features = find_features(reader, description, model_is_named, roles);
  if (!model_is_named && fingerprint != 0) {
    check_fingerprint(reader, features, fingerprint);
    // Its classes are numbered from 0, so other labels would be scored against the wrong ones.
    if (targets == Targets::scored) targets = Targets::known;
  }
  for (std::size_t f = 0; f < features.size(); ++f) {
    claim(features[f], description.features[f].categories.empty() ? Reading::floats : Reading::texts);
  }
  const bool classify = !description.classes.empty();
  const Columns outputs = targets == Targets::unused ? Columns() : find_targets(reader, description, roles);
  for (const std::size_t column : outputs) claim(column, classify ? Reading::texts : Reading::doubles);
  std::optional<std::size_t> weight;
  if (targets != Targets::unused && !roles.weight.empty())
    weight = claim(reader.require(roles.weight, "for --weight"), Reading::doubles);
  std::optional<std::size_t> group;
  if (!roles.group.empty()) group = reader.require(roles.group, "for --group");
  const auto group_feature =
      static_cast<std::uint32_t>(std::ranges::find(features, group.value_or(SIZE_MAX)) - features.begin());
  const bool group_is_feature = group_feature < features.size();
  if (group && !group_is_feature) claim(*group, Reading::texts);

  std::vector<std::string> names = reader.layout().names;
  for (std::size_t f = 0; f < features.size(); ++f) names[features[f]] = description.features[f].name;
  for (std::size_t i = 0; i < outputs.size(); ++i) names[outputs[i]] = description.targets[i];
  Table table = reader.read(readings, names);
  Rows rows;
  find_gaps(table, reader.file(), rows);
  if (classify && !outputs.empty()) {
    table.drop_cut_labels(outputs[0], description.classes);
    read_labels(table.columns[outputs[0]], description.classes, targets, rows);
  }
  rows.take_answers(table, outputs, weight, group_is_feature ? std::nullopt : group);
  if (rows.count == 0 && !outputs.empty()) throw Error(fmt::format("{} has no row with a target", reader.file()));
  for (std::size_t f = 0; f < features.size(); ++f) {
    Column& column = table.columns[features[f]];
    if (column.is_text()) read_categories(column, description.features[f].categories, rows);
    rows.add_feature(column.floats(), column.is_text());
  }
  if (group_is_feature) rows.groups = groups_by_feature(rows, group_feature, description.features[group_feature]);
  return rows;
}

}  // namespace sapwood::tables
