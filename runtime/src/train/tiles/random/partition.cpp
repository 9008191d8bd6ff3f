// Divides a node's rows by the cut that the random search found.
#include "sapwood/train/tiles/random/random_search.hpp"
#include "train/tiles/random/cut_keys.hpp"

namespace sapwood::detail {
namespace {

/// Asks `goes_left(row)` of each row in turn. It has no branch on the answers.
template <class GoesLeft>
void partition_rows(const RandomRow* rows, u32 count, u32 left_rows, RandomRow* to, GoesLeft goes_left) {
  // Offsets count bytes, which spares the loop its shifts.
  constexpr std::size_t size = sizeof(RandomRow);
  std::size_t left = 0;
  std::size_t right = left_rows * size;
  for (const RandomRow* end = rows + count; rows != end; ++rows) {
    std::size_t mask = 0 - static_cast<std::size_t>(!goes_left(*rows));
    // Hiding where the mask came from keeps the compiler from making it a branch.
    __asm__("" : "+r"(mask));
    __builtin_memcpy(reinterpret_cast<u8*>(to) + (left ^ ((left ^ right) & mask)), rows, size);
    right += mask & size;
    left += size - (mask & size);
  }
}

template <class ValueOf>
void partition_at(float threshold, bool missing_left, const RandomRow* rows, u32 count, u32 left_rows, RandomRow* to,
                  ValueOf value_of) {
  if (missing_left) {
    partition_rows(rows, count, left_rows, to, [&](const RandomRow& row) { return !(value_of(row) > threshold); });
  } else {
    partition_rows(rows, count, left_rows, to, [&](const RandomRow& row) { return value_of(row) <= threshold; });
  }
}

}  // namespace

void RandomSearch::partition(RandomRow* to) const {
  if (!best_is_in_chunk_) return partition_by_table(to);
  const auto next_value = [values = chunk_.values + best_lane_, lanes = std::size_t{kernels_.lanes},
                           i = std::size_t{0}](const RandomRow& /*row*/) mutable { return values[lanes * i++]; };
  partition_at(threshold_, features_.may_be_missing() && best_.missing == Missing::left, rows_, sums_->rows, left_rows_,
               to, next_value);
}

void RandomSearch::partition_by_table(RandomRow* to) const {
  table_->visit([&](const auto* cells) {
    const auto value_of = [column = cells + best_.feature * table_->column_stride, stride = table_->row_stride](
                              const RandomRow& row) { return static_cast<float>(column[row.place * stride]); };
    if (best_.categorical) {
      partition_rows(rows_, sums_->rows, left_rows_, to,
                     [&](const RandomRow& row) { return best_.sends_left(category_key(value_of(row))); });
    } else {
      partition_at(threshold_, features_.may_be_missing() && best_.missing == Missing::left, rows_, sums_->rows,
                   left_rows_, to, value_of);
    }
  });
}

u32 RandomSearch::left_of_pair() const {
  if (left_of_pair_ != unlimited) return left_of_pair_;
  RandomRow parted[2] = {};
  partition(parted);
  return parted[0].place == rows_[0].place ? 0 : 1;
}

}  // namespace sapwood::detail
