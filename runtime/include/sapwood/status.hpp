// What a runtime call reports: success, progress, or the specific reason that it stopped.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sapwood {

enum class Code : std::uint8_t {
  ok,
  running,  // step() has more to do

  // Memory. Status::detail is the number of bytes needed.
  workspace_too_small,
  model_full,
  statistics_full,
  // Memory, without a figure.
  misaligned_buffer,
  too_large,

  // Data. Status::detail is the row at fault, where there is one.
  no_rows,
  no_features,
  no_targets,
  shape_mismatch,
  infinite_feature,
  bad_category,
  bad_label,
  bad_target,
  targets_too_small,
  bad_poisson_target,
  bad_weight,
  no_weight,

  // Parameters.
  bad_task,
  bad_criterion,
  bad_loss,
  bad_n_estimators,
  bad_max_depth,
  bad_max_leaf_nodes,
  bad_min_samples_split,
  bad_min_samples_leaf,
  bad_min_weight_fraction_leaf,
  bad_min_impurity_decrease,
  bad_max_features,
  bad_max_samples,
  bad_max_bins,
  bad_ccp_alpha,
  bad_class_weight,
  bad_monotonic_cst,
  bad_learning_rate,
  bad_subsample,
  bad_alpha,
  bad_l2_regularization,
  bad_early_stopping,
  bad_contamination,
  bad_leaf_bits,
  several_outputs,
  kernel_unavailable,

  // Training.
  not_started,
  no_better_than_chance,
  diverged,
  cannot_continue,

  // Opening a model.
  not_a_model,
  newer_version,
  truncated_model,
  bad_checksum,
  corrupt_model,
};

struct [[nodiscard]] Status {
  Code code = Code::ok;
  std::size_t detail = 0;

  constexpr Status() = default;
  constexpr Status(Code reason, std::size_t figure = 0) : code(reason), detail(figure) {}

  [[nodiscard]] constexpr bool ok() const { return code == Code::ok; }
  [[nodiscard]] constexpr bool running() const { return code == Code::running; }
};

/// One sentence that names the cause. Its texts are linked only into programs that call it.
const char* describe(Code code);

}  // namespace sapwood
