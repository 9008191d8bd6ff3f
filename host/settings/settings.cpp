#include "host/settings/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/core/error.hpp"
#include "host/settings/values.hpp"

namespace sapwood {
namespace {

using Applies = bool (*)(Kind, Task);

bool always(Kind /*kind*/, Task /*task*/) { return true; }
bool ensembles(Kind kind, Task /*task*/) { return kind != Kind::tree; }
bool forests(Kind kind, Task /*task*/) { return is_forest(kind); }
bool supervised(Kind kind, Task /*task*/) { return takes_target(kind); }
bool classifiers(Kind /*kind*/, Task task) { return task == Task::classify; }
bool bagged(Kind kind, Task /*task*/) { return kind == Kind::forest || kind == Kind::extra_trees; }
bool averaged(Kind kind, Task task) { return kind == Kind::tree || bagged(kind, task); }
bool voters(Kind kind, Task task) { return averaged(kind, task) && task == Task::classify; }
bool sampled(Kind kind, Task task) { return bagged(kind, task) || kind == Kind::isolation; }
bool staged(Kind kind, Task /*task*/) { return kind == Kind::boost || kind == Kind::adaboost; }
bool with_loss(Kind kind, Task task) {
  return kind == Kind::boost || (kind == Kind::adaboost && task == Task::regress);
}
bool boosted_classifiers(Kind kind, Task task) { return kind == Kind::boost && task == Task::classify; }
bool boosted_regressors(Kind kind, Task task) { return kind == Kind::boost && task == Task::regress; }
template <Kind Which>
bool only(Kind kind, Task /*task*/) {
  return kind == Which;
}
template <Kind Which>
bool all_but(Kind kind, Task /*task*/) {
  return kind != Which;
}

template <auto Member>
constexpr Setting field(const char* name, const char* form, Applies applies, const char* help) {
  return {name,
          form,
          help,
          applies,
          [](std::string_view text, const Description*, OwnedParameters& into) { values::read(text, into.*Member); },
          [](const Parameters& from, const Description&) { return values::write(from.*Member); }};
}

/// A field in which the word "none" or "auto" stands for the value `None`.
template <auto Member, std::uint32_t None>
constexpr Setting optional_field(const char* name, const char* form, Applies applies, const char* help) {
  Setting setting = field<Member>(name, form, applies, help);
  setting.read = [](std::string_view text, const Description*, OwnedParameters& into) {
    into.*Member = None;
    if (text != "none" && text != "None" && text != "auto") values::read(text, into.*Member);
  };
  setting.write = [](const Parameters& from, const Description&) {
    return from.*Member == None ? std::string("none") : values::write(from.*Member);
  };
  return setting;
}

using P = Parameters;
constexpr Applies grown = all_but<Kind::isolation>;
constexpr Applies boosted = only<Kind::boost>;

constexpr Setting table[] = {
    field<&P::n_estimators>("n_estimators", "N", ensembles, "Trees, or boosting stages (100; AdaBoost 50)"),
    field<&P::seed>("seed", "N", always, "Keys every random draw (0)"),
    field<&P::first_tree>("first_tree", "N", forests, "The number of the first tree, to train a forest in parts (0)"),
    field<&P::criterion>("criterion", "NAME", supervised, "gini or entropy; squared_error or poisson"),
    field<&P::splitter>("splitter", "NAME", only<Kind::tree>, "best (the default) or random"),
    optional_field<&P::max_depth, unlimited>("max_depth", "N", grown,
                                             "Levels of splits (none; boost 3, AdaBoost 1 or 3, embedding 5)"),
    optional_field<&P::max_leaf_nodes, unlimited>("max_leaf_nodes", "N", grown,
                                                  "Leaves a tree; makes growth best-first (none)"),
    field<&P::min_samples_split>("min_samples_split", "N|FRACTION", grown, "The fewest rows in a node that splits (2)"),
    field<&P::min_samples_leaf>("min_samples_leaf", "N|FRACTION", grown, "The fewest rows in a leaf (1)"),
    field<&P::min_weight_fraction_leaf>("min_weight_fraction_leaf", "FRACTION", grown,
                                        "The least part of all weight in a leaf (0)"),
    field<&P::min_impurity_decrease>("min_impurity_decrease", "X", grown, "The least gain of a split (0)"),
    field<&P::max_features>("max_features", "N|FRACTION|sqrt|log2", supervised,
                            "Features tried in a node (all; sqrt in classifying forests)"),
    optional_field<&P::max_bins, 0>("max_bins", "N", supervised,
                                    "Cut only between at most N groups of a feature's values (none: every cut)"),
    field<&P::ccp_alpha>("ccp_alpha", "X", supervised, "Cost-complexity pruning (0)"),
    {"monotonic_cst", "COL=1|-1,...", "Columns with which the prediction may only rise (1) or fall (-1)", averaged,
     values::read_monotonic_cst, values::write_monotonic_cst},
    field<&P::bootstrap>("bootstrap", nullptr, bagged, "Draw each tree's rows with replacement (on in a forest)"),
    field<&P::max_samples>("max_samples", "N|FRACTION", sampled, "Rows drawn for a tree (all; isolation 256)"),
    {"class_weight", "RULE|LABEL=W,...", "balanced, balanced_subsample, or weights by label", classifiers,
     values::read_class_weight, values::write_class_weight},
    field<&P::loss>("loss", "NAME", with_loss,
                    "boost: log_loss, exponential; squared_error, absolute_error, huber, quantile. "
                    "AdaBoost regression: linear, square, exponential"),
    field<&P::learning_rate>("learning_rate", "X", staged, "Shrinks each stage (0.1; AdaBoost 1)"),
    field<&P::subsample>("subsample", "FRACTION", boosted, "The part of the rows that a stage sees (1)"),
    field<&P::alpha>("alpha", "FRACTION", boosted_regressors, "The quantile of the huber and quantile losses (0.9)"),
    field<&P::second_order>("second_order", nullptr, boosted_classifiers,
                            "Score cuts with the loss's curvature, as LightGBM and XGBoost do (off)"),
    field<&P::l2_regularization>("l2_regularization", "X", boosted,
                                 "Added to each leaf's curvature; implies second-order gains (0)"),
    optional_field<&P::n_iter_no_change, 0>("n_iter_no_change", "N", boosted,
                                            "Stop after this many stages with no better validation loss (none)"),
    field<&P::validation_fraction>("validation_fraction", "FRACTION", boosted, "Rows held out for that (0.1)"),
    field<&P::tol>("tol", "X", boosted, "The relative fall in loss that counts as better (0.0001)"),
    optional_field<&P::contamination, 0>("contamination", "FRACTION", only<Kind::isolation>,
                                         "The part of the rows to call outliers (auto: those that score over 0.5)"),
    field<&P::voting>("voting", "soft|hard", voters, "Leaves keep probabilities (soft, the default) or one class"),
    optional_field<&P::leaf_bits, 0>("leaf_bits", "N", all_but<Kind::embedding>,
                                     "The precision of a leaf (16; float32 in regression)"),
};

bool applies_to_kind(const Setting& setting, Kind kind) {
  if (!takes_target(kind)) return setting.applies(kind, Task::none);
  return setting.applies(kind, Task::classify) || setting.applies(kind, Task::regress);
}

const Setting& applicable(const std::string& name, Kind kind, std::optional<Task> task) {
  const auto* setting = std::ranges::find(table, name, &Setting::name);
  if (setting == std::end(table)) throw Error(fmt::format("there is no parameter named '{}'", name));
  if (!applies_to_kind(*setting, kind)) {
    std::string others;
    for (const Kind other : all_kinds) {
      if (applies_to_kind(*setting, other)) others += fmt::format("{}{}", others.empty() ? "" : ", ", name_of(other));
    }
    throw Error(fmt::format("{} does not apply to the model kind {}, only to: {}", name, name_of(kind), others));
  }
  if (task && !setting->applies(kind, *task)) {
    throw Error(fmt::format("{} does not apply to {} when its task is to {}", name, name_of(kind), name_of(*task)));
  }
  return *setting;
}

OwnedParameters read_all(Kind kind, std::optional<Task> task, const Settings& settings, const Description* names) {
  OwnedParameters parameters{defaults(kind, task.value_or(Task::classify))};
  for (const auto& [name, text] : settings) {
    const Setting& setting = applicable(name, kind, task);
    try {
      setting.read(text, names, parameters);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", name, error.what()));
    }
  }
  return parameters;
}

}  // namespace

std::span<const Setting> all_settings() { return table; }

std::optional<Task> implied_task(Kind kind, const Settings& settings) {
  if (!takes_target(kind)) return Task::none;
  const Parameters parameters = read_all(kind, std::nullopt, settings, nullptr);
  if (settings.contains("loss")) {
    const bool for_classes = parameters.loss == Loss::log_loss || parameters.loss == Loss::exponential;
    return kind == Kind::boost && for_classes ? Task::classify : Task::regress;
  }
  // Boosting grows regression trees for either task.
  if (!settings.contains("criterion") || kind == Kind::boost) return std::nullopt;
  const bool for_classes = parameters.criterion == Impurity::gini || parameters.criterion == Impurity::entropy;
  return for_classes ? Task::classify : Task::regress;
}

void check_settings(Kind kind, std::optional<Task> task, const Settings& settings) {
  read_all(kind, task, settings, nullptr);
}

OwnedParameters make_parameters(Kind kind, Task task, const Settings& settings, const Description& names) {
  return read_all(kind, takes_target(kind) ? task : Task::none, settings, &names);
}

Settings settings_of(const Parameters& parameters, const Description& names) {
  Settings settings;
  for (const Setting& setting : table) {
    if (setting.applies(parameters.kind, parameters.task)) settings[setting.name] = setting.write(parameters, names);
  }
  return settings;
}

}  // namespace sapwood
