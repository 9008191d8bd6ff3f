#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/options/values.hpp"
#include "host/core/console.hpp"
#include "host/model/tree_arrays.hpp"
#include "host/report/dot.hpp"
#include "host/report/training_summary.hpp"

namespace sapwood::cli {
namespace {

std::string features_text(const ModelFile& file) {
  const auto& features = file.description().features;
  const auto importances = feature_importances(file.model());
  std::size_t width = 7;
  for (const FeatureDescription& feature : features)
    width = std::max(width, std::min<std::size_t>(feature.name.size(), 40));
  std::string text = fmt::format("\n   #  {:<{}}  importance  values in training\n", "feature", width);
  for (std::size_t f = 0; f < features.size(); ++f) {
    text +=
        fmt::format("{:4}  {:<{}}  {:>10}  {}\n", f, features[f].name, width,
                    importances ? fmt::format("{:.4f}", importances->normalised[f]) : "-", values_text(features[f]));
  }
  return text;
}

std::string overview(const ModelFile& file) {
  const Description& description = file.description();
  std::string text = summary_line("model", model_text(file.model()));
  if (!description.targets.empty()) text += summary_line("task", task_text(file.model().header().task, description));
  text += summary_line("parameters", changed_parameters(file));
  if (const auto& record = file.provenance().budget) text += summary_line("flash", flash_text(*record));
  text += summary_line("file", size_text(file.bytes().size()));
  text += summary_line("trees alone", size_text(file.model().core().size));
  return text + features_text(file);
}

class Inspect final : public Command {
 public:
  void declare(Syntax& syntax) override {
    syntax.describe("Show a model's features, importances and trees",
                    "sapwood inspect fan.sapwood --dot 0 | dot -Tsvg > tree.svg");
    syntax.argument("MODEL", "The model file", model_);
    syntax.flag("--json", "Print everything, with scikit-learn's arrays for each tree", json_);
    syntax.option("--dot", "TREE", "Draw one tree, counted from 0, for Graphviz",
                  [this](const std::string& text) { drawn_ = parse_count(text, 0); });
  }

  void run() override {
    if (json_ && drawn_) throw UsageError("choose one of --json and --dot");
    const ModelFile file = ModelFile::load(model_);
    if (json_) {
      OutputFile out("-");
      return write_model_json(file, out);
    }
    if (drawn_ >= file.model().n_trees()) {
      throw UsageError(
          fmt::format("--dot: {} has {}, counted from 0", file.name(), count_text(file.model().n_trees(), "tree")));
    }
    print(drawn_ ? tree_dot(file, *drawn_) : overview(file));
  }

 private:
  std::string model_;
  bool json_ = false;
  std::optional<std::uint32_t> drawn_;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<Inspect>(); }

}  // namespace sapwood::cli
