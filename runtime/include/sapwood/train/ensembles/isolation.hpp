// The isolation forest, in which a strange row reaches a leaf after few random cuts.
#pragma once

#include "sapwood/train/ensembles/embedding.hpp"

namespace sapwood::detail {

class Isolation : public Unsupervised {
 public:
  /// By row. The last two are for `contamination`, and otherwise null.
  struct Arrays {
    double* noise;
    double* path_sums;
    u32* order;
  };

  /// A tree is no deeper than a balanced tree of its rows.
  static constexpr u32 depth_for(u32 rows) { return bit_width(maximum<u32>(rows, 2) - 1); }
  static constexpr Code check(const Shape& /*shape*/, const Parameters& p) {
    return p.max_bins != 0 && !is_all(p.max_features) ? Code::bad_max_bins : Code::ok;
  }
  /// Here max_features is for a whole tree, and a node tries one of those.
  static constexpr void adjust(const Setup& /*setup*/, Extent& extent) {
    extent.features_drawn = 1;
    extent.depth = minimum(extent.depth, depth_for(extent.rows));
  }
  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    const u32 ranked = setup.parameters.contamination > 0 ? setup.shape.rows : 0;
    return {arena.take<double>(setup.shape.rows), arena.take<double>(ranked), arena.take<u32>(ranked)};
  }
  Isolation(const Setup& setup, const Arrays& arrays, const Context& context);

  Status prepare() override;
  Status finish_tree(NewTree tree) override;
  Status finish(Status ending) override;

 protected:
  [[nodiscard]] bool takes_part(u32 row) const { return !has_weights() || data_.weights.at<double>(row) > 0; }

  /// The rows that take part, and how many draws a tree makes among them.
  u32 candidates_ = 0;
  u32 drawn_ = 0;

 private:
  void draw_rows(u32* counts) override;
  u32 leaf_word(const Samples& samples, const Node& leaf, u32 word) override;

  double* path_sums_;
  u32* order_;
  /// A leaf's word for a path of the expected length.
  double one_ = 0;
};

/// A part of its own, so that only a plan with `bootstrap` links it.
class BootstrapIsolation final : public Isolation {
 public:
  BootstrapIsolation(const Setup& setup, const Arrays& arrays, const Context& context);

 private:
  void draw_rows(u32* counts) override;
};

inline constexpr EnsemblePart isolation_part{create<Ensemble, Isolation>, Fitted::noise, Isolation::check,
                                             Isolation::adjust};

}  // namespace sapwood::detail
