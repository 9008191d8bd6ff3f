// The loops copy what they read, since a store to a record could otherwise change it.
#include "sapwood/train/search/coarse/row_chunk.hpp"

namespace sapwood::detail {
namespace {

template <class Cell>
u32 label_of_cell(Cell cell) {
  return static_cast<u32>(cell);  // NOLINT(bugprone-signed-char-misuse): labels were checked to be at least 0
}

}  // namespace

/// Calls `visit(position, row, weight)`.
template <class Visit>
[[gnu::always_inline]] inline void RowChunk::for_each(const u32* entries, u32 count, Visit visit) const {
  Samples some = samples_;
  some.entries = const_cast<u32*>(entries);
  some.for_each(0, count, visit);
}

void RowChunk::add_up_classes(const Node& node, NodeSums& sums, u32* labels) {
  const u32 classes = arrays_.classes;
  u32* weight_of_class = arrays_.slot_of;
  for (u32 label = 0; label < classes; ++label) weight_of_class[label] = 0;
  samples_.targets.visit([&, stride = samples_.targets.row_stride](const auto* targets) {
    samples_.for_each(node.begin, node.end, [=](std::size_t /*i*/, u32 row, u32 weight) {
      weight_of_class[label_of_cell(targets[row * stride])] += weight;
    });
  });
  clear(sums.total, record_blocks(true, classes));
  sums.values = 0;
  for (u32 label = 0; label < classes; ++label) {
    if (weight_of_class[label] == 0) continue;
    labels[sums.values] = label;
    words(sums.total)[sums.values++] = weight_of_class[label];
  }
  const bool counts_rows = sums.rows_word != 0;
  sums.labels = labels;
  sums.rows_word = counts_rows ? sums.values : 0;
  sums.blocks = (sums.values + (counts_rows ? 4 : 3)) / 4;
}

void RowChunk::add_up(const Node& node, NodeSums& sums, u32* labels) {
  if (sums.of_classes) {
    add_up_classes(node, sums, labels);
  } else {
    const std::size_t outputs = sums.values;
    clear(sums.total, sums.blocks);
    for (u32 output = 0; output < outputs; ++output) {
      i64 sum = 0;
      u32 total_weight = 0;
      samples_.for_each(node.begin, node.end,
                        [&, quantised = samples_.quantised + output](std::size_t /*i*/, u32 row, u32 weight) {
                          sum += i64{weight} * quantised[row * outputs];
                          total_weight += weight;
                        });
      output_sum(sums.total, output) = sum;
      words(sums.total)[weight_word] = total_weight;
    }
    words(sums.total)[output_rows_word] = node.rows();
  }
  sums.rows = node.rows();
  sums.weight = weight_of(sums, sums.total);
}

void RowChunk::start_node() {
  if (sums_.of_classes) {
    for (u32 slot = 0; slot < sums_.values; ++slot) arrays_.slot_of[sums_.labels[slot]] = slot;
    return;
  }
  const i64 total = output_sum(sums_.total, 0);
  const i64 weight = sums_.weight;
  pivot_ = least_ = greatest_ = static_cast<i32>(total / weight - (total % weight < 0 ? 1 : 0));
}

void RowChunk::find_spread(const Node& node) {
  i32 least = least_;
  i32 greatest = greatest_;
  samples_.for_each(node.begin, node.end,
                    [&, quantised = samples_.quantised](std::size_t /*i*/, u32 row, u32 /*weight*/) {
                      least = minimum(least, quantised[row]);
                      greatest = maximum(greatest, quantised[row]);
                    });
  least_ = least;
  greatest_ = greatest;
}

void RowChunk::load_one_output(const u32* entries) {
  i32 least = least_;
  i32 greatest = greatest_;
  for_each(entries, count_,
           [&, pivot = pivot_, quantised = samples_.quantised, records = arrays_.records, sides = arrays_.slots](
               std::size_t i, u32 row, u32 weight) {
             const i32 target = quantised[row];
             records[i].half[0] = static_cast<u64>(i64{weight} * target);
             records[i].half[1] = u64{1} << 32 | weight;
             sides[i] = target > pivot ? 1 : 0;
             least = minimum(least, target);
             greatest = maximum(greatest, target);
           });
  least_ = least;
  greatest_ = greatest;
}

void RowChunk::load_outputs(const u32* entries) {
  const u32 outputs = sums_.values;
  const std::size_t blocks = sums_.blocks;
  for_each(entries, count_, [&](std::size_t i, std::size_t row, u32 weight) {
    Block* record = arrays_.records + i * blocks;
    record[blocks - 1].half[1] = 0;
    record->half[1] = u64{1} << 32 | weight;
    for (u32 output = 0; output < outputs; ++output) {
      output_sum(record, output) = i64{weight} * samples_.quantised[row * outputs + output];
    }
  });
}

void RowChunk::load(const u32* entries, u32 count) {
  count_ = count;
  if (!sums_.of_classes) return sums_.values == 1 ? load_one_output(entries) : load_outputs(entries);
  samples_.targets.visit([&, stride = samples_.targets.row_stride](const auto* targets) {
    for_each(entries, count, [=, to = arrays_](std::size_t i, u32 row, u32 weight) {
      to.slots[i] = to.slot_of[label_of_cell(targets[row * stride])];
      to.weights[i] = weight;
    });
  });
}

const Block* RowChunk::records(Block* room) const {
  if (!sums_.of_classes) return arrays_.records;
  Block counted{};
  if (sums_.rows_word != 0) words(&counted)[sums_.rows_word] = 1;
  for (u32 i = 0; i < count_; ++i) {
    room[i] = counted;
    words(room + i)[arrays_.slots[i]] = arrays_.weights[i];
  }
  return room;
}

void RowChunk::add_to(const u32* bin_of, Block* bins) const {
  const Arrays rows = arrays_;
  const std::size_t count = count_;
  const u32 blocks = sums_.blocks;
  if (!sums_.of_classes) {
    if (blocks == 1) {
      for (std::size_t i = 0; i < count; ++i) bins[bin_of[i]].lanes += rows.records[i].lanes;
    } else {
      for (std::size_t i = 0; i < count; ++i)
        add(bins + std::size_t{bin_of[i]} * blocks, rows.records + i * blocks, blocks);
    }
    return;
  }
  const std::size_t record_words = std::size_t{4} * blocks;
  SumWord* first = words(bins);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) first[bin_of[i] * record_words + rows.slots[i]] += rows.weights[i];
  if (sums_.rows_word == 0) return;
  first += sums_.rows_word;
  for (std::size_t i = 0; i < count; ++i) ++first[bin_of[i] * record_words];
}

void RowChunk::add_by_side(const u32* bin_of, Block* bins) const {
  const Arrays rows = arrays_;
  const std::size_t count = count_;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) bins[2 * bin_of[i] + rows.slots[i]].lanes += rows.records[i].lanes;
}

}  // namespace sapwood::detail
