#include "host/table/rows.hpp"

#include <algorithm>
#include <cmath>

#include "host/core/error.hpp"
#include "host/table/vocabulary.hpp"

namespace sapwood::tables {

void Rows::add_feature(FloatBuffer& values, bool is_categorical) {
  if (categorical.empty()) {
    features = std::move(values);
  } else {
    std::ranges::copy(values.span(), features.extend(count));
  }
  values = {};
  categorical.push_back(is_categorical ? 1 : 0);
}

void Rows::add_target(Column& column) {
  if (n_targets++ == 0) targets.swap(column.doubles());
  targets.insert(targets.end(), column.doubles().begin(), column.doubles().end());
  targets.insert(targets.end(), column.floats().span().begin(), column.floats().span().end());
  std::vector<double>().swap(column.doubles());
  column.floats() = {};
}

Dataset Rows::dataset() const {
  Dataset data{column_major(features.span().data(), count, static_cast<std::uint32_t>(categorical.size()))};
  if (n_targets != 0) data.targets = column_major(targets.data(), count, n_targets);
  data.n_classes = n_classes;
  if (!weights.empty()) data.weights = column(weights.data(), count);
  if (std::ranges::count(categorical, 1) != 0) data.categorical = categorical.data();
  return data;
}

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

}  // namespace sapwood::tables
