#include "options/generate_options.hpp"

#include "options/values.hpp"

namespace sapwood::cli {

Element input_named(std::string_view name) {
  return static_cast<Element>(parse_choice(name, {"uint8", "int8", "uint16", "int16", "int32", "float"}));
}

void PredictorOptions::declare(Syntax& syntax) {
  syntax.option("--name", "NAME", "The prefix of every generated name (the file's stem)", name);
  syntax.option("--layout", "auto|if-else|table|vector",
                "Fewest instructions on Cortex-M, least flash, or fastest on Cortex-A and x86 (auto)",
                [this](const std::string& text) {
                  layout = static_cast<Layout>(parse_choice(text, {"auto", "if-else", "table", "vector"}));
                });
  syntax.option("--input", "TYPE", "The features' type: float (the default), int32, int16, uint16, int8 or uint8",
                [this](const std::string& text) { input = input_named(text); });
}

GenerateOptions PredictorOptions::resolve(const std::string& stem) const {
  GenerateOptions options;
  options.name = name.empty() ? default_name(stem) : name;
  options.layout = layout.value_or(Layout::automatic);
  options.input = input.value_or(Element::float32);
  return options;
}

}  // namespace sapwood::cli
