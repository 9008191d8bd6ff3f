// Grows a subtree of values depth-first, from sorted lists.
#include "sapwood/train/tiles/value_tile.hpp"

#include "base/float_order.hpp"
#include "simd/kernels.hpp"
#include "train/search/feature_draw.hpp"

namespace sapwood::detail {

ValueTile::ValueTile(const Setup& setup, const Arrays& arrays, Grower* grower)
    : Tile(setup, arrays.stack, grower),
      arrays_(arrays),
      data_(grower->splitter().data()),
      criterion_(*grower->parts().search.criterion),
      scan_lists_(criterion_.scan_lists != nullptr ? kernels_of(grower->kernel()).*criterion_.scan_lists : nullptr),
      rows_(setup, arrays.rows, *grower),
      lists_(setup, arrays.lists, kernels_of(grower->kernel()).list_lanes) {
  for (u32 feature = 0; feature < setup.shape.features; ++feature) arrays.features[feature] = feature;
}

bool ValueTile::splitter_is_faster(const Node& node) const {
  const u32 levels = grower_.task().max_depth - node.depth;
  if (levels == 0 || node.rows() < 2) return true;
  const Ranks* ranks = grower_.splitter().ranks();
  if (ranks == nullptr) return false;
  if (levels < 3) return true;
  u64 codes = 0;
  for (u32 feature = 0; feature < setup_.shape.features; ++feature) codes += ranks->column(feature).n_codes;
  return setup_.extent.keeps_histograms && node.rows() > 64 && u64{node.rows()} * setup_.shape.features > codes;
}

bool ValueTile::grow(Node& node) {
  if (node.rows() > lists_.most_rows() || splitter_is_faster(node)) return false;
  ValueNode* top = arrays_.waiting;
  *top++ = rows_.load(node);
  lists_.sort(grower_.splitter(), node);
  while (top != arrays_.waiting) {
    ValueNode next = *--top;
    if (!rows_.load_node(next) || !find_cut(next) || !rows_.accept(next, cut_)) {
      rows_.write_leaf(next);
      continue;
    }
    ValueNode children[2];
    split(next, children);
    // The smaller child goes first, and so is pushed last.
    const u32 larger = children[0].rows() > children[1].rows() ? 0 : 1;
    for (u32 i = 0; i < 2; ++i) {
      const u32 side = larger ^ i;
      if (children[side].rows() == 1) {
        rows_.write_leaf(children[side]);
      } else {
        *top++ = children[side];
      }
    }
  }
  return true;
}

double ValueTile::score_of(const Block& left) const {
  const NodeSums& sums = rows_.sums();
  const u32 weight = words(&left)[weight_word];
  const u32 rows = words(&left)[output_rows_word];
  const bool leaves_enough = minimum(weight, sums.weight - weight) >= rows_.rules().min_leaf_weight &&
                             minimum(rows, sums.rows - rows) >= grower_.task().min_leaf_rows;
  return leaves_enough ? criterion_.score(sums, &left, weight) : -infinity;
}

/// The reference for the kernels.
void ValueTile::scan_plainly(const ValueNode& node, u32 feature) const {
  const List list = lists_.list(node, feature);
  const u32 rows = node.rows();
  const bool has_missing = list.key(0) == missing_key;
  arrays_.scores[feature] = -infinity;
  for (u32 pass = 0; pass < (has_missing ? 2U : 1U); ++pass) {
    Block left{};
    for (u32 i = 0; i < rows; ++i) {
      if (pass == 0 && list.key(i) == missing_key) continue;
      left.lanes += record_of_entry(rows_.arrays.records, list[i])->lanes + BlockLanes{0, u64{1} << 32};
      if (i + 1 < rows && list.key(i) == list.key(i + 1)) continue;
      if (const double score = score_of(left); score > arrays_.scores[feature]) {
        arrays_.scores[feature] = score;
        arrays_.positions[feature] = i + pass * rows;
      }
    }
  }
}

void ValueTile::scan_numbers(const ValueNode& node) const {
  if (scan_lists_ == nullptr) {
    for (u32 feature = 0; feature < setup_.shape.features; ++feature) scan_plainly(node, feature);
    return;
  }
  scan_lists_({lists_.list(node, 0).entries, lists_.group_stride(), lists_.groups(), node.rows(), rows_.arrays.records,
               node.sum, node.weight, grower_.task().min_leaf_rows, rows_.rules().min_leaf_weight, lists_.any_missing(),
               arrays_.scores, arrays_.positions});
}

// As NodeSplitter::find_split() draws, and as Cut::loses_to() settles ties.
bool ValueTile::find_cut(const ValueNode& node) {
  scan_numbers(node);
  const u32 features = setup_.shape.features;
  for (u32 feature = 0; data_.categorical != nullptr && feature < features; ++feature) {
    if (data_.is_categorical(feature)) scan_categories(node, feature);
  }
  const double* scores = arrays_.scores;
  FeatureDraw draw(arrays_.features, features, setup_.extent.features_drawn, node.path);
  double best = -infinity;
  for (u32 i = 0; i < draw.size(); ++i) best = maximum(best, scores[draw.feature(i)]);
  if (best == -infinity && !draw.takes_all()) {
    const auto is_constant = [&](u32 feature) {
      const List list = lists_.list(node, feature);
      return list.key(0) == list.key(node.rows() - 1);
    };
    u32 i = 0;
    while ((i < draw.size() || draw.draw_another()) && is_constant(draw.feature(i))) ++i;
    if (i < draw.size()) best = scores[draw.feature(i)];
  }
  if (best == -infinity) return false;

  u64 first = UINT64_MAX;
  for (u32 i = 0; i < draw.size(); ++i) {
    const u32 feature = draw.feature(i);
    const u64 unless_best = 0 - static_cast<u64>(scores[feature] < best);
    first = minimum(first, make_pair(draw.order(i), feature) | unless_best);
  }
  cut_.score = best;
  cut_.feature = position_in(first);
  return true;
}

float ValueTile::threshold_between(u32 feature, u32 low_entry, u32 high_entry) const {
  const u32 low = rows_.table_row(row_of_entry(low_entry));
  const u32 high = rows_.table_row(row_of_entry(high_entry));
  if (setup_.parameters.max_bins == 0) {
    return midpoint(data_.features.at<float>(low, feature), data_.features.at<float>(high, feature));
  }
  const RankedColumn& column = grower_.splitter().ranks()->column(feature);
  return visit_codes(column.codes, column.width, [&](const auto* codes) {
    return midpoint(column.greatest_of(codes[low] + column.key_of_first),
                    column.least_of(codes[high] + column.key_of_first));
  });
}

/// Gives each row its side and its place in the children's order. Returns how many go left.
u32 ValueTile::cut_numbers(const ValueNode& node, Block& left_sums) {
  const List list = lists_.list(node, cut_.feature);
  const u32 rows = node.rows();
  const auto position = static_cast<u32>(arrays_.positions[cut_.feature]);
  const u32 last = position < rows ? position : position - rows;
  cut_.categorical = false;
  cut_.missing = list.key(0) != missing_key ? Missing::none : position < rows ? Missing::right : Missing::left;
  cut_.threshold = last + 1 == rows ? __builtin_inff() : threshold_between(cut_.feature, list[last], list[last + 1]);

  // The left side is the entries from `first` to `last`. Those before it are missing, and go to the very end.
  u32 first = 0;
  while (cut_.missing == Missing::right && list.key(first) == missing_key) ++first;
  const u32 left_rows = last + 1 - first;
  u32* order = rows_.arrays.order + node.begin;
  const Block* records = rows_.arrays.records;
  Block sums{};
  for (u32 i = 0; i < rows; ++i) {
    const u32 entry = list[i];
    const u32 place = i - first + (i < first ? rows : 0);
    const u64 if_left = 0 - static_cast<u64>(place < left_rows);
    order[place] = row_of_entry(entry);
    lists_.set_side(entry, place < left_rows);
    sums.lanes += record_of_entry(records, entry)->lanes & if_left;
  }
  left_sums = sums;
  return left_rows;
}

void ValueTile::split(const ValueNode& node, ValueNode* children) {
  Block left_sums;
  const u32 left_rows =
      data_.is_categorical(cut_.feature) ? cut_categories(node, left_sums) : cut_numbers(node, left_sums);
  rows_.split(node, cut_, left_rows, left_sums, children[0], children[1]);
  const TreeTask& task = grower_.task();
  const u32 larger = maximum(left_rows, node.rows() - left_rows);
  if (larger >= maximum<u32>(task.min_split_rows, 2) && node.depth + 1 < task.max_depth)
    lists_.partition(node, left_rows);
}

}  // namespace sapwood::detail
