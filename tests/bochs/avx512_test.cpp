// The runtime's tests take whichever kernels the CPU has, so they would pass under Bochs without trying this one.
#include <doctest/doctest.h>

#include "sapwood/kernel.hpp"

TEST_CASE("the best kernel here is AVX-512" * doctest::test_suite("kernels")) {
  CHECK(sapwood::best_kernel() == sapwood::Kernel::avx512);
}
