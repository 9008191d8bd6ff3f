// The packed counting loop, for each width of code and size of batch.
#include "train/search/ranked/count_packed.hpp"

namespace sapwood::detail {
namespace {

template <u32 Size, class Code>
[[gnu::noinline]] void count_batch(const Code* table, std::size_t stride, const Samples& samples, const u32* entries,
                                   u32 count, SumWide* bins) {
  const i32* quantised = samples.quantised;
  const u32 mask = samples.row_mask;
  const u32 shift = samples.row_bits;
  for (const u32* end = entries + count; entries != end; ++entries) {
    const std::size_t row = *entries & mask;
    const i64 packed = (i64{quantised[row]} * (1 << packed_weight_bits) + 1) * (*entries >> shift);
    const Code* codes = table + row * stride;
#pragma GCC unroll 12
    for (std::size_t f = 0; f < Size; ++f) (bins + f * batch_spacing)[codes[f]] += packed;
  }
}

template <u32 Size, class... Arguments>
void count_any_size(u32 size, const Arguments&... arguments) {
  if constexpr (Size > 1) {
    if (size < Size) return count_any_size<Size - 1>(size, arguments...);
  }
  count_batch<Size>(arguments...);
}

}  // namespace

void count_packed(const NodeRows& rows, const Samples& samples, u32 first, u32 count, u32 feature, u32 size,
                  SumWide* bins) {
  visit_codes(rows.codes, rows.width, [&](const auto* table) {
    count_any_size<max_packed_batch>(size, table + feature, std::size_t{rows.n_features}, samples, rows.entries + first,
                                     count, bins);
  });
}

}  // namespace sapwood::detail
