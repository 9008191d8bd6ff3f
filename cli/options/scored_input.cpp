#include "cli/options/scored_input.hpp"

#include "host/model/outcomes.hpp"

namespace sapwood::cli {

void ScoredInput::declare_scoring(Syntax& syntax) {
  syntax.option("--weight", "COL", "The column of row weights", roles.weight);
  syntax.option("--normal", "LABEL",
                "The label that should raise no alarm (the model's own, if it has one). For an isolation forest, "
                "--target names the column of labels",
                [this](const std::string& label) { normal = label; });
}

ModelData ScoredInput::read_scored(const ModelFile& file) const {
  if (!has_truth(file)) return read(file, tables::Targets::unused);
  if (file.model().header().kind == Kind::embedding) throw UsageError("--normal does not go with an embedding");
  as_usage([&] { return Outcomes(file, normal); });  // a wrong --normal should not wait for a long table
  if (file.model().header().task != Task::none) return read(file, tables::Targets::scored);
  Description labelled = file.description();
  // Recordings may have their labels in their paths.
  if (roles.targets.size() > 1 || (roles.targets.empty() && !labelled.recordings)) {
    throw UsageError("name the one column of labels with --target");
  }
  labelled.targets = {roles.targets.empty() ? "label" : roles.targets[0]};
  labelled.classes = {*normal};
  return read(file, labelled, tables::Targets::open);
}

}  // namespace sapwood::cli
