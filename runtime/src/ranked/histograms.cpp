// Histograms that outlive their node's search: a larger child's is its parent's less its sibling's, so only the
// smaller child's rows are counted. The sums are integers, so that is exact.
#include "ranked/ranked_splitter.hpp"

namespace sapwood::detail {

namespace {

void hand_over(Quad* counted, const Way way, Quad* fresh, Quad* parent) {
  if (fresh != nullptr) __builtin_memcpy(fresh + way.histogram, counted, way.n_codes * sizeof(Quad));
  if (parent != nullptr) {
#pragma GCC unroll 4
    for (std::size_t bin = 0; bin < way.n_codes; ++bin) lanes(parent[way.histogram + bin]) -= lanes(counted[bin]);
  }
  clear_all(counted, way.n_codes);
}

}  // namespace

// A histogram is scanned whole, empty bins too. Below about a row a bin, counting afresh is cheaper.
bool RankedSplitter::histogram_pays(const Node& node) const {
  return node.rows() > max_tiny_rows && u64{node.rows()} * histogram_features_ >= histogram_bins_;
}

Quad* RankedSplitter::histogram(const Node& node) const {
  return histograms_ + static_cast<std::size_t>(node.histogram) * histogram_bins_;
}

bool RankedSplitter::take_histogram(Node& node) {
  if (free_histograms_ == 0 || !histogram_pays(node)) return false;
  node.histogram = static_cast<std::int8_t>(__builtin_ctzll(free_histograms_));
  free_histograms_ &= free_histograms_ - 1;
  return true;
}

void RankedSplitter::release(Node& node) {
  if (node.histogram >= 0) free_histograms_ |= u64{1} << node.histogram;
  node.histogram = -1;
}

/// Counts the viewed rows into `fresh`, and takes them off `parent`. Either may be null.
void RankedSplitter::fill_histogram(Quad* fresh, Quad* parent) {
  share(u64{rows_.count} * histogram_features_ + histogram_bins_, [&](u32 thread, u32 threads) {
    Quad* scratch = searcher(thread).scan.scratch.bins;
    CountBatch batch;
    const auto flush = [&] {
      count_rows(rows_, search_.sums, batch, scratch, nullptr);
      for (u32 i = 0; i < batch.size; ++i) {
        hand_over(scratch + std::size_t{i} * batch_spacing, ways_[batch.features[i]], fresh, parent);
      }
      batch.size = 0;
    };
    const u32 batch_size = even_batch_size((histogram_features_ + threads - 1) / threads);
    for (u32 feature = thread; feature < rows_.n_features; feature += threads) {
      if (ways_[feature].histogram == Way::none) continue;
      batch.features[batch.size++] = feature;
      if (batch.size == batch_size || ways_[feature].n_codes > batch_spacing) flush();
    }
    if (batch.size != 0) flush();
  });
}

void RankedSplitter::pass_histogram_on(Node& node, Node& left, Node& right, bool deeper) {
  Node& smaller = left.rows() <= right.rows() ? left : right;
  Node& larger = left.rows() <= right.rows() ? right : left;
  node.histogram = smaller.histogram = -1;
  if (!deeper || !histogram_pays(larger)) return release(larger);

  view(smaller);
  Quad total;
  load_records(smaller, &total);
  fill_histogram(take_histogram(smaller) ? histogram(smaller) : nullptr, histogram(larger));
}

}  // namespace sapwood::detail
