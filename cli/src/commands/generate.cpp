#include <fmt/core.h>

#include "commands/commands.hpp"
#include "options/generate_options.hpp"
#include "options/table_options.hpp"
#include "options/values.hpp"
#include "output/console.hpp"
#include "sapwood/host/output_file.hpp"

namespace sapwood::cli {
namespace {

namespace fs = std::filesystem;

bool names_source_file(const fs::path& path) {
  const std::string ending = path.extension().string();
  if (ending == ".c" || ending == ".cpp" || ending == ".cc" || ending == ".cxx") return true;
  if (ending == ".h" || ending == ".hpp" || ending == ".hh" || path == "-") return false;
  throw UsageError("--output: end the name in .h for one header, or in .c or .cpp for a source file and its header");
}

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
    const bool with_source = names_source_file(output_);
    const fs::path header = with_source ? fs::path(output_).replace_extension(".h") : fs::path(output_);
    check_output(output_, {model_, vectors_.path});
    if (with_source) check_output(header, {model_, vectors_.path});
    const ModelFile file = ModelFile::load(model_);

    GenerateOptions options = predictor_.resolve(output_ == "-" ? "model" : header.stem());
    if (with_source) options.header_name = header.filename();
    const Rows rows = vectors_.path.empty() ? Rows() : vectors_.read(file, Targets::unused);
    if (!vectors_.path.empty()) {
      if (rows.count == 0) throw Error(vectors_.path + " has no rows to take test vectors from");
      options.test_rows = rows.dataset().features;
    }
    const GeneratedCode code = generate(file.model(), file.description(), options);

    OutputFile header_file(header);
    header_file.write(code.header);
    header_file.flush();
    if (with_source) write_file(output_, code.source);
    header_file.commit();
    notice(fmt::format("wrote {}{}, in the {} layout", output_ == "-" ? "a header" : output_,
                       with_source ? " and " + header.string() : "", name_of(code.layout)));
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
