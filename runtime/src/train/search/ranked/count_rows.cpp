// The counting loops, for each width of code, size of batch and kind of sums.
#include "sapwood/train/search/ranked/count_rows.hpp"

namespace sapwood::detail {
namespace {

/// `adder(position)` returns a function that adds that row to bin `code` of the batch's feature number `f`.
template <u32 Size, bool Marks, class Row, class Adder>
[[gnu::noinline]] void count_batch(Row row, u32 count, const CountBatch& batch, u8* marks, Adder adder) {
  std::size_t features[Size];
  for (u32 f = 0; f < Size; ++f) features[f] = batch.features[f] * row.feature_stride;
  for (std::size_t position = 0; position < count; ++position) {
    const auto* codes = row(position);
    // Hides the sum from the compiler, which would otherwise keep a pointer for each feature and run out of registers.
    __asm__("" : "+r"(codes));
    const auto add_to = adder(position);
#pragma GCC unroll 8
    for (std::size_t f = 0; f < Size; ++f) {
      const std::size_t code = codes[features[f]];
      if constexpr (Marks) marks[f * batch_spacing + code] = 0xFF;
      add_to(f, code);
    }
  }
}

template <bool Marks, u32 Size = max_batch, class Row, class Adder>
void count_any_size(const Row& row, u32 count, const CountBatch& batch, u8* marks, const Adder& adder) {
  if constexpr (Size > 1) {
    if (batch.size < Size) return count_any_size<Marks, Size - 1>(row, count, batch, marks, adder);
  }
  count_batch<Size, Marks>(row, count, batch, marks, adder);
}

template <class Adder>
void count_with(const NodeRows& rows, const CountBatch& batch, u8* marks, const Adder& adder) {
  const bool by_column = rows.count > rows.by_column_above;
  rows.visit(by_column, [&](const auto& row) {
    if (marks != nullptr) return count_any_size<true>(row, rows.count, batch, marks, adder);
    count_any_size<false>(row, rows.count, batch, marks, adder);
  });
}

/// For several outputs.
void count_generally(const NodeRows& rows, const NodeSums& node, const CountBatch& batch, Block* bins, u8* marks) {
  const NodeRows source = rows;
  const NodeSums sums = node;
  rows.visit([&](const auto& row) {
    for (u32 position = 0; position < source.count; ++position) {
      const auto* codes = row(position);
      for (std::size_t f = 0; f < batch.size; ++f) {
        const std::size_t code = codes[batch.features[f]];
        source.add_to(bins + f * batch_spacing + code * sums.blocks, position, sums);
        if (marks != nullptr) marks[f * batch_spacing + code] = 0xFF;
      }
    }
  });
}

}  // namespace

void count_rows(const NodeRows& rows, const NodeSums& sums, const CountBatch& batch, Block* bins, u8* marks) {
  if (sums.of_classes && sums.rows_word == 0) {
    const std::size_t record_words = std::size_t{4} * sums.blocks;
    count_with(rows, batch, marks, [=, class_rows = rows.class_rows](std::size_t position) {
      const ClassRow row = class_rows[position];
      SumWord* slots = words(bins) + row.slot;
      __asm__("" : "+r"(slots));
      return [=](std::size_t f, std::size_t code) { slots[f * 4 * batch_spacing + code * record_words] += row.weight; };
    });
  } else if (sums.of_classes) {
    const std::size_t record_words = std::size_t{4} * sums.blocks;
    count_with(rows, batch, marks, [=, class_rows = rows.class_rows, rows_word = sums.rows_word](std::size_t position) {
      return [=, row = class_rows[position]](std::size_t f, std::size_t code) {
        SumWord* record = words(bins) + f * 4 * batch_spacing + code * record_words;
        record[row.slot] += row.weight;
        ++record[rows_word];
      };
    });
  } else if (batch.shift != 0) {
    rows.visit([&](const auto& row) {
      count_any_size<false>(row, rows.count, batch, nullptr,
                            [=, records = rows.records, shift = batch.shift](std::size_t position) {
                              return [=, record = records[position].lanes](std::size_t f, std::size_t code) {
                                (bins + f * batch_spacing)[code >> shift].lanes += record;
                              };
                            });
    });
  } else if (sums.blocks == 1) {
    count_with(rows, batch, marks, [=, records = rows.records](std::size_t position) {
      return [=, record = records[position].lanes](std::size_t f, std::size_t code) {
        (bins + f * batch_spacing)[code].lanes += record;
      };
    });
  } else {
    count_generally(rows, sums, batch, bins, marks);
  }
}

}  // namespace sapwood::detail
