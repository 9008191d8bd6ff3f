// Trains a forest on a Linux gateway: the plan is made at run time, and the search runs on the vector kernel.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <vector>

#include "sapwood/predict.hpp"
#include "sapwood/trainer.hpp"
#include "satellite.h"

namespace {

void require(sapwood::Status status) {
  if (status.ok()) return;
  std::fprintf(stderr, "%s\n", sapwood::describe(status.code));
  std::exit(1);
}

}  // namespace

int main() {
  const sapwood::Dataset data{sapwood::row_major(&satellite_bands[0][0], SATELLITE_ROWS, SATELLITE_BANDS),
                              sapwood::column(satellite_soils, SATELLITE_ROWS), SATELLITE_SOILS};
  sapwood::Parameters forest = sapwood::defaults(sapwood::Kind::forest);
  forest.n_estimators = 30;
  const sapwood::Plan plan = sapwood::plan(sapwood::shape_of(data), forest);

  std::vector<char> workspace(plan.fast_workspace_bytes);
  std::vector<char> room(plan.max_model_bytes);
  sapwood::Trainer trainer;
  require(trainer.start(plan, data, {{workspace.data(), workspace.size()}, {room.data(), room.size()}}));
  require(trainer.run());
  const sapwood::Model model = trainer.model();
  std::printf("trained %u trees on the %s kernel, in %zu bytes of workspace\n", model.n_trees(),
              sapwood::name_of(trainer.kernel()), workspace.size());

  sapwood::Buffer<sapwood::predictor_bytes(SATELLITE_SOILS)> scratch;
  sapwood::Predictor predictor;
  require(predictor.start(model, scratch));
  int right = 0;
  for (int row = 0; row < SATELLITE_TEST_ROWS; ++row) {
    if (predictor.run(satellite_test_bands[row]).label() == satellite_test_soils[row]) ++right;
  }
  std::printf("test readings: %d%% right\n", 100 * right / SATELLITE_TEST_ROWS);

  std::ofstream file("soil.sapwood", std::ios::binary);
  file.write(room.data(), static_cast<std::streamsize>(model.bytes().size));
  file.close();
  return file ? 0 : 1;
}
