// Copies feature values into the tile, and picks a node's drawn features out of it.
#include "sapwood/train/tiles/random/tile_features.hpp"

#include "train/search/random_threshold.hpp"

namespace sapwood::detail {
namespace {

/// Rows are copied so many at a time, so that both the columns read and the rows written stay in the cache.
constexpr u32 block_rows = 64;

/// Returns whether all the values were whole numbers from 0 to 255.
bool store_column(const float* values, u32 count, u8* cells, std::size_t stride, bool& /*any_missing*/) {
  u32 others = 0;
  for (u32 i = 0; i < count; ++i) {
    // Adding 2^23 leaves a whole number in the low bits: 2^23 + 5 has the bits 0x4B000005.
    const auto byte = static_cast<u8>(bit_cast<u32>(values[i] + 0x1p23F));
    others |= bit_cast<u32>(static_cast<float>(byte)) ^ bit_cast<u32>(values[i]);
    cells[i * stride] = byte;
  }
  return others == 0;
}

bool store_column(const float* values, u32 count, float* cells, std::size_t stride, bool& any_missing) {
  u32 missing = 0;
  for (u32 i = 0; i < count; ++i) {
    missing |= __builtin_isnan(values[i]) ? 1U : 0U;
    cells[i * stride] = values[i];
  }
  any_missing = any_missing || missing != 0;
  return true;
}

}  // namespace

TileFeatures::TileFeatures(const Setup& setup, float* cells, const NodeSplitter& splitter)
    : setup_(setup), splitter_(splitter), cells_(cells) {}

void TileFeatures::load(const Node& node) {
  const Matrix& features = splitter_.data().features;
  if (cells_ == nullptr) {
    by_row_ = features;
    may_be_missing_ = is_float(features.element);
  } else if (features.rows > setup_.extent.tile_rows) {
    holds_node_ = true;
    copy_rows(splitter_.samples().entries + node.begin, node.rows());
  } else if (by_row_.data == nullptr) {
    copy_rows(nullptr, features.rows);
    if (setup_.extent.features_drawn < features.columns) add_columns();
  }
}

/// A threshold inside a bin moves to the gap before it, since the bin's rows all go right.
float TileFeatures::outside_bins(u32 feature, float threshold) const {
  const RankedColumn& column = splitter_.ranks()->column(feature);
  if (threshold == __builtin_inff()) return threshold;
  const u32 last_key = column.n_codes - 1 + column.key_of_first;
  const u32 key = key_at_most(1, last_key, threshold, [&](u32 of) { return column.greatest_of(of); });
  const float next = column.least_of(key + 1);
  return threshold < next ? threshold : midpoint(column.greatest_of(key), next);
}

/// Null `entries` stand for the table's first rows.
void TileFeatures::copy_rows(const u32* entries, u32 count) {
  const u32 columns = setup_.shape.features;
  may_be_missing_ = false;
  may_be_bytes_ = may_be_bytes_ && copy_as<u8>(entries, count);
  if (!may_be_bytes_) {
    copy_as<float>(entries, count);
    for (u32 lane = 0; lane < max_lanes; ++lane) cells_[std::size_t{count} * columns + lane] = 0;
  }
  by_row_ = {cells_, may_be_bytes_ ? Element::uint8 : Element::float32, count, columns, columns, 1};
}

template <class Cell>
bool TileFeatures::copy_as(const u32* entries, u32 count) {
  const std::size_t columns = setup_.shape.features;
  const u32 row_mask = splitter_.samples().row_mask;
  u32 rows[block_rows];
  float values[block_rows];
  for (u32 first = 0; first < count; first += block_rows) {
    const u32 size = minimum(block_rows, count - first);
    for (u32 i = 0; i < size; ++i) rows[i] = entries != nullptr ? entries[first + i] & row_mask : first + i;
    Cell* block = reinterpret_cast<Cell*>(cells_) + first * columns;
    for (u32 feature = 0; feature < columns; ++feature) {
      read_column(feature, rows, size, values);
      if (!store_column(values, size, block + feature, columns, may_be_missing_)) return false;
    }
  }
  return true;
}

/// A bin stands for the greatest value in it.
void TileFeatures::read_column(u32 feature, const u32* rows, u32 count, float* values) const {
  const Dataset& data = splitter_.data();
  if (setup_.parameters.max_bins != 0 && !data.is_categorical(feature)) {
    const RankedColumn& column = splitter_.ranks()->column(feature);
    visit_codes(column.codes, column.width, [&](const auto* codes) {
      for (u32 i = 0; i < count; ++i) {
        const u32 key = codes[rows[i]] + column.key_of_first;
        values[i] = key == 0 ? __builtin_nanf("") : column.greatest_of(key);
      }
    });
    return;
  }
  const std::size_t stride = data.features.row_stride;
  data.features.visit([&](const auto* cells) {
    cells += feature * data.features.column_stride;
    for (u32 i = 0; i < count; ++i) values[i] = static_cast<float>(cells[rows[i] * stride]);
  });
}

/// A large node touches fewer cache lines in columns than in rows. Bytes leave room for a second copy.
void TileFeatures::add_columns() {
  const Matrix& features = splitter_.data().features;
  const std::size_t rows = features.rows;
  const std::size_t columns = features.columns;
  const std::size_t cell_bytes = size_of(by_row_.element);
  if (rows * columns * cell_bytes <= most_cached_tile_bytes) return;
  if (may_be_bytes_) {
    const u8* from = reinterpret_cast<u8*>(cells_);
    u8* to = reinterpret_cast<u8*>(cells_) + rows * columns;
    for (std::size_t first = 0; first < rows; first += block_rows) {
      const std::size_t end = minimum<std::size_t>(first + block_rows, rows);
      for (std::size_t column = 0; column < columns; ++column) {
        for (std::size_t row = first; row < end; ++row) to[column * rows + row] = from[row * columns + column];
      }
    }
    by_column_ = column_major(to, features.rows, features.columns);
  } else if (can_do_without_copy(setup_) && features.element == Element::float32 && features.row_stride == 1) {
    by_column_ = features;
  } else {
    return;
  }
  const u64 drawn = setup_.extent.features_drawn;
  const u64 lines_a_row = minimum<u64>(drawn, columns * cell_bytes / cache_line + 1);
  by_column_above_ = static_cast<u32>(drawn * rows * cell_bytes / cache_line / lines_a_row);
}

}  // namespace sapwood::detail
