// Hands a node's numeric features to the coarse search, and partitions its rows through the same buffers.
#include "sapwood/train/search/buffered/buffered_splitter.hpp"

#include "sapwood/train/data/check_data.hpp"
#include "simd/kernels.hpp"
#include "train/data/keys.hpp"
#include "train/search/feature_draw.hpp"

namespace sapwood::detail {

BufferedSplitter::BufferedSplitter(const Setup& setup, const Arrays& arrays, const Context& context)
    : KeyedSplitter(setup, arrays.node, context),
      kernels_(kernels_of(context.kernel)),
      arrays_(arrays),
      own_scan_(search_, arrays.scratch),
      coarse_(arrays.coarse, own_scan_, samples_, kernels_),
      flags_(arrays.flags, reinterpret_cast<Block*>(arrays.coarse.pairs), own_scan_, coarse_.rows(), samples_,
             data_.features) {
  // The pairs hold a block for each row of a window.
  static_assert(FlagSearch::room_blocks <= RowChunk::capacity);
  scan_ = &own_scan_;
  kernel_ = resolve(context.kernel);
  search_.use(kernels_);
  const bool counts_rows = search_.min_leaf_rows > 1 || data_.categorical != nullptr;
  if (search_.sums.of_classes && !counts_rows) search_.sums.rows_word = 0;
  for (u32 feature = 0; feature < setup.shape.features; ++feature) new (arrays.surveys + feature) KeySurvey();
}

Status BufferedSplitter::prepare(u32 step) {
  if (step == setup_.shape.features) return Code::ok;
  const Status status = check_feature(data_, step);
  return status.ok() ? Code::running : status;
}

// Unlike Samples::pack(), this has no branch for the bootstrap to mispredict.
void BufferedSplitter::init_root(Node& root) {
  u32* entries = samples_.entries;
  const u32 row_bits = samples_.row_bits;
  u32 size = 0;
  for (u32 row = 0, rows = samples_.targets.rows; row < rows; ++row) {
    const u32 count = entries[row];
    entries[size] = count << row_bits | row;
    size += count != 0 ? 1 : 0;
  }
  root.end = size;
}

void BufferedSplitter::load_node(Node& node, bool /*searching*/) {
  coarse_.rows().add_up(node, search_.sums, arrays_.labels);
}

KeyReader BufferedSplitter::reader_of(u32 feature) const { return KeyReader::of_table(data_.features, feature); }

const KeySurvey& BufferedSplitter::survey_of(u32 feature) {
  static_assert(KeySurvey::survey_words <= 4 * RowChunk::capacity);
  KeySurvey& survey = arrays_.surveys[feature];
  if (survey.least == missing_key) {
    survey = KeySurvey::of_table(kernels_, reader_of(feature), reinterpret_cast<SumWord*>(arrays_.coarse.pairs));
  }
  return survey;
}

void BufferedSplitter::search_numbers(u32 feature, u32 order) {
  const KeySurvey& survey = survey_of(feature);
  if (survey.is_flag && flags_.suits_node()) {
    return flags_.search({feature, order, value_of(feature, survey.least), survey.least});
  }
  const KeyReader reader = reader_of(feature);
  coarse_.search({reader, reader, survey}, feature, order);
}

void BufferedSplitter::read_keys(u32 feature, const u32* entries, u32 count) const {
  const KeyReader reader = reader_of(feature);
  u32* keys = arrays_.keys;
  reader.load(kernels_, entries, samples_.row_mask, count, keys);
  if (!data_.is_categorical(feature)) return;
  for (u32 i = 0; i < count; ++i) {
    if (keys[i] != missing_key) keys[i] = number_of_key(reader.is_whole, keys[i]) + 1;
  }
}

void BufferedSplitter::load_keys(u32 feature, u32 first, u32 count, u32* keys) const {
  for (u32 done = 0; done < count; done += RowChunk::capacity) {
    const u32 size = minimum(RowChunk::capacity, count - done);
    read_keys(feature, samples_.entries + first + done, size);
    __builtin_memcpy(keys + done, arrays_.keys, std::size_t{size} * 4);
  }
}

void BufferedSplitter::add_rows(u32 first, u32 count, const u32* bin_of, Block* bins) const {
  coarse_.rows().load(samples_.entries + first, count);
  coarse_.rows().add_to(bin_of, bins);
}

float BufferedSplitter::value_of(u32 /*feature*/, u32 key) const { return value_of_key(data_.features.element, key); }

void BufferedSplitter::search(const FeatureDraw& draw, u32 first) {
  coarse_.start_node();
  const bool is_coarse = !search_.random && samples_.order == nullptr;
  // The other searches need the bins to themselves, so they go first.
  for (u32 i = first; i < draw.size(); ++i) {
    const bool categorical = data_.is_categorical(draw.feature(i));
    if (!categorical && is_coarse) continue;
    (categorical ? parts_.categories : parts_.numbers)(*this, own_scan_, draw.feature(i), draw.order(i));
  }
  if (is_coarse) {
    for (u32 i = first; i < draw.size(); ++i) {
      const u32 feature = draw.feature(i);
      if (!data_.is_categorical(feature)) search_numbers(feature, draw.order(i));
    }
  }
  flags_.finish();
  coarse_.finish();
}

/// A stable partition, so that rows stay in the table's order, which suits the caches. The right side's entries close
/// up in place, and move along whenever the spill is full of the left side's. Returns where the right side starts.
template <class GoesLeft>
u32 BufferedSplitter::move_entries(const Node& node, u32 feature, GoesLeft goes_left) const {
  auto* spill = reinterpret_cast<SumWord*>(arrays_.coarse.pairs);
  const u32* keys = arrays_.keys;
  u32* right = samples_.entries + node.begin;
  std::size_t lefts = 0;
  std::size_t rights = 0;
  for (u32 first = node.begin; first < node.end; first += RowChunk::capacity) {
    const u32* entries = samples_.entries + first;
    const u32 count = minimum(RowChunk::capacity, node.end - first);
    read_keys(feature, entries, count);
    for (u32 i = 0; i < count; ++i) {
      const u32 entry = entries[i];
      const std::size_t to_left = goes_left(keys[i]) ? 1 : 0;
      spill[lefts] = right[rights] = entry;
      lefts += to_left;
      rights += 1 - to_left;
    }
    if (first + count < node.end && lefts + RowChunk::capacity <= std::size_t{4} * arrays_.coarse.window) continue;
    __builtin_memmove(right + lefts, right, rights * 4);
    __builtin_memcpy(right, spill, lefts * 4);
    right += lefts;
    lefts = 0;
  }
  return static_cast<u32>(right - samples_.entries);
}

void BufferedSplitter::partition(Node& node, Cut& cut, Node& left, Node& right, bool /*deeper*/) {
  if (cut.categorical) {
    left.end = right.begin = move_entries(node, cut.feature, [&](u32 key) { return cut.sends_left(key); });
    return;
  }
  // With 1 taken off, the missing key 0 wraps round to the right side.
  const u32 shift = cut.missing == Missing::left ? 0 : 1;
  Neighbours neighbours{cut.key};
  left.end = right.begin = move_entries(node, cut.feature, [&, last = cut.key - shift](u32 key) {
    neighbours.include(key);
    return key - shift <= last;
  });
  if (cut.has_threshold) return;
  neighbours.settle(cut);
  cut.threshold = cut.next_key == missing_key
                      ? __builtin_inff()
                      : midpoint(value_of(cut.feature, cut.key), value_of(cut.feature, cut.next_key));
}

}  // namespace sapwood::detail
