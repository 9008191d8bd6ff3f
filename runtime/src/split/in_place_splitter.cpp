// The splitter for the least memory.
#include "split/in_place_splitter.hpp"

namespace sapwood::detail {
namespace {

/// The key of a value of 8 or 16 bits is the value plus this, so that neighbours can be counted side by side.
constexpr i32 small_bias = 32769;

bool is_small(Element element) { return element < Element::int32; }

void load_column(const Matrix& matrix, u32 column, const Samples& samples, u32 first, u32 count, u32* keys) {
  const u32* entries = samples.entries + first;
  const u32 mask = samples.row_mask;
  const std::size_t stride = matrix.row_stride;
  matrix.visit([&](const auto* values) {
    values += column * matrix.column_stride;
    for (u32 i = 0; i < count; ++i) {
      const auto value = values[(entries[i] & mask) * stride];
      if constexpr (sizeof(value) < 4) {
        keys[i] = static_cast<u32>(value + small_bias);
      } else {
        keys[i] = key_of(static_cast<float>(value));
      }
    }
  });
}

/// For labels and categories, which are known to be whole.
u32 number_of(Element element, u32 key) {
  return is_small(element) ? key - small_bias : static_cast<u32>(float_of(key));
}

// These two copy what they read in their loops, since a store to a bin could otherwise change it.

void add_classes(const Samples& samples, const NodeSums& sums, u32 first, u32 count, const u32* bin_of, Quad* bins) {
  constexpr u32 most_labels = 16;
  u32 labels[most_labels];
  const Element element = samples.targets.element;
  const std::size_t quads = sums.quads;
  const u32 rows_word = sums.rows_word;
  for (u32 done = 0; done < count; done += most_labels) {
    const u32 batch = lesser(most_labels, count - done);
    load_column(samples.targets, 0, samples, first + done, batch, labels);
    for (u32 i = 0; i < batch; ++i) {
      SumWord* record = words(bins + *bin_of++ * quads);
      record[number_of(element, labels[i])] += samples.weight(first + done + i);
      ++record[rows_word];
    }
  }
}

[[gnu::noinline]] void add_values(const Samples& samples, const NodeSums& sums, u32 first, u32 count, const u32* bin_of,
                                  Quad* bins) {
  const u32* entries = samples.entries + first;
  const u32* weights = samples.weights;
  const i32* levels = samples.levels;
  const u32 row_mask = samples.row_mask;
  const u32 row_bits = samples.row_bits;
  const std::size_t outputs = sums.values;
  const std::size_t quads = sums.quads;
  for (const u32* end = entries + count; entries != end; ++entries) {
    const u32 row = *entries & row_mask;
    const auto weight = static_cast<i32>(weights != nullptr ? weights[row] : *entries >> row_bits);
    const i32* level = levels + row * outputs;
    Quad* record = bins + *bin_of++ * quads;
    output_sum(record, 0) += i64{weight} * *level;
    words(record)[weight_word] += static_cast<u32>(weight);
    ++words(record)[output_rows_word];
    for (u32 output = 1; output < outputs; ++output) output_sum(record, output) += i64{weight} * level[output];
  }
}

}  // namespace

InPlaceSplitter::InPlaceSplitter(const Parts& parts, const Dataset& data, const Samples& samples, Search& search,
                                 const Scratch& scratch)
    : parts_(parts), data_(data), samples_(samples), sums_(search.sums), own_scan_(search, scratch) {
  scan_ = &own_scan_;
}

void InPlaceSplitter::load_keys(u32 feature, u32 first, u32 count, u32* keys) const {
  load_column(data_.features, feature, samples_, first, count, keys);
  for (u32 i = 0; is_categorical(feature) && i < count; ++i) {
    if (keys[i] != missing_key) keys[i] = number_of(data_.features.element, keys[i]) + 1;
  }
}

float InPlaceSplitter::value_of(u32 /*feature*/, u32 key) const {
  return is_small(data_.features.element) ? static_cast<float>(static_cast<i32>(key) - small_bias) : float_of(key);
}

void InPlaceSplitter::add_rows(u32 first, u32 count, const u32* bin_of, Quad* bins) const {
  if (sums_.of_classes) {
    add_classes(samples_, sums_, first, count, bin_of, bins);
  } else {
    add_values(samples_, sums_, first, count, bin_of, bins);
  }
}

void InPlaceSplitter::load(Node& node, bool /*searching*/) {
  const Scratch& scratch = own_scan_.scratch;
  clear(sums_.total, sums_.quads);
  for (u32 i = 0; i < scratch.chunk; ++i) scratch.keys[i] = 0;
  for (u32 first = node.begin; first < node.end; first += scratch.chunk) {
    add_rows(first, lesser(scratch.chunk, node.end - first), scratch.keys, sums_.total);
  }
  sums_.rows = node.rows();
  sums_.weight = weight_of(sums_, sums_.total);
}

void InPlaceSplitter::search(const FeatureDraw& draw, u32 first) {
  for (u32 i = first; i < draw.size(); ++i) {
    const SearchPart* part = is_categorical(draw.feature(i)) ? parts_.category_search : parts_.numeric_search;
    part->search(*this, samples_, own_scan_, draw.feature(i), draw.order(i));
  }
}

void InPlaceSplitter::partition(Node& node, Cut& cut, Node& left, Node& right, bool /*deeper*/) {
  const Scratch& scratch = own_scan_.scratch;
  u32 middle = node.begin;
  u32 next_key = UINT32_MAX;
  for (u32 first = node.begin; first < node.end; first += scratch.chunk) {
    const u32 count = lesser(scratch.chunk, node.end - first);
    load_keys(cut.feature, first, count, scratch.keys);
    for (u32 i = 0; i < count; ++i) {
      const u32 key = scratch.keys[i];
      if (cut.sends_left(key)) exchange(samples_.entries[middle++], samples_.entries[first + i]);
      if (key > cut.key) next_key = lesser(next_key, key);
    }
  }
  left.end = right.begin = middle;
  if (cut.categorical || cut.has_threshold) return;
  cut.threshold = next_key == UINT32_MAX ? __builtin_inff()
                                         : midpoint(value_of(cut.feature, cut.key), value_of(cut.feature, next_key));
}

}  // namespace sapwood::detail
