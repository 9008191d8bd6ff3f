// Reads the option values that the command and the Python package share. Each throws Error with what it expected.
#pragma once

#include <string_view>

#include "codegen/generate.hpp"
#include "sapwood/kernel.hpp"

namespace sapwood {

/// Bytes, as in 4096, 32K, 2M or 1G, with K = 1024.
std::size_t parse_size(std::string_view text);
/// A part, as in 0.01 or 1%.
double parse_part(std::string_view text);
/// The inverses of name_of().
inline Element input_named(std::string_view name) { return choose_exactly(name, input_types).value; }
inline Layout layout_named(std::string_view name) { return choose_exactly(name, layouts).value; }

/// What SAPWOOD_KERNEL asks for.
Kernel kernel_from_environment();

}  // namespace sapwood
