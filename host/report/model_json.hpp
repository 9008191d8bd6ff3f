// Everything about a model as JSON, with scikit-learn's arrays for each tree.
#pragma once

#include "host/core/output_file.hpp"
#include "host/model/model_file.hpp"

namespace sapwood::report {

/// Only one tree is in memory at a time.
void write_model_json(const ModelFile& file, OutputFile& out);

}  // namespace sapwood::report
