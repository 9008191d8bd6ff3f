// The converter is part of the Python package, since it asks the source's own library for answers to compare with.
#include <cstdlib>

#include "cli/commands/commands.hpp"
#include "cli/options/values.hpp"
#include "host/core/process.hpp"

namespace sapwood::cli {
namespace {

class Convert final : public Command {
 public:
  void declare(Syntax& syntax) override {
    syntax.describe("Convert a saved XGBoost or LightGBM model; this needs sapwood's Python package",
                    "sapwood convert fan.json --data readings.csv --target state -o fan.sapwood");
    syntax.argument("FILE", "What save_model() wrote: XGBoost's JSON or UBJSON, or LightGBM's text", file_);
    syntax.option("-o,--output", "MODEL", "The model file to write", output_, Syntax::Times::required);
    syntax.option("--data", "CSV", "The training table: it gives names and ranges, and its rows are checked too",
                  data_);
    syntax.option("--target", "COL", "What the model predicts; with --data, that column gives the labels", target_);
    syntax.option("--feature", "NAME", "Names the features: give it for each, in order", features_);
    syntax.option("--class", "LABEL", "Names the classes: give it for each, from class 0 on", classes_);
    syntax.flag("--allow-pickle", "Load a pickle or joblib file, which can run any code: only if you trust it",
                allow_pickle_);
    syntax.flag("--json", "Print the summary as JSON", json_);
  }

  void run() override {
    if (data_ == "-") throw UsageError("--data cannot be standard input");
    check_output(output_, {file_, data_});
    const std::optional<int> status = run_companion(words());
    if (!status) {
      throw Error(
          "convert needs the program sapwood-convert, which is neither beside this command nor in PATH. It comes with "
          "sapwood's Python package: install that with its extra, as in pip install '.[convert]' in sapwood's folder");
    }
    if (*status != 0) std::exit(*status);  // it has said why
  }

 private:
  [[nodiscard]] std::vector<std::string> words() const {
    std::vector<std::string> line = {"sapwood-convert", "--output=" + output_};
    if (!data_.empty()) line.push_back("--data=" + data_);
    if (!target_.empty()) line.push_back("--target=" + target_);
    for (const std::string& name : features_) line.push_back("--feature=" + name);
    for (const std::string& label : classes_) line.push_back("--class=" + label);
    if (allow_pickle_) line.emplace_back("--allow-pickle");
    if (json_) line.emplace_back("--json");
    line.insert(line.end(), {"--", file_});
    return line;
  }

  std::string file_;
  std::string output_;
  std::string data_;
  std::string target_;
  std::vector<std::string> features_;
  std::vector<std::string> classes_;
  bool allow_pickle_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> convert_command() { return std::make_unique<Convert>(); }

}  // namespace sapwood::cli
