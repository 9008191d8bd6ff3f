#include "host/table/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/core/error.hpp"
#include "host/core/text.hpp"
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

std::vector<bool> rows_with_targets(Table& table, const std::vector<std::size_t>& targets,
                                    std::vector<std::string>& notes) {
  std::vector<bool> keep(table.rows, true);
  for (const std::size_t index : targets) {
    Column& column = table.columns[index];
    for (std::size_t row = 0; row < table.rows; ++row) {
      const double value = column.is_text() ? column.floats().span()[row] : column.doubles()[row];
      if (std::isnan(value)) keep[row] = false;
      if (std::isinf(value)) throw Error(column.place(table.lines.line_of(row)) + ": a target cannot be infinite");
    }
  }
  if (const auto dropped = std::count(keep.begin(), keep.end(), false); dropped != 0) {
    const auto first = static_cast<std::size_t>(std::find(keep.begin(), keep.end(), false) - keep.begin());
    notes.push_back(fmt::format("left out {} with no target, the first on line {}",
                                count_text(static_cast<std::size_t>(dropped), "row"), table.lines.line_of(first)));
  }
  return keep;
}

std::vector<double> take_weights(Column& column, const RowLines& lines, const std::vector<bool>& keep) {
  for (std::size_t row = 0; row < keep.size(); ++row) {
    const double weight = column.doubles()[row];
    if (!keep[row] || (weight >= 0 && std::isfinite(weight))) continue;
    throw Error(fmt::format("{}: the weight is {}; it must be a finite number, 0 or more",
                            column.place(lines.line_of(row)),
                            std::isnan(weight) ? "missing" : fmt::format("{}", weight)));
  }
  column.keep_rows(keep);
  return std::move(column.doubles());
}

Groups take_groups(Column& column, const RowLines& lines, const std::vector<bool>& keep) {
  Groups groups{{}, vocabulary_of(column).names};
  recode(column, groups.names, NAN);
  for (std::size_t row = 0; row < keep.size(); ++row) {
    if (!keep[row]) continue;
    const float group = column.floats().span()[row];
    if (std::isnan(group)) throw Error(column.place(lines.line_of(row)) + ": the group is missing");
    groups.numbers.push_back(static_cast<std::uint32_t>(group));
  }
  return groups;
}

}  // namespace sapwood::tables
