// The type of a predictor's features, and the refusal of one that would have changed the training data.
#pragma once

#include "host/model/description.hpp"
#include "host/model/predictor_choices.hpp"
#include "sapwood/model.hpp"

namespace sapwood {

/// Throws Error, naming the column, unless `input` can hold the training values of every feature.
void check_input_type(const Description& description, Element input);

namespace codegen {

/// The same, for the features that a split uses.
void check_input(const Model& model, const Description& description, Element input);

/// Such as "uint8_t".
std::string input_type(Element input);

/// The values of an input type. Floats span the infinities.
struct InputRange {
  double least;
  double greatest;
};
InputRange range_of(Element input);

}  // namespace codegen
}  // namespace sapwood
