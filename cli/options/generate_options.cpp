#include "cli/options/generate_options.hpp"

#include "cli/options/values.hpp"

namespace sapwood::cli {

void PredictorOptions::declare(Syntax& syntax) {
  syntax.option("--name", "NAME", "The prefix of every generated name (the file's stem)", name);
  syntax.option("--layout", "auto|if-else|table|vector",
                "Fewest instructions on Cortex-M, least flash, or fastest on Cortex-A and x86 (auto)",
                [this](const std::string& text) { layout = layout_named(text); });
  syntax.option("--input", "TYPE", input_help, [this](const std::string& text) { input = input_named(text); });
}

}  // namespace sapwood::cli
