// Reads the option values that the command and the Python package share. Each throws Error with what it expected.
#pragma once

#include <initializer_list>
#include <string_view>

#include "codegen/generate.hpp"
#include "sapwood/kernel.hpp"

namespace sapwood {

/// Bytes, as in 4096, 32K, 2M or 1G, with K = 1024.
std::size_t parse_size(std::string_view text);
/// The position of `text` in `names`.
std::size_t parse_choice(std::string_view text, std::initializer_list<std::string_view> names);

/// The inverses of name_of().
Element input_named(std::string_view name);
Layout layout_named(std::string_view name);

/// What SAPWOOD_KERNEL asks for.
Kernel kernel_from_environment();

}  // namespace sapwood
