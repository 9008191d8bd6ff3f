// Packs the trees into the arrays that a TablePlan describes.
#pragma once

#include "codegen/layouts/table/table_plan.hpp"
#include "codegen/prelude/job.hpp"

namespace sapwood::codegen {

/// Defines @_nodes and, where the model needs them, @_roots, @_weights, @_keys, @_selectors and @_leaf_values.
std::string print_table_data(const Job& job, const TablePlan& plan);

}  // namespace sapwood::codegen
