#include "codegen/window/window.hpp"

#include <fmt/format.h>

#include <sstream>

#include "codegen/text/shared_code.hpp"
#include "codegen/window/features.h.hpp"
#include "codegen/window/samples.h.hpp"
#include "codegen/window/signals.h.hpp"
#include "codegen/window/smoothing.h.hpp"
#include "codegen/window/window.c.hpp"
#include "codegen/window/window_plan.hpp"

namespace sapwood::codegen {
namespace {

/// The constants that the runtime's `case` lines name, for those lines that this predictor needs.
std::vector<std::pair<std::string, unsigned>> case_constants(const Job& job, const WindowPlan& plan) {
  std::vector<std::pair<std::string, unsigned>> constants;
  constants.reserve(plan.families.size());
  for (const format::Family family : plan.families) {
    constants.emplace_back(job.print("@_window_family_") + name_of(family), static_cast<unsigned>(family));
  }
  if (plan.has_magnitudes) constants.emplace_back(job.print("@_window_source_magnitude"), format::Signal::magnitude);
  return constants;
}

std::string without_other_cases(const std::string& text, const std::vector<std::pair<std::string, unsigned>>& kept) {
  std::istringstream lines(text);
  std::string result;
  for (std::string line; std::getline(lines, line);) {
    const auto is_named = [&](const auto& constant) { return line.find("case " + constant.first + ":") != line.npos; };
    if (line.find("  case ") == line.npos || std::ranges::any_of(kept, is_named)) result += line + "\n";
  }
  return result;
}

std::string scaled_reading(const Job& job, std::uint32_t channel) {
  const FrontEnd& front_end = *job.model.window;
  std::string reading = "sample[" + job.identifiers.channels.items[channel].in_c + "]";
  if (WindowPlan::is_unscaled(front_end, channel)) return reading;
  const format::Scale scale = front_end.scales[channel];
  return job.print(front_end.sample_type == Element::float32 ? "@_window_from_float(&${reading}, ${shift}, ${offset})"
                                                             : "@_window_from_integer(${reading}, ${shift}, ${offset})",
                   {{"reading", reading}, {"shift", scale.shift}, {"offset", signed_literal(scale.offset)}});
}

}  // namespace

std::string print_window_declarations(const Job& job) {
  const FrontEnd& front_end = *job.model.window;
  const WindowPlan plan(front_end);
  return job.print(
      window_declarations_text,
      {{"channels", front_end.scales.size()},
       {"length", front_end.length},
       {"hop", front_end.hop},
       {"spare", plan.capacity - front_end.length},
       {"type", input_type(front_end.sample_type)},
       {"rings", plan.channels.size()},
       {"smoothing", job.smoothing == 0 ? "" : job.print(smoothing_macro_text, {{"length", job.smoothing}})},
       {"labels", job.smoothing == 0 ? "" : job.print(label_members_text)}});
}

std::string push_body(const Job& job) {
  const FrontEnd& front_end = *job.model.window;
  const WindowPlan plan(front_end);
  std::string stores;
  for (std::size_t ring = 0; ring < plan.channels.size(); ++ring) {
    stores += job.print("place[${ring} * @@_WINDOW_RING] = ${value};\n",
                        {{"ring", ring}, {"value", scaled_reading(job, plan.channels[ring])}});
  }
  // After a hop that is longer than the window, the count starts below 0, and wraps.
  return job.print(push_text, {{"stores", stores}, {"refilled", (front_end.length - front_end.hop) & UINT16_MAX}});
}

std::string reset_body(const Job& job) {
  return job.print(reset_text) + (job.smoothing == 0 ? "" : "state->n_labels = 0;\n");
}

std::string smooth_body(const Job& job) {
  return job.print("return @_window_commonest(state->labels, &state->n_labels, @@_SMOOTHING, label);");
}

std::string print_smoothing(const Job& job) { return called_definitions(job.print(smoothing_text), smooth_body(job)); }

std::string print_on_row(const Job& job, const std::string& signature, const std::string& body) {
  return job.print(on_row_text, {{"signature", signature}, {"body", body}});
}

std::string body_on_state(const Job& job, const std::string& call) {
  return job.print(on_state_text, {{"call", call}});
}

std::string print_window_definitions(const Job& job) {
  const WindowPlan plan(*job.model.window);
  const auto constants = case_constants(job, plan);
  std::string enumerators;
  for (const auto& [name, value] : constants) enumerators += fmt::format("{} = {},\n", name, value);
  const std::vector<std::string> words =
      literals(plan.features, [](format::Feature feature) { return fmt::format("0x{:08x}ul", feature.word); });

  const auto called_in = [&](std::string_view file, const std::string& callers) {
    return called_definitions(without_other_cases(job.print(file), constants), callers);
  };
  const std::string features = called_in(features_text, job.print("@_window_feature("));
  const std::string signals = called_in(signals_text, features + job.print("@_window_start("));
  const std::string samples = called_in(samples_text, features + push_body(job));
  return job.print(window_definitions_text, {{"block", plan.block},
                                             {"constants", enumerators},
                                             {"functions", samples + signals + features},
                                             {"table", job.print.array("uint32_t", "@_window_words", words)}});
}

std::string print_window_epilogue(const Job& job) { return job.print(window_epilogue_text); }

}  // namespace sapwood::codegen
