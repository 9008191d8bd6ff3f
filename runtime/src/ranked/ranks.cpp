// Codes each feature by rank, once for all trees.
#include "sapwood/ranks.hpp"

#include <type_traits>

#include "ensemble/check_data.hpp"
#include "math/float_order.hpp"
#include "ranked/column.hpp"
#include "ranked/distinct_values.hpp"

namespace sapwood {
namespace {

using namespace detail;

/// Presorting costs a partition of the column at every level, and counting a pass over its codes at every node.
/// So counting is the better until there are more codes than rows in the nodes that most of the work goes to.
bool presorting_pays(const Plan& plan, u32 n_codes) {
  if (!plan.ranked.ranks.has_orders) return false;
  if (plan.resources.strategy == Strategy::presorted) return true;
  const u32 levels = lesser(plan.extent.depth, bit_width(plan.extent.leaves));
  const u32 last_nodes = plan.extent.rows >> greater<u32>(levels, 1) << 1;
  return n_codes > greater<u32>(1024, lesser(2 * last_nodes, max_histogram_codes));
}

/// Writes the values that keys stand for, and returns the number of codes. For categories and bins, where a code is
/// not simply the rank, it replaces each distinct value's key by its code.
u32 assign_codes(const DistinctValues& distinct, const RankedColumn& column, u32 max_bins, float* values) {
  const u32 missing = distinct.keys[0] == missing_key ? 1 : 0;
  if (column.categorical) {
    for (u32 i = missing; i < distinct.count; ++i) distinct.keys[i] = static_cast<u32>(float_of(distinct.keys[i])) + 1;
    return distinct.keys[distinct.count - 1] + 1;
  }
  const u32 count = distinct.count - missing;
  SumWord* keys = distinct.keys + missing;
  if (!column.binned) {
    for (u32 i = 0; i < count; ++i) values[i] = float_of(keys[i]);
    return distinct.count;
  }
  SumWord* bin_of = distinct.rows + missing;
  const u32 bins = group_into_bins(distinct.rows + missing, count, max_bins, bin_of);
  for (u32 i = 0; i < count; ++i) {
    const std::size_t bin = bin_of[i];
    if (i == 0 || bin != bin_of[i - 1]) values[2 * bin] = float_of(keys[i]);
    values[2 * bin + 1] = float_of(keys[i]);
    keys[i] = bin_of[i] + missing;
  }
  return bins + missing;
}

/// A counting sort. `starts` has room for a word for each code.
template <class Code>
void order_rows(const Code* codes, u32 rows, u32 n_codes, SumWord* starts, u32* order) {
  __builtin_memset(starts, 0, std::size_t{n_codes} * 4);
  for (u32 row = 0; row < rows; ++row) ++starts[codes[row]];
  for (u32 code = 0, start = 0; code < n_codes; ++code) {
    const u32 size = starts[code];
    starts[code] = start;
    start += size;
  }
  for (u32 row = 0; row < rows; ++row) order[starts[codes[row]]++] = row;
}

template <class Code>
Code* writable(const Code* codes) {
  return const_cast<Code*>(codes);
}

}  // namespace

Status Ranks::start(const Plan& plan, const Dataset& data, Bytes memory) {
  if (!plan.status.ok()) return plan.status;
  if (const Status status = check_shapes(plan, data, false); !status.ok()) return status;
  if (plan.ranks_bytes == 0) return Code::shape_mismatch;
  if (memory.size < plan.ranks_bytes) return {Code::workspace_too_small, plan.ranks_bytes};
  plan_ = &plan;
  data_ = &data;
  memory_ = align_to_line(memory.data);
  return Code::ok;
}

const RankedColumn& Ranks::column(u32 feature) const {
  return reinterpret_cast<const RankedColumn*>(memory_ + plan_->ranked.ranks.columns)[feature];
}

Status Ranks::rank_column(u32 feature, Bytes scratch) {
  const RanksLayout& at = plan_->ranked.ranks;
  if (scratch.size < at.scratch_bytes) return {Code::workspace_too_small, static_cast<std::size_t>(at.scratch_bytes)};
  const u32 rows = data_->features.rows;
  const u32 max_bins = plan_->parameters.max_bins;
  u32* order = at.has_orders ? reinterpret_cast<u32*>(memory_ + at.orders) + std::size_t{feature} * rows : nullptr;
  const DistinctValues distinct = find_distinct_values(data_->features, feature, scratch.data, order);

  RankedColumn column{};
  column.categorical = data_->categorical != nullptr && data_->categorical[feature] != 0;
  for (u32 i = 0; i < distinct.count; ++i) {
    // The slow check finds the row.
    if (check_value(distinct.keys[i], column.categorical) != Code::ok) return check_feature(*data_, feature);
  }
  column.key_of_first = column.categorical || distinct.keys[0] == missing_key ? 0 : 1;
  column.binned = max_bins != 0;
  auto* values =
      reinterpret_cast<float*>(memory_ + at.values) + std::size_t{feature} * at.max_codes * (column.binned ? 2 : 1);
  column.values = values;
  column.n_codes = assign_codes(distinct, column, max_bins, values);
  column.width = static_cast<u8>(width_of(column.n_codes));
  column.codes = memory_ + at.by_column + feature * (std::size_t{rows} / cache_line + 1) * cache_line * at.width;

  column.order = !column.categorical && presorting_pays(*plan_, column.n_codes) ? order : nullptr;
  visit_codes(column.codes, column.width, [&](const auto* codes) {
    using CodeType = std::remove_const_t<std::remove_pointer_t<decltype(codes)>>;
    CodeType* out = writable(codes);
    const SumWord* ranks = distinct.rank_of_row;
    if (column.binned || column.categorical) {
      for (std::size_t row = 0; row < rows; ++row) out[row] = static_cast<CodeType>(distinct.keys[ranks[row]]);
    } else {
      for (std::size_t row = 0; row < rows; ++row) out[row] = static_cast<CodeType>(ranks[row]);
    }
    if (column.order != nullptr && !distinct.wrote_order) {
      order_rows(codes, rows, column.n_codes, static_cast<SumWord*>(scratch.data), order);
    }
  });
  reinterpret_cast<RankedColumn*>(memory_ + at.columns)[feature] = column;
  return Code::ok;
}

u32 Ranks::row_width() const {
  u32 width = 1;
  for (u32 feature = 0; feature < data_->features.columns; ++feature)
    width = greater<u32>(width, column(feature).width);
  return width;
}

// A block is about as much work as a column, and has enough rows to use whole cache lines of each.
u32 Ranks::block_rows() const { return greater<u32>(data_->features.rows / data_->features.columns, 256); }

u32 Ranks::n_blocks() const { return (data_->features.rows + block_rows() - 1) / block_rows(); }

void Ranks::arrange_block(u32 block) {
  constexpr u32 tile_rows = 256;
  const std::size_t features = data_->features.columns;
  const u32 end = lesser((block + 1) * block_rows(), data_->features.rows);
  visit_codes(by_row(), row_width(), [&](const auto* table) {
    using CodeType = std::remove_const_t<std::remove_pointer_t<decltype(table)>>;
    for (u32 first = block * block_rows(); first < end; first += tile_rows) {
      const u32 last = lesser(first + tile_rows, end);
      for (u32 feature = 0; feature < features; ++feature) {
        visit_codes(column(feature).codes, column(feature).width, [=](const auto* codes) {
          for (u32 row = first; row < last; ++row)
            writable(table)[row * features + feature] = static_cast<CodeType>(codes[row]);
        });
      }
    }
  });
}

}  // namespace sapwood
