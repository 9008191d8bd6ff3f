// The options of the commands that read a table.
#pragma once

#include "cli/options/command.hpp"
#include "host/model/model_file.hpp"
#include "host/table/model_table.hpp"

namespace sapwood::cli {

void declare_table_options(Syntax& syntax, tables::TableOptions& options);

/// A table that is read for a model.
struct ModelInput {
  std::string path;
  tables::TableOptions options;
  tables::ColumnRoles roles;

  void declare_options(Syntax& syntax);
  /// Prints any notes on the table as notices.
  [[nodiscard]] tables::Rows read(const ModelFile& file, tables::Targets targets) const;
};

}  // namespace sapwood::cli
