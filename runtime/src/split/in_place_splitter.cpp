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
  const Samples samples = samples_;
  const NodeSums sums = sums_;
  constexpr u32 most_labels = 16;
  u32 labels[most_labels];
  for (u32 i = 0; i < count; ++i) {
    Quad* record = bins + std::size_t{bin_of[i]} * sums.quads;
    const u32 weight = samples.weight(first + i);
    ++words(record)[sums.rows_word];
    if (sums.of_classes) {
      if (i % most_labels == 0)
        load_column(samples.targets, 0, samples, first + i, lesser(most_labels, count - i), labels);
      words(record)[number_of(samples.targets.element, labels[i % most_labels])] += weight;
      continue;
    }
    words(record)[weight_word] += weight;
    const i32* levels = samples.levels + std::size_t{samples.row(first + i)} * sums.values;
    for (u32 output = 0; output < sums.values; ++output) output_sum(record, output) += i64{weight} * levels[output];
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
