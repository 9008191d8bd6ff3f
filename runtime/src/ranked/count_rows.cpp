// The counting loops, for each width of code, size of batch and kind of sums.
#include "ranked/count_rows.hpp"

namespace sapwood::detail {
namespace {

/// `adder(position)` returns a function that adds that row to the bin with a given number.
template <u32 Size, bool Marks, class Row, class Adder>
void count_batch(const Row& row, u32 count, const CountBatch& batch, u8* marks, const Adder& adder) {
  std::size_t features[Size];
  std::size_t starts[Size];
  for (u32 f = 0; f < Size; ++f) {
    features[f] = batch.features[f];
    starts[f] = batch.starts[f];
  }
  for (u32 position = 0; position < count; ++position) {
    const auto* codes = row(position);
    const auto add_to = adder(position);
    std::size_t bins[Size];
    for (u32 f = 0; f < Size; ++f) bins[f] = starts[f] + codes[features[f]];
    for (u32 f = 0; f < Size; ++f) {
      add_to(bins[f]);
      if constexpr (Marks) marks[bins[f]] = 0xFF;
    }
  }
}

template <bool Marks, class Row, class Adder>
[[gnu::noinline]] void count_any_size(Row row, u32 count, const CountBatch& batch, u8* marks, Adder adder) {
  switch (batch.size) {
    case 1: return count_batch<1, Marks>(row, count, batch, marks, adder);
    case 2: return count_batch<2, Marks>(row, count, batch, marks, adder);
    case 3: return count_batch<3, Marks>(row, count, batch, marks, adder);
    default: return count_batch<4, Marks>(row, count, batch, marks, adder);
  }
}

template <class Adder>
void count_with(const NodeRows& rows, const CountBatch& batch, u8* marks, const Adder& adder) {
  rows.visit([&](const auto& row) {
    if (marks != nullptr) return count_any_size<true>(row, rows.count, batch, marks, adder);
    count_any_size<false>(row, rows.count, batch, marks, adder);
  });
}

/// Several outputs, or classes whose rows are counted too.
void count_generally(const NodeRows& rows, const NodeSums& node, const CountBatch& batch, Quad* bins, u8* marks) {
  const NodeRows source = rows;
  const NodeSums sums = node;
  rows.visit([&](const auto& row) {
    for (u32 position = 0; position < source.count; ++position) {
      const auto* codes = row(position);
      for (u32 f = 0; f < batch.size; ++f) {
        const std::size_t bin = batch.starts[f] + codes[batch.features[f]];
        source.add_to(bins + bin * sums.quads, position, sums);
        if (marks != nullptr) marks[bin] = 0xFF;
      }
    }
  });
}

}  // namespace

void count_rows(const NodeRows& rows, const NodeSums& sums, const CountBatch& batch, Quad* bins, u8* marks) {
  if (sums.of_classes && sums.rows_word == 0) {
    const std::size_t record_words = std::size_t{4} * sums.quads;
    count_with(rows, batch, marks, [=, class_rows = rows.class_rows](u32 position) {
      const ClassRow row = class_rows[position];
      return [=, slots = words(bins) + row.slot](std::size_t bin) { slots[bin * record_words] += row.weight; };
    });
  } else if (!sums.of_classes && sums.quads == 1) {
    count_with(rows, batch, marks, [=, records = rows.records](u32 position) {
      return [=, record = lanes(records[position])](std::size_t bin) { lanes(bins[bin]) += record; };
    });
  } else {
    count_generally(rows, sums, batch, bins, marks);
  }
}

}  // namespace sapwood::detail
