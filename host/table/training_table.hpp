// Reads a table to train on: finds its features, their types and the task.
#pragma once

#include <optional>

#include "host/model/description.hpp"
#include "host/table/rows.hpp"
#include "host/table/vocabulary.hpp"
#include "sapwood/format.hpp"

namespace sapwood::tables {

/// Columns, as the user named them.
struct ColumnRoles {
  std::vector<std::string> targets{};
  std::vector<std::string> ignored{};
  std::vector<std::string> categorical{};
  /// These two are empty for none.
  std::string weight{};
  std::string group{};
  /// Those that are features although they look like row numbers, identifiers or dates.
  std::vector<std::string> features{};
};

struct TrainingTable {
  Rows rows;
  Description description;
  Task task = Task::none;
};

/// The task for a target with these values. Throws, asking for --task, where either could be meant.
Task infer_task(const Vocabulary& values, const std::string& target, const std::string& file);
/// Notes classes that are spelled almost alike, or like a missing value.
void note_doubtful_classes(const std::vector<std::string>& classes, const std::string& target,
                           std::vector<std::string>& notes);

/// A reader that knows the header by the columns that `roles` name, and has the form of the `earlier` model's table.
TableReader open_for_training(Source source, const TableOptions& options, const ColumnRoles& roles,
                              const Description* earlier = nullptr);
/// With no `task`, the target decides. Columns that `earlier` names take their order, spelling and type from it.
TrainingTable read_training_table(TableReader& reader, const ColumnRoles& roles, std::optional<Task> task,
                                  const Description* earlier = nullptr);

}  // namespace sapwood::tables
