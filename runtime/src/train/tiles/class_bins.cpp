// Finds the best cut among the bins of the features that wait to be searched.
#include "sapwood/train/tiles/class_search.hpp"
#include "simd/kernels.hpp"

namespace sapwood::detail {

/// Fills the segments that have missing values last from those before them, and takes the totals off.
void ClassSearch::join_segments(const ClassPlanes& planes) const {
  const std::size_t stride = planes.stride;
  for (Segment* segment = arrays_.segments + n_segments_; --segment != arrays_.segments;) {
    SumWord* own = planes.bins + segment->start;
    if (segment->side == Missing::right) {
      const SumWord* before = own - segment->size;
      u32 any_missing = 0;
      for (u32 plane = 0; plane < planes.planes; ++plane) any_missing |= before[plane * stride];
      if (any_missing == 0) {
        (segment - 1)->side = Missing::none;
        continue;
      }
      for (u32 plane = 0; plane < planes.planes; ++plane) {
        __builtin_memcpy(own + plane * stride, before + plane * stride + 1, (segment->size - 1) * sizeof(u32));
        own[plane * stride + segment->size - 1] = before[plane * stride];
      }
    }
    for (u32 plane = 0; plane < planes.planes; ++plane) own[plane * stride] -= planes.totals[plane];
  }
}

/// The classes' weights up to and with a bin.
void ClassSearch::load_left(const ClassPlanes& planes, u32 bin, SumWord* left) const {
  for (std::size_t plane = 0; plane < planes.planes; ++plane) {
    const u32 sum = planes.bins[plane * planes.stride + bin];
    if (paired_) {
      left[2 * plane] = sum & 0xFFFF;
      left[2 * plane + 1] = sum >> 16;
    } else {
      left[plane] = sum;
    }
  }
}

/// The scalar form of dropping the empty bins and of bounding the others.
float ClassSearch::bound_plainly(ClassPlanes& planes) const {
  SumWord* left = words(scan_.scratch.running);
  clear(scan_.scratch.running, search_.sums.blocks);
  float highest = no_bound;
  u32 kept = 0;
  for (u32 bin = 0; bin < planes.size; ++bin) {
    u32 any = 0;
    for (std::size_t plane = 0; plane < planes.planes; ++plane) any |= planes.bins[plane * planes.stride + bin];
    if (any == 0) continue;
    u32 weight = 0;
    for (std::size_t plane = 0; plane < planes.planes; ++plane) {
      SumWord* bins = planes.bins + plane * planes.stride;
      weight += bins[kept] = left[plane] += bins[bin];
    }
    planes.origins[kept] = bin;
    planes.weights[kept] = weight;
    float& bound = planes.bounds[kept++] = no_bound;
    if (minimum(weight, planes.weight - weight) < planes.least_weight) continue;
    highest = maximum(highest, search_.criterion->bound(search_.sums, scan_.scratch.running, 1, &bound));
  }
  planes.size = kept;
  return highest;
}

void ClassSearch::search_segments() {
  if (n_segments_ == 0) return;
  const u32 stride = (n_bins_ + 2 * lanes_ - 1) & ~(lanes_ - 1);
  SumWord* origins = arrays_.pool + std::size_t{stride} * planes_;
  // No row weighs less than 1.
  const u32 least_weight = maximum(search_.min_leaf_weight, search_.min_leaf_rows);
  ClassPlanes planes{arrays_.pool,
                     stride,
                     planes_,
                     n_bins_,
                     arrays_.plane_totals,
                     search_.sums.weight,
                     least_weight,
                     origins,
                     reinterpret_cast<float*>(origins + stride),
                     origins + 2 * std::size_t{stride}};
  start_planes(planes);
  count_segments(planes);
  join_segments(planes);
  if (loops_.drop_empty_bins != nullptr) {
    loops_.drop_empty_bins(planes);
    const BoundPlanes gini = paired_ ? loops_.bound_paired_gini : loops_.bound_gini;
    const BoundPlanes entropy = paired_ ? loops_.bound_paired_entropy : loops_.bound_entropy;
    choose_cut(planes, (is_gini_ ? gini : entropy)(planes));
  } else {
    choose_cut(planes, bound_plainly(planes));
  }
  n_segments_ = n_bins_ = rank_words_ = 0;
}

/// Bins count weight and not rows. Only where a contender has a light side are its feature's rows counted too.
bool ClassSearch::may_leave_too_few(u32 left_weight) const {
  return minimum(left_weight, search_.sums.weight - left_weight) < surely_enough_;
}

/// Strikes out a segment's cuts that leave too few rows on a side. Returns the highest bound that is left in any.
float ClassSearch::trim(const ClassPlanes& planes, Segment& segment) const {
  segment.trimmed = true;
  SumWord* rows = planes.weights + planes.stride;
  __builtin_memset(rows, 0, std::size_t{segment.size} * sizeof(u32));
  rows_.visit(segment.feature, [&, ranks = segment.ranks, entries = entries_](const auto& code_of) {
    for (u32 i = 0, count = count_; i < count; ++i) ++rows[ranks != nullptr ? ranks[i] : code_of(entries[i])];
  });
  if (segment.side == Missing::right) {
    rows[segment.size] = rows[0];
    ++rows;
  }
  const u32 least = search_.min_leaf_rows;
  float highest = no_bound;
  for (u32 bin = 0, left = 0; bin < planes.size; ++bin) {
    // Before the segment, this wraps round to a great number.
    if (const u32 own = planes.origins[bin] - segment.start; own < segment.size) {
      left += rows[own];
      if (minimum(left, count_ - left) < least) planes.bounds[bin] = no_bound;
    }
    highest = maximum(highest, planes.bounds[bin]);
  }
  return highest;
}

void ClassSearch::choose_cut(const ClassPlanes& planes, float highest) {
  const ScoreFunctions& criterion = *search_.criterion;
  const NodeSums& sums = search_.sums;
  Cut& best = scan_.best;
  const Segment* winner = nullptr;
  u32 best_bin = 0;
  while (highest != no_bound) {
    // A bound errs as far one way as the other, so the cut with the highest scores at least least_bound(highest).
    const float least = criterion.least_bound(sums, maximum<double>(best.score, criterion.least_bound(sums, highest)));
    if (highest < least) break;
    highest = no_bound;
    Segment* segment = arrays_.segments;
    for (u32 bin = 0; (bin = search_.find_reaching(planes.bounds, bin, planes.size, least)) < planes.size; ++bin) {
      while (planes.origins[bin] >= segment->start + segment->size) ++segment;
      if (!segment->trimmed && may_leave_too_few(planes.weights[bin])) {
        highest = trim(planes, *segment);
        break;
      }
      load_left(planes, bin, words(scan_.scratch.running));
      const double score = criterion.score(sums, scan_.scratch.running, planes.weights[bin]);
      if (!best.loses_to(score, segment->order, segment->side, bin)) continue;
      best.score = score;
      best.order = segment->order;
      best.missing = segment->side;
      best.key = best_bin = bin;
      winner = segment;
    }
  }
  if (winner != nullptr) complete_cut(planes, *winner, best_bin);
}

/// Gives the best cut, which follows a bin of this segment, its codes and its left side's sums.
void ClassSearch::complete_cut(const ClassPlanes& planes, const Segment& segment, u32 bin) {
  Cut& best = scan_.best;
  best.feature = segment.feature;
  best.categorical = false;
  left_weight_ = planes.weights[bin];
  load_left(planes, bin, arrays_.best_left);
  best.key = planes.origins[bin] - segment.start;
  u32 next = planes.origins[bin + 1] - segment.start;
  if (segment.side == Missing::right) {
    ++best.key;
    ++next;
  }
  best.next_key = next;
  if (segment.ranks != nullptr) {
    const u16* codes = segment.ranks + ranks_words();
    const auto rank = static_cast<u16>(best.key);
    const auto next_rank = static_cast<u16>(next);
    u16 code = 0;
    u16 next_code = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      code |= static_cast<u16>(codes[i] & (segment.ranks[i] == rank ? 0xFFFF : 0));
      next_code |= static_cast<u16>(codes[i] & (segment.ranks[i] == next_rank ? 0xFFFF : 0));
    }
    best.key = code;
    best.next_key = next_code;
  }
  if (next == segment.size) best.next_key = no_code;
}

}  // namespace sapwood::detail
