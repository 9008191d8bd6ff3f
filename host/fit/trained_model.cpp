#include "host/fit/trained_model.hpp"

#include <fmt/format.h>

#include "host/core/error.hpp"
#include "host/model/describe.hpp"
#include "host/model/fingerprint.hpp"
#include "host/model/merge.hpp"
#include "sapwood/predict.hpp"

namespace sapwood {
namespace {

void require_continuable(const ModelFile& model) {
  const Kind kind = model.model().header().kind;
  if (!traits_of(kind).can_continue && !traits_of(kind).is_forest) {
    throw Error(fmt::format(
        "{} is of the kind {}; only forest, extra-trees, boost, embedding and isolation models can be continued",
        model.name(), name_of(kind)));
  }
  refuse_budgeted(model, "continued");
}

}  // namespace

ModelFile trained_model(const std::vector<unsigned char>& fitted, Description description, const Parameters& parameters,
                        const ModelFile* continued) {
  const Model model = open_model(fitted, "the trained model");
  Parameters whole = parameters;
  Provenance provenance;
  std::uint32_t old_trees = 0;
  if (continued != nullptr && continued->model().n_trees() != 0) {
    old_trees = continued->model().n_trees();
    whole.n_estimators += n_stages(continued->model());
    whole.first_tree = (*model.trees()).header().number;
    provenance.seeds = continued->provenance().seeds;
    widen_ranges(description, continued->description());
  }
  provenance.parameters = settings_of(whole, description);
  if (old_trees == 0 || !provenance.seeds.empty()) provenance.add_trees(parameters.seed, model.n_trees() - old_trees);
  return {model, description, provenance};
}

Settings continued_settings(const ModelFile& model, const Settings& given) {
  require_continuable(model);
  Settings settings = model.provenance().parameters;
  settings.erase("n_estimators");
  settings.erase("first_tree");
  for (const auto& [name, value] : given) settings[name] = value;
  return settings;
}

void check_continuation(const ModelFile& model, const Description& description, const Parameters& parameters) {
  require_continuable(model);
  const format::Header& header = model.model().header();
  std::string found;
  if (header.kind != parameters.kind || header.task != parameters.task) {
    found = fmt::format("it is of the kind {}, with the task {}", name_of(header.kind), name_of(header.task));
  } else if (model.is_described()) {
    found = difference(model.description(), description);
  } else if (model.is_stripped()) {
    if (fingerprint_of_names(header, description) != model.fingerprint()) {
      found = "its fingerprint is that of other features, targets or classes";
    }
  } else if (description.features.size() != header.n_features || description.classes != model.description().classes) {
    found = "it has no names, so the data needs as many features, and classes numbered from 0";
  }
  const Settings& before = model.provenance().parameters;
  const Settings now = settings_of(parameters, description);
  for (const char* fixed : {"voting", "leaf_bits", "loss"}) {
    if (!found.empty() || !before.contains(fixed) || !now.contains(fixed) || before.at(fixed) == now.at(fixed))
      continue;
    found = fmt::format("its {} is {}, which cannot change", fixed, before.at(fixed));
  }
  if (!found.empty()) throw Error(fmt::format("{} and this training do not go together: {}", model.name(), found));
}

}  // namespace sapwood
