// A tile's cuts of a categorical feature. They are those of search_categories(), from the runs of a sorted list.
#include "base/float_order.hpp"
#include "base/heap.hpp"
#include "sapwood/train/tiles/value_tile.hpp"

namespace sapwood::detail {
namespace {

void sort_by_mean(ValueTile::Category* categories, u32 count) {
  const auto less = [=](u32 i, u32 j) {
    const ValueTile::Category& a = categories[i];
    const ValueTile::Category& b = categories[j];
    return a.mean != b.mean ? a.mean < b.mean : a.key < b.key;
  };
  const auto swap = [=](u32 i, u32 j) { exchange(categories[i], categories[j]); };
  if (count > 16) return heap_sort(count, less, swap);
  for (u32 i = 1; i < count; ++i) {
    for (u32 j = i; j > 0 && less(j, j - 1); --j) swap(j, j - 1);
  }
}

}  // namespace

/// Leaves the node's categories in order of their means, and returns how many there are. The position of the best cut
/// is how many of them go left, plus category_bins if missing values do too.
u32 ValueTile::scan_categories(const ValueNode& node, u32 feature) const {
  const List list = lists_.list(node, feature);
  // Slot 0 is for missing values. Each row overwrites its run's slot, so the loop has no branch.
  Category* slots = arrays_.categories;
  slots[0].sums = Block{};
  Block running{};
  u32 count = 0;
  for (u32 i = 0, key = missing_key; i < node.rows(); ++i) {
    count += list.key(i) != key ? 1 : 0;
    slots[count].key = key = list.key(i);
    running.lanes += record_of_entry(rows_.arrays.records, list[i])->lanes + BlockLanes{0, u64{1} << 32};
    slots[count].sums = running;
  }
  for (u32 i = count; i > 0; --i) {
    Block& sums = slots[i].sums;
    sums.lanes -= slots[i - 1].sums.lanes;
    slots[i].mean = static_cast<double>(output_sum(&sums, 0)) / words(&sums)[weight_word];
  }
  sort_by_mean(slots + 1, count);

  const bool has_missing = list.key(0) == missing_key;
  arrays_.scores[feature] = -infinity;
  for (u32 pass = 0; pass < (has_missing ? 2U : 1U); ++pass) {
    Block left = pass == 0 ? Block{} : slots[0].sums;
    for (u32 taken = 1; taken < count + (has_missing ? 1 : 0); ++taken) {
      left.lanes += slots[taken].sums.lanes;
      if (const double score = score_of(left); score > arrays_.scores[feature]) {
        arrays_.scores[feature] = score;
        arrays_.positions[feature] = taken + pass * category_bins;
      }
    }
  }
  return count;
}

u32 ValueTile::cut_categories(const ValueNode& node, Block& left_sums) {
  const List list = lists_.list(node, cut_.feature);
  const Category* slots = arrays_.categories;
  const u32 count = scan_categories(node, cut_.feature);
  const auto position = static_cast<u32>(arrays_.positions[cut_.feature]);
  const u32 taken = position % category_bins;
  cut_.categorical = true;
  cut_.missing = list.key(0) != missing_key ? Missing::none : position == taken ? Missing::right : Missing::left;
  left_sums = cut_.missing == Missing::left ? slots[0].sums : Block{};
  for (u32 i = 1; i <= taken; ++i) left_sums.lanes += slots[i].sums.lanes;
  const u32 left_rows = words(&left_sums)[output_rows_word];

  // Categories that the node lacks go with the missing values, and those, if it has none, with the most rows.
  const bool others_left = cut_.missing == Missing::none ? 2 * left_rows > node.rows() : cut_.missing == Missing::left;
  for (u32& word : cut_.left_categories) word = others_left ? UINT32_MAX : 0;
  for (u32 i = others_left ? taken + 1 : 1; i <= (others_left ? count : taken); ++i) {
    cut_.left_categories[(slots[i].key - 1) / 32] ^= 1U << (slots[i].key - 1) % 32;
  }

  u32* order = rows_.arrays.order + node.begin;
  for (u32 i = 0, left = 0; i < node.rows(); ++i) {
    const bool goes_left = cut_.sends_left(list.key(i));
    order[goes_left ? left : left_rows + i - left] = row_of_entry(list[i]);
    lists_.set_side(list[i], goes_left);
    left += goes_left ? 1 : 0;
  }
  return left_rows;
}

}  // namespace sapwood::detail
