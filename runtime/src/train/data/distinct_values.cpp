// Sensor data has few distinct values, which a small hash table finds in one pass. Other columns are sorted.
#include "sapwood/train/data/distinct_values.hpp"

#include "base/float_order.hpp"
#include "sapwood/base/radix_sort.hpp"

namespace sapwood::detail {
namespace {

constexpr u32 table_slots = DistinctScratch::table_slots;
constexpr u32 table_capacity = DistinctScratch::table_capacity;
/// No float has this key.
constexpr u32 vacant = 1;

void load_column(const Matrix& features, u32 feature, SumWord* keys) {
  const std::size_t stride = features.row_stride;
  const u32 rows = features.rows;
  features.visit([=, &features](const auto* values) {
    values += feature * features.column_stride;
    if (stride == 1) {
      for (u32 row = 0; row < rows; ++row) keys[row] = key_of(static_cast<float>(values[row]));
    } else {
      for (u32 row = 0; row < rows; ++row) keys[row] = key_of(static_cast<float>(values[row * stride]));
    }
  });
}

/// Replaces each key by its slot in the table, and lists the pairs of key and slot. Returns how many there are, or
/// 0 if they are too many.
u32 look_up(const SumWord* keys, u32 rows, SumWord* table, SumWord* slot_of_row, Pair* found) {
  constexpr u32 hash_shift = 33 - bit_width(table_slots);
  for (u32 slot = 0; slot < table_slots; ++slot) table[slot] = vacant;
  u32 count = 0;
  for (u32 row = 0; row < rows; ++row) {
    const u32 key = keys[row];
    u32 slot = (key ^ key >> 15) * 0x9E3779B1U >> hash_shift;
    while (__builtin_expect(table[slot] != key, 0)) {
      if (table[slot] == vacant) {
        if (count == table_capacity) return 0;
        table[slot] = key;
        found[count++] = make_pair(key, slot);
      } else {
        slot = (slot + 1) % table_slots;
      }
    }
    slot_of_row[row] = slot;
  }
  return count;
}

}  // namespace

DistinctValues find_distinct_values(const Matrix& features, u32 feature, const DistinctScratch& scratch, u32* order) {
  const std::size_t rows = features.rows;
  auto* quarter = reinterpret_cast<SumWord*>(scratch.pairs);
  u32* table = scratch.table;
  Pair* found = scratch.found;
  u32* counters = scratch.counters;
  SumWord* keys = quarter + 2 * rows;
  load_column(features, feature, keys);

  if (const u32 count = look_up(keys, features.rows, table, quarter, found); count != 0) {
    const Pair* sorted = radix_sort(found, found + table_capacity, count, 32, counters);
    for (u32 rank = 0; rank < count; ++rank) {
      keys[rank] = key_in(sorted[rank]);
      table[position_in(sorted[rank])] = rank;
    }
    return {count, keys, quarter + rows, quarter, table};
  }

  Pair* pairs = scratch.pairs;
  for (u32 row = 0; row < rows; ++row) pairs[row] = make_pair(keys[row], row);
  Pair* sorted = radix_sort(pairs, pairs + rows, features.rows, 32, counters);
  auto* other = reinterpret_cast<SumWord*>(sorted == pairs ? pairs + rows : pairs);
  for (u32 i = 0; order != nullptr && i < rows; ++i) order[i] = position_in(sorted[i]);
  // The distinct keys overwrite pairs that have been read.
  auto* distinct = reinterpret_cast<SumWord*>(sorted);
  u32 count = 0;
  for (u32 i = 0, last_key = vacant; i < rows; ++i) {
    const u64 pair = sorted[i];
    count += key_in(pair) != last_key ? 1 : 0;
    distinct[count - 1] = last_key = key_in(pair);
    other[position_in(pair)] = count - 1;
  }
  return {count, distinct, other + rows, other, nullptr, order != nullptr};
}

void DistinctValues::count_rows(u32 n_rows) const {
  __builtin_memset(rows, 0, std::size_t{count} * 4);
  for_each_row(n_rows, [counts = rows](std::size_t /*row*/, u32 rank) { ++counts[rank]; });
}

u32 group_into_bins(const SumWord* rows, u32 count, u32 max_bins, SumWord* bin_of_value) {
  u64 rows_left = 0;
  for (u32 value = 0; value < count; ++value) rows_left += rows[value];
  // Values that fill a bin alone do not count towards the share of the others.
  const u64 heavy = rows_left / max_bins + 1;
  u32 heavy_left = 0;
  for (u32 value = 0; value < count; ++value) {
    heavy_left += rows[value] >= heavy ? 1 : 0;
    rows_left -= rows[value] >= heavy ? rows[value] : 0;
  }

  u32 bin = 0;
  u64 held = 0;
  for (u32 value = 0; value < count; ++value) {
    const bool is_heavy = rows[value] >= heavy;
    const bool next_is_heavy = value + 1 < count && rows[value + 1] >= heavy;
    held += is_heavy ? 0 : rows[value];
    heavy_left -= is_heavy ? 1 : 0;
    bin_of_value[value] = bin;
    const u32 bins_after = max_bins - bin - 1;
    const bool is_full = held * (bins_after + 1 - heavy_left) >= rows_left;
    const bool wants_to_close = is_full || next_is_heavy || count - value - 1 <= bins_after;
    if (value + 1 == count || bins_after == 0) continue;
    if (is_heavy || (wants_to_close && bins_after >= heavy_left)) {
      ++bin;
      rows_left -= held;
      held = 0;
    }
  }
  return count == 0 ? 0 : bin + 1;
}

}  // namespace sapwood::detail
