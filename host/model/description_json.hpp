// The JSON of a model's description section.
#pragma once

#include "host/model/model_file.hpp"

namespace sapwood {

/// Equal contents give equal text. Throws Error for a name that is not UTF-8.
std::string write_description(const Description& description, const Provenance& provenance);
/// Throws Error for text of another form.
void read_description(std::string_view text, Description& description, Provenance& provenance);

}  // namespace sapwood
