// The queue of leaves, pruning, and writing.
#include "sapwood/train/tree/best_first.hpp"

#include "base/heap.hpp"

namespace sapwood::detail {

BestFirst::BestFirst(const Setup& setup, const Arrays& arrays, Grower* grower)
    : parameters_(setup.parameters), grower_(*grower), nodes_(arrays.nodes), queue_(arrays.queue) {}

void BestFirst::start() {
  nodes_[0].left = 0;
  grower_.init_root(nodes_[0].node);
  made_ = 1;
  searched_ = queued_ = 0;
  writing_ = replaying_ = false;
}

bool BestFirst::step() {
  if (writing_) return write_next();
  if (is_full() || (searched_ == made_ && queued_ == 0)) {
    start_writing();
  } else if (searched_ < made_) {
    search_next();
  } else {
    split_best();
  }
  return true;
}

/// For the queue, which is a heap. Of equal gains, the older node's counts as the greater.
auto BestFirst::less() const {
  return [this](u32 i, u32 j) {
    const double a = nodes_[queue_[i]].decision.gain;
    const double b = nodes_[queue_[j]].decision.gain;
    return a != b ? a < b : queue_[i] > queue_[j];
  };
}
auto BestFirst::swap() const {
  return [this](u32 i, u32 j) { exchange(queue_[i], queue_[j]); };
}

void BestFirst::search_next() {
  GrownNode& grown = nodes_[searched_];
  if (const Cut* cut = grower_.find_split(grown.node, grown.decision)) {
    grown.cut = *cut;
    queue_[queued_] = searched_;
    sift_up(queued_++, less(), swap());
  } else {
    grower_.release(grown.node);
  }
  ++searched_;
}

void BestFirst::split_best() {
  GrownNode& grown = nodes_[queue_[0]];
  queue_[0] = queue_[--queued_];
  sift_down(0, queued_, less(), swap());
  grown.left = made_;
  made_ += 2;
  GrownNode* children = nodes_ + grown.left;
  children[0].left = children[1].left = 0;
  grower_.split(grown.node, grown.cut, children[0].node, children[1].node, is_full());
}

/// Minimal cost-complexity pruning: a split stays if it and the splits kept below it gain more than alpha each.
/// Children come after their parents, so one pass backwards settles all. Returns whether any split went.
bool BestFirst::prune(double alpha) {
  bool pruned = false;
  for (u32 i = made_; i-- > 0;) {
    GrownNode& grown = nodes_[i];
    double& surplus = grown.decision.gain;
    if (grown.left != 0) {
      surplus += nodes_[grown.left].decision.gain + nodes_[grown.left + 1].decision.gain - alpha;
      if (surplus > 0) continue;
      pruned = true;
    }
    surplus = 0;
    grown.left = 0;
  }
  return pruned;
}

void BestFirst::start_writing() {
  // The splits under a pruned node have rescaled its rows. Making the kept cuts again brings them back as they were.
  const double alpha = parameters_.ccp_alpha;
  replaying_ = alpha > 0 && prune(alpha);
  if (replaying_) grower_.init_root(nodes_[0].node);
  writing_ = true;
  queue_[0] = 0;
  queued_ = 1;
}

/// The queue is now a stack.
bool BestFirst::write_next() {
  GrownNode& grown = nodes_[queue_[--queued_]];
  if (grown.left == 0 || replaying_) grower_.load_node(grown.node, false);
  if (grown.left == 0) {
    grower_.write_leaf(grown.node);
    return queued_ > 0;
  }
  GrownNode* children = nodes_ + grown.left;
  if (replaying_) grower_.split(grown.node, grown.cut, children[0].node, children[1].node, true);
  children[0].node.number = grower_.write_split(grown.node.number, grown.cut, grown.decision);
  children[1].node.number = children[0].node.number + 1;
  queue_[queued_++] = grown.left + 1;
  queue_[queued_++] = grown.left;
  return true;
}

}  // namespace sapwood::detail
