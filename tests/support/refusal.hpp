// Checks that a call is refused, and that the message names the cause.
#pragma once

#include <doctest/doctest.h>

#include <string>

#include "host/core/error.hpp"

namespace sapwood::testing {

inline void check_holds(const std::string& text, const std::string& part) {
  INFO("'", text, "' should hold '", part, "'");
  CHECK(text.find(part) != std::string::npos);
}

template <class Call>
void check_refused(const Call& call, const std::string& cause) {
  std::string message = "no error";
  try {
    call();
  } catch (const Error& error) {
    message = error.what();
  }
  check_holds(message, cause);
}

}  // namespace sapwood::testing
