// Labelled readings for the examples and the firmware tests: 36 bands of a Landsat image, and one of six soils.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SATELLITE_BANDS 36
#define SATELLITE_SOILS 6
#define SATELLITE_ROWS 1000
#define SATELLITE_TEST_ROWS 1287

extern const uint8_t satellite_bands[SATELLITE_ROWS][SATELLITE_BANDS];
extern const uint8_t satellite_soils[SATELLITE_ROWS];
extern const uint8_t satellite_test_bands[SATELLITE_TEST_ROWS][SATELLITE_BANDS];
extern const uint8_t satellite_test_soils[SATELLITE_TEST_ROWS];

#ifdef __cplusplus
}
#endif
