#include "host/report/report.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options/scored_input.hpp"
#include "cli/options/values.hpp"
#include "host/core/input_file.hpp"
#include "host/core/output_file.hpp"

namespace sapwood::cli {
namespace {

class Report final : public Command {
 public:
  void declare(Syntax& syntax) override {
    syntax.describe("Write a page about a model, as one HTML file", "sapwood report fan.sapwood test.csv -o fan.html");
    syntax.argument("MODEL", "The model file", model_);
    input_.declare_data(syntax, Syntax::Times::optional);
    syntax.option("-o,--output", "FILE", "Where to write", output_, Syntax::Times::required);
    syntax.option("--tree", "N", "The tree to draw, counted from 0 (0)", count_into(tree_, 0));
    input_.declare_scoring(syntax);
    declare_threads(syntax, options_.threads);
    input_.declare_options(syntax);
  }

  void run() override {
    options_.kernel = kernel_from_environment();
    input_.options.threads = options_.threads;
    input_.check_output(output_, model_);
    const ModelFile file = ModelFile::load(model_);
    if (tree_ != 0) check_tree_number("--tree", tree_, file);
    if (!input_.roles.weight.empty() && (input_.paths.empty() || !input_.has_truth(file))) {
      throw UsageError("--weight needs DATA, and a model that has a target");
    }
    if (input_.normal && input_.paths.empty()) throw UsageError("--normal needs DATA");
    if (input_.paths.empty()) return write_file(output_, report::html_report(file, nullptr, tree_));

    const ModelData data = input_.read_scored(file);
    report::TestSet test_set{input_name(input_.paths[0]), data.dataset(), options_, data.notes};
    test_set.further_paths = input_.paths.size() - 1;
    if (data.timeline) test_set.timeline = &*data.timeline;
    test_set.windows = &data.windows;
    test_set.normal = input_.normal;
    write_file(output_, report::html_report(file, &test_set, tree_));
  }

 private:
  std::string model_;
  std::string output_;
  std::uint32_t tree_ = 0;
  ScoredInput input_;
  PredictOptions options_;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<Report>(); }

}  // namespace sapwood::cli
