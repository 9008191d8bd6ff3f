// One thread's search of some of a node's features, by whichever strategy is cheapest for each.
#pragma once

#include "ranked/count_rows.hpp"
#include "split/cut_scan.hpp"
#include "split/feature_draw.hpp"

namespace sapwood::detail {

class Searcher {
 public:
  /// `block` is the start of this thread's memory, where this object itself lies.
  Searcher(unsigned char* block, const SearcherLayout& at, u32 record_quads, const Search& search, const NodeRows& rows,
           const Way* ways, const Kernels* vector, Strategy strategy);

  /// Counts or sorts the feature's codes. A count may be put off until finish().
  void search(u32 feature, u32 order);
  void finish();

  /// The random splitter's cut, of a feature that has no missing values.
  void search_random(u32 feature, u32 order, const RankedColumn& column);

  /// Scans bins that have been filled, and leaves them as they are.
  void scan_bins(u32 feature, u32 order, const Quad* bins);
  /// Scans the node's positions in order of the feature's codes.
  void scan_sorted(u32 feature, u32 order, const u32* positions);

  /// Whether search_tiny() takes nodes like the loaded one, and the most rows that it ever does.
  [[nodiscard]] bool is_tiny() const;
  [[nodiscard]] u32 tiny_rows() const { return tiny_rows_; }
  /// Searches all the drawn features at once. Returns false, having done nothing, if one has a missing value.
  bool search_tiny(const FeatureDraw& draw, bool may_be_missing);
  void allow_tiny(bool allowed);

  /// Room for a word for each row, between searches.
  [[nodiscard]] u32* spare() const { return order_; }

  CutScan scan;
  u32 first_feature = 0;

 private:
  /// Where most bins will be empty, those that are used get marked, and the marks are scanned instead.
  [[nodiscard]] bool is_sparse(u32 feature) const { return ways_[feature].n_codes > greater<u32>(rows_.count / 2, 16); }
  void scan_marked(u32 feature, u32 order, u32 start);
  void sort_and_scan(u32 feature, u32 order);
  bool search_pair(const FeatureDraw& draw);
  template <class Keys>
  void feed_classes(const u32* positions, u32 count, const Keys& keys);
  template <class Key, class Sum, class Score>
  bool gather_tiny(const FeatureDraw& draw, bool may_be_missing, TinyNode<Key, Sum, Score>& node) const;
  template <class Key, class Sum, class Score>
  void choose_tiny(const FeatureDraw& draw, const TinyNode<Key, Sum, Score>& node);

  const NodeRows& rows_;
  const Way* ways_;
  const Kernels* vector_;
  u8* marks_;
  /// 0, 1, 2, ...
  u32* counting_;
  u64* pairs_;
  u32* order_;
  void* tiny_;
  /// The features that wait to be counted.
  CountBatch batch_;
  u32 orders_[max_batch];
  bool marking_ = false;
  u32 tiny_rows_ = 0;
  Strategy strategy_;
};

}  // namespace sapwood::detail
