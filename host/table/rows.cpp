#include "host/table/rows.hpp"

#include <algorithm>
#include <cmath>

#include "host/core/error.hpp"
#include "host/table/vocabulary.hpp"

namespace sapwood::tables {
namespace {

Groups take_groups(Column& column, const RowLines& lines) {
  Groups groups{{}, vocabulary_of(column).names};
  recode(column, groups.names, NAN);
  for (std::size_t row = 0; row < column.floats().size(); ++row) {
    const float group = column.floats().span()[row];
    if (std::isnan(group)) throw Error(column.place(lines.line_of(row)) + ": the group is missing");
    groups.numbers.push_back(static_cast<std::uint32_t>(group));
  }
  return groups;
}

}  // namespace

void Rows::add_feature(FloatBuffer& values, bool is_categorical) {
  if (categorical.empty()) {
    features = std::move(values);
  } else {
    std::ranges::copy(values.span(), features.extend(count));
  }
  values = {};
  categorical.push_back(is_categorical ? 1 : 0);
}

void Rows::take_answers(Table& table, const std::vector<std::size_t>& target_columns, std::optional<std::size_t> weight,
                        std::optional<std::size_t> group) {
  table.drop_unlabelled(target_columns);
  notes.insert(notes.begin(), table.notes.begin(), table.notes.end());
  count = static_cast<std::uint32_t>(table.rows);
  if (weight) weights = table.take_weights(*weight);
  if (group) groups = take_groups(table.columns[*group], table.lines);
  for (const std::size_t index : target_columns) {
    Column column = std::move(table.columns[index]);
    if (n_targets++ == 0) targets.swap(column.doubles());
    targets.insert(targets.end(), column.doubles().begin(), column.doubles().end());
    targets.insert(targets.end(), column.floats().span().begin(), column.floats().span().end());
  }
}

Dataset Rows::dataset() const {
  Dataset data{column_major(features.span().data(), count, static_cast<std::uint32_t>(categorical.size()))};
  if (n_targets != 0) data.targets = column_major(targets.data(), count, n_targets);
  data.n_classes = n_classes;
  if (!weights.empty()) data.weights = column(weights.data(), count);
  if (std::ranges::count(categorical, 1) != 0) data.categorical = categorical.data();
  return data;
}

}  // namespace sapwood::tables
