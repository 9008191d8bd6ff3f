// What a user reads first: the opening comment, the constants and types, and the C++ namespace.
#include <fmt/format.h>

#include "codegen/api/api.hpp"
#include "codegen/api/declarations.c.hpp"
#include "codegen/window/window.hpp"
#include "host/model/fingerprint.hpp"
#include "sapwood/predict.hpp"

namespace sapwood::codegen {
namespace {

const char* kind_text(Kind kind) {
  switch (kind) {
    case Kind::tree: return "a decision tree";
    case Kind::forest: return "a random forest";
    case Kind::extra_trees: return "an extra-trees";
    case Kind::boost: return "a gradient boosting";
    case Kind::adaboost: return "an AdaBoost";
    case Kind::embedding: return "a random-trees embedding";
    case Kind::isolation: break;
  }
  return "an isolation forest";
}

/// Values are the positions, unless `values` are given.
std::string c_enum(const std::string& comment, const Enum& names, const std::vector<std::int32_t>& values = {}) {
  if (names.items.empty()) return "";
  std::string text = "\n/* " + comment + " */\nenum {\n";
  for (std::size_t i = 0; i < names.items.size(); ++i) {
    const std::string value = values.empty() ? std::to_string(i) : signed_literal(values[i]);
    text += "  " + names.items[i].in_c + " = " + value + ", /* " + comment_text(names.items[i].text) + " */\n";
  }
  return text + "};\n";
}

std::string cpp_enum(const Enum& names, const std::string& type) {
  if (names.items.empty()) return "";
  std::string text = "\nenum class " + names.cpp_name + " : " + type + " {\n";
  for (const Enumerator& item : names.items) text += "  " + item.in_cpp + " = " + item.in_c + ",\n";
  return text + "};\n";
}

std::string counts(const Job& job) {
  const format::Header& header = job.model.header;
  const Outputs outputs = outputs_of(header);
  const auto macro = [&](const std::string& name, std::uint64_t count) {
    return count == 0 ? "" : job.print("#define @@_N_" + name + " ${count}\n", {{"count", count}});
  };
  return macro("FEATURES", header.n_features) + macro("CLASSES", outputs.probabilities) +
         macro("SCORES", outputs.scores) + macro("OUTPUTS", outputs.values) + macro("TREES", outputs.columns) +
         macro("COLUMNS", outputs.columns != 0 ? job.model.n_columns : 0);
}

std::string overloads(const Job& job) {
  const Printer& print = job.print;
  const std::vector<OutputFunction> functions = output_functions(job.model.header);
  const bool windowed = job.model.window.has_value();
  const Slot parameter("parameter", windowed ? "const state_t &state" : "const input_t (&x)[n_features]");
  const Slot argument("argument", windowed ? "&state" : "x");
  std::string text = windowed ? print(window_overloads_text) : "";
  for (const OutputFunction& function : functions) {
    const Slot name("function", function.name);
    const Slot type("type", print(function.type));
    if (function.writes_percent) {
      text += print(confidence_overload_text, {parameter, argument});
    } else if (!function.count.empty()) {
      text += print(writing_overload_text, {name, type, parameter, argument, {"count", print(function.count)}});
    } else if (job.model.header.task == Task::classify) {
      text += print(label_overloads_text, {parameter, argument});
    } else {
      text += print(returning_overload_text, {name, type, parameter, argument});
    }
  }
  if (job.smoothing != 0) {
    text += print(smooth_overload_text, {{"type", job.model.header.task == Task::classify ? "Label" : "int32_t"}});
  }
  if (windowed) return text;
  const std::string count = functions[0].count.empty() ? "" : "[" + functions[0].count + "]";
  return text + print(batch_overload_text, {{"type", print(functions[0].type)}, {"count", print(count)}});
}

/// `indent` starts a second line.
Slot example_call(const Job& job, const std::string& argument, const std::string& indent) {
  const OutputFunction predict = output_functions(job.model.header)[0];
  return {"call", job.print(predict.count.empty() ? predict.type + " answer = @_predict(" + argument + ");"
                                                  : predict.type + " answer[" + predict.count + "];\n" + indent + "@_" +
                                                        predict.name + "(" + argument + ", answer);")};
}

std::string row_usage(const Job& job) {
  std::string features;
  for (std::size_t i = 0; i < job.model.header.n_features; ++i) {
    const std::vector<Enumerator>& categories = job.identifiers.categories[i].items;
    features += " *   x[" + std::to_string(i) + "] " + comment_text(job.identifiers.features.items[i].text) +
                (categories.empty() ? "\n" : ", a category such as " + categories[0].in_c + "\n");
  }
  return job.print(row_usage_text, {example_call(job, "x", " *   "),
                                    {"missing", job.model.has_float_input() ? " (NaN is a missing value)" : ""},
                                    {"features", features}});
}

std::string window_usage(const Job& job, double rate) {
  std::string channels;
  const std::vector<Enumerator>& items = job.identifiers.channels.items;
  for (std::size_t i = 0; i < items.size(); ++i) {
    channels += fmt::format(" *   sample[{}] {}\n", i, comment_text(items[i].text));
  }
  return job.print(window_usage_text, {example_call(job, "&state", " *     "),
                                       {"rate", rate > 0 ? fmt::format(" at {:.5g} Hz", rate) : ""},
                                       {"channels", channels}});
}

}  // namespace

std::string print_origin(const Job& job, const Origin& origin) {
  std::string text = job.print(
      origin_text,
      {{"version", SAPWOOD_VERSION}, {"options", origin.options}, {"checksum", checksum_text(origin.model_checksum)}});
  if (origin.fingerprint == 0) return text;
  return text + job.print(fingerprint_macro_text, {{"fingerprint", fingerprint_text(origin.fingerprint)}});
}

std::string print_banner(const Job& job, const Origin& origin) {
  const format::Header& header = job.model.header;
  return job.print(banner_text, {{"kind", kind_text(header.kind)},
                                 {"task", header.task == Task::classify  ? " classifier"
                                          : header.task == Task::regress ? " regressor"
                                                                         : ""},
                                 {"trees", std::to_string(header.n_trees) + (header.n_trees == 1 ? " tree" : " trees")},
                                 {"version", SAPWOOD_VERSION},
                                 {"checksum", checksum_text(origin.model_checksum)},
                                 {"options", origin.options},
                                 {"usage", job.model.window ? window_usage(job, origin.rate) : row_usage(job)}});
}

std::string print_declarations(const Job& job, const std::vector<std::int32_t>& class_values) {
  const Identifiers& names = job.identifiers;
  std::string text = counts(job) + job.print("\ntypedef " + input_type(job.model.input) + " @_input_t;\n");
  if (job.model.header.task == Task::regress) {
    text += job.print(job.model.offsets.empty() ? "typedef float @_value_t;\n" : "typedef double @_value_t;\n");
  }
  if (job.model.window)
    text += print_window_declarations(job) + c_enum("The channels' positions in a sample.", names.channels);
  text += c_enum("The features' positions in a row.", names.features);
  for (std::size_t i = 0; i < names.categories.size(); ++i) {
    text += c_enum("The categories of " + comment_text(names.features.items[i].text) + ".", names.categories[i]);
  }
  return text + c_enum("The classes.", names.classes, class_values) + c_enum("The outputs' positions.", names.outputs);
}

std::string print_namespace(const Job& job) {
  const Identifiers& names = job.identifiers;
  std::string members = cpp_enum(names.channels, "size_t") + cpp_enum(names.features, "size_t");
  for (const Enum& categories : names.categories) members += cpp_enum(categories, "uint8_t");
  members += cpp_enum(names.classes, "int32_t") + cpp_enum(names.outputs, "size_t") + overloads(job);
  return job.print(namespace_text, {{"name", names.cpp_namespace}, {"members", members}});
}

}  // namespace sapwood::codegen
