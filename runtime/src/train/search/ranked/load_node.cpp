// Gathers what a node's rows add to the sums, side by side, once for all its features.
#include "sapwood/train/search/ranked/ranked_splitter.hpp"

namespace sapwood::detail {

/// For a node of long runs of each class: their ends are found by bisection, and each is a loop that vectorises.
u32 RankedSplitter::load_class_runs(const Node& node) {
  auto* class_rows = shared_.class_rows;
  u32 slot = 0;
  for (u32 begin = node.begin; begin < node.end; ++slot) {
    const u32 label = shared_.slot_labels[slot] = shared_.labels[samples_.row(begin)];
    u32 last = begin;
    for (u32 size = node.end - begin; size > 1; size -= size / 2) {
      last += shared_.labels[samples_.row(last + size / 2)] == label ? size / 2 : 0;
    }
    u32 total = 0;
    samples_.for_each(begin, last + 1,
                      [&total, slot, out = class_rows + (begin - node.begin)](std::size_t i, u32 /*row*/, u32 weight) {
                        out[i] = {slot, weight};
                        total += weight;
                      });
    words(search_.sums.total)[slot] = total;
    begin = last + 1;
  }
  return slot;
}

/// Each row overwrites its slot's label and running weight, so the loop has no branch and reads nothing that it wrote.
u32 RankedSplitter::load_class_rows(const Node& node) {
  SumWord* weights = words(search_.sums.total);
  u32 slot = 0;
  u32 running = 0;
  u32 last = shared_.labels[samples_.row(node.begin)];
  samples_.for_each(node.begin, node.end,
                    [&, labels = shared_.labels, slot_labels = shared_.slot_labels, out = shared_.class_rows](
                        std::size_t i, u32 row, u32 weight) {
                      const u32 label = labels[row];
                      slot += label != last ? 1 : 0;
                      out[i] = {slot, weight};
                      weights[slot] = running += weight;
                      slot_labels[slot] = last = label;
                    });
  for (u32 k = 0, before = 0; k <= slot; ++k) {
    weights[k] -= before;
    before += weights[k];
  }
  return slot + 1;
}

void RankedSplitter::load_classes(const Node& node) {
  NodeSums& sums = search_.sums;
  const u32 first_label = shared_.labels[samples_.row(node.begin)];
  const u32 most_classes = shared_.labels[samples_.row(node.end - 1)] - first_label + 1;
  sums.values = most_classes == 1 || node.rows() > 24 * most_classes ? load_class_runs(node) : load_class_rows(node);
  sums.weight = weight_of(sums, sums.total);
  sums.labels = shared_.slot_labels;
  sums.rows_word = counts_rows_ ? sums.values : 0;
  sums.blocks = (sums.values + (counts_rows_ ? 4 : 3)) / 4;
}

/// No search touches a row's target, nor a presorted list its codes, so a subtree would otherwise wait for each in
/// turn.
void RankedSplitter::prefetch(const Node& node) const {
  const std::size_t row_bytes = std::size_t{rows_.n_features} * rows_.width;
  samples_.targets.visit([&](const auto* targets) {
    for (u32 i = node.begin; i < node.end; ++i) {
      const u8* codes = static_cast<const u8*>(rows_.codes) + samples_.row(i) * row_bytes;
      if (node.presorted) {
        __builtin_prefetch(codes, 0, 2);
        __builtin_prefetch(codes + row_bytes - 1, 0, 2);
      }
      __builtin_prefetch(targets + samples_.row(i) * samples_.targets.row_stride, 0, 2);
    }
  });
}

void RankedSplitter::load_records(const Node& node, Block* total) {
  const u32 outputs = search_.sums.values;
  const u32 blocks = search_.sums.blocks;
  auto* records = shared_.records;
  const i32* quantised = samples_.quantised;
  if (outputs == 1) {
    i64 sum = 0;
    u32 total_weight = 0;
    samples_.for_each(node.begin, node.end, [&](std::size_t i, u32 row, u32 weight) {
      const i64 product = i64{weight} * quantised[row];
      records[i].lanes = BlockLanes{static_cast<u64>(product), u64{1} << 32 | weight};
      sum += product;
      total_weight += weight;
    });
    *total = {{static_cast<u64>(sum), u64{node.rows()} << 32 | total_weight}};
    return;
  }
  clear(total, blocks);
  samples_.for_each(node.begin, node.end, [&](std::size_t i, std::size_t row, u32 weight) {
    Block* record = records + i * blocks;
    record[blocks - 1].half[1] = 0;
    record->half[1] = u64{1} << 32 | weight;
    for (u32 output = 0; output < outputs; ++output)
      output_sum(record, output) = i64{weight} * quantised[row * outputs + output];
    add(total, record, blocks);
  });
}

}  // namespace sapwood::detail
