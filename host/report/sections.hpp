// The report, and its sections. No section grows with the number of rows.
#pragma once

#include "host/model/evaluate.hpp"
#include "host/model/model_file.hpp"
#include "host/model/scaled_weights.hpp"
#include "host/report/html.hpp"

namespace sapwood::cli::report {

/// The table that the model is tried on. It has rows, and targets if the model has.
struct Trial {
  std::string name;
  Dataset data;
  PredictOptions options;
  /// On how the table was read.
  std::vector<std::string> notes;
  ScaledWeights weights{data.weights};

  [[nodiscard]] std::uint32_t rows() const { return data.features.rows; }
  [[nodiscard]] bool is_weighted() const { return data.weights.data != nullptr; }
  [[nodiscard]] double weight(std::uint32_t row) const { return weights[row]; }
};

/// The whole page. `trial` may be null, and `tree` is the one to draw.
Html page(const ModelFile& file, const Trial* trial, std::uint32_t tree);

/// What the search ranked its candidates by, such as "Accuracy".
Html score_name(const BudgetRecord& record);
inline std::string score_text(Task task, double score) {
  return task == Task::classify ? percent(score) : number(score);
}

Html tradeoff_section(const BudgetRecord& record, Task task);
Html features_section(const ModelFile& file);
Html tree_section(const ModelFile& file, std::uint32_t index);

Html confusion_section(const ModelFile& file, const Trial& trial);
Html residuals_section(const ModelFile& file, const Trial& trial);
/// Empty for a model of one stage.
Html stages_section(const Model& model, const Trial& trial);
Html anomaly_section(const Model& model, const Trial& trial);
Html embedding_section(const Model& model, const Trial& trial);

}  // namespace sapwood::cli::report
