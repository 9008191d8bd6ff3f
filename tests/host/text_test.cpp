#include "host/core/text.hpp"

#include <doctest/doctest.h>
#include <fnmatch.h>

TEST_CASE("patterns match as the C library's do") {
  for (const char* pattern :
       {"", "*", "ldr", "ldr*", "l?r", "[su]m[ul]*", "v*shr*n[bt]*", "[a-m]dr", "[!l]dr", "[a-]"}) {
    for (const char* text : {"", "ldr", "ldrb", "sdr", "smull", "umlal", "smmul", "vqshrunb.s16", "vshrn", "-"}) {
      INFO(pattern, " on ", text);
      CHECK(sapwood::matches_pattern(text, pattern) == (fnmatch(pattern, text, 0) == 0));
    }
  }
}
