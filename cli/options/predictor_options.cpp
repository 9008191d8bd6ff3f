#include "cli/options/predictor_options.hpp"

#include "cli/options/values.hpp"
#include "sapwood/window/smoother.hpp"

namespace sapwood::cli {

constexpr const char* input_help = "The features' type: float (the default), int32, int16, uint16, int8 or uint8";

void PredictorOptions::declare(Syntax& syntax) {
  syntax.option("--name", "NAME", "The prefix of every generated name (the file's stem)", name);
  syntax.option("--layout", names_in(layouts, "|"),
                "Plain branches; the least flash; or SIMD, with merged stumps (auto, which goes by --cpu)",
                [this](const std::string& text) { layout = layout_named(text); });
  syntax.option("--input", "TYPE", input_help, [this](const std::string& text) { input = input_named(text); });
  declare_smoothing(syntax, smoothing);
}

void declare_smoothing(Syntax& syntax, std::uint32_t& length) {
  syntax.option("--smooth", "N",
                "For recordings: the commonest label of the last N windows, in firmware by NAME_smooth()",
                count_into(length, 1, Smoother::max_length));
}

void BudgetOptions::declare(Syntax& syntax) {
  syntax.heading("A flash budget (the search chooses the kind and the parameters that are not given)");
  syntax.option("--flash", "SIZE", "Find the best model whose predictor takes at most this much, like 32K",
                [this](const std::string& text) { flash_bytes = parse_size(text); });
  const auto detail = [&](const char* name, const char* form, const char* help, const Syntax::Take& take) {
    syntax.option(name, form, help, [this, take](const std::string& text) {
      is_detailed = true;
      take(text);
    });
  };
  detail("--cpu", "CPU", "What the predictor is compiled for, as in verify (cortex-m4)",
         [this](const std::string& text) { cpu = cpu_named(text); });
  detail("--ram", "SIZE", "With --window, the most that the predictor's state and stack may take",
         [this](const std::string& text) { ram_bytes = parse_size(text); });
  detail("--input", "TYPE", input_help, [this](const std::string& text) {
    input = input_named(text);
    has_input = true;
  });
  detail("--layout", "table|if-else", "if-else is faster, holds a smaller model, and needs the CPU's compiler (table)",
         [this](const std::string& text) { layout = layout_named(text); });
  detail("--max-instructions", "N", "The most that any prediction may take, on a microcontroller",
         [this](const std::string& text) { max_instructions = parse_count(text, 1); });
  syntax.flag("--confidence", "Make the budget cover NAME_predict_confidence() too", confidence);
}

}  // namespace sapwood::cli
