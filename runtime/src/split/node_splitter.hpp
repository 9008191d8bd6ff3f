// The splitter's role: to find one node's best cut and to partition its rows. It does not know when to stop.
#pragma once

#include "math/float_order.hpp"
#include "split/cut_scan.hpp"
#include "split/feature_draw.hpp"
#include "tree/samples.hpp"

namespace sapwood::detail {

/// The keys of the values that a feature has in a node. With none but missing values, least > greatest.
struct KeyRange {
  u32 least = UINT32_MAX;
  u32 greatest = 0;
  bool has_missing = false;

  [[nodiscard]] bool is_constant() const { return least > greatest || (least == greatest && !has_missing); }
};

/// Nothing here is called for a single row or cut.
class NodeSplitter {
 public:
  /// Turns Samples::entries, which holds a count for each of `rows` rows, into the root's samples.
  virtual void plant(u32 rows, Node& root) = 0;
  /// Fills in Search::sums. `searching` says whether search() may follow.
  virtual void load(Node& node, bool searching) = 0;
  /// Improves best() with the drawn features from number `first` on, in the loaded node.
  virtual void search(const FeatureDraw& draw, u32 first) = 0;
  /// Sets the children's rows, and the cut's threshold. `deeper` says whether the children may be searched.
  virtual void partition(Node& node, Cut& cut, Node& left, Node& right, bool deeper) = 0;
  /// Gives up what was kept for a node that has become a leaf.
  virtual void release(Node& node) = 0;
  /// Whether a feature has no cut in the loaded node.
  [[nodiscard]] virtual bool is_constant(u32 feature) const = 0;

  [[nodiscard]] CutScan& scan() const { return *scan_; }
  [[nodiscard]] Cut& best() const { return scan_->best; }

 protected:
  ~NodeSplitter() = default;

  CutScan* scan_ = nullptr;
};

/// A splitter that presents any feature as keys, and so can use every SearchPart.
class KeyedSplitter : public NodeSplitter {
 public:
  // The loaded node's rows, from position `first` of the samples, for the searches that both splitters share.
  virtual void load_keys(u32 feature, u32 first, u32 count, u32* keys) const = 0;
  /// Adds each row to the record of `bins` that `bin_of` names.
  virtual void add_rows(u32 first, u32 count, const u32* bin_of, Quad* bins) const = 0;
  /// The greatest value that a numeric feature's key stands for. Greater keys have greater values.
  [[nodiscard]] virtual float value_of(u32 feature, u32 key) const = 0;

  [[nodiscard]] bool is_constant(u32 feature) const final { return key_range(*scan_, feature).is_constant(); }
  [[nodiscard]] KeyRange key_range(const CutScan& scan, u32 feature) const;

  /// Adds each of the node's rows to bin `bin_of(its key)`.
  template <class BinOf>
  void fill_bins(const CutScan& scan, u32 feature, const BinOf& bin_of) const {
    const Node& node = *scan.search.node;
    u32* keys = scan.scratch.keys;
    for (u32 first = node.begin; first < node.end; first += scan.scratch.chunk) {
      const u32 count = lesser(scan.scratch.chunk, node.end - first);
      load_keys(feature, first, count, keys);
      for (u32 i = 0; i < count; ++i) keys[i] = bin_of(keys[i], i);
      add_rows(first, count, keys, scan.scratch.bins);
    }
  }

 protected:
  ~KeyedSplitter() = default;
};

/// One way to search one feature of the loaded node.
struct SearchPart {
  void (*search)(const KeyedSplitter& rows, const Samples& samples, CutScan& scan, u32 feature, u32 order);
};

}  // namespace sapwood::detail
