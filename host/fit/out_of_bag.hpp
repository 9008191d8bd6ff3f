// Scores a forest on each row with only the trees that did not draw it.
#pragma once

#include "host/fit/fit.hpp"
#include "sapwood/trainer.hpp"

namespace sapwood {

/// The least memory in which a forest of this shape can be scored.
std::size_t least_out_of_bag_bytes(const Shape& shape, const Parameters& parameters);

/// `trainer` has trained on `data`, with the parameters of all the model's trees. It takes at most `memory` bytes,
/// which are at least least_out_of_bag_bytes(). The score does not depend on them.
OutOfBag score_out_of_bag(const Model& model, const Dataset& data, const Trainer& trainer, std::size_t memory);

}  // namespace sapwood
