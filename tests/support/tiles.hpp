// Checks that a tile writes the same bytes as the least workspace, which has no tile.
#pragma once

#include "support/training.hpp"

namespace sapwood::testing {

struct CountedTraining : Trained {
  /// Without a tile, each node takes one.
  std::uint32_t steps;
};

inline CountedTraining train_counting_steps(const Plan& planned, const Dataset& data, Kernel kernel) {
  GuardedBytes workspace(planned.fast_workspace_bytes);
  GuardedBytes model(planned.max_model_bytes);
  GuardedBytes statistics(planned.max_statistics_bytes);
  Trainer trainer;
  const Buffers buffers{workspace, model, planned.resources.statistics ? statistics : Bytes{}};
  REQUIRE(trainer.start(planned, data, buffers, {kernel}).ok());
  std::uint32_t steps = 0;
  Status status;
  while ((status = trainer.step()).running()) ++steps;
  REQUIRE(status.ok());
  REQUIRE((workspace.intact() && model.intact() && statistics.intact()));
  return {{status, words_of(trainer.model().bytes()), words_of(trainer.statistics())}, steps};
}

/// Returns whether the tile spared a step for each split of the first tree.
inline bool check_tile(const detail::TilePart& tile, const Dataset& data, const Parameters& p, bool statistics = true) {
  Resources resources{0};
  resources.statistics = statistics;
  const Plan least = plan(shape_of(data), p, resources);
  REQUIRE(least.extent.tile_rows == 0);
  const CountedTraining reference = train_counting_steps(least, data, Kernel::scalar);

  resources.max_workspace_bytes = SIZE_MAX;
  Plan tiled = plan(shape_of(data), p, resources);
  REQUIRE((tiled.parts.fast.builder == tile.create));
  const auto check = [&](Kernel kernel) {
    INFO(doctest::String(name_of(kernel)), ", a tile of ", tiled.extent.tile_rows, " rows");
    const CountedTraining trained = train_counting_steps(tiled, data, kernel);
    CHECK((trained.words == reference.words));
    CHECK((trained.statistics == reference.statistics));
    return trained.steps;
  };
  std::uint32_t steps = 0;
  for (const Kernel kernel : all_kernels) {
    if (is_available(kernel)) steps = check(kernel);
  }
  for (const std::uint32_t rows : {data.features.rows - 1, 64U}) {
    tiled.extent.tile_rows = std::min(rows, tiled.extent.tile_rows);
    check(Kernel::automatic);
  }
  return steps + reference.tree().n_splits() <= reference.steps;
}

}  // namespace sapwood::testing
