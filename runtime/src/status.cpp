// The words for each status.
#include "sapwood/status.hpp"

namespace sapwood {

const char* describe(Code code) {
  switch (code) {
    case Code::ok: return "done";
    case Code::running: return "still running";
    case Code::workspace_too_small: return "the workspace is too small";
    case Code::model_full: return "the model's buffer is full";
    case Code::statistics_full: return "the buffer for node statistics is full";
    case Code::misaligned_buffer: return "a workspace must be aligned to 8 bytes, and a model to 4";
    case Code::too_large: return "the data or the model is larger than sapwood or this address space can hold";
    case Code::no_rows: return "there are no rows to train on";
    case Code::no_features: return "there are no features";
    case Code::no_targets: return "there are no targets";
    case Code::shape_mismatch: return "the features, targets and weights do not match each other or the plan";
    case Code::infinite_feature: return "a feature is infinite, or too large for float32";
    case Code::bad_category: return "a categorical feature is not a whole number from 0 to 255";
    case Code::bad_label: return "a label is not a class number";
    case Code::bad_target: return "a target is not a number between -1e30 and 1e30";
    case Code::targets_too_small: return "the targets differ by less than 1e-30, which float32 leaves cannot hold";
    case Code::bad_poisson_target: return "the Poisson criterion needs targets that are at least 0, and not all 0";
    case Code::bad_weight: return "a weight is negative, infinite or missing";
    case Code::no_weight: return "every row has weight 0";
    case Code::bad_task: return "this kind of model does not do that task";
    case Code::bad_criterion: return "the criterion does not suit the task or the kind of model";
    case Code::bad_loss: return "the loss does not suit the task, the kind of model or the number of classes";
    case Code::bad_n_estimators: return "n_estimators must be at least 1, and 1 for a tree";
    case Code::bad_max_depth: return "max_depth must be at least 1";
    case Code::bad_max_leaf_nodes: return "max_leaf_nodes must be at least 2";
    case Code::bad_min_samples_split: return "min_samples_split must be at least 2, or a fraction in (0, 1]";
    case Code::bad_min_samples_leaf: return "min_samples_leaf must be at least 1, or a fraction in (0, 1)";
    case Code::bad_min_weight_fraction_leaf: return "min_weight_fraction_leaf must be from 0 to 0.5";
    case Code::bad_min_impurity_decrease: return "min_impurity_decrease must be at least 0";
    case Code::bad_max_features: return "max_features must be at least 1, a fraction in (0, 1], sqrt or log2";
    case Code::bad_max_samples: return "max_samples must be positive, and a forest needs bootstrap for it";
    case Code::bad_max_bins: return "max_bins must be from 2 to 65535";
    case Code::bad_ccp_alpha: return "ccp_alpha must be at least 0";
    case Code::bad_class_weight:
      return "class weights need a classifier, and must be finite and at least 0; balanced_subsample needs a forest";
    case Code::bad_monotonic_cst:
      return "monotonic_cst takes -1, 0 or 1 for numeric features of a tree or forest with one output or two classes";
    case Code::bad_learning_rate: return "learning_rate must be positive and finite";
    case Code::bad_subsample: return "subsample must be in (0, 1]";
    case Code::bad_alpha: return "alpha must be in (0, 1)";
    case Code::bad_l2_regularization:
      return "l2_regularization must be at least 0, and needs boosting with the squared, log or exponential loss";
    case Code::bad_early_stopping:
      return "early stopping needs tol >= 0, and a validation_fraction that leaves rows on both sides";
    case Code::bad_contamination: return "contamination must be from 0 to 0.5";
    case Code::bad_leaf_bits:
      return "leaf_bits must be at most 16 for class probabilities and AdaBoost's votes, and otherwise 24";
    case Code::several_outputs: return "only trees and forests take several outputs";
    case Code::kernel_unavailable: return "this CPU or this build lacks the kernel";
    case Code::not_started: return "training has not been started";
    case Code::no_better_than_chance: return "AdaBoost's first tree is no better than chance";
    case Code::diverged: return "boosting diverged; lower learning_rate";
    case Code::cannot_continue: return "the model's kind, features, classes or leaves differ from those to be trained";
    case Code::not_a_model: return "this is not a sapwood model";
    case Code::newer_version: return "the model's format is newer than this release of sapwood";
    case Code::truncated_model: return "the model is cut short";
    case Code::bad_checksum: return "the model is damaged: its checksum is wrong";
    case Code::corrupt_model: return "the model is damaged: a size or an index is out of range";
  }
  return "unknown status";
}

}  // namespace sapwood
