// One feature as keys, whether they come from its ranks or from the caller's table.
#pragma once

#include "sapwood/base/data.hpp"
#include "sapwood/simd/bin_map.hpp"
#include "sapwood/simd/sums.hpp"
#include "sapwood/train/data/ranked_column.hpp"

namespace sapwood::detail {

struct KeyReader {
  /// A matrix of one column.
  Matrix cells;
  /// A key is the cell plus this if `is_whole`, and otherwise that of the cell as a float32.
  u32 bias = 0;
  bool is_whole = false;

  static KeyReader of_table(const Matrix& features, u32 feature);
  /// A row's code is number row x stride of `codes`.
  static KeyReader of_codes(const void* codes, u32 width, std::size_t stride, u32 key_of_first);

  /// For the rows of some entries. `keys` has max_lanes to spare.
  void load(const Kernels& kernels, const u32* entries, u32 row_mask, u32 count, u32* keys) const;
};

/// What is known of the keys of all the table's rows, missing values aside.
struct KeySurvey {
  /// Unless this is less than `greatest`, the column has at most one value.
  u32 least = 0;
  u32 greatest = 0;
  /// If not 0, no two of the column's floats are nearest to the same one of this many equal steps from the least to
  /// the greatest. Flags take 1 step, and bytes or their multiples up to 255.
  u16 steps = 0;
  /// Whether it has two values, and none is missing.
  bool is_flag = false;
  /// For floats that have no steps: whether all are whole numbers, under 2^22 in size.
  bool has_no_fractions = false;

  static KeySurvey of_ranks(const RankedColumn& column) { return {1, column.n_codes - 1 + column.key_of_first, 0}; }
  /// Reads a column four times at most. `scratch` has room for survey_words.
  static KeySurvey of_table(const Kernels& kernels, const KeyReader& reader, u32* scratch);

  static constexpr u32 most_steps = 255;
  static constexpr u32 survey_chunk = 64;
  static constexpr u32 survey_words = most_steps + 4 + 3 * (survey_chunk + max_lanes);
};

struct KeyColumn {
  /// For a pass over this feature alone, and for one that reads others from the same rows.
  KeyReader alone;
  KeyReader with_others;
  KeySurvey survey;
};

// Maps for a column. Those of the first two have one value in each bin.

BinMap map_each_key(const KeySurvey& survey);
BinMap map_steps(const KeySurvey& survey);
/// For a ranked column with no missing values: 2^shift codes to an inner bin.
BinMap map_codes(u32 shift, u32 inner);
/// Spreads `inner` bins over the keys above `low` and up to `high`.
BinMap map_range(u32 low, u32 high, u32 inner);
/// Spreads them over a little more than a sample of a node's keys spans, on the scale that suits the sample. Whole
/// numbers get a bin each if that takes no more than `most_inner`.
BinMap map_sample(const KeyColumn& column, const u32* keys, u32 count, u32 inner, u32 most_inner);

u32 bin_of(const BinMap& map, u32 key);
/// Both arrays have max_lanes to spare.
void bins_of(const Kernels& kernels, const BinMap& map, const u32* keys, u32 count, u32* bins);
/// The greatest key that is in `bin` or before it, which is not bin 0.
u32 last_key_of(const BinMap& map, u32 bin);

}  // namespace sapwood::detail
