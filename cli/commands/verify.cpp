#include "host/target/verify.hpp"

#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/options/generate_options.hpp"
#include "cli/options/table_options.hpp"
#include "host/core/console.hpp"
#include "host/report/json.hpp"

namespace sapwood::cli {
namespace {

std::string text_of(const Verification& result, const Cpu& cpu) {
  std::string text = summary_line("cpu", fmt::format("{} ({})", name_of(cpu), result.machine));
  text += summary_line("layout", name_of(result.layout));
  text += summary_line("compared", list_text(result.functions));
  text += summary_line("rows", std::to_string(result.rows));
  text += summary_line("mismatches", std::to_string(result.mismatches));
  text += summary_line("flash", size_text(result.flash_bytes));
  if (!result.cost) return text;
  text += summary_line("stack", size_text(result.cost->stack_bytes));
  return text +
         summary_line("instructions", fmt::format("{:.1f} a row on average, {} at most", result.cost->instructions_mean,
                                                  result.cost->instructions_max));
}

JsonFields fields_of(const Verification& result, const Cpu& cpu) {
  JsonFields fields = {{"cpu", name_of(cpu)},
                       {"machine", result.machine},
                       {"layout", name_of(result.layout)},
                       {"functions", result.functions},
                       {"rows", std::uint64_t{result.rows}},
                       {"mismatches", std::uint64_t{result.mismatches}},
                       {"flash_bytes", std::uint64_t{result.flash_bytes}}};
  if (!result.cost) return fields;
  fields.emplace_back("stack_bytes", std::uint64_t{result.cost->stack_bytes});
  fields.emplace_back("instructions_mean", result.cost->instructions_mean);
  fields.emplace_back("instructions_max", std::uint64_t{result.cost->instructions_max});
  return fields;
}

class Verify final : public Command {
 public:
  void declare(Syntax& syntax) override {
    syntax.describe("Compile a predictor for a CPU, run it, and compare it with the model bit for bit",
                    "sapwood verify fan.sapwood test.csv --cpu cortex-m4 --input int16");
    syntax.argument("MODEL", "The model file", model_);
    syntax.argument("DATA", "The table; - is standard input", input_.path);
    syntax.option("--cpu", "CPU", cpu_names() + " (the one budgeted for, or host)",
                  [this](const std::string& text) { cpu_ = cpu_named(text); });
    predictor_.declare(syntax);
    syntax.flag("--json", "Print JSON", json_);
    input_.declare_options(syntax);
  }

  void run() override {
    const ModelFile file = ModelFile::load(model_);
    const Rows rows = input_.read(file, Targets::unused);
    if (rows.count == 0) throw Error(input_.path + " has no rows to verify with");
    const Cpu cpu = cpu_.value_or(default_cpu(file));
    const Verification result = [&] {
      Progress progress;
      progress.show(fmt::format("compiling and running for {}", name_of(cpu)));
      return verify(file.model(), file.description(), predictor_.resolve(file), cpu, rows.dataset().features);
    }();
    print(json_ ? json_text(fields_of(result, cpu)) : text_of(result, cpu));
    if (result.mismatches != 0) throw Error("the predictor differs from the model: " + result.first_mismatch);
  }

 private:
  std::string model_;
  std::optional<Cpu> cpu_;
  bool json_ = false;
  PredictorOptions predictor_;
  ModelInput input_;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<Verify>(); }

}  // namespace sapwood::cli
