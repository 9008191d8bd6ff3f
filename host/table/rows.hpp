// A table's rows as numbers, in the form that training and prediction take.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/model/groups.hpp"
#include "host/table/reader.hpp"
#include "sapwood/data.hpp"

namespace sapwood::tables {

struct Rows {
  std::uint32_t count = 0;
  std::uint32_t n_classes = 0;
  /// Column after column.
  FloatBuffer features;
  /// A flag for each feature.
  std::vector<std::uint8_t> categorical;
  /// Column after column: class numbers, or regression outputs.
  std::vector<double> targets;
  std::uint32_t n_targets = 0;
  /// Empty for equal weights.
  std::vector<double> weights;
  Groups groups;
  /// What the user should know of how the table was read.
  std::vector<std::string> notes;

  /// These take the column's memory over.
  void add_feature(FloatBuffer& values, bool is_categorical);
  void add_target(Column& column);

  [[nodiscard]] Dataset dataset() const;
};

/// Marks the rows that have every target, and counts the others in `notes`. Throws for an infinite target.
/// A text column must already hold class numbers.
std::vector<bool> rows_with_targets(Table& table, const std::vector<std::size_t>& targets,
                                    std::vector<std::string>& notes);

/// The weights of the rows that `keep` marks. Throws for one that is missing, negative or infinite.
std::vector<double> take_weights(Column& column, const RowLines& lines, const std::vector<bool>& keep);
/// The same for a text column of groups. Throws for one that is missing.
Groups take_groups(Column& column, const RowLines& lines, const std::vector<bool>& keep);

}  // namespace sapwood::tables
