// The most stack that a call can take on Cortex-M, read from the code and not from a run.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sapwood {

/// The largest sum of frames along any chain of calls from `function`. It does not see recursion, calls through
/// pointers or alloca, none of which a predictor has.
///
/// `listing` is the linked program from `objdump --disassemble --no-show-raw-insn`, and `stack_usage` is what GCC's
/// -fstack-usage wrote. Library routines are not in that, so their frames are read from their instructions.
std::uint32_t stack_bound(std::string_view function, const std::string& listing, const std::string& stack_usage);

}  // namespace sapwood
