// The page's frame: its heading, the headline figures, and which sections a model gets.
#include <fmt/format.h>

#include <algorithm>

#include "host/model/tree_arrays.hpp"
#include "host/report/sections.hpp"
#include "host/report/style_sheet.hpp"
#include "host/report/training_summary.hpp"
#include "host/target/table_cost.hpp"

namespace sapwood::cli::report {
namespace {

constexpr const char* frame = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}: sapwood report</title>
<style>{style}</style>
</head>
<body>
<header><h1>{heading}</h1><p>{purpose}</p></header>
<main>
<div class="tiles">{tiles}</div>
{sections}</main>
<footer>Written by sapwood {version}. The checksum of the model's trees is {checksum:08x}.</footer>
</body>
</html>
)";

/// Pricing a larger model takes long, and it fits no microcontroller.
constexpr std::size_t most_bytes_priced = 8 << 20;

/// Without its folders, which say nothing to those who are sent the page.
std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

Html purpose(const ModelFile& file) {
  constexpr const char* kinds[] = {"A decision tree",    "A random forest",   "An extra-trees forest",
                                   "A boosted model",    "An AdaBoost model", "A random embedding",
                                   "An isolation forest"};
  const format::Header& header = file.model().header();
  const std::vector<std::string>& targets = file.description().targets;
  Html does = header.kind == Kind::isolation ? "finds outliers" : "makes one-hot columns";
  if (header.task != Task::none) {
    does = "predicts " + (targets.size() == 1 ? name(targets[0]) : counted(targets.size(), "output"));
  }
  if (header.task == Task::classify)
    does += fmt::format(" ({} class{})", header.n_outputs, header.n_outputs == 1 ? "" : "es");
  return fmt::format("{} that {} from {}.", kinds[static_cast<int>(header.kind)], does,
                     counted(header.n_features, "feature"));
}

Html instructions_tile(std::uint64_t instructions, std::uint64_t limit) {
  if (instructions == 0) return "";
  return tile("Instructions, at most", number(static_cast<double>(instructions)),
              "a prediction" + (limit != 0 ? ", of " + number(static_cast<double>(limit)) + " allowed" : ""));
}

Html target_text(const Budget& budget) {
  return fmt::format("{}, {} input, {} layout", name_of(budget.cpu), name_of(budget.input), name_of(budget.layout));
}

Html budget_tiles(const BudgetRecord& record, Task task) {
  const Budget& budget = record.budget;
  const double used = static_cast<double>(record.flash_bytes) / std::max(static_cast<double>(budget.flash_bytes), 1.0);
  return tile("Flash, at most", bytes(record.flash_bytes),
              fmt::format("{}{} of {} on {}", meter(used), number(static_cast<double>(record.flash_bytes)),
                          counted(budget.flash_bytes, "byte"), target_text(budget))) +
         instructions_tile(record.instructions, budget.max_instructions) +
         tile(fmt::format("{}, validation", score_name(record)),
              score_text(task, record.candidates[record.chosen].score), escaped(record.validation));
}

Html cost_tiles(const ModelFile& file) {
  if (file.provenance().budget) return budget_tiles(*file.provenance().budget, file.model().header().task);
  if (file.model().core().size > most_bytes_priced) return "";
  const Budget usual{.layout = Layout::table};
  const TableCost cost = table_cost(file.model(), file.description(), usual.input, usual.cpu);
  return tile("Flash, at most", bytes(cost.flash_bytes),
              counted(cost.flash_bytes, "byte") + " on " + target_text(usual)) +
         instructions_tile(cost.instructions.value_or(0), 0);
}

Html score_tiles(const Model& model, const Trial& trial) {
  const Task task = model.header().task;
  const Metrics metrics = evaluate(model, trial.data, trial.options);
  const Html source = fmt::format("on {} of {}", counted(trial.rows(), trial.is_weighted() ? "weighted row" : "row"),
                                  name(base_name(trial.name)));
  if (task == Task::classify) {
    return tile("Accuracy", percent(metrics.accuracy), source + "; log loss " + number(metrics.log_loss));
  }
  return tile("R²", number(metrics.r2), source + (model.n_outputs() > 1 ? "; mean of the outputs" : ""));
}

Html size_tile(const Model& model) {
  std::uint64_t splits = 0;
  std::uint32_t depth = 0;
  for (const Tree tree : model.trees()) {
    splits += tree.n_splits();
    depth = std::max(depth, depth_of(tree));
  }
  return tile("Trees", number(model.n_trees()), fmt::format("{}, depth up to {}", counted(splits, "split"), depth));
}

Html trial_sections(const ModelFile& file, const Trial& trial) {
  const Model& model = file.model();
  if (model.header().kind == Kind::isolation) return anomaly_section(model, trial);
  if (model.header().kind == Kind::embedding) return embedding_section(model, trial);
  return (model.header().task == Task::classify ? confusion_section(file, trial) : residuals_section(file, trial)) +
         stages_section(model, trial);
}

Html details_section(const ModelFile& file, const Trial* trial) {
  Html list;
  const auto add = [&](std::string_view term, const Html& text) {
    list += fmt::format("<dt>{}</dt><dd>{}</dd>\n", term, text);
  };
  add("Model", escaped(model_text(file.model())));
  add("Parameters", name(changed_parameters(file), 600));
  add("Model file",
      fmt::format("{}, of which the trees are {}", bytes(file.bytes().size()), bytes(file.model().core().size)));
  if (!file.is_described()) add("Names", "The file has none, so features and classes go by their numbers.");
  if (trial != nullptr) {
    add("Table", fmt::format("{}, {}. Scores on rows that the model was trained on are too good.",
                             name(base_name(trial->name)), counted(trial->rows(), "row")));
    for (std::string_view note : trial->notes) {
      if (note.starts_with(trial->name)) note.remove_prefix(trial->name.size() - base_name(trial->name).size());
      add("Note", name(note, 600));
    }
  }
  return section("details", "Details",
                 "Flash and instructions are upper bounds for the generated predictor; <code>sapwood verify</code> "
                 "measures them. Instructions are not cycles.",
                 "<dl>" + list + "</dl>");
}

}  // namespace

Html page(const ModelFile& file, const Trial* trial, std::uint32_t tree) {
  const Model& model = file.model();
  const Task task = model.header().task;
  Html tiles = cost_tiles(file);
  if (trial != nullptr && task != Task::none) tiles += score_tiles(model, *trial);
  tiles += size_tile(model);

  Html sections;
  if (file.provenance().budget) sections += tradeoff_section(*file.provenance().budget, task);
  if (trial != nullptr) sections += trial_sections(file, *trial);
  sections += features_section(file);
  if (tree < model.n_trees()) sections += tree_section(file, tree);
  sections += details_section(file, trial);

  const std::string_view title = base_name(file.name());
  const auto checksum = static_cast<const format::Preamble*>(model.bytes().data)->core_checksum;
  return fmt::format(frame, fmt::arg("title", escaped(title)), fmt::arg("style", style_sheet),
                     fmt::arg("heading", name(title)), fmt::arg("purpose", purpose(file)), fmt::arg("tiles", tiles),
                     fmt::arg("sections", sections), fmt::arg("version", SAPWOOD_VERSION),
                     fmt::arg("checksum", checksum));
}

}  // namespace sapwood::cli::report
