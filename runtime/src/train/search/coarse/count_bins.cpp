// The coarse search's first half: it counts several features in a pass, and tries the cuts between their bins.
#include "sapwood/train/search/coarse/coarse_search.hpp"

namespace sapwood::detail {
namespace {

struct EdgeKeys {
  const BinMap& map;
  const u32* index;
  u32 records_a_bin;

  [[nodiscard]] u32 after(u32 i) const { return last_key_of(map, index[i] / records_a_bin); }
  [[nodiscard]] static bool all_tied(u32 /*first*/, u32 /*last*/) { return false; }
};

}  // namespace

CoarseSearch::CoarseSearch(const Arrays& arrays, CutScan& scan, const Samples& samples, const Kernels& kernels)
    : arrays_(arrays),
      scan_(scan),
      sums_(scan.search.sums),
      samples_(samples),
      kernels_(kernels),
      rows_(arrays.rows, samples, sums_),
      may_reach_(may_reach_for(*scan.search.criterion, sums_)),
      has_sides_(!sums_.of_classes && sums_.values == 1) {
  clear_all(arrays.groups, std::size_t{sorted_chunk} * sums_.blocks);
}

void CoarseSearch::start_node() {
  rows_.start_node();
  knows_spread_ = false;
  bin_blocks_ = has_sides_ ? 2 : sums_.blocks;
}

u32 CoarseSearch::most_inner_bins() const {
  return minimum(scan_.scratch.bin_blocks / bin_blocks_ - 3, most_coarse_bins);
}

/// Returns false if the column has too many values for that.
bool CoarseSearch::choose_exact_map(Feature& feature) const {
  const KeySurvey& survey = feature.column.survey;
  const bool is_whole = feature.column.alone.is_whole;
  const u32 steps = is_whole ? survey.greatest - survey.least : survey.steps;
  if ((steps == 0 && !is_whole) || steps > most_inner_bins() || steps / most_steps_a_row > sums_.rows) return false;
  feature.map = is_whole ? map_each_key(survey) : map_steps(survey);
  return true;
}

// A bin costs a bound, and an open bin its rows, so the bins grow with the square root of the rows.
void CoarseSearch::choose_coarse_map(Feature& feature) const {
  const u32* entries = samples_.entries + scan_.search.node->begin;
  for (u32 i = 0; i < sampled_keys; ++i) arrays_.entries[i] = entries[u64{sums_.rows} * i / sampled_keys];
  load_keys(feature.column.with_others, arrays_.entries, sampled_keys);
  const u32 bits = bit_width(sums_.rows);
  const u32 inner = minimum((2 + bits % 2) << bits / 2, most_inner_bins());
  feature.map = map_sample(feature.column, arrays_.keys, sampled_keys, inner, minimum(sums_.rows, most_inner_bins()));
}

void CoarseSearch::search(const KeyColumn& column, u32 number, u32 order) {
  if (column.survey.least > column.survey.greatest) return;
  Feature feature{column, {}, nullptr, number, order, true};
  if (!choose_exact_map(feature)) {
    if (sums_.rows < least_coarse_rows) return search_by_sorting(feature);
    feature.is_exact = false;
    choose_coarse_map(feature);
  }
  const u32 blocks = feature.map.bins() * bin_blocks_;
  if (n_features_ == most_features || used_blocks_ + blocks > scan_.scratch.bin_blocks) finish();
  feature.bins = scan_.scratch.bins + used_blocks_;
  used_blocks_ += blocks;
  new (arrays_.features + n_features_++) Feature(feature);
}

void CoarseSearch::finish() {
  if (n_features_ == 0) return;
  count(arrays_.features, n_features_);
  // All the edges come first, since the best of them closes bins of the other features too.
  for (u32 i = 0; i < n_features_; ++i) scan_edges(arrays_.features[i]);
  for (u32 i = 0; i < n_features_; ++i) {
    if (!arrays_.features[i].is_exact && open_bins(arrays_.features[i])) refine(arrays_.features[i]);
  }
  clear_all(scan_.scratch.bins, used_blocks_);
  n_features_ = used_blocks_ = 0;
}

void CoarseSearch::count(Feature* features, u32 size) {
  for_each_chunk([&](const u32* entries, u32 count) {
    rows_.load(entries, count);
    for (const Feature* feature = features; feature != features + size; ++feature) {
      load_keys(size == 1 ? feature->column.alone : feature->column.with_others, entries, count);
      bins_of(kernels_, feature->map, arrays_.keys, count, arrays_.bin_of);
      has_sides_ ? rows_.add_by_side(arrays_.bin_of, feature->bins) : rows_.add_to(arrays_.bin_of, feature->bins);
    }
  });
  knows_spread_ = true;
  if (has_sides_) {
    for (const Feature* feature = features; feature != features + size; ++feature) {
      Block* const end = bin(*feature, feature->map.bins());
      for (Block* sides = feature->bins; sides != end; sides += 2) add(sides, sides + 1, 1);
    }
  }
}

void CoarseSearch::scan_edges(const Feature& feature) {
  const u32 blocks = sums_.blocks;
  const u32 records_a_bin = has_sides_ ? 2 : 1;
  u32* index = scan_.scratch.index;
  u32 occupied = 0;
  for (u32 record = records_a_bin, end = feature.map.bins() * records_a_bin; record < end; record += records_a_bin) {
    index[occupied] = record;
    occupied += is_empty(feature.bins + std::size_t{record} * blocks, blocks) ? 0 : 1;
  }
  const bool missing = has_missing(feature);
  if (occupied + (missing ? 1 : 0) < 2) return;
  copy(scan_.scratch.missing, feature.bins, blocks);
  const EdgeKeys keys{feature.map, index, records_a_bin};
  scan_.passes(feature.number, feature.order, missing, [&] { scan_.feed(feature.bins, index, occupied, keys); });
}

void CoarseSearch::settle(const KeyReader& reader, Cut& cut) const {
  Neighbours neighbours{cut.key};
  for_each_chunk([&](const u32* entries, u32 count) {
    load_keys(reader, entries, count);
    for (u32 i = 0; i < count; ++i) neighbours.include(arrays_.keys[i]);
  });
  neighbours.settle(cut);
}

}  // namespace sapwood::detail
