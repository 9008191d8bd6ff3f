// The whole pipeline: check the options, lower the model, print it in a layout, and wrap that in the API.
#include "codegen/generate.hpp"

#include <cstring>

#include "codegen/api/api.hpp"
#include "codegen/generate.c.hpp"
#include "codegen/layouts/choice/choice.hpp"
#include "codegen/layouts/table/table_cost.hpp"
#include "codegen/passes/passes.hpp"
#include "codegen/prelude/answer.hpp"
#include "codegen/prelude/prelude.hpp"
#include "codegen/window/window.hpp"
#include "host/core/error.hpp"
#include "host/model/fingerprint.hpp"
#include "host/window/smoothing.hpp"

namespace sapwood {
namespace codegen {
namespace {

constexpr std::string_view renaming_text = "#pragma redefine_extname ${function} ${function}_${interface}\n";

void check_options(const Model& model, const Description& description, const GenerateOptions& options) {
  check_name(options.name);
  const std::size_t n_classes = model.header().task == Task::classify ? model.n_outputs() : 0;
  if (description.features.size() != model.n_features() || description.classes.size() != n_classes) {
    throw Error("the description does not name each of the model's features and classes");
  }
  // An #include has no escapes.
  const std::string& header = options.header_name;
  if (header.find_first_of("\"\\\n\r") != std::string::npos || header.find("??") != std::string::npos) {
    throw Error("C cannot include a file named " + comment_text(header) + "; choose another name");
  }
  check_smoothing(model, options.smoothing);
  const format::Window* window = format::window_in(model);
  if (window == nullptr) return check_input(model, description, options.input);
  if (!description.recordings || description.recordings->channels.size() != window->n_channels) {
    throw Error("the description does not name each of the model's channels");
  }
}

Layout choose_layout(const Model& model, const Description& description, const Lowered& lowered,
                     const GenerateOptions& options) {
  if (options.layout != Layout::automatic) return options.layout;
  if (!options.cpu) return plain_layout(lowered);
  const Cpu& cpu = *options.cpu;
  if (cpu.chip_flash_bytes.empty()) return fastest_layout(lowered, cpu);
  return fastest_that_fits(lowered, cpu, table_cost(model, description, options.input, cpu).flash_bytes);
}

const LayoutDescriptor& descriptor_of(Layout chosen) {
#define SAPWOOD_RETURN_IF_CHOSEN(layout, name) \
  if (chosen == Layout::layout) return layout##_layout;
  SAPWOOD_LAYOUTS(SAPWOOD_RETURN_IF_CHOSEN)
#undef SAPWOOD_RETURN_IF_CHOSEN
  throw Error("there is no such layout");
}

/// The prototypes of the public functions, all definitions, and the public functions' names.
struct Functions {
  std::string prototypes;
  std::string definitions;
  std::vector<std::string> names{};
};

Functions print_functions(const Job& job, const LayoutDescriptor& layout, const Model& model,
                          const std::vector<std::int32_t>& values, const GenerateOptions& options) {
  const LayoutCode code = layout.print(job);
  std::vector<PublicFunction> functions = public_functions(job, code, model);
  const std::string answer = print_answer(job, values);
  std::string callers = answer;
  for (const PublicFunction& function : functions) callers += function.support + function.body;
  Functions printed{"", print_prelude(job) + print_wide_type(job) + print_links(job, callers) + answer +
                            code.definitions + print_sums_and_class(job, code) + print_full_sums(job)};
  if (options.test_rows.rows != 0) functions.push_back(print_self_test(job, model, values, options.test_rows));
  const std::string storage = options.header_name.empty() ? "static inline " : "";
  for (const PublicFunction& function : functions) {
    const Slot signature("signature", storage + function.signature);
    printed.prototypes += job.print("\n/* ${comment} */\n${signature};\n", {{"comment", function.comment}, signature});
    printed.definitions += function.support;
    printed.definitions += job.print("\n${signature} {\n  ${body}\n}\n", {signature, {"body", function.body}});
    printed.names.push_back(function.name());
  }
  printed.definitions += print_epilogue(job) + (job.model.window ? print_window_epilogue(job) : "");
  return printed;
}

Origin origin_of(const Model& model, const Description& description, const GenerateOptions& options, Layout layout) {
  return {static_cast<const format::Preamble*>(model.bytes().data)->core_checksum,
          "--name " + options.name + " --layout " + name_of(layout) +
              (description.recordings ? "" : std::string(" --input ") + name_of(options.input)) +
              (options.smoothing != 0 ? " --smooth " + std::to_string(options.smoothing) : "") +
              (options.test_rows.rows != 0 ? " --test-vectors" : ""),
          fingerprint_of(model, description), description.recordings ? description.recordings->rate : 0};
}

Identifiers identifiers_of(const Lowered& lowered, Description description, const std::string& name) {
  if (lowered.window) name_features(description, lowered.window->features);
  return {name, description};
}

std::uint32_t checksum_of(std::string_view text) {
  std::vector<std::uint32_t> words(text.size() / 4 + 1);
  std::memcpy(words.data(), text.data(), text.size());
  return format::checksum(words.data(), words.size());
}

std::string print_for_each_function(const Job& job, const Functions& printed, std::string_view text,
                                    const Slot& interface) {
  std::string lines;
  for (const std::string& function : printed.names) lines += job.print(text, {{"function", function}, interface});
  return lines;
}

}  // namespace
}  // namespace codegen

GeneratedCode generate(const Model& model, const Description& description, const GenerateOptions& options) {
  using namespace codegen;
  check_options(model, description, options);
  const Lowered lowered = lower(model, options.input);
  const Identifiers identifiers = identifiers_of(lowered, description, options.name);
  const Layout layout = choose_layout(model, description, lowered, options);
  const LayoutDescriptor& descriptor = descriptor_of(layout);
  const Job job{lowered, identifiers, Printer(options.name), descriptor.saves_flash, options.smoothing};
  const std::vector<std::int32_t> values = predicted_values(model, description);

  const Origin origin = origin_of(model, description, options, layout);
  const std::string banner = print_banner(job, origin);
  const std::string declarations = print_declarations(job, values);
  Functions printed = print_functions(job, descriptor, model, values, options);
  const Slot checksum("checksum", checksum_text(checksum_of(banner + declarations + printed.prototypes)));

  GeneratedCode result{"", "", layout, printed.names};
  if (!options.header_name.empty()) {
    const Slot interface("interface", checksum_text(checksum_of(declarations)));
    const Slot renamings("renamings", print_for_each_function(job, printed, renaming_text, interface));
    const Slot aliases("aliases", print_for_each_function(job, printed, alias_text, interface));
    result.source = job.print(source_text, {{"version", SAPWOOD_VERSION},
                                            {"model_checksum", checksum_text(origin.model_checksum)},
                                            {"options", origin.options},
                                            {"header", options.header_name},
                                            checksum,
                                            {"definitions", printed.definitions},
                                            aliases});
    printed = {job.print(linkage_text, {renamings, {"prototypes", printed.prototypes}}), ""};
  }
  result.header = job.print(header_text, {{"banner", banner},
                                          {"double_checks", print_double_checks(job)},
                                          {"origin", print_origin(job, origin)},
                                          checksum,
                                          {"declarations", declarations},
                                          {"prototypes", printed.prototypes},
                                          {"definitions", printed.definitions},
                                          {"namespace", print_namespace(job)}});
  return result;
}

bool is_generated(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);  // an editor's byte order mark
  const std::string_view source_mark = codegen::source_text.substr(0, codegen::source_text.find('\n'));
  const std::string_view first_line = text.substr(0, text.find_first_of("\r\n"));
  const std::string_view second_line = text.substr(text.find('\n') + 1);
  const bool describes_trees = first_line.ends_with(" with 1 tree.") || first_line.ends_with(" trees.");
  return first_line == source_mark || (describes_trees && second_line.starts_with(" * Generated by sapwood "));
}

}  // namespace sapwood
