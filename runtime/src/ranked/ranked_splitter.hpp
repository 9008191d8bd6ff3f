// The fast splitter. It works on rank codes, and keeps presorted lists and histograms from one node to the next.
#pragma once

#include "ranked/searcher.hpp"
#include "sapwood/ranks.hpp"
#include "sapwood/workers.hpp"
#include "split/node_splitter.hpp"

namespace sapwood::detail {

class RankedSplitter final : public KeyedSplitter {
 public:
  /// `start` is the first cache line of the workspace.
  RankedSplitter(const Plan& plan, const Dataset& data, const Ranks& ranks, const Samples& samples, Search& search,
                 const Kernels* vector, Workers* workers, unsigned char* start);

  void plant(u32 rows, Node& root) override;
  void load(Node& node, bool searching) override;
  void search(const FeatureDraw& draw, u32 first) override;
  void partition(Node& node, Cut& cut, Node& left, Node& right, bool deeper) override;
  void release(Node& node) override;

  void load_keys(u32 feature, u32 first, u32 count, u32* keys) const override;
  void add_rows(u32 first, u32 count, const u32* bin_of, Quad* bins) const override;
  [[nodiscard]] float value_of(u32 feature, u32 key) const override { return ranks_.column(feature).greatest_of(key); }

 private:
  void choose_ways();
  void find_columns();
  void divide_features();
  void warm(const Node& node) const;
  void order_by_class(const Dataset& data);
  void view(const Node& node);
  void load_classes(const Node& node);
  u32 load_class_runs(const Node& node);
  u32 load_class_rows(const Node& node);
  void load_records(const Node& node, Quad* total);
  void search_feature(Searcher& searcher, u32 feature, u32 order) const;

  u32 move_samples(const Node& node, const Cut& cut, bool record_moves);
  void set_threshold(Cut& cut) const;
  void plant_lists(u32 rows, const Node& root);
  void partition_lists(const Node& node);
  [[nodiscard]] u32* list(u32 index) const { return presorted_ + index * list_stride_; }

  [[nodiscard]] bool histogram_pays(const Node& node) const;
  [[nodiscard]] Quad* histogram(const Node& node) const;
  bool take_histogram(Node& node);
  [[nodiscard]] u32 batch_from(u32 first, u32 end, u32 most) const;
  void fill_batch(u32 first, u32 size, Quad* scratch, Quad* fresh, Quad* parent) const;
  void fill_histogram(Quad* fresh, Quad* parent);
  void pass_histogram_on(Node& node, Node& left, Node& right, bool deeper);

  [[nodiscard]] Searcher& searcher(u32 thread) const {
    return *reinterpret_cast<Searcher*>(searchers_ + thread * static_cast<std::size_t>(plan_.ranked.searcher.end));
  }

  /// The first of the features that are a thread's own, so that their lists and bins stay in its cache.
  [[nodiscard]] u32 share_start(u32 thread, u32 threads) const {
    return threads == 1 || thread == threads ? (thread == 0 ? 0 : rows_.n_features) : searcher(thread).first_feature;
  }

  /// Calls `job(thread, threads)` on every thread if `work`, in rows x features, is worth waking them, else on one.
  /// Returns how many.
  template <class Job>
  u32 share(u64 work, const Job& job) const {
    constexpr u64 least_work = 4096;
    if (workers_ == nullptr || work < least_work) {
      job(0U, 1U);
      return 1;
    }
    const auto on_thread = [&](u32 thread) { job(thread, plan_.ranked.threads); };
    workers_->run([](const void* call, u32 thread) { (*static_cast<decltype(&on_thread)>(call))(thread); }, &on_thread);
    return plan_.ranked.threads;
  }

  const Plan& plan_;
  const Ranks& ranks_;
  const Samples& samples_;
  Search& search_;
  const Kernels* vector_;
  Workers* workers_;
  NodeRows rows_;
  Way* ways_;
  unsigned char* searchers_;
  void* records_;
  u32* spill_;
  u32 n_rows_;
  bool any_missing_ = false;
  bool counts_rows_;

  // Classes. Samples stay in order of their labels, so that a node's classes are runs.
  u16* labels_;
  u32* by_class_;
  u32* slot_labels_;

  // Presorted lists hold positions within their node. A partition first notes where each position moves.
  u32* presorted_;
  u32* moves_;
  std::size_t list_stride_;
  u32 n_lists_ = 0;

  // Histograms, of the features that have a place in them.
  Quad* histograms_;
  u32 histogram_bins_ = 0;
  u32 histogram_features_ = 0;
  u32 n_histograms_ = 0;
  u64 free_histograms_ = 0;
  /// Whether they are counted with packed sums.
  bool packs_ = false;
};

}  // namespace sapwood::detail
