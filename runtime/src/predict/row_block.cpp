// Finds a block's leaves: the top levels on vectors, then a level at a time with no branch on the side taken.
#include "predict/row_block.hpp"

namespace sapwood {
namespace {

using namespace detail;
using format::Split;

struct Exit {
  Leaf place;
  bool is_split;
};

Exit child_of(const Split& split, std::uint32_t at, unsigned side) {
  return {{2 * at + 1 + side, split.child[side]}, !split.is_leaf(side)};
}

std::uint32_t whole_vectors(std::uint32_t rows) {
  return (rows + top_level_rows - 1) / top_level_rows * top_level_rows;
}

}  // namespace

RowBlock::RowBlock(void* memory, std::uint32_t capacity, Kernel kernel)
    : kernels_(&kernels_of(kernel)),
      capacity_(capacity),
      leaves_(static_cast<Leaf*>(memory)),
      exits_(reinterpret_cast<float*>(leaves_ + capacity)),
      walking_(reinterpret_cast<std::uint32_t*>(exits_ + capacity)),
      columns_(reinterpret_cast<float*>(walking_ + capacity)) {}

void RowBlock::load(const Matrix& rows, std::uint32_t first, std::uint32_t count) {
  count_ = count;
  rows.visit([&](const auto* values) {
    for (std::size_t feature = 0; feature < rows.columns; ++feature) {
      const auto* from = values + first * rows.row_stride + feature * rows.column_stride;
      float* to = columns_ + feature * capacity_;
      for (std::size_t row = 0; row < count; ++row) to[row] = static_cast<float>(from[row * rows.row_stride]);
      for (std::size_t row = count; row < whole_vectors(count); ++row) to[row] = 0;
    }
  });
}

const Leaf* RowBlock::find_leaves(Tree tree) {
  for (std::uint32_t n_walking = pass_top_levels(tree); n_walking > 0;) n_walking = descend(tree, n_walking);
  return leaves_;
}

std::uint32_t RowBlock::pass_top_levels(Tree tree) {
  TopSplit splits[max_top_splits];
  Exit exits[max_top_splits + 1];
  exits[0] = {{0, tree.n_splits() == 0 ? tree.header().root_leaf : 0}, tree.n_splits() > 0};
  // Each further level doubles the cost and saves each row one step, so wider vectors afford more levels.
  const std::uint32_t limit = kernels_->find_exits != nullptr ? 2 * kernels_->lanes - 1 : 0;
  std::uint32_t n_splits = 0;
  for (std::uint32_t level_size = 1; level_size <= limit; level_size *= 2) {
    for (std::uint32_t from = 0, last = n_splits; from <= last; ++from) {
      if (!exits[from].is_split) continue;
      const std::uint32_t at = exits[from].place.word;
      const Split& split = tree.splits()[at];
      if (split.has(Split::categorical)) continue;
      splits[n_splits++] = {column(split), bit_cast<float>(split.threshold), static_cast<float>(from),
                            split.has(Split::missing_left)};
      exits[from] = child_of(split, at, 0);
      exits[n_splits] = child_of(split, at, 1);
    }
  }
  if (n_splits > 0) kernels_->find_exits(splits, n_splits, whole_vectors(count_), exits_);
  std::uint32_t n_walking = 0;
  for (std::uint32_t row = 0, count = count_; row < count; ++row) {
    const Exit& exit = exits[n_splits > 0 ? static_cast<int>(exits_[row]) : 0];
    leaves_[row] = exit.place;
    walking_[n_walking] = row;
    n_walking += exit.is_split ? 1 : 0;
  }
  return n_walking;
}

std::uint32_t RowBlock::descend(Tree tree, std::uint32_t n_walking) {
  const RowBlock block = *this;  // a copy, which no store can alias, stays in registers
  for (std::uint32_t i = 0; i < n_walking; ++i) {
    const std::size_t row = block.walking_[i];
    const std::uint32_t at = block.leaves_[row].word;
    const Split& split = tree.splits()[at];
    const float x = block.column(split)[row];
    const auto threshold = bit_cast<float>(split.threshold);
    unsigned side = x > threshold ? 1 : 0;
    if (__builtin_expect(split.has(Split::categorical) || __builtin_isunordered(x, threshold), 0)) {
      side = tree.side(split, x);
    }
    block.leaves_[row].word = split.child[side];
    block.leaves_[row].node = 2 * at + 1 + side;
    block.walking_[i] |= (split.feature_and_flags >> side) & Split::left_is_leaf;
  }
  // A loop of its own, because a store whose address waits for a comparison holds up the loads behind it.
  std::uint32_t n_left = 0;
  for (std::uint32_t i = 0; i < n_walking; ++i) {
    const std::uint32_t row = block.walking_[i];
    block.walking_[n_left] = row;
    n_left += row < Split::left_is_leaf ? 1 : 0;
  }
  return n_left;
}

}  // namespace sapwood
