// Reads a table to train on: finds its features, their types and the task.
#pragma once

#include <optional>

#include "data/rows.hpp"
#include "sapwood/codegen/description.hpp"
#include "sapwood/format.hpp"

namespace sapwood::cli {

/// Columns, as the user named them.
struct ColumnRoles {
  std::vector<std::string> targets{};
  std::vector<std::string> ignored{};
  std::vector<std::string> categorical{};
  /// Empty for none.
  std::string weight{};
};

struct TrainingTable {
  Rows rows;
  Description description;
  Task task = Task::none;
};

/// With no `task`, the target decides. Columns that `earlier` names take their order, spelling and type from it.
TrainingTable read_training_table(TableReader& reader, const ColumnRoles& roles, std::optional<Task> task,
                                  const Description* earlier = nullptr);

}  // namespace sapwood::cli
