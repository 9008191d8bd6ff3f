// The splitter for a workspace that is too small for the ranked one. It keeps nothing from one node to the next, and
// reads a node's rows a chunk at a time into buffers, which take about a byte for each of the table's rows.
#pragma once

#include "sapwood/train/search/buffered/flag_search.hpp"
#include "sapwood/train/search/coarse/coarse_search.hpp"
#include "sapwood/train/search/node_splitter.hpp"

namespace sapwood::detail {

class BufferedSplitter final : public KeyedSplitter {
 public:
  struct Arrays {
    NodeArrays node;
    Scratch scratch;
    CoarseSearch::Arrays coarse;
    /// By feature. A column is surveyed when it is first searched.
    KeySurvey* surveys;
    u32* labels;
    u32* keys;
    FlagSearch::Flag* flags;
  };

  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) {
    const Extent& e = setup.extent;
    const u32 window = maximum(RowChunk::capacity, e.rows / 16);
    const u32 bin_blocks = minimum<u32>(maximum<u32>(e.rows / 16, 1024), 8192);
    Arrays arrays{lay_out_node(arena, setup),
                  CoarseSearch::lay_out_scratch(arena, e, FlagSearch::capacity, bin_blocks),
                  CoarseSearch::lay_out(arena, setup, window),
                  arena.take<KeySurvey>(setup.shape.features),
                  arena.take<u32>(e.of_classes ? e.values : 0),
                  arena.take<u32>(RowChunk::capacity + max_lanes),
                  FlagSearch::lay_out(arena, setup)};
    arrays.coarse.pairs = arena.take<Pair>(u64{2} * window);
    return arrays;
  }
  BufferedSplitter(const Setup& setup, const Arrays& arrays, const Context& context);

  Status prepare(u32 step) override;
  void init_root(Node& root) override;
  void load_node(Node& node, bool searching) override;
  void partition(Node& node, Cut& cut, Node& left, Node& right, bool deeper) override;

  void load_keys(u32 feature, u32 first, u32 count, u32* keys) const override;
  void add_rows(u32 first, u32 count, const u32* bin_of, Block* bins) const override;
  [[nodiscard]] float value_of(u32 feature, u32 key) const override;

 private:
  void search(const FeatureDraw& draw, u32 first) override;
  [[nodiscard]] KeyReader reader_of(u32 feature) const;
  const KeySurvey& survey_of(u32 feature);
  void search_numbers(u32 feature, u32 order);
  /// Into Arrays::keys.
  void read_keys(u32 feature, const u32* entries, u32 count) const;
  template <class GoesLeft>
  u32 move_entries(const Node& node, u32 feature, GoesLeft goes_left) const;

  const Kernels& kernels_;
  const Arrays arrays_;
  CutScan own_scan_;
  mutable CoarseSearch coarse_;
  FlagSearch flags_;
};

}  // namespace sapwood::detail
