#include "host/model/assemble.hpp"

#include <algorithm>
#include <cmath>

#include "host/core/error.hpp"
#include "host/core/require.hpp"
#include "host/model/foreign_leaves.hpp"
#include "model/summation.hpp"
#include "sapwood/base/random.hpp"
#include "sapwood/model_writer.hpp"
#include "sapwood/predict.hpp"

namespace sapwood {
namespace {

bool has_statistics(const TreeArrays& arrays) {
  const std::size_t nodes = arrays.children_left.size();
  return arrays.impurity.size() == nodes && arrays.n_node_samples.size() == nodes &&
         arrays.weighted_n_node_samples.size() == nodes;
}

/// Returns the set's index in the pool.
std::uint32_t add_set(const std::vector<std::uint8_t>& categories, std::vector<std::uint32_t>& pool) {
  const auto index = static_cast<std::uint32_t>(pool.size());
  pool.resize(index + format::category_words);
  for (const unsigned category : categories) pool[index + category / 32] |= 1U << category % 32;
  return index;
}

/// Reads the splits depth first, the heavier child before the other. Returns each node's place in `arrays`.
std::vector<std::size_t> read_splits(const TreeArrays& arrays, EditableTree& tree) {
  const std::size_t count = arrays.children_left.size();
  const std::size_t sizes[] = {arrays.children_right.size(), arrays.feature.size(), arrays.threshold.size(),
                               arrays.missing_go_to_left.size()};
  if (std::ranges::count(sizes, count) != std::ssize(sizes)) throw Error("a tree's arrays differ in length");
  const std::vector<double>& weights = arrays.weighted_n_node_samples;
  std::vector<std::size_t> sources = {0};
  std::vector<bool> seen(count);
  tree.nodes.resize(1);
  for (std::vector<std::uint32_t> stack = {0}; !stack.empty();) {
    const std::uint32_t at = stack.back();
    const std::size_t source = sources[at];
    stack.pop_back();
    if (source >= count || seen[source]) throw Error("the nodes do not form a tree");
    seen[source] = true;
    if (arrays.children_left[source] < 0) continue;
    const auto left = static_cast<std::size_t>(arrays.children_left[source]);
    const auto right = static_cast<std::size_t>(arrays.children_right[source]);
    const auto next = static_cast<std::uint32_t>(sources.size());
    sources.insert(sources.end(), {left, right});
    tree.nodes.resize(sources.size());
    tree.nodes[at].child = {next, next + 1};
    const unsigned heavier = std::max(left, right) < weights.size() && weights[right] > weights[left] ? 1 : 0;
    stack.insert(stack.end(), {next + 1 - heavier, next + heavier});
    tree.nodes[at].feature = static_cast<std::uint32_t>(arrays.feature[source]);
    if (tree.nodes[at].feature >= format::max_features) throw Error("a split has no feature");
    tree.nodes[at].missing_left = arrays.missing_go_to_left[source] != 0;
    tree.nodes[at].threshold = arrays.threshold[source];
    if (!std::isnan(arrays.threshold[source])) continue;
    if (source >= arrays.categories_left.size()) throw Error("a split has neither a threshold nor categories");
    tree.nodes[at].set = add_set(arrays.categories_left[source], tree.pool);
  }
  return sources;
}

void read_statistics(const TreeArrays& arrays, const std::vector<std::size_t>& sources, EditableTree& tree) {
  const auto unit_of = [](const std::vector<double>& values) { return std::max(std::ranges::max(values), 1e-300); };
  const format::TreeUnits units{unit_of(arrays.weighted_n_node_samples), unit_of(arrays.impurity)};
  tree.units = units;
  for (std::size_t at = 0; at < sources.size(); ++at) {
    const std::size_t source = sources[at];
    tree.nodes[at].statistics = {arrays.n_node_samples[source],
                                 static_cast<float>(arrays.weighted_n_node_samples[source] / units.weight),
                                 static_cast<float>(std::max(arrays.impurity[source], 0.0) / units.impurity)};
  }
}

EditableTree tree_of(const TreeArrays& arrays, const ForeignLeaves& leaves) {
  EditableTree tree;
  const std::vector<std::uint32_t> words = leaves.words(arrays, tree.pool);
  const std::vector<std::size_t> sources = read_splits(arrays, tree);
  for (std::size_t at = 0; at < sources.size(); ++at) tree.nodes[at].leaf = words[sources[at]];
  if (has_statistics(arrays)) read_statistics(arrays, sources, tree);
  return tree;
}

constexpr std::uint64_t n_drawn_rows = 256;

/// For each feature, values that between them go to both sides of its splits.
using FeatureValues = std::vector<std::vector<float>>;

FeatureValues values_at_splits(const Model& model) {
  FeatureValues values(model.n_features());
  for (const Tree tree : model.trees()) {
    for (std::uint32_t at = 0; at < tree.n_splits(); ++at) {
      const format::Split& split = tree.splits()[at];
      std::vector<float>& own = values[split.feature()];
      if (split.has(format::Split::categorical)) {
        own.push_back(static_cast<float>(own.size() % format::max_categories));
      } else {
        own.push_back(bit_cast<float>(split.threshold));
        own.push_back(std::nextafter(own.back(), INFINITY));
      }
    }
  }
  return values;
}

struct DrawnRow {
  const FeatureValues& values;
  std::uint64_t number;

  float operator[](std::uint32_t feature) const {
    return values[feature][detail::derive(number, feature) % values[feature].size()];
  }
};

/// It may be narrower than the targets' range, which errs towards compensation.
detail::ValueRange range_of_sums(const Model& model) {
  const FeatureValues values = values_at_splits(model);
  detail::ValueRange range;
  range.grid = detail::leaf_range(model, 0).grid;
  for (std::uint64_t number = 0; number < n_drawn_rows; ++number) {
    std::int64_t scratch = 0;
    range.include(predict_row(model, &scratch, DrawnRow{values, number}).value_sum());
  }
  return range;
}

/// False for all but boosted regressors, whose leaves say little of the targets' range, though their own sums do.
/// A forest's choice follows from its leaves alone.
bool foreign_sum_needs_compensation(const Model& model) {
  return model.header().kind == Kind::boost && model.header().task == Task::regress &&
         detail::boosting_needs_compensation(model.n_trees(), range_of_sums(model));
}

Model opened(const std::vector<unsigned char>& bytes) {
  Model model;
  require(model.open({bytes.data(), bytes.size()}));
  return model;
}

}  // namespace

ModelFile assemble(const ForeignModel& foreign, const Description& description) {
  const ForeignLeaves leaves(foreign, description);
  const format::Header& header = leaves.header();
  std::vector<unsigned char> head(sizeof(format::Preamble) + header.bytes());
  ModelWriter writer;
  require(writer.start({head.data(), head.size()}, header));
  for (std::uint32_t sum = 0; sum < header.n_sums(); ++sum) {
    writer.set_base(sum, leaves.base_word(sum));
    if (header.has_offsets()) writer.set_offset(sum, leaves.offset(sum));
  }
  ModelComposer composer(writer.model());
  for (std::uint32_t position = 0; position < foreign.trees.size(); ++position) {
    EditableTree tree = tree_of(foreign.trees[position], leaves);
    tree.output = position % writer.model().trees_per_stage();
    tree.number = position / writer.model().trees_per_stage();
    tree.weight = leaves.tree_weight(position);
    composer.add(tree);
  }
  const std::vector<unsigned char> bytes = std::move(composer).finish();
  const Model model = opened(bytes);
  if (foreign.adds_in_float32 || !foreign_sum_needs_compensation(model)) return {model, description, {}};
  writer.set_compensated_sums(true);
  ModelComposer compensated(writer.model());
  for (const AnnotatedTree& tree : annotated_trees(model)) compensated.add(EditableTree(tree));
  return {opened(std::move(compensated).finish()), description, {}};
}

}  // namespace sapwood
