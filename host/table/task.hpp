// Tells from a target column whether to classify or to regress.
#pragma once

#include "host/table/column.hpp"
#include "sapwood/format.hpp"

namespace sapwood::tables {

/// `column` was read as Reading::target. Throws, asking for --task, where either could be meant.
Task infer_task(const Column& column, const std::string& file);

}  // namespace sapwood::tables
