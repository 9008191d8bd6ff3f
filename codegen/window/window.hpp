// The parts of a predictor that takes windows of raw samples. The layouts know nothing of them: their row is the
// window's features.
#pragma once

#include "codegen/prelude/job.hpp"

namespace sapwood::codegen {

/// The macros and types that users see.
std::string print_window_declarations(const Job& job);

/// The bodies of NAME_push and NAME_reset.
std::string push_body(const Job& job);
std::string reset_body(const Job& job);
/// The body of NAME_smooth, and the function that it calls.
std::string smooth_body(const Job& job);
std::string print_smoothing(const Job& job);
/// A private function that takes the row `x`, and the body of one that takes the state and ends with such a `call`.
std::string print_on_row(const Job& job, const std::string& signature, const std::string& body);
std::string body_on_state(const Job& job, const std::string& call);

/// Defines all that those call.
std::string print_window_definitions(const Job& job);
std::string print_window_epilogue(const Job& job);

}  // namespace sapwood::codegen
