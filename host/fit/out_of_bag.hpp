// Scores a forest on each row with only the trees that did not draw it.
#pragma once

#include "host/fit/fit.hpp"
#include "sapwood/predict_batch.hpp"
#include "sapwood/trainer.hpp"

namespace sapwood {

/// The least memory in which a forest of this shape can be scored.
std::size_t least_out_of_bag_bytes(const Shape& shape, const Parameters& parameters);

/// `trainer` has trained on `data`, with the parameters of all the model's trees. It takes at most `memory` bytes,
/// which are at least least_out_of_bag_bytes(). The score does not depend on them.
OutOfBag score_out_of_bag(const Model& model, const Dataset& data, const Trainer& trainer, std::size_t memory);

/// How often the tree at this position in the model drew each row.
using DrawsOfTree = std::function<std::vector<std::uint32_t>(std::uint32_t position)>;

/// Writes each row's answers from the trees that left it out, and returns 1 for the rows that have any. Unlike the
/// score, it keeps all rows' sums at once, which take about twice the room of the answers.
std::vector<std::uint8_t> predict_out_of_bag(const Model& model, const Matrix& features, const DrawsOfTree& draws,
                                             const BatchOutput& output, Executor& executor);

}  // namespace sapwood
