#include "cli/commands/commands.hpp"
#include "cli/console/console.hpp"
#include "cli/options/predictor_options.hpp"
#include "cli/options/scored_input.hpp"
#include "cli/options/values.hpp"
#include "host/model/evaluate.hpp"
#include "host/report/score_summaries.hpp"
#include "host/report/text/phrases.hpp"
#include "host/window/smoothing.hpp"

namespace sapwood::cli {
namespace {

class Eval final : public Command {
 public:
  void declare(Syntax& syntax) override {
    syntax.describe("Score a model on a table, or on recordings, with their targets",
                    "sapwood eval fan.sapwood test.csv");
    syntax.argument("MODEL", "The model file", model_);
    input_.declare_data(syntax);
    syntax.flag("--staged", "Also score it after each tree or boosting stage", staged_);
    declare_smoothing(syntax, smoothing_);
    input_.declare_scoring(syntax);
    syntax.option("--group", "COL", "Also score the rows or recordings of each value apart, such as each person's",
                  input_.roles.group);
    declare_threads(syntax, options_.threads);
    syntax.flag("--json", "Print JSON", json_);
    input_.declare_options(syntax);
  }

  void run() override {
    options_.kernel = kernel_from_environment();
    input_.options.threads = options_.threads;
    const ModelFile file = ModelFile::load(model_);
    if (file.model().header().kind == Kind::embedding) {
      throw Error(file.name() + " has no target to be scored against; use `sapwood predict`");
    }
    if (!input_.has_truth(file)) {
      throw Error(file.name() +
                  " has no target to be scored against; name a column of labels with --target and the "
                  "normal one with --normal, or use `sapwood predict`");
    }
    if (staged_ && file.model().header().task == Task::none)
      throw UsageError("--staged does not go with an isolation forest");
    as_usage([&] { check_smoothing(file.model(), smoothing_); });
    if (staged_ && smoothing_ != 0) throw UsageError("--staged does not go with --smooth");
    const ModelData data = input_.read_scored(file);
    Outcomes outcomes(file, input_.normal);
    const Groups groups = groups_of(data);
    outcomes.groups.names = groups.names;
    outcomes.add(file, data.dataset(), groups.numbers, options_);
    if (smoothing_ != 0) {
      outcomes.relabel(smoothed_labels(file.model(), data.timeline->recordings(), data.windows, smoothing_, options_));
    }
    const std::vector<Metrics> stages =
        staged_ ? evaluate_stages(file.model(), data.dataset()) : std::vector<Metrics>();
    print(report::evaluation_summary(outcomes, report::row_noun(file), staged_ ? &stages : nullptr), json_);
  }

 private:
  [[nodiscard]] Groups groups_of(const ModelData& data) const {
    if (input_.roles.group.empty()) return {};
    if (!data.timeline) return data.rows.groups;
    return {groups_of_windows(data.timeline->recordings(), data.windows), data.timeline->group_names};
  }

  std::string model_;
  bool staged_ = false;
  std::uint32_t smoothing_ = 0;
  bool json_ = false;
  ScoredInput input_;
  PredictOptions options_;
};

}  // namespace

std::unique_ptr<Command> eval_command() { return std::make_unique<Eval>(); }

}  // namespace sapwood::cli
