// Writes one tree's block, and its statistics, node by node in depth-first order.
#pragma once

#include "sapwood/model/model.hpp"
#include "sapwood/train/data/node.hpp"

namespace sapwood::detail {

/// A finished block that an ensemble may still amend, before it joins the model.
class NewTree : public Tree {
 public:
  explicit NewTree(void* block) : Tree(block), header_(static_cast<format::TreeHeader*>(block)) {}

  [[nodiscard]] format::TreeHeader& amend() const { return *header_; }
  [[nodiscard]] bool is_leaf(u32 node) const {
    return node == 0 ? n_splits() == 0 : splits()[(node - 1) / 2].is_leaf((node - 1) % 2);
  }
  [[nodiscard]] u32& word(u32 leaf) const {
    auto* writable = reinterpret_cast<format::Split*>(header_ + 1);
    return leaf == 0 ? header_->root_leaf : writable[(leaf - 1) / 2].child[(leaf - 1) % 2];
  }

 private:
  format::TreeHeader* header_;
};

class TreeWriter {
 public:
  /// `statistics` may be empty.
  void start(Bytes block, Bytes statistics);

  /// Returns the node number of its left child; the right child's is the next.
  u32 add_split(u32 node, const Cut& cut);
  /// The same for a finished record, which may already hold the words and flags of children that are leaves.
  u32 add_split(u32 node, const format::Split& split);
  void add_leaf(u32 node, u32 word);

  /// Those written so far.
  [[nodiscard]] format::Split* splits() const;
  [[nodiscard]] u32 n_splits() const { return header_.n_splits; }

  /// The pool index that the next word will get.
  [[nodiscard]] u32 pool_size() const { return header_.pool_words; }
  void add_to_pool(u32 word);

  [[nodiscard]] bool wants_statistics() const { return statistics_.data != nullptr; }
  void set_statistics(u32 node, format::NodeStatistics statistics);

  /// Not ok once a buffer has filled up. From then on nothing is written.
  [[nodiscard]] Code code() const { return code_; }

  NewTree finish();
  /// With `from_gains`, each split's statistics hold its own decrease of impurity, and gain their children's here.
  void finish_statistics(format::TreeUnits units, bool from_gains);

 private:
  bool reserve(std::size_t words);
  void link(u32 node, u32 word, bool is_leaf);
  [[nodiscard]] format::NodeStatistics* nodes() const;

  format::TreeHeader header_{};
  // Splits grow up from the start of the block. The pool grows down from its end, until finish() brings it in.
  format::Word* block_ = nullptr;
  format::Word* end_ = nullptr;
  std::size_t free_words_ = 0;
  Bytes statistics_;
  Code code_ = Code::ok;
};

// These run for every node, and a tile inlines them.

inline format::Split* TreeWriter::splits() const {
  return reinterpret_cast<format::Split*>(block_ + sizeof(header_) / 4);
}

inline format::NodeStatistics* TreeWriter::nodes() const {
  return reinterpret_cast<format::NodeStatistics*>(static_cast<format::TreeUnits*>(statistics_.data) + 1);
}

inline bool TreeWriter::reserve(std::size_t words) {
  if (words > free_words_) code_ = Code::model_full;
  if (code_ != Code::ok) return false;
  free_words_ -= words;
  return true;
}

inline void TreeWriter::link(u32 node, u32 word, bool is_leaf) {
  if (node == 0) {
    header_.root_leaf = word;
    return;
  }
  format::Split& parent = splits()[(node - 1) / 2];
  const u32 side = (node - 1) % 2;
  parent.child[side] = word;
  if (is_leaf) parent.feature_and_flags |= format::Split::left_is_leaf << side;
}

inline u32 TreeWriter::add_split(u32 node, const Cut& cut) {
  format::Split split{bit_cast<u32>(cut.threshold), cut.feature, {}};
  split.feature_and_flags |= u32{cut.missing == Missing::left} * format::Split::missing_left;
  if (cut.categorical) {
    split.threshold = pool_size();
    split.feature_and_flags |= format::Split::categorical;
    for (const u32 word : cut.left_categories) add_to_pool(word);
  }
  return add_split(node, split);
}

inline u32 TreeWriter::add_split(u32 node, const format::Split& split) {
  if (!reserve(sizeof(format::Split) / 4)) return 0;
  link(node, header_.n_splits, false);
  splits()[header_.n_splits] = split;
  return 2 * header_.n_splits++ + 1;
}

inline void TreeWriter::add_leaf(u32 node, u32 word) {
  if (code_ == Code::ok) link(node, word, true);
}

inline void TreeWriter::add_to_pool(u32 word) {
  if (reserve(1)) *(end_ - ++header_.pool_words) = word;
}

inline void TreeWriter::set_statistics(u32 node, format::NodeStatistics statistics) {
  if (code_ == Code::ok && statistics_bytes(node + 1) > statistics_.size) code_ = Code::statistics_full;
  if (code_ == Code::ok) nodes()[node] = statistics;
}

}  // namespace sapwood::detail
