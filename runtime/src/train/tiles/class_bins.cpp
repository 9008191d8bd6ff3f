// Counts a node's rows into the bins of the features that wait, and finds the best cut among those.
#include "sapwood/train/tiles/class_search.hpp"
#include "simd/kernels.hpp"

namespace sapwood::detail {
namespace {

/// So many features are counted in one pass over the rows, which keeps their pointers in registers.
constexpr u32 max_counted = 6;

/// Features to count together.
struct Counting {
  const u32* entries;
  u32 count;
  const u32* weights;
  const u32* plane_starts;
  const u32* units;
  u32 features = 0;
  const void* codes[max_counted];
  SumWord* bins[max_counted];
};

/// With `InOrder`, the codes are those of the entries in turn, and otherwise by row.
template <class Code, bool InOrder, bool Heavy, u32 Features>
void count_rows(const Counting& job) {
  const Code* codes[Features];
  SumWord* bins[Features];
  for (u32 f = 0; f < Features; ++f) {
    codes[f] = static_cast<const Code*>(job.codes[f]);
    bins[f] = job.bins[f];
  }
  const u32* entries = job.entries;
  const u32* weights = job.weights;
  const u32* plane_starts = job.plane_starts;
  const u32* units = job.units;
  for (std::size_t i = 0, count = job.count; i < count; ++i) {
    const u32 entry = entries[i];
    const std::size_t row = row_in(entry);
    const u32 weight = Heavy ? weights[row] : entry >> entry_weight_shift & max_entry_weight;
    const u32 amount = weight * units[label_in(entry)];
    const std::size_t plane = plane_starts[label_in(entry)];
    for (u32 f = 0; f < Features; ++f) bins[f][plane + codes[f][InOrder ? i : row]] += amount;
  }
}

template <class Code, bool InOrder, bool Heavy>
void count_weighed(const Counting& job) {
  static constexpr void (*loops[max_counted])(const Counting&) = {
      count_rows<Code, InOrder, Heavy, 1>, count_rows<Code, InOrder, Heavy, 2>, count_rows<Code, InOrder, Heavy, 3>,
      count_rows<Code, InOrder, Heavy, 4>, count_rows<Code, InOrder, Heavy, 5>, count_rows<Code, InOrder, Heavy, 6>};
  loops[job.features - 1](job);
}

template <class Code, bool InOrder>
void count_waiting(Counting& job) {
  if (job.features == 0) return;
  job.weights != nullptr ? count_weighed<Code, InOrder, true>(job) : count_weighed<Code, InOrder, false>(job);
  job.features = 0;
}

float bound_at(const ClassPlanes& planes, u32 bin) { return bit_cast<float>(planes.bounds[bin]); }

u32 find_contender_plainly(const ClassPlanes& planes, u32 from, float least) {
  while (from < planes.size && bound_at(planes, from) < least) ++from;
  return from;
}

}  // namespace

void ClassSearch::count_segments(const ClassPlanes& planes) const {
  for (u32 k = 0; k < search_.sums.values; ++k) {
    const u32 plane = paired_ ? k / 2 : k;
    const u32 unit = paired_ && k % 2 != 0 ? 1U << 16 : 1;
    arrays_.plane_starts[arrays_.labels[k]] = plane * planes.size;
    arrays_.units[arrays_.labels[k]] = unit;
    arrays_.plane_totals[plane] = (unit == 1 ? 0 : arrays_.plane_totals[plane]) + words(arrays_.total)[k] * unit;
  }
  __builtin_memset(planes.bins, 0, std::size_t{planes.size} * planes.planes * sizeof(u32));
  Counting by_code{entries_, count_, rows_.weights(), arrays_.plane_starts, arrays_.units, 0, {}, {}};
  Counting by_rank = by_code;
  const auto count_by_code = rows_.width() == 1 ? count_waiting<u8, false> : count_waiting<u16, false>;
  for (const Segment *segment = arrays_.segments, *end = segment + n_segments_; segment != end; ++segment) {
    if (segment->side == Missing::right) continue;
    Counting& job = segment->ranks != nullptr ? by_rank : by_code;
    job.codes[job.features] = segment->ranks != nullptr ? segment->ranks : rows_.columns()[segment->feature].codes;
    job.bins[job.features++] = planes.bins + segment->start;
    if (job.features == max_counted) (segment->ranks != nullptr ? count_waiting<u16, true> : count_by_code)(job);
  }
  count_by_code(by_code);
  count_waiting<u16, true>(by_rank);
}

/// Fills the segments that have missing values last from those before them, and then takes the totals off.
void ClassSearch::join_segments(const ClassPlanes& planes) const {
  const Segment* end = arrays_.segments + n_segments_;
  for (u32 plane = 0; plane < planes.planes; ++plane) {
    SumWord* bins = planes.bins + std::size_t{plane} * planes.size;
    const u32 total = planes.totals[plane];
    for (const Segment* segment = end; segment-- != arrays_.segments + 1;) {
      SumWord* own = bins + segment->start;
      if (segment->side == Missing::right) {
        __builtin_memcpy(own, own - segment->size + 1, std::size_t{segment->size - 1} * sizeof(u32));
        own[segment->size - 1] = *(own - segment->size);
      }
      own[0] -= total;
    }
  }
}

/// Into the scan's running record, the classes' weights up to and with a bin.
void ClassSearch::load_left(const ClassPlanes& planes, u32 bin) const {
  SumWord* left = words(scan_.scratch.running);
  for (std::size_t plane = 0; plane < planes.planes; ++plane) {
    const u32 sum = planes.bins[plane * planes.size + bin];
    if (paired_) {
      left[2 * plane] = sum & 0xFFFF;
      left[2 * plane + 1] = sum >> 16;
    } else {
      left[plane] = sum;
    }
  }
}

/// The scalar BoundPlanes. It gives an empty bin no bound.
float ClassSearch::bound_plainly(const ClassPlanes& planes) const {
  for (std::size_t plane = 0; plane < planes.planes; ++plane) {
    SumWord* bins = planes.bins + plane * planes.size;
    for (u32 bin = 1; bin < planes.size; ++bin) bins[bin] += bins[bin - 1];
  }
  float highest = no_bound;
  for (u32 bin = 0, before = 0; bin < planes.size; before = planes.weights[bin++]) {
    load_left(planes, bin);
    const u32 weight = planes.weights[bin] = weight_of(search_.sums, scan_.scratch.running);
    float bound = no_bound;
    if (weight != before && minimum(weight, planes.weight - weight) >= planes.least_weight) {
      highest = maximum(highest, search_.criterion->bound(search_.sums, scan_.scratch.running, 1, &bound));
    }
    planes.bounds[bin] = bit_cast<u32>(bound);
  }
  return highest;
}

void ClassSearch::search_segments() {
  if (n_segments_ == 0) return;
  const u32 size = (n_bins_ + lanes_ - 1) & ~(lanes_ - 1);
  SumWord* bounds = arrays_.pool + std::size_t{size} * planes_;
  // No row weighs less than 1.
  const u32 least_weight = maximum(search_.min_leaf_weight, search_.min_leaf_rows);
  const ClassPlanes planes{arrays_.pool,        size,         planes_, arrays_.plane_totals,
                           search_.sums.weight, least_weight, bounds,  bounds + size + max_lanes};
  *(planes.weights - 1) = planes.weight;
  count_segments(planes);
  join_segments(planes);
  const BoundPlanes bound = paired_ ? loops_.bound_paired_gini : is_gini_ ? loops_.bound_gini : loops_.bound_entropy;
  choose_cut(planes, bound != nullptr ? bound(planes) : bound_plainly(planes));
  n_segments_ = n_bins_ = rank_words_ = 0;
}

/// Bins count weight and not rows. Only where a contender has a light side are its feature's rows counted too.
bool ClassSearch::may_leave_too_few(u32 left_weight) const {
  return minimum(left_weight, search_.sums.weight - left_weight) < surely_enough_;
}

/// Strikes out a segment's cuts that leave too few rows on a side. Returns the highest bound that is left in any.
float ClassSearch::trim(const ClassPlanes& planes, Segment& segment) const {
  segment.trimmed = true;
  SumWord* rows = planes.weights + planes.size;
  __builtin_memset(rows, 0, std::size_t{segment.size} * sizeof(u32));
  rows_.visit(segment.feature, [&, ranks = segment.ranks, entries = entries_](const auto* codes) {
    for (u32 i = 0, count = count_; i < count; ++i) ++rows[ranks != nullptr ? ranks[i] : codes[row_in(entries[i])]];
  });
  if (segment.side == Missing::right) {
    rows[segment.size] = rows[0];
    ++rows;
  }
  SumWord* bounds = planes.bounds + segment.start;
  const u32 least = search_.min_leaf_rows;
  for (u32 bin = 0, left = rows[0]; left < least; left += rows[++bin]) bounds[bin] = bit_cast<u32>(no_bound);
  for (u32 bin = segment.size - 1, right = 0; right < least; right += rows[bin--])
    bounds[bin] = bit_cast<u32>(no_bound);
  // Four maxima do not wait for each other.
  float highest[4] = {no_bound, no_bound, no_bound, no_bound};
  u32 bin = 0;
  for (; bin + 4 <= planes.size; bin += 4) {
    for (u32 k = 0; k < 4; ++k) highest[k] = maximum(highest[k], bound_at(planes, bin + k));
  }
  for (; bin < planes.size; ++bin) highest[0] = maximum(highest[0], bound_at(planes, bin));
  return maximum(maximum(highest[0], highest[1]), maximum(highest[2], highest[3]));
}

void ClassSearch::choose_cut(const ClassPlanes& planes, float highest) {
  const ScoreFunctions& criterion = *search_.criterion;
  const NodeSums& sums = search_.sums;
  const auto find_contender = or_scalar(loops_.find_contender, find_contender_plainly);
  Cut& best = scan_.best;
  const Segment* winner = nullptr;
  while (highest != no_bound) {
    // A bound errs as far one way as the other, so the cut with the highest scores at least least_bound(highest).
    const float least = criterion.least_bound(sums, maximum<double>(best.score, criterion.least_bound(sums, highest)));
    if (highest < least) break;
    highest = no_bound;
    Segment* segment = arrays_.segments;
    for (u32 bin = 0; (bin = find_contender(planes, bin, least)) < planes.size; ++bin) {
      while (bin >= segment->start + segment->size) ++segment;
      const u32 weight = planes.weights[bin];
      if (!segment->trimmed && may_leave_too_few(weight)) {
        highest = trim(planes, *segment);
        break;
      }
      load_left(planes, bin);
      const double score = criterion.score(sums, scan_.scratch.running, weight);
      if (!best.loses_to(score, segment->order, segment->side, bin - segment->start)) continue;
      best.score = score;
      best.order = segment->order;
      best.missing = segment->side;
      best.key = bin - segment->start;
      winner = segment;
    }
  }
  if (winner != nullptr) find_codes(planes, *winner);
}

/// Completes the best cut, whose key is so far a bin of this segment.
void ClassSearch::find_codes(const ClassPlanes& planes, const Segment& segment) {
  Cut& best = scan_.best;
  best.feature = segment.feature;
  best.categorical = false;
  const SumWord* weights = planes.weights + segment.start;
  left_weight_ = weights[best.key];
  u32 next = best.key + 1;
  while (weights[next] == left_weight_) ++next;
  if (segment.side != Missing::none) {
    // The column has missing values, but this node may not.
    const Segment& with_missing_first = *(&segment - (segment.side == Missing::right ? 1 : 0));
    if (planes.weights[with_missing_first.start] == 0) best.missing = Missing::none;
  }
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
