#include "host/budget/ensemble.hpp"

#include <algorithm>

namespace sapwood::budget {

Ensemble::Ensemble(ModelBytes bytes) : original_(std::move(bytes)) {
  for (const AnnotatedTree& tree : annotated_trees(original())) trees.emplace_back(tree);
}

ModelBytes Ensemble::write(std::uint32_t stages) const {
  ModelComposer composer(original());
  const std::size_t count = std::size_t{std::min(stages, n_stages())} * trees_per_stage();
  for (const EditableTree& tree : std::span(trees).first(count)) composer.add(tree);
  return std::move(composer).finish();
}

}  // namespace sapwood::budget
