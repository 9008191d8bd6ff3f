#include "host/model/assemble.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/core/error.hpp"
#include "host/core/require.hpp"
#include "host/model/foreign_leaves.hpp"
#include "host/model/foreign_sums.hpp"
#include "sapwood/model_writer.hpp"

namespace sapwood {
namespace {

using format::Split;
using Words = std::vector<std::uint32_t>;

template <class Record>
void append(Words& words, const Record& record) {
  for (const std::uint32_t word : bit_cast<std::array<std::uint32_t, sizeof(Record) / 4>>(record))
    words.push_back(word);
}

bool has_statistics(const TreeArrays& tree) {
  const std::size_t nodes = tree.children_left.size();
  return tree.impurity.size() == nodes && tree.n_node_samples.size() == nodes &&
         tree.weighted_n_node_samples.size() == nodes;
}

/// The source's number for each of the model's nodes. Splits come depth first, the heavier child before the other.
struct Numbering {
  std::vector<std::size_t> nodes{0};
  std::vector<std::size_t> splits;
  /// By the source's number.
  Words split_index;
};

Numbering number_nodes(const TreeArrays& tree) {
  const std::size_t count = tree.children_left.size();
  const std::size_t sizes[] = {tree.children_right.size(), tree.feature.size(), tree.threshold.size(),
                               tree.missing_go_to_left.size()};
  if (std::ranges::count(sizes, count) != std::ssize(sizes)) throw Error("a tree's arrays differ in length");
  const std::vector<double>& weights = tree.weighted_n_node_samples;
  Numbering result;
  result.split_index.resize(count);
  std::vector<bool> seen(count);
  for (std::vector<std::size_t> pending{0}; !pending.empty();) {
    const std::size_t node = pending.back();
    pending.pop_back();
    if (node >= count || seen[node]) throw Error("the nodes do not form a tree");
    seen[node] = true;
    if (tree.children_left[node] < 0) continue;
    const auto left = static_cast<std::size_t>(tree.children_left[node]);
    const auto right = static_cast<std::size_t>(tree.children_right[node]);
    result.split_index[node] = static_cast<std::uint32_t>(result.splits.size());
    result.splits.push_back(node);
    result.nodes.insert(result.nodes.end(), {left, right});
    const bool right_first = std::max(left, right) < weights.size() && weights[right] > weights[left];
    pending.insert(pending.end(), {right_first ? left : right, right_first ? right : left});
  }
  return result;
}

/// A split without its children.
Split test_of(const TreeArrays& tree, std::size_t node, Words& pool) {
  Split split{};
  split.feature_and_flags = static_cast<std::uint32_t>(tree.feature[node]);
  if (split.feature_and_flags >= format::max_features) throw Error("a split has no feature");
  if (tree.missing_go_to_left[node] != 0) split.feature_and_flags |= Split::missing_left;
  if (!std::isnan(tree.threshold[node])) {
    split.threshold = bit_cast<std::uint32_t>(static_cast<float>(tree.threshold[node]) + 0.0F);
    return split;
  }
  if (node >= tree.categories_left.size()) throw Error("a split has neither a threshold nor categories");
  split.feature_and_flags |= Split::categorical;
  split.threshold = static_cast<std::uint32_t>(pool.size());
  pool.resize(pool.size() + format::category_words);
  for (const unsigned category : tree.categories_left[node])
    pool[split.threshold + category / 32] |= 1U << category % 32;
  return split;
}

Words block_of(const TreeArrays& tree, const Numbering& numbering, const ForeignLeaves& leaves,
               std::uint32_t position) {
  Words pool;
  const Words words = leaves.words(tree, pool);
  std::vector<Split> splits;
  for (const std::size_t node : numbering.splits) {
    Split split = test_of(tree, node, pool);
    for (const unsigned side : {0U, 1U}) {
      const std::size_t child = numbering.nodes[2 * splits.size() + 1 + side];
      const bool is_leaf = tree.children_left[child] < 0;
      split.child[side] = is_leaf ? words[child] : numbering.split_index[child];
      if (is_leaf) split.feature_and_flags |= Split::left_is_leaf << side;
    }
    splits.push_back(split);
  }
  const std::uint32_t per_stage = leaves.header().link == Link::softmax ? leaves.header().n_outputs : 1;
  Words block;
  append(block, format::TreeHeader{static_cast<std::uint32_t>(splits.size()), static_cast<std::uint32_t>(pool.size()),
                                   splits.empty() ? words[0] : 0, position % per_stage, leaves.tree_weight(position),
                                   position / per_stage});
  for (const Split& split : splits) append(block, split);
  block.insert(block.end(), pool.begin(), pool.end());
  return block;
}

void append_statistics(Words& section, const TreeArrays& tree, const Numbering& numbering) {
  const auto unit_of = [](const std::vector<double>& values) { return std::max(std::ranges::max(values), 1e-300); };
  const format::TreeUnits units{unit_of(tree.weighted_n_node_samples), unit_of(tree.impurity)};
  append(section, units);
  for (const std::size_t node : numbering.nodes) {
    append(section, format::NodeStatistics{tree.n_node_samples[node],
                                           static_cast<float>(tree.weighted_n_node_samples[node] / units.weight),
                                           static_cast<float>(std::max(tree.impurity[node], 0.0) / units.impurity)});
  }
}

}  // namespace

ModelFile assemble(const ForeignModel& foreign, const Description& description) {
  const ForeignLeaves leaves(foreign, description);
  const format::Header& header = leaves.header();
  const bool with_statistics = std::ranges::all_of(foreign.trees, has_statistics);
  Words blocks;
  Words statistics;
  std::uint32_t count = 0;
  for (const TreeArrays& tree : foreign.trees) {
    const Numbering numbering = number_nodes(tree);
    const Words block = block_of(tree, numbering, leaves, count++);
    blocks.insert(blocks.end(), block.begin(), block.end());
    if (with_statistics) append_statistics(statistics, tree, numbering);
  }

  std::vector<unsigned char> bytes(sizeof(format::Preamble) + header.bytes() + 4 * (blocks.size() + statistics.size()) +
                                   sizeof(format::SectionHeader));
  ModelWriter writer;
  require(writer.start({bytes.data(), bytes.size()}, header));
  for (std::uint32_t sum = 0; sum < header.n_sums(); ++sum) {
    writer.set_base(sum, leaves.base_word(sum));
    if (header.has_offsets()) writer.set_offset(sum, leaves.offset(sum));
  }
  for (const Tree tree : Trees(blocks.data(), count)) require(writer.append(tree));
  if (!statistics.empty()) {
    require(writer.add_section(format::statistics_section, {statistics.data(), 4 * statistics.size()}));
  }
  require(Model().open(writer.model().bytes()));
  if (!foreign.adds_in_float32) choose_foreign_sums(writer);
  return {writer.model(), description, {}};
}

}  // namespace sapwood
