// The features, coded by rank. A Trainer makes its own unless it is given these, which threads can share.
#pragma once

#include "sapwood/plan.hpp"

namespace sapwood {

namespace detail {
struct RankedColumn;
}

/// Call start(), rank_column() for every feature, then arrange_block() for every block. The calls of each of those
/// two rounds may come from any threads, in any order.
class Ranks {
 public:
  /// `memory` holds Plan::ranks_bytes. The plan and the data must outlive this object.
  Status start(const Plan& plan, const Dataset& data, Bytes memory);
  /// Also checks the column's values. `scratch` is the calling thread's workspace, which is large enough.
  Status rank_column(std::uint32_t feature, Bytes scratch);

  [[nodiscard]] std::uint32_t n_blocks() const;
  /// Copies a block of rows' codes into row-major order.
  void arrange_block(std::uint32_t block);

  // For the runtime alone.
  [[nodiscard]] const detail::RankedColumn& column(std::uint32_t feature) const;
  /// The bytes of a row-major code, which suit every column.
  [[nodiscard]] std::uint32_t row_width() const;
  [[nodiscard]] const void* by_row() const { return memory_ + plan_->ranked.ranks.by_row; }

 private:
  [[nodiscard]] std::uint32_t block_rows() const;

  const Plan* plan_ = nullptr;
  const Dataset* data_ = nullptr;
  unsigned char* memory_ = nullptr;
};

}  // namespace sapwood
