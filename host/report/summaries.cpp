#include "host/report/summaries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/core/text.hpp"
#include "host/model/fingerprint.hpp"
#include "host/model/tree_arrays.hpp"
#include "host/report/text/alarms.hpp"
#include "host/report/text/columns.hpp"
#include "host/report/text/json.hpp"
#include "host/report/text/phrases.hpp"
#include "host/report/text/scores.hpp"
#include "sapwood/predict.hpp"

namespace sapwood::report {
namespace {

std::string flash_text(const BudgetRecord& record, bool takes_windows) {
  const Budget& budget = record.budget;
  const std::string input = takes_windows ? "" : fmt::format(" with {} input", name_of(budget.input));
  return fmt::format("at most {} of {} bytes{}, on {}{} in the {} layout", record.flash_bytes, budget.flash_bytes,
                     takes_windows ? " for features and trees" : "", name_of(budget.cpu), input,
                     name_of(budget.layout));
}

std::string task_text(Task task, const Description& description) {
  std::string text = fmt::format("{} {}", name_of(task), list_text(description.targets));
  if (task == Task::regress) return text;
  return fmt::format("{} into {}: {}", text, count_text(description.classes.size(), "class"),
                     list_text(description.classes));
}

std::string window_lines(const ModelFile& file) {
  const RecordingColumns& columns = *file.description().recordings;
  std::string text = line("channels", fmt::format("{}, as {}: {}", columns.channels.size(),
                                                  name_of(sample_type_of(file.model())), list_text(columns.channels)));
  if (!columns.time.empty()) text += line("time column", columns.time);
  return text + line("window", window_text(file));
}

void add_budget(const BudgetRecord& record, bool takes_windows, std::string& text, Json& json) {
  const Budget& budget = record.budget;
  const Candidate& chosen = record.candidates[record.chosen];
  text += line("chosen", fmt::format("of {}: {}", count_text(record.candidates.size(), "candidate"), chosen.method));
  text += line("validation", fmt::format("{} {}, on {}", record.metric, score_text(chosen.score), record.validation));
  if (record.baseline) text += line("baseline", baseline_text(record.metric, *record.baseline, record.baseline_class));
  text += line("flash", flash_text(record, takes_windows));
  json["cpu"] = name_of(budget.cpu);
  json["input"] = name_of(budget.input);
  json["layout"] = name_of(budget.layout);
  json["flash_bytes"] = record.flash_bytes;
  json["candidates"] = record.candidates.size();
  json["method"] = chosen.method;
  json["validation_metric"] = record.metric;
  json["validation_score"] = chosen.score;
  if (record.baseline) json["validation_baseline"] = *record.baseline;
  if (record.ram_bytes != 0) {
    text += line("ram", fmt::format("at most {} bytes", record.ram_bytes));
    json["ram_bytes"] = record.ram_bytes;
  }
  if (record.instructions == 0) return;
  text += line("instructions", fmt::format("at most {} {}a prediction", record.instructions,
                                           takes_windows ? "for a hop of samples and " : ""));
  json["instructions_max"] = record.instructions;
}

std::string threshold_line(const ModelFile& file) {
  const std::string text = alarms_text(file);
  return text.empty() ? "" : line("threshold", text);
}

std::string early_stop_line(const ModelFile& file) {
  const auto asked = file.provenance().parameters.find("n_estimators");
  const std::uint32_t stages = n_stages(file.model());
  if (asked == file.provenance().parameters.end() || stages >= std::stoull(asked->second)) return "";
  return line("stopped early", fmt::format("at stage {} of {}", stages, asked->second));
}

std::string fingerprint_line(const ModelFile& file) {
  if (file.fingerprint() == 0) return line("fingerprint", "none, as the file has no names");
  const bool held = file.model().fingerprint() != 0;
  return line("fingerprint",
              fingerprint_text(file.fingerprint()) + (held ? "" : ", which `sapwood strip` adds to the file"));
}

std::string features_text(const ModelFile& file) {
  const auto& features = file.description().features;
  const auto importances = feature_importances(file.model());
  std::size_t width = 7;
  for (const FeatureDescription& feature : features)
    width = std::max(width, std::min<std::size_t>(feature.name.size(), 40));
  std::string text = fmt::format("\n   #  {:<{}}  importance  values in training\n", "feature", width);
  for (std::size_t f = 0; f < features.size(); ++f) {
    text += fmt::format("{:4}  {:<{}}  {:>10}  {}\n", f, on_one_line(features[f].name), width,
                        importances ? fmt::format("{:.4f}", importances->normalised[f]) : "-",
                        on_one_line(values_text(features[f])));
  }
  return text;
}

}  // namespace

Summary training_summary(const ModelFile& file, const Fit& fit, std::uint32_t rows,
                         const std::vector<std::string>& notes, const timeline::Timeline* timeline) {
  const Model& model = file.model();
  const Task task = model.header().task;
  const std::vector<std::string> features = file.description().feature_names();
  std::vector<std::string> categorical;
  for (const FeatureDescription& feature : file.description().features) {
    if (!feature.categories.empty()) categorical.push_back(feature.name);
  }
  std::string text = line("rows", std::to_string(rows));
  if (timeline != nullptr) {
    text = line("recordings", fmt::format("{}, with {} and {}", timeline->starts.size(),
                                          count_text(timeline->rows, "sample"), count_text(rows, "window"))) +
           window_lines(file);
  }
  text += line("features", fmt::format("{}: {}", features.size(), list_text(features)));
  if (!categorical.empty()) text += line("categorical", list_text(categorical));
  if (task != Task::none) text += line("task", task_text(task, file.description()));
  for (const std::string& note : notes) text += line("note", note);
  text += line("model", model_text(model)) + early_stop_line(file);
  text += line("kernel", name_of(fit.kernel));
  text += line("time", fmt::format("{:.3f} s", fit.seconds));
  text += line("workspace", size_text(fit.workspace_bytes));
  text += line("file", size_text(file.bytes().size()));
  Json json = {{"kind", name_of(model.header().kind)},
               {"task", name_of(task)},
               {"rows", rows},
               {"features", features},
               {"categorical", categorical},
               {"classes", file.description().classes},
               {"notes", notes},
               {"kernel", name_of(fit.kernel)},
               {"fit_seconds", fit.seconds},
               {"workspace_bytes", fit.workspace_bytes},
               {"model_bytes", file.bytes().size()},
               {"core_bytes", model.core().size},
               {"trees", model.n_trees()},
               {"nodes", size_of(model).nodes}};
  if (const auto& bag = fit.out_of_bag) {
    text +=
        line("out of bag", fmt::format("{} {}, over {:.4g}% of the rows", task == Task::classify ? "accuracy" : "r2",
                                       score_text(bag->score), 100 * bag->coverage));
    json["oob_score"] = bag->score;
    json["oob_coverage"] = bag->coverage;
  }
  if (timeline != nullptr) {
    json.update(window_json(file));
    json["recordings"] = timeline->starts.size();
    json["samples"] = timeline->rows;
  }
  if (const auto& record = file.provenance().budget) add_budget(*record, timeline != nullptr, text, json);
  text += threshold_line(file);
  json.update(alarms_json(file));
  return {text, dump(json) + "\n"};
}

static void add_cycles(const Cycles& cycles, std::string_view row, std::optional<double> mhz, std::string& text,
                       Json& json) {
  text += line("cycles", fmt::format("{:.1f} a {} on average, {} at most ({})", cycles.mean, row, cycles.max,
                                     cycles.are_counted ? "counted" : "estimated, for memory with no wait states"));
  json["cycles_mean"] = cycles.mean;
  json["cycles_max"] = cycles.max;
  json["cycles_are"] = cycles.how_found();
  if (!mhz) return;
  const double mean = cycles.mean / *mhz;
  const double most = static_cast<double>(cycles.max) / *mhz;
  text += line("microseconds", fmt::format("{:.2f} a {} on average, {:.2f} at most ({}, at {} MHz)", mean, row, most,
                                           cycles.how_found(), *mhz));
  json["microseconds_mean"] = mean;
  json["microseconds_max"] = most;
}

Summary verification_summary(const ModelFile& file, const Verification& result, const Cpu& cpu,
                             std::optional<double> mhz) {
  const std::string row = row_noun(file);
  std::string text = line("cpu", fmt::format("{} ({})", name_of(cpu), result.machine));
  text += line("layout", name_of(result.layout));
  text += line("compared", list_text(result.functions));
  text += line(row + "s", std::to_string(result.rows));
  text += line("mismatches", std::to_string(result.mismatches));
  text += line("flash", size_text(result.flash_bytes) + ", for " + list_text(result.measured));
  Json function_flash = Json::object();
  for (const auto& [function, bytes] : result.function_flash) {
    const bool is_first = function_flash.empty();
    text += line(is_first ? "by function" : "",
                 fmt::format("{} {} {}", function, is_first ? "takes" : "adds", size_text(bytes)));
    function_flash[function] = bytes;
  }
  Json json = {{"cpu", name_of(cpu)},
               {"machine", result.machine},
               {"layout", name_of(result.layout)},
               {"functions", result.functions},
               {"rows", result.rows},
               {"mismatches", result.mismatches},
               {"flash_bytes", result.flash_bytes},
               {"measured", result.measured},
               {"function_flash_bytes", function_flash}};
  if (const auto& cost = result.cost) {
    text += line("ram", size_text(result.ram_bytes));
    text += line("stack", size_text(cost->stack_bytes));
    text += line("instructions", fmt::format("{:.1f} a {} on average, {} at most", cost->instructions_mean, row,
                                             cost->instructions_max));
    json["ram_bytes"] = result.ram_bytes;
    json["stack_bytes"] = cost->stack_bytes;
    json["instructions_mean"] = cost->instructions_mean;
    json["instructions_max"] = cost->instructions_max;
    if (cost->cycles) {
      add_cycles(*cost->cycles, row, mhz, text, json);
    } else {
      text += line("cycles", "not known: " + cost->why_no_cycles);
      json["notes"] = {"cycles are not known: " + cost->why_no_cycles};
    }
  }
  return {text, dump(json) + "\n"};
}

Summary plan_summary(const Plan& plan) {
  std::string text = line("workspace", size_text(plan.min_workspace_bytes) + " at least");
  text += line("", size_text(plan.fast_workspace_bytes) + " for full speed");
  text += line("model", size_text(plan.max_model_bytes) + " at most");
  const Json json = {{"min_workspace_bytes", plan.min_workspace_bytes},
                     {"fast_workspace_bytes", plan.fast_workspace_bytes},
                     {"max_model_bytes", plan.max_model_bytes}};
  return {text, dump(json) + "\n"};
}

std::string model_overview(const ModelFile& file) {
  const Description& description = file.description();
  std::string text = line("model", model_text(file.model()));
  if (!description.targets.empty()) text += line("task", task_text(file.model().header().task, description));
  if (description.recordings) text += window_lines(file);
  text += line("parameters", changed_parameters(file)) + threshold_line(file);
  if (const auto& record = file.provenance().budget)
    text += line("flash", flash_text(*record, description.recordings.has_value()));
  text += line("file", size_text(file.bytes().size()));
  text += line("trees alone", size_text(file.model().core().size));
  return text + fingerprint_line(file) + features_text(file);
}

std::string merge_summary(const ModelFile& merged) {
  return line("model", model_text(merged.model())) + line("file", size_text(merged.bytes().size()));
}

std::string strip_summary(const ModelFile& whole, const ModelFile& stripped) {
  const std::string sizes =
      fmt::format("{}, from {}", size_text(stripped.bytes().size()), size_text(whole.bytes().size()));
  return line("file", sizes) + fingerprint_line(stripped);
}

}  // namespace sapwood::report
