#include "cli/commands/commands.hpp"
#include "cli/console/console.hpp"
#include "cli/options/values.hpp"
#include "host/report/report.hpp"

namespace sapwood::cli {
namespace {

class Inspect final : public Command {
 public:
  void declare(Syntax& syntax) override {
    syntax.describe("Show a model's features, importances and trees",
                    "sapwood inspect fan.sapwood --dot 0 | dot -Tsvg > tree.svg");
    syntax.argument("MODEL", "The model file", model_);
    syntax.flag("--json", "Print everything, with scikit-learn's arrays for each tree", json_);
    syntax.option("--dot", "TREE", "Draw one tree, counted from 0, for Graphviz",
                  [this](const std::string& text) { drawn_ = parse_count(text, 0); });
  }

  void run() override {
    if (json_ && drawn_) throw UsageError("choose one of --json and --dot");
    const ModelFile file = ModelFile::load(model_);
    if (json_) {
      OutputFile out("-");
      return report::write_model_json(file, out);
    }
    if (drawn_) check_tree_number("--dot", *drawn_, file);
    print(drawn_ ? report::tree_dot(file, *drawn_) : report::model_overview(file));
  }

 private:
  std::string model_;
  bool json_ = false;
  std::optional<std::uint32_t> drawn_;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<Inspect>(); }

}  // namespace sapwood::cli
