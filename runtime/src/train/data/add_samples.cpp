// Adds samples to records of sums. The loops copy what they read, since a store to a record could otherwise change it.
#include "train/data/keys.hpp"

namespace sapwood::detail {

void add_classes(const Samples& samples, const NodeSums& sums, u32 first, u32 count, const u32* bin_of, Block* bins) {
  constexpr u32 most_labels = 16;
  u32 labels[most_labels];
  const bool is_small = size_of(samples.targets.element) < 4;
  const std::size_t blocks = sums.blocks;
  const u32 rows_word = sums.rows_word;
  for (u32 done = 0; done < count; done += most_labels) {
    const u32 batch = minimum(most_labels, count - done);
    load_keys(samples.targets, 0, samples, first + done, batch, labels);
    for (u32 i = 0; i < batch; ++i) {
      SumWord* record = words(bins + *bin_of++ * blocks);
      record[number_of_key(is_small, labels[i])] += samples.weight(first + done + i);
      ++record[rows_word];
    }
  }
}

void add_values(const Samples& samples, const NodeSums& sums, u32 first, u32 count, const u32* bin_of, Block* bins) {
  const u32* entries = samples.entries + first;
  const u32* weights = samples.weights;
  const i32* quantised = samples.quantised;
  const u32 row_mask = samples.row_mask;
  const u32 row_bits = samples.row_bits;
  const std::size_t outputs = sums.values;
  const std::size_t blocks = sums.blocks;
  for (const u32* end = entries + count; entries != end; ++entries) {
    const u32 row = *entries & row_mask;
    const auto weight = static_cast<i32>(weights != nullptr ? weights[row] : *entries >> row_bits);
    const i32* targets = quantised + row * outputs;
    Block* record = bins + *bin_of++ * blocks;
    output_sum(record, 0) += i64{weight} * *targets;
    words(record)[weight_word] += static_cast<u32>(weight);
    ++words(record)[output_rows_word];
    for (u32 output = 1; output < outputs; ++output) output_sum(record, output) += i64{weight} * targets[output];
  }
}

}  // namespace sapwood::detail
