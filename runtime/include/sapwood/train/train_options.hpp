// What a run of training is lent, beside its plan and its data.
#pragma once

#include "sapwood/base/workers.hpp"
#include "sapwood/model/model.hpp"
#include "sapwood/simd/kernel.hpp"
#include "sapwood/train/data/ranks.hpp"

namespace sapwood {

struct Buffers {
  /// Scratch, aligned to 8 bytes: at least Plan::min_workspace_bytes.
  Bytes workspace;
  /// Aligned to 4 bytes. It may be smaller than Plan::max_model_bytes; if it fills up, the finished trees remain.
  Bytes model;
  /// Optional, and aligned to 4 bytes: receives the payload of the model's statistics section.
  Bytes statistics{};
};

struct TrainOptions {
  Kernel kernel = Kernel::automatic;
  /// Rows for boosting's early stopping to judge by, in place of a part of the training rows.
  const Dataset* validation = nullptr;
  /// A forest or boosted model to carry on from. If it lies at the start of Buffers::model it gains the new trees,
  /// and loses its optional sections; otherwise that buffer receives the new trees alone.
  const Model* resume = nullptr;
  /// The finished ranks, for a plan with Resources::shared_ranks.
  const Ranks* ranks = nullptr;
  /// The threads, for a plan with Resources::threads.
  Workers* workers = nullptr;
  /// Trains this many trees in place of the oldest of the forest `resume`, which is first copied to Buffers::model if
  /// it lies elsewhere. A tree goes just before its successor is grown, and only if there are n_estimators of them.
  std::uint32_t replace = 0;
};

}  // namespace sapwood
