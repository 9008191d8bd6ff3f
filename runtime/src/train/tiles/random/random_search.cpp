// Draws a node's cuts, a group of features at a time, and keeps the best.
#include "sapwood/train/tiles/random/random_search.hpp"

#include "base/math.hpp"
#include "simd/kernels.hpp"
#include "train/search/feature_draw.hpp"
#include "train/tiles/random/cut_keys.hpp"

namespace sapwood::detail {
namespace {

const RandomKernels& random_kernels_of(Kernel kernel) {
  const RandomKernels& kernels = kernels_of(kernel).random;
  return kernels.lanes != 0 ? kernels : scalar_random_kernels;
}

}  // namespace

RandomSearch::RandomSearch(const Setup& setup, const Arrays& arrays, const TileFeatures& features,
                           const NodeSplitter& splitter, const ScoreFunctions& criterion)
    : setup_(setup),
      features_(features),
      data_(splitter.data()),
      criterion_(criterion),
      kernels_(random_kernels_of(splitter.kernel())),
      arrays_(arrays),
      chunk_rows_(chunk_rows(setup) * (max_lanes / kernels_.lanes)),
      left_(arrays.sums[0]) {
  if (&criterion == &gini_scores) score_in_lanes_ = kernels_.score_gini;
  if (setup.parameters.l2_regularization == 0) {
    if (&criterion == &squared_error_scores) score_in_lanes_ = kernels_.score_squared_error;
    if (&criterion == &poisson_scores) score_in_lanes_ = kernels_.score_poisson;
  }
  *arrays.group = {};
  for (std::size_t i = 0; i < 2; ++i) arrays.sums[i]->running = arrays.running + i * setup.extent.values * max_lanes;
  __builtin_memset(arrays.values, 0, sizeof(float) * chunk_rows_ * kernels_.lanes);
  chunk_.values = arrays.values;
  for (u32 feature = 0; feature < setup.shape.features + max_lanes; ++feature) arrays.features[feature] = feature;
  for (u32 x = 0; x < tabulated_logs(setup); ++x) arrays.x_log_x[x] = x_log_x(x);
}

const Cut* RandomSearch::find_cut(u64 path, const RandomRow* rows, const NodeSums& sums, const RandomLimits& limits) {
  rows_ = rows;
  sums_ = &sums;
  limits_ = limits;
  table_ = &features_.table_for(sums.rows);
  thresholds_key_ = derive(path, Use::thresholds);
  best_.score = -infinity;
  best_is_in_chunk_ = false;
  if (sums.rows > 2 || !search_pair(path)) search_node(path);
  if (!best_.found()) return nullptr;
  // Adding 0 turns -0.0 into 0.0.
  best_.threshold = threshold_ + 0.0F;
  if (setup_.parameters.max_bins != 0 && !best_.categorical) {
    best_.threshold = features_.outside_bins(best_.feature, best_.threshold);
  }
  return &best_;
}

void RandomSearch::search_node(u64 path) {
  left_of_pair_ = unlimited;
  chunk_.may_be_missing = features_.may_be_missing();
  chunk_.weighs_one_each = sums_->weight == sums_->rows;
  FeatureDraw draw(arrays_.features, setup_.shape.features, setup_.extent.features_drawn, path);
  search(draw, 0);
  if (!best_.found() && !draw.takes_all()) {
    // As in NodeSplitter::find_split(), the draw goes on only if all its features were constant.
    const u32 searched = draw.size();
    u32 i = 0;
    while ((i < draw.size() || draw.draw_another()) && is_constant(draw.feature(i))) ++i;
    if (i >= searched && i < draw.size()) search(draw, i);
  }
  if (best_.found()) take_best_sums();
}

bool RandomSearch::is_constant(u32 feature) const {
  return table_->visit([&](const auto* cells) {
    const auto value = [&](u32 i) {
      return static_cast<float>(cells[rows_[i].place * table_->row_stride + feature * table_->column_stride]);
    };
    u32 i = 1;
    while (i < sums_->rows && !differ(value(0), value(i))) ++i;
    return i == sums_->rows;
  });
}

void RandomSearch::search(const FeatureDraw& draw, u32 first) {
  for (; first < draw.size(); first += kernels_.lanes) search_group(draw, first);
}

void RandomSearch::search_group(const FeatureDraw& draw, u32 first) {
  RandomGroup& group = *arrays_.group;
  best_is_in_chunk_ = false;
  group_first_ = first;
  group_features_ = arrays_.features + first;
  group_size_ = chunk_.features = minimum(kernels_.lanes, draw.size() - first);
  if (kernels_.draw_units != nullptr) {
    kernels_.draw_units(thresholds_key_, group_features_, group_size_, group);
  } else {
    for (u32 lane = 0; lane < group_size_; ++lane) group.unit[lane] = draws_of(lane).unit();
  }
  for (u32 start = 0; start < sums_->rows; start += chunk_rows_) {
    read_chunk(draw, start, start == 0);
    if (data_.categorical != nullptr) list_categories();
  }
  kernels_.place_thresholds(group);
  for (u32 lanes = categorical_lanes_; lanes != 0; lanes &= lanes - 1) draw_subset(lowest_bit(lanes));
  u32 missing_lanes = 0;
  if (features_.may_be_missing()) {
    for (u32 lane = 0; lane < group_size_; ++lane) missing_lanes |= (has_missing(lane) ? 1U : 0U) << lane;
    chunk_.may_be_missing = missing_lanes != 0;
    if (missing_lanes != 0) draw_sides();
  }
  if (categorical_lanes_ != 0 && sums_->rows <= chunk_rows_) replace_categories();
  add_up_left(draw);
  consider_cuts(draw, drawn_cut);
  if (missing_lanes != 0) {
    for (u32 lane = 0; lane < kernels_.lanes; ++lane) {
      group.threshold[lane] = __builtin_inff();
      group.missing_left[lane] = 0;
    }
    add_up_left(draw);
    consider_cuts(draw, cut_from_missing);
  }
  chunk_.may_be_missing = features_.may_be_missing();
}

void RandomSearch::read_chunk(const FeatureDraw& draw, u32 start, bool is_first) {
  chunk_.rows = rows_ + start;
  chunk_.count = minimum(chunk_rows_, sums_->rows - start);
  chunk_.is_first = is_first;
  const bool suits_kernels = table_->element == Element::uint8 || table_->element == Element::float32;
  if (kernels_.copy_values == nullptr || !suits_kernels) {
    pick_values();
    kernels_.widen_ranges(chunk_, *arrays_.group);
  } else if (draw.takes_all()) {
    kernels_.copy_values(chunk_, *arrays_.group, *table_, group_first_);
  } else {
    kernels_.pick_values(chunk_, *arrays_.group, *table_, group_features_, group_size_);
  }
}

void RandomSearch::pick_values() const {
  table_->visit([table = *table_, chunk = chunk_, lanes = std::size_t{kernels_.lanes}, this](const auto* cells) {
    for (u32 lane = 0; lane < group_size_; ++lane) {
      const auto* column = cells + group_features_[lane] * table.column_stride;
      for (std::size_t i = 0; i < chunk.count; ++i) {
        chunk.values[i * lanes + lane] = static_cast<float>(column[chunk.rows[i].place * table.row_stride]);
      }
    }
  });
}

/// A numeric feature's second draw says where its missing values go.
void RandomSearch::draw_sides() {
  RandomGroup& group = *arrays_.group;
  for (u32 lane = 0; lane < group_size_; ++lane) {
    if ((categorical_lanes_ >> lane & 1) != 0) continue;
    Random random = draws_of(lane);
    random.bits();
    group.missing_left[lane] = static_cast<float>(random.below(2) & (group.least[lane] < group.greatest[lane] ? 1 : 0));
  }
}

void RandomSearch::add_up_left(const FeatureDraw& draw) {
  const auto add_left = sums_->of_classes ? kernels_.add_left_classes : kernels_.add_left_values;
  if (sums_->rows <= chunk_rows_) return add_left(chunk_, *arrays_.group, *left_);
  for (u32 start = 0; start < sums_->rows; start += chunk_rows_) {
    read_chunk(draw, start, false);
    replace_categories();
    chunk_.is_first = start == 0;
    add_left(chunk_, *arrays_.group, *left_);
  }
}

/// `key` says which of a feature's two cuts the lanes hold.
void RandomSearch::consider_cuts(const FeatureDraw& draw, u32 key) {
  RandomGroup& group = *arrays_.group;
  u32 lanes = (1U << group_size_) - 1;
  if (score_in_lanes_ != nullptr) lanes = score_in_lanes_(*sums_, limits_, *left_, group, group_size_);
  if (score_in_lanes_ == nullptr || (sums_->of_classes && sums_->weight > max_exact_gini_weight)) {
    for (u32 rest = lanes; rest != 0; rest &= rest - 1) group.score[lowest_bit(rest)] = score_of(lowest_bit(rest));
  }
  double highest = -infinity;
  for (u32 rest = lanes; rest != 0; rest &= rest - 1) highest = maximum(highest, group.score[lowest_bit(rest)]);
  if (highest == -infinity || highest < best_.score) return;
  u64 first_drawn = UINT64_MAX;
  for (; lanes != 0; lanes &= lanes - 1) {
    const u32 at = lowest_bit(lanes);
    const u64 is_lower = group.score[at] < highest ? 1 : 0;
    first_drawn = minimum(first_drawn, u64{draw.order(group_first_ + at)} << 32 | at | (0 - is_lower));
  }
  const auto lane = static_cast<u32>(first_drawn);
  const auto order = static_cast<u32>(first_drawn >> 32);
  const Missing side = !has_missing(lane)              ? Missing::none
                       : group.missing_left[lane] != 0 ? Missing::left
                                                       : Missing::right;
  if (!best_.loses_to(group.score[lane], order, side, key)) return;
  best_.score = group.score[lane];
  best_.feature = group_features_[lane];
  best_.order = order;
  best_.key = key;
  best_.missing = side;
  best_.categorical = (categorical_lanes_ >> lane & 1) != 0;
  if (best_.categorical) take_subset(lane);
  threshold_ = group.threshold[lane];
  best_left_ = left_;
  best_lane_ = lane;
  best_is_in_chunk_ = sums_->rows <= chunk_rows_;
  left_ = arrays_.sums[left_ == arrays_.sums[0] ? 1 : 0];
}

double RandomSearch::score_of(u32 lane) {
  const u32 weight = left_->weight[lane];
  const u32 rows = left_->rows[lane];
  if (minimum(weight, sums_->weight - weight) < limits_.min_leaf_weight) return -infinity;
  if (minimum(rows, sums_->rows - rows) < limits_.min_leaf_rows) return -infinity;
  copy_sums(*left_, lane);
  if (sums_->weight < tabulated_logs(setup_)) return entropy_score(weight);
  return criterion_.score(*sums_, arrays_.record, weight);
}

/// The criterion's score, with its logarithms looked up.
double RandomSearch::entropy_score(u32 left_weight) const {
  const i64* logs = arrays_.x_log_x;
  const SumWord* left = words(arrays_.record);
  i64 sum = -logs[left_weight] - logs[sums_->weight - left_weight];
  for (u32 k = 0; k < sums_->values; ++k) sum += logs[left[k]] + logs[words(sums_->total)[k] - left[k]];
  return static_cast<double>(sum) * (1.0 / (i64{1} << x_log_x_bits));
}

/// Into the record.
void RandomSearch::copy_sums(const RandomSums& left, u32 lane) {
  const std::size_t lanes = kernels_.lanes;
  if (!sums_->of_classes) {
    output_sum(arrays_.record, 0) = static_cast<i64>(left.upper[lane]) * (1 << 16) + static_cast<i64>(left.lower[lane]);
    return;
  }
  const u32* lines = left.running + lane;
  SumWord* weights = words(arrays_.record);
  const u32* labels = sums_->labels;
  u32 before = 0;
  for (u32 k = 0, classes = sums_->values; k < classes; ++k) {
    const u32 running = lines[labels[k] * lanes];
    weights[k] = running - before;
    before = running;
  }
}

void RandomSearch::take_best_sums() {
  left_weight_ = best_left_->weight[best_lane_];
  left_rows_ = best_left_->rows[best_lane_];
  copy_sums(*best_left_, best_lane_);
  // Missing values that the node lacks go with the most rows.
  const Missing larger = left_rows_ > sums_->rows - left_rows_ ? Missing::left : Missing::right;
  best_.missing = best_.missing == Missing::none ? larger : best_.missing;
}

}  // namespace sapwood::detail
