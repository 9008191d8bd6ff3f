// Chooses the parts of the trainer that a plan calls for. A constexpr plan names only those, so only they are linked.
#pragma once

#include "sapwood/train/data/check_data.hpp"
#include "sapwood/train/ensembles/adaboost.hpp"
#include "sapwood/train/ensembles/boost.hpp"
#include "sapwood/train/ensembles/forest.hpp"
#include "sapwood/train/ensembles/isolation.hpp"
#include "sapwood/train/search/buffered/buffered_splitter.hpp"
#include "sapwood/train/search/in_place/byte_splitter.hpp"
#include "sapwood/train/search/in_place/in_place_splitter.hpp"
#include "sapwood/train/search/in_place/subset_splitter.hpp"
#include "sapwood/train/search/in_place/value_splitter.hpp"
#include "sapwood/train/search/in_place/wide_splitter.hpp"
#include "sapwood/train/search/ranked/ranked_splitter.hpp"
#include "sapwood/train/tiles/class_tile.hpp"
#include "sapwood/train/tiles/random/random_tile.hpp"
#include "sapwood/train/tiles/tile.hpp"
#include "sapwood/train/tiles/value_tile.hpp"
#include "sapwood/train/tree/best_first.hpp"
#include "sapwood/train/tree/depth_first.hpp"

namespace sapwood {
struct Plan;
}

namespace sapwood::detail {

struct Parts {
  Factory<Ensemble> ensemble = nullptr;
  Status (*check_targets)(const Setup& setup, const Dataset& data) = nullptr;
  Factory<RowWeights> weights = create_none<RowWeights>;
  TreeParts tree;
  Factory<Builder> builder = nullptr;
  /// The splitters that read features where they lie: for the least workspace, and for a little more.
  Factory<NodeSplitter> least = nullptr;
  Factory<NodeSplitter> roomy = nullptr;
  /// Whether those two use the criterion.
  bool scores_in_place = true;
  /// For the fast workspace.
  Method fast;
  // These are null where they are not needed.
  const Plan& (*shrink)(Arena& arena, const Plan& plan, std::size_t workspace_bytes) = nullptr;
  const LossFunctions* loss = nullptr;
};

/// Whether a rule, or the statistics, read a node's real weight or a cut's gain.
constexpr bool needs_gains(const Setup& setup) {
  const Parameters& p = setup.parameters;
  return setup.resources.statistics || setup.extent.weighted || BestFirst::is_needed(p) ||
         p.min_impurity_decrease > 0 || p.min_weight_fraction_leaf > 0 || p.l2_regularization > 0;
}

template <class Splitter>
constexpr void read_in_place_with(Parts& parts) {
  parts.least = create<NodeSplitter, Splitter>;
  parts.roomy = create<NodeSplitter, Splitter, Splitter::lay_out_roomy>;
}

constexpr bool has_class_splitter(const Setup& setup) {
  return !setup.shape.categorical && setup.parameters.splitter == Splitter::best &&
         setup.shape.outputs <= max_scanned_classes && ClassScan::knows(setup.parameters.criterion);
}

constexpr void choose_class_splitter(const Setup& setup, Parts& parts) {
  parts.scores_in_place = needs_gains(setup) || !ClassScan::is_plain(setup);
  if (parts.scores_in_place) {
    setup.shape.bytes ? read_in_place_with<GeneralByteSplitter>(parts) : read_in_place_with<GeneralWideSplitter>(parts);
  } else {
    setup.shape.bytes ? read_in_place_with<ByteSplitter>(parts) : read_in_place_with<WideSplitter>(parts);
  }
  parts.tree.search.numbers = nullptr;
  parts.tree.search.add_samples = nullptr;
}

/// All but the ensemble and the ranked splitter. Called at run time, it links all that trees of this sort may need.
template <Fitted To>
constexpr Parts choose_parts(const Setup& setup) {
  const Parameters& p = setup.parameters;
  Parts parts;
  SearchParts& search = parts.tree.search;
  parts.builder = BestFirst::is_needed(p) ? create<Builder, BestFirst> : create<Builder, DepthFirst>;
  read_in_place_with<InPlaceSplitter>(parts);
  search.numbers = p.splitter == Splitter::random ? search_at_random : search_in_place;
  if (setup.shape.categorical) search.categories = search_categories;
  if (p.monotonic_cst != nullptr) search.constraint = &monotonic_constraint;
  if (needs_gains(setup)) parts.tree.gains = create<Gains>;
  if (setup.extent.weighted) {
    parts.weights = create<RowWeights>;
    parts.tree.quantise_weights = quantise_weights;
  }

  if constexpr (To == Fitted::classes) {
    const CriterionPart criterion = part_of<true>(p.criterion);
    search.criterion = criterion.scores;
    if (needs_gains(setup)) parts.tree.impurity = criterion.impurity;
    parts.tree.leaves = setup.shape.outputs <= 2 ? &two_class_leaves : &class_leaves;
    parts.check_targets = setup.shape.bytes ? check_byte_labels : check_labels;
    search.add_samples = add_classes;
    if (has_class_splitter(setup)) choose_class_splitter(setup, parts);
  } else {
    parts.tree.leaves = &value_leaves;
    parts.check_targets = check_targets;
    search.add_samples = add_values;
    CriterionPart criterion{&squared_error_scores, &squared_error_impurity};
    if constexpr (To == Fitted::values) {
      criterion = part_of<false>(p.criterion);
      if (traits_of(p.criterion).basis == Basis::order_statistics) {
        parts.tree.order = create<OrderStatistics>;
        search.numbers = search_numbers_in_order;
        if (setup.shape.categorical) search.categories = search_categories_in_order;
      }
    }
    if constexpr (To != Fitted::noise) {
      if (ValueSplitter::suits(setup)) read_in_place_with<ValueSplitter>(parts);
      if (is_code_scarce && To == Fitted::values) parts.least = create<NodeSplitter, InPlaceSplitter>;
    }
    search.criterion = criterion.scores;
    parts.tree.impurity = criterion.impurity;
    if constexpr (To == Fitted::gradients) parts.loss = functions_of(p.loss);
  }
  return parts;
}

constexpr Parts choose_isolation_parts(const Setup& setup) {
  Parts parts = choose_parts<Fitted::noise>(setup);
  if (setup.parameters.bootstrap) parts.ensemble = create<Ensemble, BootstrapIsolation>;
  if (SubsetSplitter::is_needed(setup)) read_in_place_with<SubsetSplitter>(parts);
  return parts;
}

/// A kind of model for a task.
struct Estimator {
  const EnsemblePart* ensemble;
  Parts (*choose_parts)(const Setup& setup);
};

template <const EnsemblePart& Part>
inline constexpr Estimator estimator_with{&Part, choose_parts<Part.fitted>};

/// Called at run time, this links every kind.
constexpr Estimator estimator_of(Kind kind, Task task) {
  const bool classifies = task == Task::classify;
  switch (kind) {
    case Kind::boost: return estimator_with<boost_part>;
    case Kind::adaboost: return classifies ? estimator_with<samme_part> : estimator_with<adaboost_r2_part>;
    case Kind::embedding: return estimator_with<embedding_part>;
    case Kind::isolation: return {&isolation_part, choose_isolation_parts};
    default: return classifies ? estimator_with<voting_forest_part> : estimator_with<mean_forest_part>;
  }
}

/// The tile that suits the plan, if any. Called at run time, this links them all.
constexpr const TilePart& choose_tile(const Setup& setup) {
  if (BestFirst::is_needed(setup.parameters)) return no_tile;
  if (RandomTile::most_rows(setup) != 0) return random_tile;
  if (ClassTile::most_rows(setup) != 0) return class_tile;
  if (ValueTile::most_rows(setup) != 0) return value_tile;
  return no_tile;
}

inline constexpr Factory<NodeSplitter> buffered_splitter = create<NodeSplitter, BufferedSplitter>;
inline constexpr Factory<NodeSplitter> ranked_splitter = create<NodeSplitter, RankedSplitter>;

}  // namespace sapwood::detail
