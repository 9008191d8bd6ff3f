// A model whose trees can be edited, and written out again.
#pragma once

#include <vector>

#include "sapwood/model.hpp"

namespace sapwood::budget {

/// A whole model, with its statistics.
using ModelBytes = std::vector<unsigned char>;

/// A view of `bytes`. Throws Error.
Model open_model(const ModelBytes& bytes);

struct DraftNode {
  /// As in format::Split, without the flags of its leaves.
  std::uint32_t threshold = 0;
  std::uint32_t feature_and_flags = 0;
  /// The right child follows the left. 0 in a leaf.
  std::uint32_t left = 0;
  /// See LeafType.
  std::uint32_t word = 0;
  format::NodeStatistics statistics{};

  [[nodiscard]] bool is_leaf() const { return left == 0; }
};

struct DraftTree {
  format::TreeHeader header{};
  format::TreeUnits units{};
  /// Node 0 is the root, and children come after their parent. Every node can be reached.
  std::vector<DraftNode> nodes;
  std::vector<std::uint32_t> pool;

  [[nodiscard]] std::uint32_t n_splits() const { return static_cast<std::uint32_t>(nodes.size() / 2); }
};

class Draft {
 public:
  /// `bytes` has statistics. Nodes keep their numbers.
  explicit Draft(const ModelBytes& bytes);

  [[nodiscard]] const format::Header& header() const { return header_; }
  /// The model without its trees.
  [[nodiscard]] Model empty_model() const { return open_model(empty_); }
  [[nodiscard]] std::uint32_t trees_per_stage() const { return header_.link == Link::softmax ? header_.n_outputs : 1; }
  [[nodiscard]] std::uint32_t n_stages() const { return static_cast<std::uint32_t>(trees.size()) / trees_per_stage(); }

  /// The model of the first `stages` stages, or of all if there are fewer.
  [[nodiscard]] ModelBytes write(std::uint32_t stages = UINT32_MAX) const;

  std::vector<DraftTree> trees;

 private:
  format::Header header_{};
  ModelBytes empty_;
};

}  // namespace sapwood::budget
