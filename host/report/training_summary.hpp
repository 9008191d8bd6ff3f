// What `train` says when it is done, and the phrases of it that other commands use too.
#pragma once

#include "host/fit/fit.hpp"
#include "host/report/json.hpp"
#include "host/table/training_table.hpp"

namespace sapwood::cli {

struct TrainingSummary {
  std::string text;
  JsonFields fields;
};

TrainingSummary summarise_training(const TrainingTable& table, const Fit& fit, const ModelFile& file);

/// Like "at most 8100 of 8192 bytes, on cortex-m4 with uint8 input in the table layout".
std::string flash_text(const BudgetRecord& record);
/// Like "classify state into 2 classes: off, on".
std::string task_text(Task task, const Description& description);
/// Like "forest: 100 trees, 5312 nodes, depth up to 19".
std::string model_text(const Model& model);
/// Like "max_depth=6 and otherwise the defaults".
std::string changed_parameters(const ModelFile& file);
/// A feature's values in training, like "0 to 99, whole".
std::string values_text(const FeatureDescription& feature);

}  // namespace sapwood::cli
