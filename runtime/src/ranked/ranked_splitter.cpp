// Sets the ranked splitter up, loads a node, and hands its features to the strategies.
#include "ranked/ranked_splitter.hpp"

#include <new>

#include "ranked/count_packed.hpp"

namespace sapwood::detail {

RankedSplitter::RankedSplitter(const Plan& plan, const Dataset& data, const Ranks& ranks, const Samples& samples,
                               Search& search, const Kernels* vector, Workers* workers, unsigned char* start)
    : plan_(plan),
      ranks_(ranks),
      samples_(samples),
      search_(search),
      vector_(vector),
      workers_(plan.ranked.threads > 1 ? workers : nullptr),
      ways_(reinterpret_cast<Way*>(start + plan.ranked.ways)),
      searchers_(start + plan.ranked.searchers),
      records_(start + plan.ranked.records),
      spill_(reinterpret_cast<u32*>(start + plan.ranked.spill)),
      n_rows_(data.features.rows),
      counts_rows_(search.min_leaf_rows > 1 || data.categorical != nullptr),
      labels_(reinterpret_cast<u16*>(start + plan.ranked.labels)),
      by_class_(reinterpret_cast<u32*>(start + plan.ranked.by_class)),
      slot_labels_(reinterpret_cast<u32*>(start + plan.ranked.slot_labels)),
      presorted_(reinterpret_cast<u32*>(start + plan.ranked.presorted)),
      moves_(reinterpret_cast<u32*>(start + plan.ranked.moves)),
      list_stride_(std::size_t{n_rows_} + max_lanes),
      histograms_(reinterpret_cast<Quad*>(start + plan.ranked.histograms)) {
  static_assert(sizeof(RankedSplitter) <= ranked_splitter_bytes && sizeof(Way) == 16);
  rows_.class_rows = static_cast<const ClassRow*>(records_);
  rows_.records = static_cast<const Quad*>(records_);
  rows_.row_mask = samples.row_mask;
  rows_.codes = ranks.by_row();
  rows_.width = ranks.row_width();
  rows_.n_features = data.features.columns;
  rows_.all_rows = n_rows_;
  choose_ways();
  find_columns();
  if (search.sums.of_classes) order_by_class(data);

  const Parameters& p = plan.parameters;
  const bool exact_in_lanes =
      p.criterion == Impurity::gini || (p.criterion == Impurity::squared_error && plan.extent.values == 1);
  const bool plain = !counts_rows_ && !search.random && search.monotonic == nullptr && p.l2_regularization == 0;
  for (u32 thread = 0; thread < plan.ranked.threads; ++thread) {
    auto* block = reinterpret_cast<unsigned char*>(&searcher(thread));
    new (block) Searcher(block, plan.ranked.searcher, plan.extent.record_quads, search, rows_, ways_, vector,
                         plan.resources.strategy);
    searcher(thread).allow_tiny(exact_in_lanes && plain);
  }
  scan_ = &searcher(0).scan;
  divide_features();
}

/// Into runs of about equal work. A presorted feature costs about three times as much as a counted one.
void RankedSplitter::divide_features() {
  const auto cost = [&](u32 feature) { return ways_[feature].list != Way::none ? 6U : 2U; };
  u64 total = 0;
  for (u32 feature = 0; feature < rows_.n_features; ++feature) total += cost(feature);
  u64 before = 0;
  for (u32 thread = 1, feature = 0; thread < plan_.ranked.threads; ++thread) {
    while (feature < rows_.n_features && (before + cost(feature) / 2) * plan_.ranked.threads <= total * thread) {
      before += cost(feature++);
    }
    searcher(thread).first_feature = feature;
  }
}

void RankedSplitter::choose_ways() {
  const Strategy strategy = plan_.resources.strategy;
  const bool subtracts =
      plan_.ranked.histogram_bytes != 0 && (strategy == Strategy::automatic || strategy == Strategy::count);
  for (u32 feature = 0; feature < rows_.n_features; ++feature) {
    const RankedColumn& column = ranks_.column(feature);
    Way& way = ways_[feature] = {column.n_codes, column.key_of_first, Way::none, Way::none};
    any_missing_ = any_missing_ || column.has_missing();
    if (column.order != nullptr) {
      way.list = n_lists_++;
    } else if (subtracts && !column.categorical && column.n_codes > 1 && column.n_codes <= max_histogram_codes &&
               (u64{histogram_bins_} + column.n_codes) * quad_bytes * 2 <= plan_.ranked.histogram_bytes) {
      way.histogram = histogram_bins_;
      histogram_bins_ += column.n_codes;
      ++histogram_features_;
    }
  }
  if (histogram_bins_ == 0) return;
  // Counting a few features of a row takes less time than passing the row to another core's cache.
  constexpr u32 least_shared_features = 16;
  if (histogram_features_ == rows_.n_features && histogram_features_ < least_shared_features) workers_ = nullptr;
  // A packed bin has one count, for both the weight and the rows.
  const Parameters& p = plan_.parameters;
  const bool light = rows_drawn(p.max_samples, n_rows_) <= max_packed_weight && search_.min_leaf_rows == 1;
  packs_ = samples_.weights == nullptr && (!p.bootstrap || light);
  n_histograms_ =
      static_cast<u32>(lesser<u64>(plan_.ranked.histogram_bytes / quad_bytes / histogram_bins_, max_histograms));
}

void RankedSplitter::find_columns() {
  const u32 features = rows_.n_features;
  for (u32 feature = 0; feature < features; ++feature) {
    if (ranks_.column(feature).width != rows_.width) return;
  }
  if (features == 1) return;
  rows_.columns = ranks_.column(0).codes;
  const auto* second = static_cast<const u8*>(ranks_.column(1).codes);
  rows_.column_stride = static_cast<std::size_t>(second - static_cast<const u8*>(rows_.columns)) / rows_.width;
  const u64 drawn = plan_.extent.features_drawn;
  const u64 lines_a_row = lesser(drawn, u64{features} * rows_.width / cache_line + 1);
  if (drawn < features)
    rows_.by_column_above = static_cast<u32>(drawn * n_rows_ * rows_.width / cache_line / lines_a_row / 2);
}

void RankedSplitter::order_by_class(const Dataset& data) {
  u32* starts = slot_labels_;
  for (u32 label = 0; label <= data.n_classes; ++label) starts[label] = 0;
  for (u32 row = 0; row < n_rows_; ++row) {
    labels_[row] = data.targets.at<u16>(row);
    ++starts[labels_[row] + 1];
  }
  for (u32 label = 0; label < data.n_classes; ++label) starts[label + 1] += starts[label];
  for (u32 row = 0; row < n_rows_; ++row) by_class_[starts[labels_[row]]++] = row;
}

void RankedSplitter::plant(u32 rows, Node& root) {
  const u32* counts = samples_.entries;
  const u32 row_bits = samples_.row_bits;
  const auto compact = [&](u32* out, auto row_at) {
    u32 size = 0;
    for (u32 i = 0; i < rows; ++i) {
      const u32 row = row_at(i);
      const u32 count = counts[row];
      out[size] = count << row_bits | row;
      size += count != 0 ? 1 : 0;
    }
    return size;
  };
  if (search_.sums.of_classes) {
    root.end = compact(spill_, [order = by_class_](u32 i) { return order[i]; });
    __builtin_memcpy(samples_.entries, spill_, std::size_t{root.end} * 4);
  } else {
    root.end = compact(samples_.entries, [](u32 i) { return i; });
  }
  free_histograms_ = n_histograms_ == 0 ? 0 : UINT64_MAX >> (64 - n_histograms_);
  root.presorted = n_lists_ != 0;
  if (root.presorted) plant_lists(rows, root);
}

void RankedSplitter::view(const Node& node) {
  rows_.entries = samples_.entries + node.begin;
  rows_.count = node.rows();
}

void RankedSplitter::load(Node& node, bool searching) {
  NodeSums& sums = search_.sums;
  view(node);
  sums.rows = node.rows();
  if (sums.of_classes) return load_classes(node);

  if (node.rescaled) release(node);
  const bool is_new = searching && node.histogram < 0 && take_histogram(node);
  const bool only_histogram = node.histogram >= 0 && histogram_features_ == rows_.n_features;
  if (!only_histogram || (is_new && !packs_)) load_records(node, sums.total);
  if (is_new) fill_histogram(histogram(node), nullptr);
  if (only_histogram) {
    // Any one feature's bins add up to the node.
    clear(sums.total, 1);
    const Quad* bins = histogram(node);
    if (vector_ != nullptr) vector_->add_up(bins, ways_[0].n_codes, sums.total);
    for (u32 bin = 0; vector_ == nullptr && bin < ways_[0].n_codes; ++bin) add(sums.total, bins + bin, 1);
  }
  sums.weight = words(sums.total)[weight_word];
}

void RankedSplitter::search_feature(Searcher& searcher, u32 feature, u32 order) const {
  const Node& node = *search_.node;
  const Way& way = ways_[feature];
  if (counts_rows_ && ranks_.column(feature).categorical) {
    plan_.parts.category_search->search(*this, samples_, searcher.scan, feature, order);
  } else if (search_.random && way.key_of_first != missing_key) {
    searcher.search_random(feature, order, ranks_.column(feature));
  } else if (search_.random) {
    plan_.parts.numeric_search->search(*this, samples_, searcher.scan, feature, order);
  } else if (node.histogram >= 0 && way.histogram != Way::none) {
    searcher.scan_bins(feature, order, histogram(node) + way.histogram);
  } else if (node.presorted && way.list != Way::none) {
    searcher.scan_sorted(feature, order, list(way.list) + node.begin);
  } else {
    searcher.search(feature, order);
  }
}

void RankedSplitter::search(const FeatureDraw& draw, u32 first) {
  if (first == 0 && searcher(0).is_tiny() && searcher(0).search_tiny(draw, any_missing_)) return;
  const bool only_scans = search_.node->histogram >= 0 && histogram_features_ == rows_.n_features;
  const u64 work = only_scans ? 2 * histogram_bins_ : u64{rows_.count} * (draw.size() - first);
  const u32 used = share(work, [&](u32 thread, u32 threads) {
    Searcher& own = searcher(thread);
    if (thread != 0) own.scan.start_node();
    const auto start = [&](u32 of) {
      return draw.takes_all() ? share_start(of, threads)
                              : first + static_cast<u32>(u64{draw.size() - first} * of / threads);
    };
    for (u32 i = start(thread), end = start(thread + 1); i < end; ++i)
      search_feature(own, draw.feature(i), draw.order(i));
    own.finish();
  });
  for (u32 thread = 1; thread < used; ++thread) scan_->merge(searcher(thread).scan.best);
}

void RankedSplitter::load_keys(u32 feature, u32 first, u32 count, u32* keys) const {
  const u32 start = first - search_.node->begin;
  const u32 key_of_first = ways_[feature].key_of_first;
  rows_.visit([=](const auto& row) {
    for (u32 i = 0; i < count; ++i) keys[i] = row(start + i)[feature] + key_of_first;
  });
}

void RankedSplitter::add_rows(u32 first, u32 count, const u32* bin_of, Quad* bins) const {
  const u32 start = first - search_.node->begin;
  const NodeRows rows = rows_;
  const NodeSums sums = search_.sums;
  for (u32 i = 0; i < count; ++i) rows.add_to(bins + std::size_t{bin_of[i]} * sums.quads, start + i, sums);
}

}  // namespace sapwood::detail
