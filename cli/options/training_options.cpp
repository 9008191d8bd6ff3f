#include "cli/options/training_options.hpp"

#include <fmt/format.h>

#include "cli/console/console.hpp"
#include "cli/options/table_options.hpp"
#include "cli/options/values.hpp"
#include "host/train/cross_validation.hpp"

namespace sapwood::cli {

void TrainingOptions::declare(Syntax& syntax) {
  syntax.arguments("DATA", "The table, or with --window files and folders of recordings; - is standard input", data);
  syntax.option("-o,--output", "MODEL", "The model file to write", output, Syntax::Times::required);
  syntax.option("--target", "COL", "The column to predict; repeat it for several regression outputs", roles.targets);
  syntax.option("--weight", "COL", "The column of row weights", roles.weight);
  syntax.option("--ignore", "COL", "A column to leave out; may be repeated", roles.ignored);
  syntax.option("--categorical", "COL", "A column whose values are categories; may be repeated", roles.categorical);
  syntax.option("--feature", "COL", "A column to keep, though it looks like a row number, an identifier or a date",
                roles.features);
  syntax.option("--validation", "FILE",
                "Rows by which --flash and --false-alarms choose, and without --flash boosting stops early (after 10 "
                "stages with no gain, unless --n-iter-no-change says otherwise)",
                validation);
  syntax.option("--continue", "MODEL", "Add --n-estimators trees or stages to this model, with its parameters",
                continued_);
  syntax.flag("--oob-score", "Score a bootstrapped forest on the rows that its trees left out", request_.oob_score);
  syntax.option("--memory", "SIZE",
                "A cap on the workspace, like 64M (half of the spare memory); no result depends on it",
                [this](const std::string& text) { request_.memory = parse_size(text); });
  declare_threads(syntax, request_.threads);
  syntax.flag("--json", "Print the summary as JSON", json);
  declare_window_options(syntax, window, roles);
  budget_.declare(syntax);
  syntax.heading("Scoring on held-out rows (with or without --flash)");
  syntax.option("--group", "COL", "Hold out rows or recordings with the same value together, such as one person's",
                roles.group);
  syntax.option("--cv", "K", "Also cross-validate the whole training, in K folds; the model is the same without it",
                count_into(folds, 2, most_cv_folds));
  syntax.option("--metric", "NAME", "What --flash and --cv score: " + names_in(metric_traits) + " (accuracy, or r2)",
                [this](const std::string& text) { request_.metric = metric_named(text); });
  declare_alarms(syntax);
  model.declare(syntax);
  declare_table_options(syntax, table);
}

void TrainingOptions::declare_alarms(Syntax& syntax) {
  syntax.heading("Alarms (the threshold is chosen on held-out rows, and kept in the model)");
  syntax.option("--false-alarms", "RATE",
                "The part of new normal rows that may be called something else, like 0.01 or 1%",
                [this](const std::string& text) { request_.alarms = Alarms{.rate = parse_part(text)}; });
  syntax.option("--normal", "LABEL", "The class that is no alarm. --model isolation takes all of its rows as normal",
                [this](const std::string& text) { normal_ = text; });
}

void TrainingOptions::settle_alarms() {
  if (!request_.alarms) {
    if (normal_) throw UsageError("--normal goes with --false-alarms");
    return;
  }
  if (earlier) throw UsageError("--false-alarms does not go with --continue: the old trees have seen the rows");
  if (!normal_ && traits_of(model.chosen_kind()).takes_target) {
    throw UsageError("--false-alarms needs --normal LABEL, or --model isolation");
  }
  request_.alarms->normal = normal_;
  as_usage([&] { check_alarms(*request_.alarms, model.kind, model.settings); });
  if (!normal_) return;
  if (model.task == Task::regress) throw UsageError("--normal is for a classifier");
  model.task = Task::classify;
}

std::optional<Task> TrainingOptions::settle() {
  request_.kernel = kernel_from_environment();
  table.threads = request_.threads;
  if (has_budget() && (!continued_.empty() || request_.oob_score)) {
    throw UsageError("--flash goes with neither --continue nor --oob-score");
  }
  if (!continued_.empty()) take_over(earlier.emplace(ModelFile::load(continued_)));
  check_window_options();
  settle_alarms();
  if (!has_budget() && (budget_.is_detailed || budget_.confidence)) {
    throw UsageError("--cpu, --input, --layout, --ram, --max-instructions and --confidence go with --flash");
  }
  check_scoring_options();
  std::optional<Task> task = has_budget() ? checked_search() : checked_task();
  if (roles.targets.size() > 1) {
    if (task == Task::classify) throw UsageError("a classifier takes one --target");
    task = Task::regress;
  }
  if (task && request_.metric) as_usage([&] { return metric_for(*task, request_.metric); });
  check_output_beside(output, data, {validation});
  return task;
}

void TrainingOptions::check_against(Task task, const Description& description,
                                    const std::optional<Shape>& shape) const {
  if (has_budget()) return;
  const OwnedParameters parameters = model.parameters(task, description);
  if (shape) checked_plan(*shape, parameters);
  if (request_.oob_score && !parameters.bootstrap) {
    throw UsageError("--oob-score needs a forest, or extra-trees with --bootstrap");
  }
  if (earlier) return;
  // These suit the kind, so scikit-learn takes them too, but they wait on another option.
  const Settings& given = model.settings;
  if (given.contains("alpha") && parameters.loss != Loss::huber && parameters.loss != Loss::quantile) {
    notice("--alpha has no effect without --loss huber or --loss quantile");
  }
  if ((given.contains("tol") || given.contains("validation_fraction")) && parameters.n_iter_no_change == 0) {
    notice("--tol and --validation-fraction have no effect without --n-iter-no-change");
  }
}

bool TrainingOptions::takes_windows() const {
  return earlier ? earlier->description().recordings.has_value() : window.length.amount != 0;
}

TrainingRequest TrainingOptions::request() const {
  TrainingRequest request = request_;
  request.kind = model.kind;
  request.settings = model.settings;
  if (has_budget()) request.budget = budget_;
  if (earlier) request.continued = &*earlier;
  return request;
}

void TrainingOptions::take_over(const ModelFile& file) {
  const format::Header& header = file.model().header();
  if (model.kind.value_or(header.kind) != header.kind || model.task.value_or(header.task) != header.task) {
    throw Error(fmt::format("{} is of the kind {}, with the task {}; --continue cannot change either", file.name(),
                            name_of(header.kind), name_of(header.task)));
  }
  model = {header.kind, header.task, continued_settings(file, model.settings)};
  if (roles.targets.empty() && !takes_windows()) roles.targets = file.description().targets;
}

void TrainingOptions::check_window_options() const {
  if (earlier && (window.length.amount != 0 || window.hop.amount != 0 || window.rate != 0 || !roles.channels.empty())) {
    throw UsageError("--continue takes the window, the hop, the rate and the channels from the model; leave them out");
  }
  if (!takes_windows()) {
    if (has_window_options(window, roles) || budget_.ram_bytes != 0) {
      throw UsageError("--hop, --rate, --recording, --time, --channel and --ram go with --window");
    }
    one_table(data, "without --window, DATA is one table");
    return;
  }
  if (budget_.has_input) {
    throw UsageError("--input does not go with --window: the samples' type follows from their values");
  }
  if (!roles.features.empty())
    throw UsageError("--feature does not go with --window: name the channels with --channel");
  if (!roles.categorical.empty()) throw UsageError("--categorical does not go with --window: channels are numbers");
  as_usage([&] { check_window_settings(model.settings, request_.oob_score); });
}

void TrainingOptions::check_scoring_options() const {
  if (folds != 0 && earlier)
    throw UsageError("--cv does not go with --continue: the earlier trees may have seen any row");
  if (folds != 0 && model.kind == Kind::embedding) throw UsageError("an embedding has no answers for --cv to score");
  if (has_budget() || folds != 0) return;
  if (request_.metric) throw UsageError("--metric goes with --flash or --cv");
  if (!roles.group.empty() && !takes_windows() && !request_.alarms) {
    notice("--group only leaves its column out; add --cv to score each group");
  }
}

void TrainingOptions::check_target() const {
  if (!traits_of(model.chosen_kind()).takes_target) {
    if (roles.targets.empty()) return;
    throw UsageError(
        fmt::format("{} takes no --target; use --ignore to leave a column out", name_of(model.chosen_kind())));
  }
  // Recordings may have their labels in their paths.
  if (roles.targets.empty() && !takes_windows()) throw UsageError("name the column to predict with --target");
}

std::optional<Task> TrainingOptions::checked_search() const {
  if (!validation.empty() && !roles.group.empty()) {
    throw UsageError("--group says which rows to hold out, and with --validation none are; give one or the other");
  }
  const std::optional<Task> implied = as_usage([&] { return check_search(budget_, request()); });
  check_target();
  return model.task ? model.task : implied;
}

std::optional<Task> TrainingOptions::checked_task() {
  check_target();
  if (!validation.empty() && model.kind != Kind::boost && !request_.alarms) {
    throw UsageError("--validation is for --flash, --false-alarms, or the early stopping of --model boost");
  }
  if (!validation.empty() && model.kind == Kind::boost) {
    std::string& patience = model.settings["n_iter_no_change"];
    if (patience.empty() || patience == "none") patience = "10";
  }
  return model.checked_task();
}

}  // namespace sapwood::cli
