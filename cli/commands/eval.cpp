#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/options/table_options.hpp"
#include "cli/options/values.hpp"
#include "host/core/console.hpp"
#include "host/report/json.hpp"
#include "host/report/metrics.hpp"

namespace sapwood::cli {
namespace {

std::string stages_text(Task task, const std::vector<Metrics>& stages) {
  std::string text = "\nstage";
  for (const NamedMetric& metric : metrics_for(task)) text += fmt::format(" {:>12}", metric.name);
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    text += fmt::format("\n{:5}", stage + 1);
    for (const NamedMetric& metric : metrics_for(task)) text += fmt::format(" {:12.6g}", stages[stage].*metric.value);
  }
  return text + "\n";
}

class Eval final : public Command {
 public:
  void declare(Syntax& syntax) override {
    syntax.describe("Score a model on a table that has its target", "sapwood eval fan.sapwood test.csv");
    syntax.argument("MODEL", "The model file", model_);
    syntax.argument("DATA", "The table; - is standard input", input_.path);
    syntax.flag("--staged", "Also score it after each tree or boosting stage", staged_);
    syntax.option("--weight", "COL", "The column of row weights", input_.roles.weight);
    declare_threads(syntax, options_.threads);
    syntax.flag("--json", "Print JSON", json_);
    input_.declare_options(syntax);
  }

  void run() override {
    options_.kernel = kernel_from_environment();
    input_.options.threads = options_.threads;
    const ModelFile file = ModelFile::load(model_);
    const Task task = file.model().header().task;
    if (task == Task::none) throw Error(file.name() + " has no target to be scored against; use `sapwood predict`");
    const Rows rows = input_.read(file, Targets::scored);
    const Metrics metrics = evaluate(file.model(), rows.dataset(), options_);
    const std::vector<Metrics> stages =
        staged_ ? evaluate_stages(file.model(), rows.dataset()) : std::vector<Metrics>();

    std::string text = summary_line("rows", std::to_string(rows.count));
    JsonFields fields = {{"rows", std::uint64_t{rows.count}}};
    for (const NamedMetric& metric : metrics_for(task)) {
      text += summary_line(metric.name, fmt::format("{:.6g}", metrics.*metric.value));
      fields.emplace_back(metric.name, metrics.*metric.value);
      std::vector<double> series;
      series.reserve(stages.size());
      for (const Metrics& stage : stages) series.push_back(stage.*metric.value);
      if (staged_) fields.emplace_back(fmt::format("staged_{}", metric.name), series);
    }
    print(json_ ? json_text(fields) : staged_ ? text + stages_text(task, stages) : text);
  }

 private:
  std::string model_;
  bool staged_ = false;
  bool json_ = false;
  ModelInput input_;
  PredictOptions options_;
};

}  // namespace

std::unique_ptr<Command> eval_command() { return std::make_unique<Eval>(); }

}  // namespace sapwood::cli
