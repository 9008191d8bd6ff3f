// Counts a node's classes by a feature's value, a window of values at a time.
#include "sapwood/train/search/in_place/byte_splitter.hpp"

#include "train/search/feature_draw.hpp"

namespace sapwood::detail {

ByteSplitter::ByteSplitter(const Setup& setup, const Arrays& arrays, const Context& context)
    : NodeSplitter(setup, arrays.node, context),
      slot_of_(arrays.slot_of),
      label_of_(arrays.label_of),
      flip_(data_.features.element == Element::int8 ? 128 : 0),
      own_scan_(search_, arrays.scratch) {
  scan_ = &own_scan_;
}

// The loops over rows test at their ends, since -Os does not turn them round. No node is empty.

struct ByteSplitter::Column {
  const u8* values;
  std::size_t stride;
  u32 row_mask;

  [[nodiscard, gnu::always_inline]] u32 byte_of(u32 entry) const { return values[(entry & row_mask) * stride]; }
};

[[gnu::always_inline]] inline ByteSplitter::Column ByteSplitter::column_of(u32 feature) const {
  return {static_cast<const u8*>(data_.features.data) + feature * data_.features.column_stride,
          data_.features.row_stride, samples_.row_mask};
}

[[gnu::always_inline]] inline ByteSplitter::Column ByteSplitter::labels() const {
  return {static_cast<const u8*>(samples_.targets.data), samples_.targets.row_stride, samples_.row_mask};
}

KeyRange ByteSplitter::range_of(u32 feature) const {
  const Column column = column_of(feature);
  const u32* entry = begin_;
  u32 least = column.byte_of(*entry) ^ flip_;
  u32 span = 0;
  do {
    // Few rows widen the range, and one comparison lets the others pass.
    const u32 key = column.byte_of(*entry) ^ flip_;
    if (__builtin_expect(key - least > span, 0)) {
      span = key > least ? key - least : span + (least - key);
      least = minimum(least, key);
    }
  } while (++entry != end_);
  return {least, least + span};
}

bool ByteSplitter::is_constant(u32 feature) const {
  const KeyRange range = range_of(feature);
  return range.least == range.greatest;
}

/// Records get a word only for each class that the node has, which makes every later loop shorter.
void ByteSplitter::load_node(Node& node, bool /*searching*/) {
  begin_ = samples_.entries + node.begin;
  end_ = samples_.entries + node.end;
  SumWord* total = words(search_.sums.total);
  clear(search_.sums.total, setup_.extent.record_blocks);
  const Samples samples = samples_;
  const Column label_of = labels();
  for (u32 i = node.begin, end = node.end; i != end; ++i)
    total[label_of.byte_of(samples.entries[i])] += samples.weight(i);
  u32 slots = 0;
  search_.sums.weight = 0;
  for (u32 label = 0; label < setup_.extent.values; ++label) {
    if (total[label] == 0) continue;
    slot_of_[label] = static_cast<u8>(slots);
    label_of_[slots] = label;
    search_.sums.weight += total[label];
    total[slots++] = total[label];
  }
  search_.sums.labels = label_of_;
  search_.sums.values = search_.sums.rows_word = slots;
  search_.sums.blocks = slots / 4 + 1;
  search_.sums.rows = node.rows();
}

template <class WeightOf>
void ByteSplitter::add_rows_with(u32 feature, u32 first_key, u32 width, Block* bins, WeightOf weight_of) const {
  const Column column = column_of(feature);
  const Column label = labels();
  const u8* slots = slot_of_;
  const u32 first_byte = first_key ^ flip_;
  const u32 record_bytes = search_.sums.blocks * u32{sizeof(Block)};
  const u32 rows_word = search_.sums.rows_word;
  const u32* next = begin_;
  const u32* end = end_;
  do {
    const u32 entry = *next++;
    const u32 bin = (column.byte_of(entry) - first_byte) & 0xFF;
    if (bin >= width) continue;
    auto* record = reinterpret_cast<SumWord*>(reinterpret_cast<u8*>(bins) + bin * record_bytes);
    record[slots[label.byte_of(entry)]] += weight_of(entry);
    ++record[rows_word];
  } while (next != end);
}

void ByteSplitter::add_rows(u32 feature, u32 first_key, u32 width, Block* bins) const {
  add_rows_with(feature, first_key, width, bins, [bits = samples_.row_bits](u32 entry) { return entry >> bits; });
}

WeightedByteSplitter::WeightedByteSplitter(const Setup& setup, const Arrays& arrays, const Context& context)
    : ByteSplitter(setup, arrays, context) {}

void WeightedByteSplitter::add_rows(u32 feature, u32 first_key, u32 width, Block* bins) const {
  if (samples_.weights == nullptr) return ByteSplitter::add_rows(feature, first_key, width, bins);
  add_rows_with(feature, first_key, width, bins,
                [weights = samples_.weights, mask = samples_.row_mask](u32 entry) { return weights[entry & mask]; });
}

/// The bins follow the first of the running sums.
void ByteSplitter::count(u32 feature, u32 first_key, u32 width) const {
  Block* bins = own_scan_.scratch.running + search_.sums.blocks;
  Block* end = bins + std::size_t{width} * search_.sums.blocks;
  do {
    (--end)->lanes = BlockLanes{};
    __asm__("");  // as in clear()
  } while (end != bins);
  add_rows(feature, first_key, width, bins);
}

/// Turns the bins that have rows into running sums, where they lie, and returns how many there are.
u32 ByteSplitter::accumulate(u32 first_key, u32 width) {
  const Scratch& scratch = own_scan_.scratch;
  const std::size_t record_words = std::size_t{4} * search_.sums.blocks;
  const u32 rows_word = search_.sums.rows_word;
  SumWord* below = words(scratch.running);
  const SumWord* bin = below;
  u32* keys = scratch.keys;
  u32 key = first_key;
  do {
    bin += record_words;
    const u32 rows = bin[rows_word];
    if (rows == 0) continue;
    *keys++ = key;
    SumWord* up_to = below + record_words;
    up_to[rows_word] = below[rows_word] + rows;
    u32 slot = rows_word - 1;
    do {
      up_to[slot] = below[slot] + bin[slot];
    } while (slot-- != 0);
    below = up_to;
  } while (++key != first_key + width);
  return static_cast<u32>(keys - scratch.keys);
}

/// Scores the cuts exactly, from the highest bound down to the least that could win.
void ByteSplitter::screen(u32 cuts) {
  const Scratch& scratch = own_scan_.scratch;
  const Block* left = scratch.running + search_.sums.blocks;
  float* bounds = scratch.bounds;
  if (search_.criterion->bound(search_.sums, left, cuts, bounds) < own_scan_.least_bound()) return;
  for (;;) {
    u32 top = 0;
    for (u32 i = 1; i < cuts; ++i) top = bounds[i] > bounds[top] ? i : top;
    if (bounds[top] < own_scan_.least_bound()) return;
    bounds[top] = no_bound;
    own_scan_.consider(left + std::size_t{top} * search_.sums.blocks, scratch.keys[top]);
  }
}

void ByteSplitter::search(const FeatureDraw& draw, u32 first) {
  const Scratch& scratch = own_scan_.scratch;
  for (u32 i = first; i < draw.size(); ++i) {
    const KeyRange range = range_of(draw.feature(i));
    own_scan_.start_pass(draw.feature(i), draw.order(i), Missing::none);
    // No cut follows the greatest key.
    for (u32 key = range.least; key < range.greatest; key += scratch.chunk) {
      const u32 width = minimum(scratch.chunk, range.greatest - key);
      count(draw.feature(i), key, width);
      const u32 cuts = accumulate(key, width);
      screen(cuts);
      copy(scratch.running, scratch.running + std::size_t{cuts} * search_.sums.blocks, search_.sums.blocks);
    }
  }
}

void ByteSplitter::partition(Node& node, Cut& cut, Node& left, Node& right, bool /*deeper*/) {
  const Column column = column_of(cut.feature);
  u32* entries = samples_.entries;
  u32 middle = node.begin;
  u32 next_key = UINT32_MAX;
  for (u32 i = node.begin; i < node.end; ++i) {
    const u32 key = column.byte_of(entries[i]) ^ flip_;
    if (key <= cut.key) {
      exchange(entries[middle++], entries[i]);
    } else {
      next_key = minimum(next_key, key);
    }
  }
  left.end = right.begin = middle;
  cut.threshold = static_cast<float>(static_cast<i32>(cut.key + next_key - 2 * flip_)) * 0.5F;
}

}  // namespace sapwood::detail
