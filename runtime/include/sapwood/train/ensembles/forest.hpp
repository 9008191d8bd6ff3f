// Single trees, random forests and extra trees: each tree is fitted to the targets themselves.
#pragma once

#include "sapwood/train/ensembles/ensemble.hpp"

namespace sapwood::detail {

class VotingForest final : public Ensemble, public WithoutArrays {
 public:
  VotingForest(const Setup& setup, const Arrays& arrays, const Context& context);

  Status prepare() override;
  Status finish_tree(NewTree tree) override;
};

class MeanForest final : public Ensemble, public WithoutArrays {
 public:
  MeanForest(const Setup& setup, const Arrays& arrays, const Context& context);

  Status prepare() override;
  Status finish(Status ending) override;
};

inline constexpr EnsemblePart voting_forest_part{create<Ensemble, VotingForest>, Fitted::classes};
inline constexpr EnsemblePart mean_forest_part{create<Ensemble, MeanForest>, Fitted::values};

}  // namespace sapwood::detail
