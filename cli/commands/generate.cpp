#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/console/console.hpp"
#include "cli/options/predictor_options.hpp"
#include "cli/options/table_options.hpp"
#include "cli/options/values.hpp"

namespace sapwood::cli {
namespace {

class Generate final : public Command {
 public:
  void declare(Syntax& syntax) override {
    syntax.describe("Compile a model to standalone C and C++", "sapwood generate fan.sapwood -o fan.h --input int16");
    syntax.argument("MODEL", "The model file", model_);
    syntax.option("-o,--output", "FILE", "NAME.h for one header; NAME.c or NAME.cpp for that file and a small NAME.h",
                  output_, Syntax::Times::required);
    predictor_.declare(syntax);
    syntax.option("--test-vectors", "DATA", "Add NAME_self_test(), with rows of this table and their results",
                  vectors_.path);
    vectors_.declare_options(syntax);
  }

  void run() override {
    const std::string header = as_usage([&] { return header_for(output_); });
    const bool with_source = header != output_;
    check_output(output_, {model_, vectors_.path});
    if (with_source) check_output(header, {model_, vectors_.path});
    const ModelFile file = ModelFile::load(model_);

    const tables::Rows rows = vectors_.path.empty() ? tables::Rows() : vectors_.read(file, tables::Targets::unused);
    if (!vectors_.path.empty() && rows.count == 0)
      throw Error(vectors_.path + " has no rows to take test vectors from");
    const Layout layout =
        write_predictor(file, predictor_, output_, rows.count == 0 ? Matrix() : rows.dataset().features);
    notice(fmt::format("wrote {}{}, in the {} layout", output_ == "-" ? "a header" : output_,
                       with_source ? " and " + header : "", name_of(layout)));
  }

 private:
  std::string model_;
  std::string output_;
  PredictorOptions predictor_;
  ModelInput vectors_;
};

}  // namespace

std::unique_ptr<Command> generate_command() { return std::make_unique<Generate>(); }

}  // namespace sapwood::cli
