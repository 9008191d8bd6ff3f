#include "host/budget/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace sapwood::budget {
namespace {

std::uint32_t bits_for(std::uint32_t count) { return static_cast<std::uint32_t>(std::bit_width(count - 1)); }

std::uint32_t leaf_bits_of(Task task, const Recipe& recipe) {
  // A boosted leaf spans about the learning rate times 16 in log odds, or times half the targets' range.
  if (recipe.kind == Kind::boost && task == Task::regress) return recipe.width + recipe.slowness + 1;
  if (recipe.kind == Kind::boost) return std::max(recipe.width + recipe.slowness, 5U) - 4;
  // With 3 fraction bits, AdaBoost's weights fit a byte.
  return task == Task::classify && recipe.kind == Kind::adaboost ? 3 : recipe.width;
}

/// What the recipe chooses, short of the knob. A setting that the kind lacks or that the user has fixed is left out.
Settings choices_of(const Problem& problem, const Recipe& recipe) {
  const bool classifies = problem.task() == Task::classify;
  Settings settings = {{"bootstrap", recipe.bootstrap || problem.is_fixed("max_samples") ? "true" : "false"},
                       {"learning_rate", fmt::format("{}", std::ldexp(1.0, -static_cast<int>(recipe.slowness)))},
                       {"leaf_bits", std::to_string(leaf_bits_of(problem.task(), recipe))},
                       {"max_features", std::to_string(recipe.features)},
                       {"voting", recipe.soft ? "soft" : "hard"}};
  if (knob_of(problem, recipe.kind) == Knob::stages) settings["max_leaf_nodes"] = std::to_string(recipe.leaves);
  if (classifies && recipe.kind != Kind::boost) settings["criterion"] = recipe.entropy ? "entropy" : "gini";
  if (classifies && recipe.kind == Kind::boost) settings["l2_regularization"] = "1";
  const bool bagged = recipe.kind != Kind::boost && recipe.kind != Kind::adaboost;
  const std::string& voting = (problem.is_fixed("voting") ? problem.options.settings : settings).at("voting");
  if (classifies && bagged && voting == "hard") settings.erase("leaf_bits");
  for (const Setting& setting : all_settings()) {
    if (!setting.applies(recipe.kind, problem.task()) || problem.is_fixed(setting.name)) settings.erase(setting.name);
  }
  return settings;
}

bool limits_depth(const Problem& problem) {
  return problem.meter.budget().max_instructions != 0 && !problem.is_fixed("max_depth");
}

/// The bits of a feature's number and a threshold.
unsigned test_bits_of(const Problem& problem) {
  double span = 0;
  for (const FeatureDescription& feature : problem.description.features) {
    const FeatureRange range = feature.range.value_or(FeatureRange{});
    span = std::max(span, range.whole_numbers ? double{range.greatest} - range.least : 0x1p24);
  }
  const unsigned flags = problem.meter.budget().input == Element::float32 ? 2 : 0;
  return bits_for(problem.data.features.columns) + flags +
         bits_for(static_cast<std::uint32_t>(std::clamp(span, 1.0, 0x1p24)));
}

}  // namespace

Knob knob_of(const Problem& problem, Kind kind) {
  if (kind != Kind::tree && !problem.is_fixed("n_estimators")) return Knob::stages;
  return problem.is_fixed("max_leaf_nodes") ? Knob::none : Knob::leaves;
}

OwnedParameters parameters_of(const Problem& problem, const Recipe& recipe, std::uint32_t size) {
  Settings settings = choices_of(problem, recipe);
  settings.insert(problem.options.settings.begin(), problem.options.settings.end());
  OwnedParameters parameters = make_parameters(recipe.kind, problem.task(), settings, problem.description);
  const Knob knob = knob_of(problem, recipe.kind);
  if (knob == Knob::stages) parameters.n_estimators = size;
  if (knob == Knob::leaves) parameters.max_leaf_nodes = size + 1;
  if (!problem.is_fixed("max_depth")) {
    parameters.max_depth = limits_depth(problem) ? bits_for(parameters.max_leaf_nodes) + recipe.extra_depth : unlimited;
  }
  return parameters;
}

bool is_pruned(const Problem& problem, const Recipe& recipe) {
  const Parameters p = parameters_of(problem, recipe, 1);
  // Refitting knows two losses and no constraints, and pruning would undo a fixed size.
  if (recipe.overgrowth == 1 || p.monotonic_cst != nullptr || problem.is_fixed("max_leaf_nodes")) return false;
  if (p.kind == Kind::boost) {
    return (p.loss == Loss::squared_error || p.loss == Loss::log_loss) && !problem.is_fixed("learning_rate");
  }
  return p.kind != Kind::tree && p.task == Task::classify && (p.kind == Kind::adaboost || p.voting == Voting::hard);
}

double room_for(const Problem& problem, const Recipe& recipe) {
  const bool votes = problem.task() == Task::classify && recipe.kind != Kind::boost && !recipe.soft;
  return problem.meter.room(test_bits_of(problem), votes ? bits_for(problem.data.n_classes) : recipe.width);
}

std::uint32_t most_stages(const Problem& problem, Kind kind) {
  if (kind != Kind::boost) return 200;
  return problem.data.n_classes > 2 ? std::max(1000 / problem.data.n_classes, 50U) : 1000;
}

std::string method_of(const Problem& problem, const Recipe& recipe) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : choices_of(problem, recipe)) parts.emplace_back(name + " " + value);
  if (limits_depth(problem)) parts.push_back(fmt::format("depth balanced + {}", recipe.extra_depth));
  if (is_pruned(problem, recipe)) {
    parts.push_back(
        fmt::format("pruned from {} times the budget with restraint {}", recipe.overgrowth, recipe.restraint));
  }
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : ", ") + part;
  return text;
}

}  // namespace sapwood::budget
