// The random splitter's cut of a feature with no missing values, in two tight loops over the node's codes.
#include "sapwood/train/search/ranked/searcher.hpp"
#include "train/search/random_threshold.hpp"

namespace sapwood::detail {
namespace {

/// Up to this many rows, looking their values up is cheaper than a bisection of all the column's values.
constexpr u32 few_rows = 24;

/// Writes the sums of the rows whose code is at most `last`.
void add_up_left(const NodeRows& rows, const NodeSums& sums, const u32* codes, u32 last, Block* left) {
  const u32 count = rows.count;
  if (!sums.of_classes) {
    const std::size_t blocks = sums.blocks;
    for (std::size_t q = 0; q < blocks; ++q) {
      const Block* records = rows.records + q;
      AlignedLanes sum{};
      for (u32 i = 0; i < count; ++i) sum += records[i * blocks].lanes & (u64{0} - (codes[i] <= last ? 1 : 0));
      left[q].lanes = sum;
    }
    return;
  }
  // A class's rows are a run, so the running weight that its last row leaves includes those of all earlier classes.
  const ClassRow* class_rows = rows.class_rows;
  SumWord* weights = words(left);
  u32 running = 0;
  for (u32 i = 0; i < count; ++i) {
    const ClassRow row = class_rows[i];
    weights[row.slot] = running += row.weight & (0U - (codes[i] <= last ? 1 : 0));
  }
  for (u32 slot = sums.values - 1; slot > 0; --slot) weights[slot] -= weights[slot - 1];
  if (sums.rows_word == 0) return;
  for (u32 i = 0; i < count; ++i) weights[sums.rows_word] += codes[i] <= last ? 1 : 0;
}

}  // namespace

void Searcher::search_random(u32 feature, u32 order, const RankedColumn& column) {
  const u32 count = rows_.count;
  u32* codes = arrays_.order;
  u32 least = UINT32_MAX;
  u32 greatest = 0;
  rows_.visit(count > rows_.by_column_above, [&](const auto row) {
    const std::size_t offset = feature * row.feature_stride;
    for (u32 i = 0; i < count; ++i) {
      const u32 code = codes[i] = row(i)[offset];
      least = minimum(least, code);
      greatest = maximum(greatest, code);
    }
  });
  if (least == greatest) return;

  const auto value_of = [&](u32 code) { return column.greatest_of(code + 1); };
  Random random = draws_for(*scan.search.node, feature);
  const float threshold = draw_threshold(random, value_of(least), value_of(greatest));
  u32 last = least;
  if (count > few_rows || column.binned) {
    last = key_at_most(least, greatest, threshold, value_of);
  } else if (count > 2) {
    for (u32 i = 0; i < count; ++i)
      last = maximum(last, codes[i] & (0U - (column.values[codes[i]] <= threshold ? 1 : 0)));
  }
  scan.start_pass(feature, order, Missing::none);
  add_up_left(rows_, scan.search.sums, codes, last, scan.scratch.running);
  if (!scan.consider(scan.scratch.running, last + 1)) return;
  scan.best.threshold = threshold;
  scan.best.has_threshold = true;
}

}  // namespace sapwood::detail
