// The whole cycle from C99: collect, train, save, open, predict and refresh.
#include <string.h>

#include "checks.h"
#include "sapwood/sapwood.h"
#include "satellite.h"

enum { stride = 10, rows = SATELLITE_ROWS / stride };

static uint64_t readings[SAPWOOD_STORE_BYTES(rows, SATELLITE_BANDS, 1, SATELLITE_SOILS) / 8 + 1];
static uint64_t workspace[4400 / 8];
static uint32_t model[400];
static uint32_t saved[400];
static sapwood_store store;
static sapwood_learner learner;

static const sapwood_shape shape = {rows, SATELLITE_BANDS, SATELLITE_SOILS, SAPWOOD_UINT8, SAPWOOD_UINT8, false, NULL};

static void require(sapwood_status status) { check(status.code == SAPWOOD_OK, sapwood_describe(status)); }

static void boot(void) {
  sapwood_parameters forest = sapwood_defaults(&sapwood_forest_classifier);
  forest.n_estimators = 4;
  forest.max_depth = 4;
  forest.voting = SAPWOOD_VOTE_HARD;
  require(sapwood_init(&learner, &shape, &forest, workspace, sizeof workspace, model, sizeof model));
}

#define FOREST "satellite.csv --target a36 --n-estimators 4 --max-depth 4 --voting hard"

int main(void) {
  write_satellite(stride);
  boot();
  require(sapwood_store_init(&store, SAPWOOD_KEEP_NEWEST, &shape, readings, sizeof readings));
  for (int row = 0; row < SATELLITE_ROWS; row += stride) {
    require(sapwood_store_add(&store, satellite_bands[row], satellite_soils[row]));
  }
  require(sapwood_start_from_store(&learner, &store, 0));
  require(sapwood_run(&learner));
  size_t bytes = 0;
  const void* trained = sapwood_model(&learner, &bytes);
  claim_same_as_host("trained", trained, bytes, FOREST);

  memcpy(saved, trained, bytes / 2);
  boot();
  check(sapwood_open(&learner, saved, sizeof saved).code != SAPWOOD_OK, "a half-written model is refused");
  check(sapwood_classify(&learner, satellite_bands[0]) == -1, "there is no answer without a model");
  memcpy(saved, trained, bytes);
  memset(model, 0, sizeof model);
  require(sapwood_open(&learner, saved, sizeof saved));
  check(sapwood_classify(&learner, satellite_bands[0]) == satellite_soils[0], "the saved model predicts");

  require(sapwood_start_from_store(&learner, &store, 3));
  require(sapwood_run(&learner));
  trained = sapwood_model(&learner, &bytes);
  claim_same_as_host("refreshed", trained, bytes, FOREST " --first-tree 3");
  return failed_checks();
}
