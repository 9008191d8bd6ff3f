// The options that say what to train: the kind of model, the task, and the parameters.
#pragma once

#include <optional>

#include "cli/options/command.hpp"
#include "host/settings/settings.hpp"
#include "sapwood/data.hpp"
#include "sapwood/plan.hpp"

namespace sapwood::cli {

/// Only what the user gave.
struct ModelOptions {
  std::optional<Kind> kind;
  std::optional<Task> task;
  Settings settings;

  void declare(Syntax& syntax);

  [[nodiscard]] Kind chosen_kind() const { return kind.value_or(Kind::forest); }
  /// The task that was given or implied. Throws UsageError for whatever is wrong with any data.
  [[nodiscard]] std::optional<Task> checked_task() const;
  /// Throws UsageError.
  [[nodiscard]] OwnedParameters parameters(Task final_task, const Description& names) const;
};

/// Throws UsageError for parameters that are out of range, and Error for data that is.
Plan checked_plan(const Shape& shape, const Parameters& parameters);

}  // namespace sapwood::cli
