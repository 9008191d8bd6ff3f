// The features, ranked by importance, and those that the model never reads.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "host/model/tree_arrays.hpp"
#include "host/report/sections.hpp"
#include "host/report/training_summary.hpp"

namespace sapwood::cli::report {
namespace {

constexpr std::size_t most_shown = 12;
constexpr std::size_t most_folded = 1000;

struct Use {
  const FeatureDescription* feature = nullptr;
  double splits = 0;
  double share = 0;
};

/// Random cuts have no gains worth the name.
std::optional<Importances> importances_of(const Model& model) {
  return takes_target(model.header().kind) ? feature_importances(model) : std::nullopt;
}

std::vector<Use> ranked_uses(const ModelFile& file, const std::optional<Importances>& importances) {
  std::vector<Use> uses(file.model().n_features());
  double splits = 0;
  for (const Tree tree : file.model().trees()) {
    splits += tree.n_splits();
    for (const format::Split& split : std::span(tree.splits(), tree.n_splits())) ++uses[split.feature()].splits;
  }
  for (std::size_t f = 0; f < uses.size(); ++f) {
    uses[f].feature = &file.description().features[f];
    uses[f].share = importances ? importances->normalised[f] : uses[f].splits / std::max(splits, 1.0);
  }
  std::ranges::stable_sort(uses, {}, [](const Use& use) { return std::pair(-use.share, -use.splits); });
  return uses;
}

Html ranking(std::span<const Use> uses, double top_share, std::string_view measure) {
  Html rows;
  for (const Use& use : uses) {
    rows += fmt::format("<tr><th>{}<td>{}<td>{}<td>{}<td class=\"text wide\">{}</tr>\n", name(use.feature->name),
                        meter(top_share > 0 ? use.share / top_share : 0), percent(use.share), number(use.splits),
                        name(values_text(*use.feature), 60));
  }
  return table(
      "ranking",
      fmt::format(R"(<th>Feature<th class="text">{}<th><th>Splits<th class="text wide">Values in training)", measure),
      rows);
}

Html name_list(std::span<const Use> uses) {
  Html names;
  for (const Use& use : uses) names += (names.empty() ? "" : ", ") + name(use.feature->name);
  return "<p>" + names + "</p>";
}

/// Closed until the reader opens it.
template <class Show>
Html folded(std::span<const Use> uses, std::string_view noun, Show show) {
  if (uses.empty()) return "";
  return fmt::format("<details><summary>{}{}</summary>{}</details>\n", counted(uses.size(), noun),
                     uses.size() > most_folded ? fmt::format(" (the first {})", number(most_folded)) : "",
                     show(uses.first(std::min(uses.size(), most_folded))));
}

}  // namespace

Html features_section(const ModelFile& file) {
  const std::optional<Importances> importances = importances_of(file.model());
  const std::vector<Use> uses = ranked_uses(file, importances);
  const auto unused = std::ranges::find(uses, 0.0, &Use::splits);
  const std::span<const Use> used(uses.begin(), unused);
  if (used.empty()) return section("features", "Features", "The model has no splits, so it reads no feature.", "");

  const auto rank = [&](std::span<const Use> some) {
    return ranking(some, used[0].share, importances ? "Importance" : "Share of splits");
  };
  const std::size_t shown = used.size() <= most_shown + 4 ? used.size() : most_shown;
  const char* method = importances ? "Importance is a feature's share of the fall in impurity during training."
                       : takes_target(file.model().header().kind)
                           ? "Its file has no node statistics, so they are ranked by their splits."
                           : "Its splits are drawn at random, so their number says little of a feature's worth.";
  return section("features", "Features",
                 fmt::format("The model reads {} of {}. {}", number(static_cast<double>(used.size())),
                             counted(uses.size(), "feature"), method),
                 rank(used.first(shown)) + folded(used.subspan(shown), "more feature", rank) +
                     folded({unused, uses.end()}, "unused feature", name_list));
}

}  // namespace sapwood::cli::report
