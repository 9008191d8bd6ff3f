#include "host/budget/draft.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "host/core/require.hpp"
#include "model/summation.hpp"
#include "sapwood/model_writer.hpp"

namespace sapwood::budget {
namespace {

using format::Split;

DraftTree read_tree(Tree tree, const unsigned char* statistics) {
  DraftTree draft{tree.header(), {}, std::vector<DraftNode>(tree.n_nodes()), {}};
  draft.pool.assign(tree.pool(), tree.pool() + tree.header().pool_words);
  draft.nodes[0].word = tree.header().root_leaf;
  std::vector<std::uint32_t> node_of_split(tree.n_splits());
  for (std::uint32_t at = 0; at < tree.n_splits(); ++at) {
    const Split& split = tree.splits()[at];
    const std::uint32_t left = 2 * at + 1;
    draft.nodes[node_of_split[at]] = {split.threshold,
                                      split.feature_and_flags & ~(Split::left_is_leaf | Split::right_is_leaf), left};
    for (const unsigned side : {0U, 1U}) {
      if (split.is_leaf(side)) {
        draft.nodes[left + side].word = split.child[side];
      } else {
        node_of_split[split.child[side]] = left + side;
      }
    }
  }
  std::memcpy(&draft.units, statistics, sizeof(draft.units));
  const auto* nodes = reinterpret_cast<const format::NodeStatistics*>(statistics + sizeof(draft.units));
  for (DraftNode& node : draft.nodes) node.statistics = *nodes++;
  return draft;
}

template <class Record>
void append(std::vector<unsigned char>& bytes, const Record* records, std::size_t count) {
  const auto* first = reinterpret_cast<const unsigned char*>(records);
  bytes.insert(bytes.end(), first, first + count * sizeof(Record));
}

/// The tree's block, with its splits in preorder. Its statistics are appended to `section`.
std::vector<unsigned char> write_tree(const DraftTree& tree, std::vector<unsigned char>& section) {
  struct Pending {
    std::uint32_t node;
    std::uint32_t* link;
  };
  std::vector<Split> splits(tree.n_splits());
  std::vector<format::NodeStatistics> statistics = {tree.nodes[0].statistics};
  std::uint32_t root = 0;
  std::vector<Pending> pending = {{0, &root}};
  for (std::uint32_t at = 0; at < splits.size(); ++at) {
    const DraftNode& node = tree.nodes[pending.back().node];
    *pending.back().link = at;
    pending.pop_back();
    splits[at] = {node.threshold, node.feature_and_flags, {}};
    for (const unsigned side : {1U, 0U}) {
      const DraftNode& child = tree.nodes[node.left + side];
      statistics.push_back(tree.nodes[node.left + 1 - side].statistics);
      splits[at].child[side] = child.word;
      if (child.is_leaf()) splits[at].feature_and_flags |= Split::left_is_leaf << side;
      if (!child.is_leaf()) pending.push_back({node.left + side, &splits[at].child[side]});
    }
  }
  append(section, &tree.units, 1);
  append(section, statistics.data(), statistics.size());

  format::TreeHeader header = tree.header;
  header.n_splits = tree.n_splits();
  header.root_leaf = splits.empty() ? tree.nodes[0].word : 0;
  std::vector<unsigned char> block;
  append(block, &header, 1);
  append(block, splits.data(), splits.size());
  append(block, tree.pool.data(), tree.pool.size());
  return block;
}

}  // namespace

Model open_model(const ModelBytes& bytes) {
  Model model;
  require(model.open({bytes.data(), bytes.size()}));
  return model;
}

Draft::Draft(const ModelBytes& bytes) {
  const Model model = open_model(bytes);
  header_ = model.header();
  empty_.resize(sizeof(format::Preamble) + model.bytes_before_trees());
  require(ModelWriter().start_like({empty_.data(), empty_.size()}, model));
  const auto* statistics = static_cast<const unsigned char*>(model.section(format::statistics_section).data);
  for (const Tree tree : model.trees()) {
    trees.push_back(read_tree(tree, statistics));
    statistics += statistics_bytes(tree.n_nodes());
  }
}

ModelBytes Draft::write(std::uint32_t stages) const {
  std::vector<std::vector<unsigned char>> blocks;
  std::vector<unsigned char> statistics;
  std::size_t size = empty_.size() + sizeof(format::SectionHeader);
  for (const DraftTree& tree : std::span(trees).first(std::size_t{std::min(stages, n_stages())} * trees_per_stage())) {
    size += blocks.emplace_back(write_tree(tree, statistics)).size();
  }
  ModelBytes bytes(size + statistics.size());
  ModelWriter writer;
  require(writer.start_like({bytes.data(), bytes.size()}, empty_model()));
  for (const std::vector<unsigned char>& block : blocks) require(writer.append(Tree(block.data())));
  detail::choose_forest_sums(writer);
  require(writer.add_section(format::statistics_section, {statistics.data(), statistics.size()}));
  return bytes;
}

}  // namespace sapwood::budget
