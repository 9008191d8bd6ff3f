// How a fuzzer reports a wrong result.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace sapwood::testing {

inline void expect(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "It is not so that %s\n", claim);
  std::abort();
}

}  // namespace sapwood::testing
