// Drives examples/readme.cpp.
#include "checks.h"
#include "satellite.h"

bool collect(const uint8_t* reading, int label);
bool learn();
int32_t classify(const uint8_t* reading);

int main() {
  check(!learn() && classify(satellite_bands[0]) == -1, "there is nothing to learn from at first");
  for (int row = 0; row < SATELLITE_ROWS; ++row) check(collect(satellite_bands[row], satellite_soils[row]), "collect");
  check(learn(), "learn");
  uint32_t wrong = 0;
  for (int row = 0; row < SATELLITE_TEST_ROWS; ++row) {
    if (classify(satellite_test_bands[row]) != satellite_test_soils[row]) ++wrong;
  }
  check_at_most("test rows wrong", wrong, SATELLITE_TEST_ROWS / 5);
  return failed_checks();
}
