#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/console/console.hpp"
#include "cli/options/model_options.hpp"
#include "cli/options/predictor_options.hpp"
#include "cli/options/table_options.hpp"
#include "cli/options/values.hpp"
#include "cli/options/window_options.hpp"
#include "host/budget/window_budget.hpp"
#include "host/core/output_file.hpp"
#include "host/model/merge.hpp"
#include "host/recordings/reading.hpp"

namespace sapwood::cli {
namespace {

/// The line is wiped when the last copy of the options goes.
template <class Options>
Options showing_progress(Options options) {
  options.progress = [line = std::make_shared<Progress>()](std::uint32_t done, std::uint32_t total) {
    line->show(std::is_same_v<Options, SearchOptions> ? fmt::format("searching: {}%", 100 * std::uint64_t{done} / total)
                                                      : fmt::format("training: {} of {} trees", done, total));
  };
  return options;
}

class Train final : public Command {
 public:
  void declare(Syntax& syntax) override {
    syntax.describe("Train a model on a table, or on recordings",
                    "sapwood train readings.csv --target state --max-depth 8 -o fan.sapwood");
    syntax.arguments("DATA", "The table, or with --window files and folders of recordings; - is standard input", data_);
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
    declare_window_options(syntax, window_, roles_);
    budget_.declare(syntax);
    syntax.option("--group", "COL", "Hold out rows or recordings with the same value together, such as one person's",
                  roles_.group);
    model_.declare(syntax);
    declare_table_options(syntax, table_options_);
  }

  void run() override {
    fit_.kernel = kernel_from_environment();
    table_options_.threads = fit_.threads;
    const bool has_budget = budget_.flash_bytes != 0;
    if (has_budget && (!continued_.empty() || fit_.oob_score)) {
      throw UsageError("--flash goes with neither --continue nor --oob-score");
    }
    if (!continued_.empty()) take_over(earlier_.emplace(ModelFile::load(continued_)));
    check_window_options();
    if (!has_budget && (budget_.is_detailed || (!roles_.group.empty() && !takes_windows()))) {
      throw UsageError("--cpu, --input, --layout, --ram, --max-instructions and --group go with --flash");
    }
    const std::optional<Task> task = has_budget ? checked_search() : checked_task();
    check_output_beside(output_, data_, {validation_});
    try {
      if (takes_windows()) return run_on_windows(task);
      if (has_budget) return run_to_budget(task);
      run_on_table(task);
    } catch (const std::bad_alloc&) {
      if (!is_training_) throw;
      throw Error(
          "there is not enough memory for the model; --n-estimators, --max-depth and --max-leaf-nodes make it smaller, "
          "and --memory leaves it more room");
    }
  }

 private:
  void run_on_table(std::optional<Task> task) {
    const tables::TrainingTable table = read_table(task);
    const OwnedParameters parameters = model_.parameters(table.task, table.description);
    checked_plan(shape_of(table.rows.dataset()), parameters);
    if (fit_.oob_score && !parameters.bootstrap) {
      throw UsageError("--oob-score needs a forest, or extra-trees with --bootstrap");
    }
    if (earlier_) check_continuation(*earlier_, table.description, parameters);
    if (!earlier_) note_idle_options(parameters);

    const tables::Rows validation_rows = validation_.empty() ? tables::Rows() : read_validation(table.description);
    const Dataset validation = validation_rows.dataset();
    if (!validation_.empty()) fit_.validation = &validation;
    is_training_ = true;
    const Fit result = fit(table.rows.dataset(), parameters, showing_progress(fit_));
    const ModelFile file = trained_model(result.model, table.description, parameters, earlier_ ? &*earlier_ : nullptr);
    save(file, report::training_summary(file, result, table.rows.count, table.rows.notes));
  }

  void run_to_budget(std::optional<Task> task) const {
    const tables::TrainingTable table = read_table(task);
    const tables::Rows validation_rows = validation_.empty() ? tables::Rows() : read_validation(table.description);
    const Dataset validation = validation_rows.dataset();
    SearchOptions options = search_options();
    if (!validation_.empty()) options.validation = &validation;
    options.groups = table.rows.groups.numbers;
    const BudgetedFit result =
        fit_to_budget(table.rows.dataset(), table.description, budget_, showing_progress(options));
    save(result.file, report::training_summary(result.file, result.fit, table.rows.count, table.rows.notes));
  }

  void run_on_windows(std::optional<Task> task) {
    const recordings::TrainingRecordings training = read_recordings(task);
    std::vector<std::string> notes = training.timeline.notes;
    try {
      if (!earlier_ && budget_.flash_bytes == 0)
        note_idle_options(model_.parameters(training.task, training.description));
      const WindowFit result = fit_recordings(training, notes);
      notes.insert(notes.end(), result.notes.begin(), result.notes.end());
      save(result.file, report::training_summary(result.file, result.fit, result.windows, notes, &training.timeline));
    } catch (const Error&) {
      notice(notes);  // such as the gaps that left no recording long enough
      throw;
    }
  }

  [[nodiscard]] recordings::TrainingRecordings read_recordings(std::optional<Task> task) const {
    Progress progress;
    progress.show("reading");
    const recordings::Input input{data_, table_options_, roles_};
    if (!traits_of(model_.chosen_kind()).takes_target) task = Task::none;
    if (!earlier_) return recordings::read_for_training(input, task, window_);
    Description description = earlier_->description();
    description.features.clear();
    return {recordings::read_for_model(input, description, window_of(earlier_->model()), tables::Targets::known),
            description, earlier_->model().header().task};
  }

  WindowFit fit_recordings(const recordings::TrainingRecordings& training, std::vector<std::string>& notes) {
    const WindowOptions window = training.timeline.window;
    timeline::Timeline held_out;
    if (!validation_.empty()) {
      held_out = recordings::read_for_model({{validation_}, table_options_}, training.description, window,
                                            tables::Targets::known);
      notes.insert(notes.end(), held_out.notes.begin(), held_out.notes.end());
    }
    const Recordings validation = held_out.recordings();
    const WindowFitOptions options{fit_, validation_.empty() ? nullptr : &validation, earlier_ ? &*earlier_ : nullptr};
    const Recordings recordings = training.timeline.recordings();
    if (budget_.flash_bytes != 0) {
      return fit_windows_to_budget(recordings, training.description, window, budget_,
                                   showing_progress(search_options()), options.validation_recordings);
    }
    is_training_ = true;
    return fit_windows(recordings, training.description, window, model_.chosen_kind(), model_.settings,
                       showing_progress(options));
  }

  [[nodiscard]] bool takes_windows() const {
    return earlier_ ? earlier_->description().recordings.has_value() : window_.length.amount != 0;
  }
  /// Recordings may have their labels in their paths.
  [[nodiscard]] bool lacks_target() const { return roles_.targets.empty() && !takes_windows(); }

  void check_window_options() const {
    if (earlier_ &&
        (window_.length.amount != 0 || window_.hop.amount != 0 || window_.rate != 0 || !roles_.channels.empty())) {
      throw UsageError(
          "--continue takes the window, the hop, the rate and the channels from the model; leave them out");
    }
    if (!takes_windows()) {
      if (has_window_options(window_, roles_) || budget_.ram_bytes != 0) {
        throw UsageError("--hop, --rate, --recording, --time, --channel and --ram go with --window");
      }
      one_table(data_, "without --window, DATA is one table");
      return;
    }
    if (budget_.has_input)
      throw UsageError("--input does not go with --window: the samples' type follows from their values");
    if (!roles_.categorical.empty()) throw UsageError("--categorical does not go with --window: channels are numbers");
    as_usage([&] { check_window_settings(model_.settings); });
    if (fit_.oob_score) {
      throw UsageError(
          "--oob-score does not go with --window: each window has near copies in the bag, so the score "
          "would be far too high. Use `sapwood eval` on other recordings");
    }
  }

  [[nodiscard]] SearchOptions search_options() const {
    return {model_.kind, model_.settings, nullptr, {}, fit_.threads, fit_.memory, fit_.kernel};
  }

  [[nodiscard]] std::optional<Task> checked_search() const {
    if (!validation_.empty() && !roles_.group.empty()) {
      throw UsageError("--group says which rows to hold out, and with --validation none are; give one or the other");
    }
    const std::optional<Task> implied = as_usage([&] { return check_search(budget_, search_options()); });
    if (lacks_target()) throw UsageError("name the column to predict with --target");
    return for_targets(model_.task ? model_.task : implied);
  }

  void take_over(const ModelFile& earlier) {
    const format::Header& header = earlier.model().header();
    if (model_.kind.value_or(header.kind) != header.kind || model_.task.value_or(header.task) != header.task) {
      throw Error(fmt::format("{} is of the kind {}, with the task {}; --continue cannot change either", earlier.name(),
                              name_of(header.kind), name_of(header.task)));
    }
    model_ = {header.kind, header.task, continued_settings(earlier, model_.settings)};
    if (roles_.targets.empty() && !takes_windows()) roles_.targets = earlier.description().targets;
    fit_.resume = &earlier.model();
  }

  std::optional<Task> checked_task() {
    const Kind kind = model_.chosen_kind();
    if (traits_of(kind).takes_target ? lacks_target() : !roles_.targets.empty()) {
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
    tables::TableReader reader(tables::open_file(data_[0]), table_options_);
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

  void save(const ModelFile& file, const report::Summary& summary) const {
    write_file(output_, file.bytes());
    const std::string& text = json_ ? summary.json : summary.text;
    if (output_ != "-") return print(text);
    notice("the model is on standard output\n" + text.substr(0, text.size() - 1));
  }

  std::vector<std::string> data_;
  std::string output_;
  std::string validation_;
  std::string continued_;
  bool json_ = false;
  bool is_training_ = false;
  recordings::Roles roles_;
  timeline::WindowRequest window_;
  tables::TableOptions table_options_;
  ModelOptions model_;
  BudgetOptions budget_;
  FitOptions fit_;
  std::optional<ModelFile> earlier_;
};

}  // namespace

std::unique_ptr<Command> train_command() { return std::make_unique<Train>(); }

}  // namespace sapwood::cli
