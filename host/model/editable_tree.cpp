#include "host/model/editable_tree.hpp"

#include <algorithm>

#include "host/core/require.hpp"
#include "model/summation.hpp"
#include "sapwood/model_writer.hpp"

namespace sapwood {
namespace {

using format::Split;

/// A node that waits for its turn in a depth-first walk, and where its parent is in what the walk writes.
struct WaitingNode {
  std::uint32_t node;
  std::uint32_t parent;
  unsigned side;
};

/// A split without its children.
Split stored_test(const EditableTree::Node& node) {
  const std::uint32_t feature_and_flags = node.feature | (node.missing_left ? Split::missing_left : 0);
  if (node.is_categorical()) return {node.set, feature_and_flags | Split::categorical, {}};
  // Adding 0 turns -0.0, which the format forbids, into 0.0.
  return {bit_cast<std::uint32_t>(static_cast<float>(node.threshold) + 0.0F), feature_and_flags, {}};
}

template <class Record>
void append_records(std::vector<unsigned char>& bytes, const Record* records, std::size_t count) {
  const auto* first = reinterpret_cast<const unsigned char*>(records);
  bytes.insert(bytes.end(), first, first + count * sizeof(Record));
}

/// A writer for the model in `bytes`, which grow so that `room` more fit.
ModelWriter writer_with_room(std::vector<unsigned char>& bytes, std::size_t room) {
  bytes.resize(bytes.size() + room);
  ModelWriter writer;
  require(writer.take_over({bytes.data(), bytes.size()}));
  return writer;
}

}  // namespace

std::vector<AnnotatedTree> annotated_trees(const Model& model) {
  std::vector<AnnotatedTree> trees;
  const auto* at = static_cast<const unsigned char*>(model.section(format::statistics_section).data);
  for (const Tree tree : model.trees()) {
    trees.push_back({tree, reinterpret_cast<const format::TreeUnits*>(at)});
    if (at != nullptr) at += statistics_bytes(tree.n_nodes());
  }
  return trees;
}

std::vector<bool> used_features(const Model& model) {
  std::vector<bool> used(model.n_features());
  for (const Tree tree : model.trees()) {
    for (std::uint32_t i = 0; i < tree.n_splits(); ++i) used[tree.splits()[i].feature()] = true;
  }
  return used;
}

EditableTree::EditableTree(const AnnotatedTree& annotated) : nodes(annotated.tree.n_nodes()) {
  const Tree tree = annotated.tree;
  pool.assign(tree.pool(), tree.pool() + tree.header().pool_words);
  output = tree.header().output;
  weight = tree.header().weight;
  number = tree.header().number;
  if (tree.n_splits() == 0) nodes[0].leaf = tree.header().root_leaf;
  std::vector<std::uint32_t> node_of_split(tree.n_splits());
  for (std::uint32_t at = 0; at < tree.n_splits(); ++at) {
    const Split& split = tree.splits()[at];
    Node& node = nodes[node_of_split[at]];
    node.feature = split.feature();
    node.missing_left = split.has(Split::missing_left);
    if (split.has(Split::categorical)) {
      node.set = split.threshold;
    } else {
      node.threshold = bit_cast<float>(split.threshold);
    }
    for (const unsigned side : {0U, 1U}) {
      node.child[side] = 2 * at + 1 + side;
      if (split.is_leaf(side)) {
        nodes[node.child[side]].leaf = split.child[side];
      } else {
        node_of_split[split.child[side]] = node.child[side];
      }
    }
  }
  if (annotated.units == nullptr) return;
  units = *annotated.units;
  for (std::size_t at = 0; at < nodes.size(); ++at) nodes[at].statistics = annotated.nodes()[at];
}

std::uint32_t EditableTree::depth() const {
  std::vector<std::uint32_t> height(nodes.size());
  for (std::size_t at = nodes.size(); at-- > 0;) {
    if (!nodes[at].is_leaf()) height[at] = 1 + std::max(height[nodes[at].child[0]], height[nodes[at].child[1]]);
  }
  return height[0];
}

std::vector<std::uint8_t> EditableTree::categories_left(const Node& split) const {
  std::vector<std::uint8_t> categories;
  for (std::uint32_t category = 0; category < format::max_categories; ++category) {
    if ((pool[split.set + category / 32] >> category % 32 & 1) != 0) {
      categories.push_back(static_cast<std::uint8_t>(category));
    }
  }
  return categories;
}

std::span<const format::Vote> EditableTree::mixed_votes(const Node& leaf) const {
  if ((leaf.leaf & format::mixed_leaf) == 0) return {};
  const std::uint32_t* count = &pool[leaf.leaf & ~format::mixed_leaf];
  return {reinterpret_cast<const format::Vote*>(count + 1), *count};
}

void EditableTree::compact() {
  std::vector<Node> kept;
  kept.reserve(nodes.size());
  for (std::vector<WaitingNode> stack = {{0, 0, 0}}; !stack.empty();) {
    const WaitingNode next = stack.back();
    stack.pop_back();
    const auto at = static_cast<std::uint32_t>(kept.size());
    const Node& node = nodes[next.node];
    if (at != 0) kept[next.parent].child[next.side] = at;
    kept.push_back(node);
    if (!node.is_leaf()) stack.insert(stack.end(), {{node.child[1], at, 1}, {node.child[0], at, 0}});
  }
  nodes = std::move(kept);
}

ModelComposer::ModelComposer(const Model& head, std::uint32_t n_features)
    : bytes_(sizeof(format::Preamble) + head.bytes_before_trees()) {
  ModelWriter writer;
  require(writer.start_like({bytes_.data(), bytes_.size()}, head));
  writer.set_n_features(n_features);
}

void ModelComposer::add(const EditableTree& tree) {
  std::vector<Split> splits;
  std::vector<format::NodeStatistics> statistics = {tree.nodes[0].statistics};
  for (std::vector<WaitingNode> stack = {{0, 0, 0}}; splits.size() < tree.n_splits();) {
    const WaitingNode next = stack.back();
    stack.pop_back();
    const auto at = static_cast<std::uint32_t>(splits.size());
    const EditableTree::Node& node = tree.nodes[next.node];
    if (at != 0) splits[next.parent].child[next.side] = at;
    Split& split = splits.emplace_back(stored_test(node));
    for (const std::uint32_t child : node.child) statistics.push_back(tree.nodes[child].statistics);
    const unsigned first = tree.nodes[node.child[1]].child[0] < tree.nodes[node.child[0]].child[0] ? 1 : 0;
    for (const unsigned side : {1 - first, first}) {
      if (const EditableTree::Node& child = tree.nodes[node.child[side]]; child.is_leaf()) {
        split.child[side] = child.leaf;
        split.feature_and_flags |= Split::left_is_leaf << side;
      } else {
        stack.push_back({node.child[side], at, side});
      }
    }
  }
  const format::TreeHeader header{tree.n_splits(),
                                  static_cast<std::uint32_t>(tree.pool.size()),
                                  splits.empty() ? tree.nodes[0].leaf : 0,
                                  tree.output,
                                  tree.weight,
                                  tree.number};
  std::vector<unsigned char> block;
  append_records(block, &header, 1);
  append_records(block, splits.data(), splits.size());
  append_records(block, tree.pool.data(), tree.pool.size());
  require(writer_with_room(bytes_, block.size()).append(Tree(block.data())));

  has_statistics_ = has_statistics_ && tree.units;
  if (!has_statistics_) return;
  append_records(statistics_, &*tree.units, 1);
  append_records(statistics_, statistics.data(), statistics.size());
}

std::vector<unsigned char> ModelComposer::finish() && {
  const bool has_section = has_statistics_ && !statistics_.empty();
  ModelWriter writer = writer_with_room(bytes_, has_section ? sizeof(format::SectionHeader) + statistics_.size() : 0);
  detail::choose_forest_sums(writer);
  if (has_section) require(writer.add_section(format::statistics_section, {statistics_.data(), statistics_.size()}));
  return std::move(bytes_);
}

}  // namespace sapwood
