#include "host/budget/configuration.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "host/budget/class_weights.hpp"

namespace sapwood::budget {
namespace {

std::uint32_t bits_for(std::uint32_t count) { return static_cast<std::uint32_t>(std::bit_width(count - 1)); }

std::uint32_t leaf_bits_of(Task task, const Configuration& configuration) {
  // A boosted leaf spans about the learning rate times 16 in log odds, or times half the targets' range.
  if (configuration.kind == Kind::boost && task == Task::regress)
    return configuration.leaf_width + configuration.learning_rate_halvings + 1;
  if (configuration.kind == Kind::boost)
    return std::max(configuration.leaf_width + configuration.learning_rate_halvings, 5U) - 4;
  // With 3 fraction bits, AdaBoost's weights fit a byte.
  return task == Task::classify && configuration.kind == Kind::adaboost ? 3 : configuration.leaf_width;
}

/// The balanced weights to the power of `quarters` / 4: with 2 quarters, a class that would get 100 gets 10.
void weigh_classes(const Dataset& data, std::uint32_t quarters, OwnedParameters& parameters) {
  std::vector<double> weights = balanced_weights(data);
  for (double& weight : weights) {
    const double root = std::sqrt(std::sqrt(weight));
    weight = 1;
    for (std::uint32_t i = 0; i < quarters; ++i) weight *= root;
  }
  parameters.class_weight_storage = std::make_shared<const std::vector<double>>(std::move(weights));
  parameters.class_weights = parameters.class_weight_storage->data();
  parameters.class_weight = ClassWeight::given;
}

struct Choices {
  /// The user's settings, and the configuration's for the others, short of the size parameter.
  OwnedParameters parameters;
  /// The settings that the configuration chose: those that the kind has, and that the user has not fixed.
  std::set<std::string> names;
};

Choices choices_of(const Problem& problem, const Configuration& configuration) {
  const Task task = problem.task();
  Choices choices{make_parameters(configuration.kind, task, problem.options.settings, problem.description), {}};
  const auto choose = [&](std::string_view name, auto& field, auto value) {
    const Setting& setting = *std::ranges::find(all_settings(), name, &Setting::name);
    if (!setting.applies(configuration.kind, task) || problem.is_fixed(setting.name)) return;
    field = value;
    choices.names.emplace(name);
  };
  OwnedParameters& p = choices.parameters;
  choose("bootstrap", p.bootstrap, configuration.bootstrap || problem.is_fixed("max_samples"));
  choose("learning_rate", p.learning_rate, std::ldexp(1.0, -static_cast<int>(configuration.learning_rate_halvings)));
  choose("max_features", p.max_features, Amount::count(configuration.features));
  choose("voting", p.voting, configuration.soft ? Voting::soft : Voting::hard);
  if (p.voting != Voting::hard) choose("leaf_bits", p.leaf_bits, leaf_bits_of(task, configuration));
  if (size_parameter_of(problem, configuration.kind) == SizeParameter::stages)
    choose("max_leaf_nodes", p.max_leaf_nodes, configuration.leaves);
  if (configuration.bins != 0) choose("max_bins", p.max_bins, configuration.bins);
  if (configuration.absolute) choose("loss", p.loss, Loss::absolute_error);
  if (configuration.balance == 4) {
    choose("class_weight", p.class_weight, ClassWeight::balanced);
  } else if (configuration.balance != 0) {
    weigh_classes(problem.data, configuration.balance, p);
  }
  if (task == Task::classify && configuration.kind == Kind::boost) {
    choose("l2_regularization", p.l2_regularization, 1.0);
  } else if (task == Task::classify) {
    choose("criterion", p.criterion, configuration.entropy ? Impurity::entropy : Impurity::gini);
  }
  return choices;
}

bool limits_depth(const Problem& problem) {
  return problem.budget().max_instructions != 0 && !problem.is_fixed("max_depth");
}

/// The bits of a feature's number and a threshold.
unsigned test_bits_of(const Problem& problem, const Configuration& configuration) {
  double span = 0;
  for (const FeatureDescription& feature : problem.description.features) {
    const FeatureRange range = feature.range.value_or(FeatureRange{});
    span = std::max(span, range.whole_numbers ? double{range.greatest} - range.least : 0x1p24);
  }
  if (configuration.bins != 0) span = std::min<double>(span, configuration.bins);
  const unsigned flags = problem.budget().input == Element::float32 ? 2 : 0;
  return bits_for(problem.data.features.columns) + flags +
         bits_for(static_cast<std::uint32_t>(std::clamp(span, 1.0, 0x1p24)));
}

/// Nothing for the kind's usual regularisation.
std::string caution_text(const Configuration& configuration) {
  const double times = configuration.regularisation;
  if (times == 1) return "";
  return fmt::format(" {} times as {} as usual", std::max(times, 1 / times), times > 1 ? "cautiously" : "closely");
}

}  // namespace

SizeParameter size_parameter_of(const Problem& problem, Kind kind) {
  if (kind != Kind::tree && !problem.is_fixed("n_estimators")) return SizeParameter::stages;
  return problem.is_fixed("max_leaf_nodes") ? SizeParameter::none : SizeParameter::leaves;
}

OwnedParameters parameters_of(const Problem& problem, const Configuration& configuration, std::uint32_t size) {
  OwnedParameters parameters = choices_of(problem, configuration).parameters;
  const SizeParameter size_parameter = size_parameter_of(problem, configuration.kind);
  if (size_parameter == SizeParameter::stages) parameters.n_estimators = size;
  if (size_parameter == SizeParameter::leaves) parameters.max_leaf_nodes = size + 1;
  if (!problem.is_fixed("max_depth")) {
    parameters.max_depth =
        limits_depth(problem) ? bits_for(parameters.max_leaf_nodes) + configuration.extra_depth : unlimited;
  }
  return parameters;
}

bool is_pruned(const Problem& problem, const Configuration& configuration) {
  const Parameters p = parameters_of(problem, configuration, 1);
  // Refitting knows two losses and no constraints, and pruning would undo a fixed size.
  if (configuration.size_before_pruning == 1 || p.monotonic_cst != nullptr || problem.is_fixed("max_leaf_nodes"))
    return false;
  if (p.kind == Kind::boost) {
    return (p.loss == Loss::squared_error || p.loss == Loss::log_loss) && !problem.is_fixed("learning_rate");
  }
  return p.kind != Kind::tree && p.task == Task::classify && (p.kind == Kind::adaboost || p.voting == Voting::hard);
}

bool has_refitted_splits(const Problem& problem, const Configuration& configuration) {
  // Rows move between the leaves, so a limit on a node's rows would not hold.
  for (const char* limit : {"min_samples_split", "min_samples_leaf", "min_weight_fraction_leaf"}) {
    if (problem.is_fixed(limit)) return false;
  }
  return configuration.refits_splits && configuration.kind != Kind::boost && is_pruned(problem, configuration);
}

double room_for(const Problem& problem, const Configuration& configuration) {
  const bool votes = problem.task() == Task::classify && configuration.kind != Kind::boost && !configuration.soft;
  const double room = problem.cost_model.room(test_bits_of(problem, configuration),
                                              votes ? bits_for(problem.data.n_classes) : configuration.leaf_width);
  if (problem.windows == nullptr) return room;
  const WindowCost window =
      window_cost(problem.windows->all.front_end_with(configuration.feature_eighths), problem.budget().cpu);
  return room *
         std::max(1 - static_cast<double>(window.flash_bytes) / static_cast<double>(problem.budget().flash_bytes),
                  0.01);
}

std::uint32_t most_stages(const Problem& problem, const Configuration& configuration) {
  if (configuration.kind != Kind::boost) {
    const bool is_slow = problem.data.n_classes > many_classes && configuration.bins == 0;
    return is_slow ? std::max(200 * many_classes / problem.data.n_classes, 20U) : 200;
  }
  return problem.data.n_classes > 2 ? std::max(1000 / problem.data.n_classes, 50U) : 1000;
}

std::string method_of(const Problem& problem, const Configuration& configuration) {
  std::vector<std::string> parts;
  const Choices choices = choices_of(problem, configuration);
  for (const auto& [name, value] : settings_of(choices.parameters, problem.description)) {
    if (choices.names.contains(name)) parts.push_back(fmt::format("{} {}", name, value));
  }
  if (problem.windows != nullptr) {
    const std::size_t count = problem.windows->all.columns(configuration.feature_eighths).size();
    parts.push_back(configuration.feature_eighths == 0 ? "the cheapest feature"
                                                       : fmt::format("the best {} of the features", count));
  }
  if (configuration.balance % 4 != 0) {
    parts.push_back(fmt::format("class weights {}% of the way to balanced", 25 * configuration.balance));
  }
  if (limits_depth(problem)) {
    parts.push_back(fmt::format("depth up to that of a balanced tree plus {}", configuration.extra_depth));
  }
  if (is_pruned(problem, configuration)) {
    parts.push_back(fmt::format(
        "grown to {} times the budget and pruned, {} refitted{}", configuration.size_before_pruning,
        has_refitted_splits(problem, configuration) ? "splits and leaves" : "leaves", caution_text(configuration)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace sapwood::budget
