// Histograms that outlive their node's search: a larger child's is its parent's less its sibling's, so only the
// smaller child's rows are counted. The sums are integers, so that is exact.
#include "ranked/ranked_splitter.hpp"

namespace sapwood::detail {

// A histogram is scanned whole, empty bins too. Below about half a row a bin, counting afresh is cheaper.
bool RankedSplitter::histogram_pays(const Node& node) const {
  return node.rows() > max_tiny_rows && u64{node.rows()} * histogram_features_ * 2 >= histogram_bins_;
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

/// Counts the viewed rows into `fresh`, and takes them off `parent`. Either may be null. Without `fresh`, the records
/// have been negated.
void RankedSplitter::fill_histogram(Quad* fresh, Quad* parent) {
  const u64 work = u64{rows_.count} * histogram_features_ + (fresh != nullptr ? histogram_bins_ : 0);
  share(work, [&](u32 thread, u32 threads) {
    CountBatch batch;
    const auto flush = [&] {
      count_rows(rows_, search_.sums, batch, fresh != nullptr ? fresh : parent, nullptr);
      for (u32 i = 0; fresh != nullptr && parent != nullptr && i < batch.size; ++i) {
        const u32 end = batch.starts[i] + ways_[batch.features[i]].n_codes;
        for (u32 bin = batch.starts[i]; bin < end; ++bin) lanes(parent[bin]) -= lanes(fresh[bin]);
      }
      batch.size = 0;
    };
    // Batches of even size, since a lone feature's additions wait for each other.
    const u32 own = (histogram_features_ + threads - 1) / threads;
    const u32 batches = (own + CountBatch::capacity - 1) / CountBatch::capacity;
    const u32 batch_size = (own + batches - 1) / batches;
    for (u32 feature = thread; feature < rows_.n_features; feature += threads) {
      const Way& way = ways_[feature];
      if (way.histogram == Way::none) continue;
      if (fresh != nullptr) clear_all(fresh + way.histogram, way.n_codes);
      batch.features[batch.size] = feature;
      batch.starts[batch.size++] = way.histogram;
      if (batch.size == batch_size) flush();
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
  if (take_histogram(smaller)) return fill_histogram(histogram(smaller), histogram(larger));
  auto* records = static_cast<Quad*>(records_);
  for (u32 i = 0; i < smaller.rows(); ++i) lanes(records[i]) = -lanes(records[i]);
  fill_histogram(nullptr, histogram(larger));
}

}  // namespace sapwood::detail
