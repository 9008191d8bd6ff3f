// A whole model for people and programs: as a page, a drawing or JSON.
#pragma once

#include <string>

#include "host/core/output_file.hpp"
#include "host/report/page/test_set.hpp"

namespace sapwood::report {

/// One HTML file that needs no other. `test_set` may be null. `tree` is the one to draw, if the model has so many.
/// Throws Error.
std::string html_report(const ModelFile& file, const TestSet* test_set = nullptr, std::uint32_t tree = 0);

/// One tree in Graphviz's DOT language. `index` is below the model's number of trees.
std::string tree_dot(const ModelFile& file, std::uint32_t index);

/// Everything about the model, with scikit-learn's arrays for each tree. Only one tree is in memory at a time.
void write_model_json(const ModelFile& file, OutputFile& out);

}  // namespace sapwood::report
