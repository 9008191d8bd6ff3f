// Draws the noise to fit, and numbers each tree's leaves.
#include "sapwood/train/ensembles/embedding.hpp"

namespace sapwood::detail {

Unsupervised::Unsupervised(const Setup& setup, double* noise, const Context& context) : Ensemble(setup, context) {
  Random draws(derive(parameters().seed, Use::targets));
  for (u32 row = 0; row < rows(); ++row) noise[row] = draws.unit();
  task_.targets = column(noise, rows());
}

Embedding::Embedding(const Setup& setup, double* noise, const Context& context) : Unsupervised(setup, noise, context) {}

Status Embedding::prepare() { return output_.start(LeafType::index, Link::one_hot, 0); }

Status Embedding::finish_tree(NewTree tree) {
  for (u32 node = 0, leaves = 0; node < tree.n_nodes(); ++node) {
    if (tree.is_leaf(node)) tree.word(node) = leaves++;
  }
  return Ensemble::finish_tree(tree);
}

}  // namespace sapwood::detail
