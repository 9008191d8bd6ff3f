// A block of rows, held column by column, that goes through one tree at a time.
#pragma once

#include "sapwood/base/data.hpp"
#include "sapwood/model/model.hpp"
#include "sapwood/simd/kernel.hpp"
#include "simd/kernels.hpp"

namespace sapwood {

class RowBlock {
 public:
  static constexpr std::size_t bytes_per_row(std::uint32_t n_features) {
    return sizeof(Leaf) + sizeof(float) + sizeof(std::uint32_t) + sizeof(float) * n_features;
  }

  /// `capacity` is a multiple of top_level_rows, and `memory` holds bytes_per_row() for each.
  RowBlock(void* memory, std::uint32_t capacity, Kernel kernel);

  void load(const Matrix& rows, std::uint32_t first, std::uint32_t count);
  /// The leaf of each loaded row. The result lasts until the next call.
  const Leaf* find_leaves(Tree tree);

 private:
  [[nodiscard]] const float* column(const format::Split& split) const {
    return columns_ + std::size_t{split.feature()} * capacity_;
  }
  /// Returns the number of rows that have yet to reach a leaf, as does descend().
  std::uint32_t pass_top_levels(Tree tree);
  std::uint32_t descend(Tree tree, std::uint32_t n_walking);

  const detail::Kernels* kernels_;
  std::uint32_t capacity_;
  std::uint32_t count_ = 0;
  Leaf* leaves_;  // until a row reaches a leaf, `word` is the split at which it stands
  float* exits_;
  std::uint32_t* walking_;
  float* columns_;
};

}  // namespace sapwood
