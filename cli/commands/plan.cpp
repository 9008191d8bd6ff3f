#include "cli/commands/commands.hpp"
#include "cli/console/console.hpp"
#include "cli/options/model_options.hpp"
#include "cli/options/values.hpp"

namespace sapwood::cli {
namespace {

class PlanMemory final : public Command {
 public:
  void declare(Syntax& syntax) override {
    using Times = Syntax::Times;
    syntax.describe("Give the memory that training needs, from the data's shape alone",
                    "sapwood plan --rows 1000 --features 8 --classes 3 --n-estimators 10 --max-depth 6");
    syntax.option("--rows", "N", "Training rows", count_into(shape_.rows, 1, sapwood::max_rows), Times::required);
    syntax.option("--features", "N", "Features", count_into(shape_.features, 1, format::max_features), Times::required);
    syntax.option("--classes", "N", "Classes; without it, the task is to regress",
                  count_into(classes_, 1, format::max_outputs));
    syntax.option("--outputs", "N", "Regression outputs (1)", count_into(shape_.outputs, 1, format::max_outputs));
    syntax.flag("--weighted", "The rows have weights", shape_.weighted);
    syntax.flag("--categorical", "Some features are categories", shape_.categorical);
    syntax.option("--validation-rows", "N", "Rows of a separate validation set", count_into(shape_.validation_rows, 0));
    syntax.flag("--json", "Print JSON", json_);
    model_.declare(syntax);
  }

  void run() override {
    const Task task = model_.checked_task().value_or(classes_ != 0 ? Task::classify : Task::regress);
    if (task == Task::classify && classes_ == 0) throw UsageError("a classifier needs --classes");
    if (task != Task::classify && classes_ != 0) throw UsageError("--classes is for a classifier");
    if (task != Task::regress && shape_.outputs != 1) throw UsageError("--outputs is for a regressor");
    if (classes_ != 0) shape_.outputs = classes_;
    const Description names = default_description(shape_.features, task, shape_.outputs);
    print(report::plan_summary(checked_plan(shape_, model_.parameters(task, names))), json_);
  }

 private:
  Shape shape_;
  std::uint32_t classes_ = 0;
  bool json_ = false;
  ModelOptions model_;
};

}  // namespace

std::unique_ptr<Command> plan_command() { return std::make_unique<PlanMemory>(); }

}  // namespace sapwood::cli
