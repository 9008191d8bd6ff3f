// The options of the commands that read a table.
#pragma once

#include "cli/options/command.hpp"
#include "host/model/model_file.hpp"
#include "host/recordings/input.hpp"
#include "host/timeline/timeline.hpp"

namespace sapwood::cli {

void declare_table_options(Syntax& syntax, tables::TableOptions& options);

/// Throws UsageError unless `paths` is one file, as a table is. `reason` says why it cannot be recordings.
const std::string& one_table(const std::vector<std::string>& paths, const std::string& reason);

/// What was read for a model: a table's rows, or recordings and their windows.
struct ModelData {
  tables::Rows rows{};
  std::optional<timeline::Timeline> timeline{};
  Windows windows{};
  std::vector<std::string> notes{};

  /// What the trees read.
  [[nodiscard]] Dataset dataset() const { return timeline ? windows.dataset() : rows.dataset(); }
  [[nodiscard]] std::uint32_t count() const { return timeline ? windows.count() : rows.count; }
};

/// A table or recordings, to be read for a model.
struct ModelInput : recordings::Input {
  void declare_data(Syntax& syntax, Syntax::Times times = Syntax::Times::required);
  void declare_options(Syntax& syntax);
  /// Throws unless `output` can be written, and is neither the model nor any of the data.
  void check_output(const std::string& output, const std::string& model) const;
  /// Prints any notes as notices. Throws Error for recordings with no window.
  [[nodiscard]] ModelData read(const ModelFile& file, tables::Targets targets) const {
    return read(file, file.description(), targets);
  }
  /// The same, with other targets or classes than the model's own.
  [[nodiscard]] ModelData read(const ModelFile& file, const Description& description, tables::Targets targets) const;
};

}  // namespace sapwood::cli
