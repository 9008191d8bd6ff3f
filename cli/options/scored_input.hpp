// The data of the commands that compare a model's answers with the truth.
#pragma once

#include "cli/options/table_options.hpp"

namespace sapwood::cli {

struct ScoredInput : ModelInput {
  /// --weight and --normal.
  void declare_scoring(Syntax& syntax);
  /// Whether the data says what the model's answers should be.
  [[nodiscard]] bool has_truth(const ModelFile& file) const {
    return file.model().header().task != Task::none || normal;
  }
  /// With its targets, if it has_truth(). An isolation forest's are 0 for `normal`, and 1 for any other label.
  [[nodiscard]] ModelData read_scored(const ModelFile& file) const;

  std::optional<std::string> normal;
};

}  // namespace sapwood::cli
