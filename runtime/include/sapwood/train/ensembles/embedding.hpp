// The random-trees embedding, whose answer is the leaf that a row reaches in each tree.
#pragma once

#include "sapwood/train/ensembles/ensemble.hpp"

namespace sapwood::detail {

/// A kind with no target. Its trees fit uniform noise with the random splitter, so their cuts are random.
class Unsupervised : public Ensemble {
 protected:
  Unsupervised(const Setup& setup, double* noise, const Context& context);
  ~Unsupervised() = default;
};

class Embedding final : public Unsupervised {
 public:
  using Arrays = double*;

  static constexpr Arrays lay_out(Arena& arena, const Setup& setup) { return arena.take<double>(setup.shape.rows); }
  Embedding(const Setup& setup, double* noise, const Context& context);

  Status prepare() override;
  Status finish_tree(NewTree tree) override;
};

inline constexpr EnsemblePart embedding_part{create<Ensemble, Embedding>, Fitted::noise};

}  // namespace sapwood::detail
