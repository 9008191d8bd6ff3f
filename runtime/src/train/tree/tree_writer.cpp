// Writes a tree in place, in the model's own buffer.
#include "sapwood/train/tree/tree_writer.hpp"

namespace sapwood::detail {

using format::Split;

void TreeWriter::start(Bytes block, Bytes statistics) {
  header_ = {0, 0, 0, 0, 1, 0};
  block_ = static_cast<format::Word*>(block.data);
  free_words_ = block.size / 4;
  end_ = block_ + free_words_;
  statistics_ = statistics;
  code_ = Code::ok;
  reserve(sizeof(header_) / 4);
}

Split* TreeWriter::splits() const { return reinterpret_cast<Split*>(block_ + sizeof(header_) / 4); }

format::NodeStatistics* TreeWriter::nodes() const {
  return reinterpret_cast<format::NodeStatistics*>(static_cast<format::TreeUnits*>(statistics_.data) + 1);
}

bool TreeWriter::reserve(std::size_t words) {
  if (words > free_words_) code_ = Code::model_full;
  if (code_ != Code::ok) return false;
  free_words_ -= words;
  return true;
}

void TreeWriter::link(u32 node, u32 word, bool is_leaf) {
  if (node == 0) {
    header_.root_leaf = word;
    return;
  }
  Split& parent = splits()[(node - 1) / 2];
  const u32 side = (node - 1) % 2;
  parent.child[side] = word;
  if (is_leaf) parent.feature_and_flags |= Split::left_is_leaf << side;
}

u32 TreeWriter::add_split(u32 node, const Cut& cut) {
  Split split{bit_cast<u32>(cut.threshold), cut.feature, {}};
  if (cut.missing == Missing::left) split.feature_and_flags |= Split::missing_left;
  if (cut.categorical) {
    split.threshold = pool_size();
    split.feature_and_flags |= Split::categorical;
    for (const u32 word : cut.left_categories) add_to_pool(word);
  }
  if (!reserve(sizeof(Split) / 4)) return 0;
  link(node, header_.n_splits, false);
  splits()[header_.n_splits] = split;
  return 2 * header_.n_splits++ + 1;
}

void TreeWriter::add_leaf(u32 node, u32 word) {
  if (code_ == Code::ok) link(node, word, true);
}

void TreeWriter::add_to_pool(u32 word) {
  if (reserve(1)) *(end_ - ++header_.pool_words) = word;
}

void TreeWriter::set_statistics(u32 node, format::NodeStatistics statistics) {
  if (code_ == Code::ok && statistics_bytes(node + 1) > statistics_.size) code_ = Code::statistics_full;
  if (code_ == Code::ok) nodes()[node] = statistics;
}

NewTree TreeWriter::finish() {
  *reinterpret_cast<format::TreeHeader*>(block_) = header_;
  const u32 pool_words = header_.pool_words;
  format::Word* pool = end_ - pool_words;
  for (u32 i = 0; i < pool_words / 2; ++i) exchange(pool[i], pool[pool_words - 1 - i]);
  auto* place = reinterpret_cast<format::Word*>(splits() + header_.n_splits);
  for (u32 i = 0; i < pool_words; ++i) place[i] = pool[i];
  return NewTree(block_);
}

void TreeWriter::finish_statistics(format::TreeUnits units, bool from_gains) {
  *static_cast<format::TreeUnits*>(statistics_.data) = units;
  if (!from_gains) return;
  // Adding from the leaves up involves no cancellation. A split's children come after it, so they are ready.
  const auto add_children = [this](u32 node, u32 split) {
    const format::NodeStatistics* children = nodes() + 2 * std::size_t{split} + 1;
    const float weight = children[0].weight + children[1].weight;
    if (weight == 0) return;
    const float left = children[0].weight / weight;
    nodes()[node].impurity += left * children[0].impurity + children[1].weight / weight * children[1].impurity;
  };
  for (u32 node = 2 * header_.n_splits; node > 0; --node) {
    const Split& parent = splits()[(node - 1) / 2];
    if (!parent.is_leaf((node - 1) % 2)) add_children(node, parent.child[(node - 1) % 2]);
  }
  if (header_.n_splits > 0) add_children(0, 0);
}

}  // namespace sapwood::detail
