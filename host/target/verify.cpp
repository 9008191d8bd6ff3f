// Generates, compiles, runs and compares.
#include "host/target/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "codegen/passes/passes.hpp"
#include "host/core/error.hpp"
#include "host/target/input_rows.hpp"
#include "host/target/reference.hpp"
#include "host/window/scaled_samples.hpp"
#include "host/window/smoothing.hpp"

namespace sapwood {
namespace {

/// As a source file, the predictor is compiled once, and the code that runs is the code that is measured.
GeneratedCode source_of(const Model& model, const Description& description, GenerateOptions options) {
  options.header_name = CompiledCode::header_name;
  return generate(model, description, options);
}

std::vector<FunctionFlash> flash_of_each(const CompiledCode& code, const GeneratedCode& generated,
                                         const Verification& verification) {
  const std::string& predict = verification.measured[0];
  const std::size_t alone =
      verification.measured.size() == 1 ? verification.flash_bytes : code.footprint_of({predict}).flash_bytes;
  std::vector<FunctionFlash> each = {{predict, alone}};
  for (const std::string& function : generated.functions) {
    if (function != predict) each.push_back({function, code.footprint_of({predict, function}).flash_bytes - alone});
  }
  return each;
}

/// `run` makes the calls that it is given.
template <class Run>
Verification compile_and_compare(const Model& model, const GeneratedCode& generated, const GenerateOptions& options,
                                 const Cpu& cpu, std::vector<Reference> expected, const Run& run) {
  if (options.measures_confidence) {
    // A run measures its first call.
    std::ranges::stable_sort(expected, {}, [](const Reference& each) { return each.call.form != Call::Form::percent; });
  }
  std::vector<Call> calls;
  calls.reserve(expected.size());
  for (const Reference& reference : expected) calls.push_back(reference.call);
  const CompiledCode code(cpu, generated.header, generated.source);
  const Execution execution = run(code, calls);

  Verification verification =
      compare(expected, execution.results, format::window_in(model) != nullptr ? "window" : "data row");
  verification.layout = generated.layout;
  verification.measured = budgeted_functions(model, options);
  const Footprint footprint = code.footprint_of(verification.measured);
  verification.flash_bytes = footprint.flash_bytes;
  if (options.measures_each_function && cpu.toolchain.makes_elf) {
    verification.function_flash = flash_of_each(code, generated, verification);
  }
  if (execution.cost) {
    verification.ram_bytes = footprint.ram_bytes + execution.cost->state_bytes + execution.cost->stack_bytes;
  }
  verification.cost = execution.cost;
  verification.machine = execution.machine;
  return verification;
}

template <class Number>
void append_number(std::string& bytes, double value) {
  const auto number = static_cast<Number>(value);
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

Stream stream_of(const Recordings& recordings, const FrontEnd& front_end, const std::string& name) {
  const Element type = front_end.sample_type;
  const auto append = type == Element::int16   ? append_number<std::int16_t>
                      : type == Element::int32 ? append_number<std::int32_t>
                                               : append_number<float>;
  Stream stream{name, front_end.length, front_end.hop, size_of(type) * front_end.scales.size()};
  for (std::size_t r = 0; r < recordings.count(); ++r) {
    const std::uint32_t samples = recordings.start(r + 1) - recordings.start(r);
    if (samples < stream.length) continue;
    const std::uint32_t end = recordings.start(r + 1) - (samples - stream.length) % stream.hop;
    std::string& bytes = stream.recordings.emplace_back();
    for (std::uint32_t row = recordings.start(r); row < end; ++row) {
      for (std::uint32_t channel = 0; channel < recordings.samples.columns; ++channel) {
        append(bytes, as_sample_type(recordings.samples.at<double>(row, channel), type));
      }
    }
  }
  return stream;
}

/// A feature that differs need not change an answer, so they are compared too.
Reference features_reference(const Model& model, const Recordings& recordings, const std::string& name) {
  const Windows windows = windows_of(codegen::lower(model, Element::int16).window.value(), recordings);
  Reference reference{
      {name + "_features", Call::Form::fills, 2 * std::size_t{windows.n_features}}, codegen::Number::int16, ""};
  for (std::size_t w = 0; w < windows.count(); ++w) {
    for (std::size_t f = 0; f < windows.n_features; ++f) {
      append_number<std::int16_t>(reference.results, windows.features[f * windows.count() + w]);
    }
  }
  return reference;
}

/// `predict` has the label of each window.
Reference smoothed_reference(const Reference& predict, const Windows& windows, const GenerateOptions& options) {
  std::vector<std::int32_t> labels(windows.count());
  std::memcpy(labels.data(), predict.results.data(), predict.results.size());
  smooth_labels(labels, windows.places, options.smoothing);
  return {{options.name + "_smooth", Call::Form::smooths, sizeof(std::int32_t), predict.call.function},
          codegen::Number::int32,
          {reinterpret_cast<const char*>(labels.data()), predict.results.size()}};
}

}  // namespace

Verification verify(const Model& model, const Description& description, const GenerateOptions& options, const Cpu& cpu,
                    const Matrix& features) {
  if (format::window_in(model) != nullptr) throw Error("a window model is verified on recordings, not on rows");
  require_runnable(cpu);
  if (features.rows == 0) throw Error("there are no data rows to verify the predictor on");
  const GeneratedCode generated = source_of(model, description, options);
  const InputRows rows = input_rows(model, description, options.input, features);
  return compile_and_compare(model, generated, options, cpu,
                             references(model, description, options.name, features, cpu.double_bits),
                             [&](const CompiledCode& code, const std::vector<Call>& calls) {
                               return code.run(calls, {rows.bytes.data(), rows.bytes.size()}, rows.row_bytes);
                             });
}

Verification verify(const Model& model, const Description& description, const GenerateOptions& options, const Cpu& cpu,
                    const Recordings& recordings) {
  require_runnable(cpu);
  const GeneratedCode generated = source_of(model, description, options);
  const Recordings unlabelled{recordings.samples, recordings.starts};
  const Windows windows = windows_of(model, unlabelled);
  const FrontEnd front_end = front_end_of(model).value();
  if (windows.count() == 0) {
    throw Error(fmt::format("no recording has a window of {} samples to verify the predictor on", front_end.length));
  }
  std::vector<Reference> expected =
      references(model, description, options.name, windows.dataset().features, cpu.double_bits);
  expected.push_back(features_reference(model, unlabelled, options.name));
  if (options.smoothing != 0) expected.push_back(smoothed_reference(expected[0], windows, options));
  return compile_and_compare(model, generated, options, cpu, std::move(expected),
                             [&](const CompiledCode& code, const std::vector<Call>& calls) {
                               return code.run(calls, stream_of(unlabelled, front_end, options.name));
                             });
}

std::vector<std::string> budgeted_functions(const Model& model, const GenerateOptions& options) {
  const std::string& name = options.name;
  std::vector<std::string> functions = {name + "_" + codegen::output_functions(model.header())[0].name};
  if (options.measures_confidence && model.header().task == Task::classify) {
    functions.push_back(name + "_predict_confidence");
  }
  if (format::window_in(model) != nullptr) functions.insert(functions.end(), {name + "_push", name + "_reset"});
  if (options.smoothing != 0) functions.push_back(name + "_smooth");
  return functions;
}

}  // namespace sapwood
