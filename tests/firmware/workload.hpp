// The workload of docs/benchmarks-device.md: a forest of 10 trees and depth 6, on 1,000 satellite rows in flash.
#pragma once

#include "sapwood/learner.hpp"
#include "satellite.h"

inline constexpr sapwood::Dataset satellite{sapwood::row_major(&satellite_bands[0][0], SATELLITE_ROWS, SATELLITE_BANDS),
                                            sapwood::column(satellite_soils, SATELLITE_ROWS), SATELLITE_SOILS};

constexpr sapwood::Parameters workload(sapwood::Voting voting = sapwood::Voting::soft) {
  sapwood::Parameters forest = sapwood::defaults(sapwood::Kind::forest);
  forest.n_estimators = 10;
  forest.max_depth = 6;
  forest.voting = voting;
  return forest;
}
