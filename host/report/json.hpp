// Results as JSON, for programs.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "host/core/output_file.hpp"
#include "host/model/model_file.hpp"

namespace sapwood::cli {

using JsonValue = std::variant<std::uint64_t, double, std::string, std::vector<double>, std::vector<std::string>>;
using JsonFields = std::vector<std::pair<std::string, JsonValue>>;

/// One object, on one line.
std::string json_text(const JsonFields& fields);

/// Everything about a model. Only one tree is in memory at a time.
void write_model_json(const ModelFile& file, OutputFile& out);

}  // namespace sapwood::cli
