#include "host/report/training_summary.hpp"

#include <fmt/format.h>

#include "host/core/console.hpp"
#include "host/model/tree_arrays.hpp"
#include "host/settings/settings.hpp"
#include "sapwood/predict.hpp"

namespace sapwood::cli {
namespace {

std::uint64_t count_nodes(const Model& model) {
  std::uint64_t nodes = 0;
  for (const Tree tree : model.trees()) nodes += tree.n_nodes();
  return nodes;
}

void add_budget(const BudgetRecord& record, std::string& text, JsonFields& fields) {
  const Budget& budget = record.budget;
  const Candidate& chosen = record.candidates[record.chosen];
  text += summary_line("chosen",
                       fmt::format("of {}: {}", count_text(record.candidates.size(), "candidate"), chosen.method));
  text += summary_line("validation", fmt::format("{} {:.4f}, on {}", record.metric, chosen.score, record.validation));
  text += summary_line("flash", flash_text(record));
  fields.insert(fields.end(), {{"cpu", name_of(budget.cpu)},
                               {"input", name_of(budget.input)},
                               {"layout", name_of(budget.layout)},
                               {"flash_bytes", std::uint64_t{record.flash_bytes}},
                               {"candidates", std::uint64_t{record.candidates.size()}},
                               {"method", chosen.method},
                               {"validation_metric", record.metric},
                               {"validation_score", chosen.score}});
  if (record.instructions == 0) return;
  text += summary_line("instructions", fmt::format("at most {} a prediction", record.instructions));
  fields.emplace_back("instructions_max", record.instructions);
}

}  // namespace

std::string flash_text(const BudgetRecord& record) {
  const Budget& budget = record.budget;
  return fmt::format("at most {} of {} bytes, on {} with {} input in the {} layout", record.flash_bytes,
                     budget.flash_bytes, name_of(budget.cpu), name_of(budget.input), name_of(budget.layout));
}

std::string task_text(Task task, const Description& description) {
  std::string text = fmt::format("{} {}", name_of(task), list_text(description.targets));
  if (task == Task::regress) return text;
  return fmt::format("{} into {}: {}", text, count_text(description.classes.size(), "class"),
                     list_text(description.classes));
}

std::string changed_parameters(const ModelFile& file) {
  const format::Header& header = file.model().header();
  const Settings usual = settings_of(defaults(header.kind, header.task), file.description());
  std::string text;
  for (const auto& [name, value] : file.provenance().parameters) {
    if (!usual.contains(name) || usual.at(name) != value) text += fmt::format("{}={} ", name, value);
  }
  if (file.provenance().parameters.empty()) return "not recorded";
  return text.empty() ? "the defaults" : text + "and otherwise the defaults";
}

std::string values_text(const FeatureDescription& feature) {
  if (!feature.categories.empty()) return list_text(feature.categories);
  if (!feature.range) return "not recorded";
  return fmt::format("{} to {}{}{}", feature.range->least, feature.range->greatest,
                     feature.range->whole_numbers ? ", whole" : "", feature.range->has_missing ? ", some missing" : "");
}

std::string model_text(const Model& model) {
  std::uint32_t depth = 0;
  for (const Tree tree : model.trees()) depth = std::max(depth, depth_of(tree));
  return fmt::format("{}: {}{}, {}, depth up to {}", name_of(model.header().kind), count_text(model.n_trees(), "tree"),
                     model.trees_per_stage() > 1 ? " in " + count_text(n_stages(model), "stage") : "",
                     count_text(count_nodes(model), "node"), depth);
}

TrainingSummary summarise_training(const TrainingTable& table, const Fit& fit, const ModelFile& file) {
  std::vector<std::string> features;
  std::vector<std::string> categorical;
  for (const FeatureDescription& feature : table.description.features) {
    features.push_back(feature.name);
    if (!feature.categories.empty()) categorical.push_back(feature.name);
  }
  std::string text = summary_line("rows", std::to_string(table.rows.count));
  text += summary_line("features", fmt::format("{}: {}", features.size(), list_text(features)));
  if (!categorical.empty()) text += summary_line("categorical", list_text(categorical));
  if (table.task != Task::none) text += summary_line("task", task_text(table.task, table.description));
  for (const std::string& note : table.rows.notes) text += summary_line("note", note);
  text += summary_line("model", model_text(file.model()));
  const Settings& parameters = file.provenance().parameters;
  const std::string asked = parameters.contains("n_estimators") ? parameters.at("n_estimators") : "1";
  if (n_stages(file.model()) < std::stoull(asked)) {
    text += summary_line("stopped early", fmt::format("at stage {} of {}", n_stages(file.model()), asked));
  }
  text += summary_line("kernel", name_of(fit.kernel));
  text += summary_line("time", fmt::format("{:.3f} s", fit.seconds));
  text += summary_line("workspace", size_text(fit.workspace_bytes));
  text += summary_line("file", size_text(file.bytes().size()));
  JsonFields fields = {{"kind", name_of(file.model().header().kind)},
                       {"task", name_of(table.task)},
                       {"rows", std::uint64_t{table.rows.count}},
                       {"features", features},
                       {"categorical", categorical},
                       {"classes", table.description.classes},
                       {"notes", table.rows.notes},
                       {"kernel", name_of(fit.kernel)},
                       {"fit_seconds", fit.seconds},
                       {"workspace_bytes", std::uint64_t{fit.workspace_bytes}},
                       {"model_bytes", std::uint64_t{file.bytes().size()}},
                       {"core_bytes", std::uint64_t{file.model().core().size}},
                       {"trees", std::uint64_t{file.model().n_trees()}},
                       {"nodes", count_nodes(file.model())}};
  if (const auto& bag = fit.out_of_bag) {
    text += summary_line(
        "out of bag", fmt::format("{} {:.4f}, over {:.4g}% of the rows",
                                  table.task == Task::classify ? "accuracy" : "r2", bag->score, 100 * bag->coverage));
    fields.emplace_back("oob_score", bag->score);
    fields.emplace_back("oob_coverage", bag->coverage);
  }
  if (const auto& record = file.provenance().budget) add_budget(*record, text, fields);
  return {text, fields};
}

}  // namespace sapwood::cli
