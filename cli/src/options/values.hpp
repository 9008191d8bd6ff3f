// Reads the values of options. Each function throws Error with what it expected.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "command.hpp"
#include "sapwood/kernel.hpp"

namespace sapwood::cli {

std::uint32_t parse_count(std::string_view text, std::uint32_t least, std::uint32_t most = UINT32_MAX);
/// Bytes, as in 4096, 32K, 2M or 1G, with K = 1024.
std::size_t parse_size(std::string_view text);
/// The position of `text` in `names`.
std::size_t parse_choice(std::string_view text, std::initializer_list<std::string_view> names);

/// Takes a whole number into `into`.
Syntax::Take count_into(std::uint32_t& into, std::uint32_t least, std::uint32_t most = UINT32_MAX);
void declare_threads(Syntax& syntax, unsigned& threads);

/// What SAPWOOD_KERNEL asks for.
Kernel kernel_from_environment();

/// Throws unless `output` can be written, and is none of `inputs`.
void check_output(const std::string& output, std::initializer_list<std::string> inputs);

}  // namespace sapwood::cli
