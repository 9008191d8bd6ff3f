// All options of `train`, and which of them go together.
#pragma once

#include "cli/options/model_options.hpp"
#include "cli/options/predictor_options.hpp"
#include "cli/options/window_options.hpp"
#include "host/train/train.hpp"

namespace sapwood::cli {

class TrainingOptions {
 public:
  void declare(Syntax& syntax);

  /// Loads the model to continue, and throws UsageError for whatever is wrong with any data.
  /// Returns the task that was given or implied.
  std::optional<Task> settle();
  /// Throws UsageError for what is wrong with this data, and notes the options that have no effect. Windows have no
  /// `shape` until their features are chosen.
  void check_against(Task task, const Description& description, const std::optional<Shape>& shape) const;

  [[nodiscard]] bool takes_windows() const;
  /// As yet without validation rows, groups or progress.
  [[nodiscard]] TrainingRequest request() const;

  std::vector<std::string> data;
  std::string output;
  std::string validation;
  bool json = false;
  /// Of --cv, or 0.
  std::uint32_t folds = 0;
  recordings::Roles roles;
  timeline::WindowRequest window;
  tables::TableOptions table;
  ModelOptions model;
  /// The model that --continue names.
  std::optional<ModelFile> earlier;

 private:
  [[nodiscard]] bool has_budget() const { return budget_.flash_bytes != 0; }
  void take_over(const ModelFile& file);
  void check_window_options() const;
  void check_scoring_options() const;
  void check_target() const;
  void declare_alarms(Syntax& syntax);
  void settle_alarms();
  [[nodiscard]] std::optional<Task> checked_search() const;
  std::optional<Task> checked_task();

  std::string continued_;
  std::optional<std::string> normal_;
  BudgetOptions budget_;
  /// What the options set directly.
  TrainingRequest request_;
};

}  // namespace sapwood::cli
