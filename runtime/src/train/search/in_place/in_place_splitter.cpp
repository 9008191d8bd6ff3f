// The splitter for the least memory.
#include "sapwood/train/search/in_place/in_place_splitter.hpp"

#include "sapwood/train/data/check_data.hpp"
#include "simd/kernels.hpp"
#include "train/data/keys.hpp"
#include "train/search/feature_draw.hpp"

namespace sapwood::detail {

InPlaceSplitter::InPlaceSplitter(const Setup& setup, const Arrays& arrays, const Context& context)
    : KeyedSplitter(setup, arrays.node, context), own_scan_(search_, arrays.scratch) {
  scan_ = &own_scan_;
  search_.add_samples = parts_.add_samples;
  if (arrays.has_room_for_vectors) kernel_ = resolve(context.kernel);
  search_.use(kernels_of(kernel_));
}

Status InPlaceSplitter::prepare(u32 step) {
  if (step == setup_.shape.features) return Code::ok;
  const Status status = check_feature(data_, step);
  return status.ok() ? Code::running : status;
}

void InPlaceSplitter::load_keys(u32 feature, u32 first, u32 count, u32* keys) const {
  detail::load_keys(data_.features, feature, samples_, first, count, keys);
  if (!data_.is_categorical(feature)) return;
  const bool is_small = size_of(data_.features.element) < 4;
  for (u32 i = 0; i < count; ++i) {
    if (keys[i] != missing_key) keys[i] = number_of_key(is_small, keys[i]) + 1;
  }
}

float InPlaceSplitter::value_of(u32 /*feature*/, u32 key) const { return value_of_key(data_.features.element, key); }

void InPlaceSplitter::add_rows(u32 first, u32 count, const u32* bin_of, Block* bins) const {
  search_.add_samples(samples_, search_.sums, first, count, bin_of, bins);
}

void InPlaceSplitter::load_node(Node& node, bool /*searching*/) {
  own_scan_.add_up(samples_, node.begin, node.end, search_.sums.total);
  search_.sums.rows = node.rows();
  search_.sums.weight = weight_of(search_.sums, search_.sums.total);
}

void InPlaceSplitter::search(const FeatureDraw& draw, u32 first) {
  for (u32 i = first; i < draw.size(); ++i) {
    const u32 feature = draw.feature(i);
    (data_.is_categorical(feature) ? parts_.categories : parts_.numbers)(*this, own_scan_, feature, draw.order(i));
  }
}

void InPlaceSplitter::partition(Node& node, Cut& cut, Node& left, Node& right, bool /*deeper*/) {
  const Scratch& scratch = own_scan_.scratch;
  u32 middle = node.begin;
  u32 next_key = UINT32_MAX;
  for (u32 first = node.begin; first < node.end; first += scratch.chunk) {
    const u32 count = minimum(scratch.chunk, node.end - first);
    load_keys(cut.feature, first, count, scratch.keys);
    for (u32 i = 0; i < count; ++i) {
      const u32 key = scratch.keys[i];
      if (cut.sends_left(key)) exchange(samples_.entries[middle++], samples_.entries[first + i]);
      if (key > cut.key) next_key = minimum(next_key, key);
    }
  }
  left.end = right.begin = middle;
  if (cut.categorical || cut.has_threshold) return;
  cut.threshold = next_key == UINT32_MAX ? __builtin_inff()
                                         : midpoint(value_of(cut.feature, cut.key), value_of(cut.feature, next_key));
}

}  // namespace sapwood::detail
