// Scores a forest on each row with only the trees that did not draw it.
#pragma once

#include "sapwood/host/fit.hpp"
#include "sapwood/trainer.hpp"

namespace sapwood {

/// `trainer` has trained on `data`, with the parameters of all the model's trees.
OutOfBag score_out_of_bag(const Model& model, const Dataset& data, const Trainer& trainer);

}  // namespace sapwood
