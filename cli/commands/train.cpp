#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/console/console.hpp"
#include "cli/options/model_options.hpp"
#include "cli/options/predictor_options.hpp"
#include "cli/options/table_options.hpp"
#include "cli/options/values.hpp"
#include "host/budget/budget.hpp"
#include "host/core/output_file.hpp"
#include "host/model/merge.hpp"

namespace sapwood::cli {
namespace {

class Train final : public Command {
 public:
  void declare(Syntax& syntax) override {
    syntax.describe("Train a model on a table",
                    "sapwood train readings.csv --target state --max-depth 8 -o fan.sapwood");
    syntax.argument("DATA", "The table; - is standard input", data_);
    syntax.option("-o,--output", "MODEL", "The model file to write", output_, Syntax::Times::required);
    syntax.option("--target", "COL", "The column to predict; repeat it for several regression outputs", roles_.targets);
    syntax.option("--weight", "COL", "The column of row weights", roles_.weight);
    syntax.option("--ignore", "COL", "A column to leave out; may be repeated", roles_.ignored);
    syntax.option("--categorical", "COL", "A column whose values are categories; may be repeated", roles_.categorical);
    syntax.option("--validation", "FILE",
                  "Rows by which --flash chooses; otherwise those by which boosting stops early (after 10 stages with "
                  "no gain, unless --n-iter-no-change says otherwise)",
                  validation_);
    syntax.option("--continue", "MODEL", "Add --n-estimators trees or stages to this model, with its parameters",
                  continued_);
    syntax.flag("--oob-score", "Score a bootstrapped forest on the rows that its trees left out", fit_.oob_score);
    syntax.option("--memory", "SIZE",
                  "A cap on the workspace, like 64M (half of the spare memory); no result depends on it",
                  [this](const std::string& text) { fit_.memory = parse_size(text); });
    declare_threads(syntax, fit_.threads);
    syntax.flag("--json", "Print the summary as JSON", json_);
    budget_.declare(syntax);
    syntax.option("--group", "COL", "Hold out rows with the same value together, such as one recording", roles_.group);
    model_.declare(syntax);
    declare_table_options(syntax, table_options_);
  }

  void run() override {
    fit_.kernel = kernel_from_environment();
    table_options_.threads = fit_.threads;
    if (budget_.flash_bytes != 0) return run_to_budget();
    if (budget_.is_detailed || !roles_.group.empty()) {
      throw UsageError("--cpu, --input, --layout, --max-instructions and --group go with --flash");
    }
    if (!continued_.empty()) take_over(earlier_.emplace(ModelFile::load(continued_)));
    const std::optional<Task> task = checked_task();
    check_output(output_, {data_, validation_});

    const tables::TrainingTable table = read_table(task);
    const OwnedParameters parameters = model_.parameters(table.task, table.description);
    checked_plan(shape_of(table.rows.dataset()), parameters);
    if (fit_.oob_score && !parameters.bootstrap) {
      throw UsageError("--oob-score needs a forest, or extra-trees with --bootstrap");
    }
    if (earlier_) check_continuation(*earlier_, table.description, parameters);
    if (!earlier_) note_idle_options(parameters);

    train_and_save(table, parameters);
  }

 private:
  void run_to_budget() {
    if (!continued_.empty() || fit_.oob_score) throw UsageError("--flash goes with neither --continue nor --oob-score");
    Dataset validation;
    SearchOptions options{model_.kind, model_.settings, nullptr, {}, fit_.threads, fit_.memory, fit_.kernel};
    if (!validation_.empty() && !roles_.group.empty()) {
      throw UsageError("--group says which rows to hold out, and with --validation none are; give one or the other");
    }
    const std::optional<Task> implied = as_usage([&] { return check_search(budget_, options); });
    if (roles_.targets.empty()) throw UsageError("name the column to predict with --target");
    const std::optional<Task> task = for_targets(model_.task ? model_.task : implied);
    check_output(output_, {data_, validation_});

    const tables::TrainingTable table = read_table(task);
    const tables::Rows validation_rows = validation_.empty() ? tables::Rows() : read_validation(table.description);
    if (!validation_.empty()) options.validation = &(validation = validation_rows.dataset());
    options.groups = table.groups;
    const BudgetedFit result = [&] {
      Progress progress;
      options.progress = [&](std::uint32_t done, std::uint32_t total) {
        progress.show(fmt::format("searching: {}%", 100 * done / total));
      };
      return fit_to_budget(table.rows.dataset(), table.description, budget_, options);
    }();
    write_file(output_, result.file.bytes());
    print_summary(table, result.fit, result.file);
  }

  void take_over(const ModelFile& earlier) {
    const format::Header& header = earlier.model().header();
    if (model_.kind.value_or(header.kind) != header.kind || model_.task.value_or(header.task) != header.task) {
      throw Error(fmt::format("{} is of the kind {}, with the task {}; --continue cannot change either", earlier.name(),
                              name_of(header.kind), name_of(header.task)));
    }
    model_ = {header.kind, header.task, continued_settings(earlier, model_.settings)};
    if (roles_.targets.empty()) roles_.targets = earlier.description().targets;
    fit_.resume = &earlier.model();
  }

  std::optional<Task> checked_task() {
    const Kind kind = model_.chosen_kind();
    if (traits_of(kind).takes_target == roles_.targets.empty()) {
      throw UsageError(traits_of(kind).takes_target
                           ? "name the column to predict with --target"
                           : fmt::format("{} takes no --target; use --ignore to leave a column out", name_of(kind)));
    }
    if (!validation_.empty()) {
      if (kind != Kind::boost) throw UsageError("--validation is for --flash, or the early stopping of --model boost");
      std::string& patience = model_.settings["n_iter_no_change"];
      if (patience.empty() || patience == "none") patience = "10";
    }
    return for_targets(model_.checked_task());
  }

  /// These suit the kind, so scikit-learn takes them too, but they wait on another option.
  void note_idle_options(const Parameters& parameters) const {
    const Settings& given = model_.settings;
    if (given.contains("alpha") && parameters.loss != Loss::huber && parameters.loss != Loss::quantile) {
      notice("--alpha has no effect without --loss huber or --loss quantile");
    }
    if ((given.contains("tol") || given.contains("validation_fraction")) && parameters.n_iter_no_change == 0) {
      notice("--tol and --validation-fraction have no effect without --n-iter-no-change");
    }
  }

  [[nodiscard]] std::optional<Task> for_targets(std::optional<Task> task) const {
    if (roles_.targets.size() < 2) return task;
    if (task == Task::classify) throw UsageError("a classifier takes one --target");
    return Task::regress;
  }

  [[nodiscard]] tables::TrainingTable read_table(std::optional<Task> task) const {
    Progress progress;
    progress.show("reading");
    tables::TableReader reader(tables::open_file(data_), table_options_);
    return tables::read_training_table(reader, roles_, task, earlier_ ? &earlier_->description() : nullptr);
  }

  /// Its weights count if it has that column.
  [[nodiscard]] tables::Rows read_validation(const Description& description) const {
    tables::TableReader reader(tables::open_file(validation_), table_options_);
    const tables::ColumnRoles roles{.weight = reader.find(roles_.weight) ? roles_.weight : ""};
    tables::Rows rows = tables::read_model_table(reader, description, true, roles, tables::Targets::known);
    notice(rows.notes);
    return rows;
  }

  [[nodiscard]] Fit train(const tables::TrainingTable& table, const Parameters& parameters,
                          const Dataset& validation) const {
    FitOptions options = fit_;
    if (!validation_.empty()) options.validation = &validation;
    Progress progress;
    options.progress = [&](std::uint32_t done, std::uint32_t total) {
      progress.show(fmt::format("training: {} of {} trees", done, total));
    };
    return fit(table.rows.dataset(), parameters, options);
  }

  void train_and_save(const tables::TrainingTable& table, const Parameters& parameters) const {
    const tables::Rows validation = validation_.empty() ? tables::Rows() : read_validation(table.description);
    try {
      const Fit result = train(table, parameters, validation.dataset());
      const ModelFile file =
          trained_model(result.model, table.description, parameters, earlier_ ? &*earlier_ : nullptr);
      write_file(output_, file.bytes());
      print_summary(table, result, file);
    } catch (const std::bad_alloc&) {
      throw Error(
          "there is not enough memory for the model; --n-estimators, --max-depth and --max-leaf-nodes make it smaller, "
          "and --memory leaves it more room");
    }
  }

  void print_summary(const tables::TrainingTable& table, const Fit& fit, const ModelFile& file) const {
    const report::Summary summary = report::training_summary(file, fit, table.rows.count, table.rows.notes);
    const std::string& text = json_ ? summary.json : summary.text;
    if (output_ != "-") return print(text);
    notice("the model is on standard output\n" + text.substr(0, text.size() - 1));
  }

  std::string data_;
  std::string output_;
  std::string validation_;
  std::string continued_;
  bool json_ = false;
  tables::ColumnRoles roles_;
  tables::TableOptions table_options_;
  ModelOptions model_;
  BudgetOptions budget_;
  FitOptions fit_;
  std::optional<ModelFile> earlier_;
};

}  // namespace

std::unique_ptr<Command> train_command() { return std::make_unique<Train>(); }

}  // namespace sapwood::cli
