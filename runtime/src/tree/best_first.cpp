// Grows a whole tree in the workspace, always splitting the leaf that gains most, and then prunes it and writes it.
#include <new>

#include "tree/grower.hpp"

namespace sapwood::detail {
namespace {

struct Record {
  Node node;
  Cut cut;
  Decision decision;
  /// The record of its left child, which the right one follows; 0 for a leaf.
  u32 left = 0;
};

static_assert(sizeof(Record) <= recorded_node_bytes);

class BestFirst final : public Builder {
 public:
  BestFirst(Grower& grower, Record* records, u32* queue) : grower_(grower), records_(records), queue_(queue) {}

  void start() override {
    records_[0].left = 0;
    grower_.plant(records_[0].node);
    made_ = 1;
    searched_ = queued_ = 0;
    writing_ = replaying_ = false;
  }

  bool step() override {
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

 private:
  [[nodiscard]] bool is_full() const { return (made_ + 1) / 2 >= grower_.plan.parameters.max_leaf_nodes; }

  /// For the queue, which is a heap. Of equal gains, the older node's counts as the greater.
  [[nodiscard]] auto less() const {
    return [this](u32 i, u32 j) {
      const double a = records_[queue_[i]].decision.gain;
      const double b = records_[queue_[j]].decision.gain;
      return a != b ? a < b : queue_[i] > queue_[j];
    };
  }
  [[nodiscard]] auto swap() const {
    return [this](u32 i, u32 j) { exchange(queue_[i], queue_[j]); };
  }

  void search_next() {
    Record& record = records_[searched_];
    if (grower_.decide(record.node, record.decision)) {
      record.cut = grower_.splitter->best();
      queue_[queued_] = searched_;
      sift_up(queued_++, less(), swap());
    } else {
      grower_.splitter->release(record.node);
    }
    ++searched_;
  }

  void split_best() {
    Record& record = records_[queue_[0]];
    queue_[0] = queue_[--queued_];
    sift_down(0, queued_, less(), swap());
    record.left = made_;
    made_ += 2;
    Record* children = records_ + record.left;
    children[0].left = children[1].left = 0;
    grower_.split(record.node, record.cut, children[0].node, children[1].node, is_full());
  }

  /// Minimal cost-complexity pruning: a split stays if it and the splits kept below it gain more than alpha each.
  /// Children come after their parents, so one pass backwards settles all. Returns whether any split went.
  bool prune(double alpha) {
    bool pruned = false;
    for (u32 i = made_; i-- > 0;) {
      Record& record = records_[i];
      double& surplus = record.decision.gain;
      if (record.left != 0) {
        surplus += records_[record.left].decision.gain + records_[record.left + 1].decision.gain - alpha;
        if (surplus > 0) continue;
        pruned = true;
      }
      surplus = 0;
      record.left = 0;
    }
    return pruned;
  }

  void start_writing() {
    // The splits under a pruned node have rescaled its rows. Making the kept cuts again brings them back as they were.
    const double alpha = grower_.plan.parameters.ccp_alpha;
    replaying_ = alpha > 0 && prune(alpha);
    if (replaying_) grower_.plant(records_[0].node);
    writing_ = true;
    queue_[0] = 0;
    queued_ = 1;
  }

  /// The queue is now a stack.
  bool write_next() {
    Record& record = records_[queue_[--queued_]];
    if (record.left == 0 || replaying_) grower_.open(record.node, false);
    if (record.left == 0) {
      grower_.write_leaf(record.node);
      return queued_ > 0;
    }
    Record* children = records_ + record.left;
    if (replaying_) grower_.split(record.node, record.cut, children[0].node, children[1].node, true);
    children[0].node.number = grower_.write_split(record.node.number, record.cut, record.decision);
    children[1].node.number = children[0].node.number + 1;
    queue_[queued_++] = record.left + 1;
    queue_[queued_++] = record.left;
    return true;
  }

  Grower& grower_;
  Record* records_;
  u32* queue_;
  u32 made_ = 0;
  u32 searched_ = 0;
  u32 queued_ = 0;
  bool writing_ = false;
  bool replaying_ = false;
};

Builder* make(Grower& grower, unsigned char* workspace) {
  static_assert(sizeof(BestFirst) <= builder_bytes);
  const Layout& at = grower.plan.layout;
  return new (workspace + at.builder)
      BestFirst(grower, reinterpret_cast<Record*>(workspace + at.nodes), reinterpret_cast<u32*>(workspace + at.queue));
}

}  // namespace

const BuilderPart best_first_part{make};

}  // namespace sapwood::detail
