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
  /// For each line that was left out, in order, the rows above it.
  std::vector<std::uint32_t> gaps;
  /// What the user should know of how the table was read.
  std::vector<std::string> notes;

  /// Leaves out the table's rows that lack a target, and takes all but the features. A text target must hold class
  /// numbers. Throws for an infinite target, and for a weight or a group that is missing.
  void take_answers(Table& table, const std::vector<std::size_t>& target_columns, std::optional<std::size_t> weight,
                    std::optional<std::size_t> group);
  /// Takes the values' memory over.
  void add_feature(FloatBuffer& values, bool is_categorical);

  [[nodiscard]] Dataset dataset() const;
};

}  // namespace sapwood::tables
