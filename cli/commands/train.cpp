#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/console/console.hpp"
#include "cli/options/training_options.hpp"
#include "host/core/output_file.hpp"
#include "host/recordings/reading.hpp"
#include "host/report/score_summaries.hpp"
#include "host/report/text/phrases.hpp"
#include "host/table/model_table.hpp"
#include "host/train/cross_validation.hpp"

namespace sapwood::cli {
namespace {

/// Calls train(), with a line of progress that is wiped at the end.
TrainingResult train_in_view(TrainingRequest request, const auto&... data) try {
  Progress line;
  request.progress = [&](std::uint32_t done, std::uint32_t total) {
    line.show(request.budget ? fmt::format("searching: {}%", 100 * std::uint64_t{done} / total)
                             : fmt::format("training: {} of {} trees", done, total));
  };
  return train(data..., request);
} catch (const std::bad_alloc&) {
  if (request.budget) throw;
  throw Error(
      "there is not enough memory for the model; --n-estimators, --max-depth and --max-leaf-nodes make it smaller, "
      "and --memory leaves it more room");
}

void run_folds_in_view(CrossValidator& validator, TrainingRequest request) {
  Progress line;
  for (std::size_t fold = 0; fold < validator.n_folds(); ++fold) {
    request.progress = [&](std::uint32_t done, std::uint32_t total) {
      line.show(fmt::format("fold {} of {}: {}%", fold + 1, validator.n_folds(), 100 * std::uint64_t{done} / total));
    };
    validator.run(fold, request);
  }
}

class Train final : public Command {
 public:
  void declare(Syntax& syntax) override {
    syntax.describe("Train a model on a table, or on recordings",
                    "sapwood train readings.csv --target state --max-depth 8 -o fan.sapwood");
    options_.declare(syntax);
  }

  void run() override {
    const std::optional<Task> task = options_.settle();
    if (options_.takes_windows()) return run_on_windows(task);
    run_on_table(task);
  }

 private:
  void run_on_table(std::optional<Task> task) const {
    const tables::TrainingTable table = read_table(task);
    const Dataset data = table.rows.dataset();
    options_.check_against(table.task, table.description, shape_of(data));
    TrainingRequest request = options_.request();
    request.groups = table.rows.groups.numbers;
    const tables::Rows held_out = options_.validation.empty() ? tables::Rows() : read_validation(table.description);
    const Dataset validation = held_out.dataset();
    if (!options_.validation.empty()) request.validation = &validation;
    std::optional<CrossValidator> validator;
    if (options_.folds != 0) validator.emplace(data, table.description, table.rows.groups, options_.folds, request);
    const TrainingResult trained = train_in_view(request, data, table.description);
    if (validator) run_folds_in_view(*validator, request);
    save(trained, table.rows.notes, nullptr, validator);
  }

  void run_on_windows(std::optional<Task> task) const {
    const recordings::TrainingRecordings training = read_recordings(task);
    const WindowOptions window = training.timeline.window;
    std::vector<std::string> notes = training.timeline.notes;
    try {
      options_.check_against(training.task, training.description, std::nullopt);
      TrainingRequest request = options_.request();
      timeline::Timeline held_out;
      if (!options_.validation.empty()) {
        held_out = recordings::read_for_model({{options_.validation}, options_.table}, training.description, window,
                                              tables::Targets::known);
        notes.insert(notes.end(), held_out.notes.begin(), held_out.notes.end());
      }
      const Recordings validation = held_out.recordings();
      if (!options_.validation.empty()) request.validation_recordings = &validation;
      const Recordings recordings = training.timeline.recordings();
      std::optional<CrossValidator> validator;
      if (options_.folds != 0) {
        validator.emplace(recordings, training.description, window, training.timeline.group_names, options_.folds,
                          request);
      }
      const TrainingResult trained = train_in_view(request, recordings, training.description, window);
      if (validator) run_folds_in_view(*validator, request);
      save(trained, notes, &training.timeline, validator);
    } catch (const Error&) {
      notice(notes);  // such as the gaps that left no recording long enough
      throw;
    }
  }

  [[nodiscard]] tables::TrainingTable read_table(std::optional<Task> task) const {
    Progress progress;
    progress.show("reading");
    const Description* earlier = options_.earlier ? &options_.earlier->description() : nullptr;
    tables::TableReader reader =
        tables::open_for_training(tables::open_file(options_.data[0]), options_.table, options_.roles, earlier);
    return tables::read_training_table(reader, options_.roles, task, earlier);
  }

  /// Its weights count if it has that column.
  [[nodiscard]] tables::Rows read_validation(const Description& description) const {
    tables::TableReader reader =
        tables::open_for_model(tables::open_file(options_.validation), options_.table, description);
    const tables::ColumnRoles roles{.weight = reader.find(options_.roles.weight) ? options_.roles.weight : ""};
    tables::Rows rows = tables::read_model_table(reader, description, true, roles, tables::Targets::known);
    notice(rows.notes);
    return rows;
  }

  [[nodiscard]] recordings::TrainingRecordings read_recordings(std::optional<Task> task) const {
    Progress progress;
    progress.show("reading");
    const recordings::Input input{options_.data, options_.table, options_.roles};
    if (!traits_of(options_.model.chosen_kind()).takes_target) task = Task::none;
    if (!options_.earlier) return recordings::read_for_training(input, task, options_.window);
    const Model& earlier = options_.earlier->model();
    Description description = options_.earlier->description();
    description.features.clear();
    return {recordings::read_for_model(input, description, window_of(earlier), tables::Targets::known), description,
            earlier.header().task};
  }

  /// `notes` are those from reading the data.
  void save(const TrainingResult& trained, std::vector<std::string> notes, const timeline::Timeline* timeline,
            const std::optional<CrossValidator>& validator) const {
    notes.insert(notes.end(), trained.notes.begin(), trained.notes.end());
    report::Summary summary = report::training_summary(trained.file, trained.fit, trained.rows, notes, timeline);
    if (validator)
      summary = report::with_cross_validation(summary, validator->result(), report::row_noun(trained.file));
    write_file(options_.output, trained.file.bytes());
    const std::string& text = options_.json ? summary.json : summary.text;
    if (options_.output != "-") return print(text);
    notice("the model is on standard output\n" + text.substr(0, text.size() - 1));
  }

  TrainingOptions options_;
};

}  // namespace

std::unique_ptr<Command> train_command() { return std::make_unique<Train>(); }

}  // namespace sapwood::cli
