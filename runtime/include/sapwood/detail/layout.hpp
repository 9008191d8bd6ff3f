// Where each array lies in the workspace. The plan works the offsets out, so its sizes cannot drift from their use.
#pragma once

#include "sapwood/detail/extent.hpp"

namespace sapwood::detail {

// Room for the runtime's own objects. The sources assert that they fit, with 32-bit pointers and with 64.
inline constexpr std::size_t session_bytes = 920;
inline constexpr std::size_t forest_bytes = 16;
inline constexpr std::size_t ensemble_bytes = 344;
inline constexpr std::size_t builder_bytes = 48;
inline constexpr std::size_t in_place_splitter_bytes = 304;
inline constexpr std::size_t ranked_splitter_bytes = 512;
inline constexpr std::size_t searcher_bytes = 512;
inline constexpr std::size_t node_bytes = 64;
inline constexpr std::size_t recorded_node_bytes = 184;
inline constexpr std::size_t column_bytes = 32;

inline constexpr std::uint32_t quad_bytes = 16;
/// No kernel's vector has more 32-bit lanes. Arrays that kernels go through have this much to spare.
inline constexpr std::uint32_t max_lanes = 16;
/// A bin for each 8-bit value or category, and one for missing values.
inline constexpr std::uint32_t byte_bins = 257;

/// Hands out offsets. Sizes are 64-bit and cannot wrap: check_shape() keeps every product under 2^56.
class Bump {
 public:
  constexpr explicit Bump(std::uint64_t start = 0, std::uint64_t alignment = 8) : end_(start), mask_(alignment - 1) {}

  /// The offset is meaningless if end() turns out to pass SIZE_MAX, for which the plan is refused.
  constexpr std::size_t take(std::uint64_t count, std::uint64_t bytes_each = 1) {
    const std::uint64_t offset = end();
    end_ = offset + count * bytes_each;
    return static_cast<std::size_t>(offset);
  }
  [[nodiscard]] constexpr std::uint64_t end() const { return (end_ + mask_) & ~mask_; }

 private:
  std::uint64_t end_;
  std::uint64_t mask_;
};

/// What every run needs, whichever splitter it uses.
struct Layout {
  std::size_t ensemble = 0, builder = 0;
  // Growing a tree.
  std::size_t samples = 0, weights = 0, real_weights = 0, levels = 0, total = 0, nodes = 0, queue = 0, features = 0;
  // The ensembles.
  std::size_t class_weights = 0, class_totals = 0, tree_targets = 0, leaf_of_row = 0, scores = 0;
  std::size_t targets = 0, row_weights = 0, roles = 0, normalisers = 0, order = 0, leaf_sums = 0;
  std::uint64_t end = 0;
};

constexpr void lay_out_ensemble(Layout& at, Bump& bump, const Shape& shape, const Parameters& p, const Extent& e) {
  const std::uint64_t rows = std::uint64_t{shape.rows} + shape.validation_rows;
  const bool boost = p.kind == Kind::boost;
  const bool sequential = boost || p.kind == Kind::adaboost;
  const bool thresholded = p.kind == Kind::isolation && p.contamination > 0;
  const bool quantiles = boost && p.task == Task::regress && p.loss != Loss::squared_error;
  const bool class_weighted = p.class_weight != ClassWeight::none;
  const bool resampled = p.kind == Kind::adaboost && p.task == Task::regress;

  at.class_weights = bump.take(class_weighted ? shape.outputs : 0, 8);
  at.class_totals = bump.take(boost ? shape.outputs : 0, 16);
  at.tree_targets = bump.take(boost || p.task == Task::none ? shape.rows : 0, 8);
  at.leaf_of_row = bump.take(sequential ? rows : 0, 4);
  at.scores = bump.take(boost || thresholded || resampled ? rows : 0, std::uint64_t{8} * trees_per_stage(shape, p));
  at.targets = bump.take(boost ? rows : 0, 8);
  at.row_weights = bump.take((boost && (shape.weighted || class_weighted)) || resampled ? rows : 0, 8);
  at.roles = bump.take(boost ? rows : 0);
  at.normalisers = bump.take(trees_per_stage(shape, p) > 1 ? rows : 0, 8);
  at.order = bump.take(quantiles || thresholded ? shape.rows : 0, 4);
  at.leaf_sums = bump.take(boost ? std::uint64_t{2} * e.leaves : 0, 16);
}

constexpr Layout lay_out(const Shape& shape, const Parameters& p, const Extent& e) {
  Layout at;
  Bump bump(session_bytes);
  at.ensemble = bump.take(is_bagged(p.kind) ? forest_bytes : ensemble_bytes);
  at.builder = bump.take(builder_bytes);
  at.samples = bump.take(shape.rows, 4);
  at.weights = bump.take(is_weighted(shape, p) ? shape.rows : 0, 4);
  at.real_weights = bump.take(is_weighted(shape, p) ? shape.rows : 0, 8);
  at.levels = bump.take(counts_classes(p) ? 0 : shape.rows, std::uint64_t{4} * e.values);
  at.total = bump.take(e.record_quads, quad_bytes);
  // Depth-first growth takes the smaller child first, so each node that waits has over twice the rows of the next.
  at.nodes = is_recorded(p) ? bump.take(std::uint64_t{2} * e.leaves, recorded_node_bytes)
                            : bump.take(lesser(e.depth, bit_width(e.rows)) + 2, node_bytes);
  at.queue = bump.take(is_recorded(p) ? e.leaves + 1 : 0, 4);
  at.features = bump.take(shape.features, 4);
  lay_out_ensemble(at, bump, shape, p, e);
  at.end = bump.end();
  return at;
}

/// The scratch arrays of one search for a cut, from wherever they start.
struct ScanLayout {
  /// How many rows, or cuts, are handled at a time.
  std::uint32_t chunk = 0;
  /// How many records of the greatest size the bins hold.
  std::uint32_t bin_count = 0;
  std::size_t running = 0, bounds = 0, keys = 0, index = 0, missing = 0, bins = 0;
  std::uint64_t end = 0;
};

constexpr ScanLayout lay_out_scan(Bump bump, const Extent& e, std::uint32_t chunk, std::uint32_t bin_count,
                                  std::uint32_t spare) {
  const std::uint64_t record = std::uint64_t{e.record_quads} * quad_bytes;
  ScanLayout at{chunk, bin_count};
  at.running = bump.take(chunk + 1 + spare, record);
  at.bounds = bump.take(chunk + spare, 4);
  at.keys = bump.take(chunk + 1, 4);
  at.index = bump.take(bin_count + spare, 4);
  at.missing = bump.take(record);
  at.bins = bump.take(bin_count, record);
  at.end = bump.end();
  return at;
}

/// The in-place splitter's memory. With the least, it searches 16 rows at a time with the scalar kernel.
/// For bytes it counts a window of values at a time: 41 are as many as never take more room than that.
constexpr ScanLayout lay_out_in_place(const Layout& common, const Shape& shape, const Parameters& p, const Extent& e,
                                      bool roomy) {
  const Bump start(common.end + in_place_splitter_bytes);
  if (counts_bytes(shape, p)) return lay_out_scan(start, e, roomy ? 255 : 41, 1, 0);
  if (!roomy) return lay_out_scan(start, e, 16, shape.categorical ? byte_bins : e.record_quads == 1 ? 64 : 32, 0);
  // The bins also hold a node's keys while they are sorted.
  return lay_out_scan(start, e, 128, greater(byte_bins, e.rows / (4 * e.record_quads) + 1), max_lanes);
}

}  // namespace sapwood::detail
