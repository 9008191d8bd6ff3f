// A trained model whose trees can be edited, and written out again.
#pragma once

#include "host/model/editable_tree.hpp"
#include "host/model/model_file.hpp"

namespace sapwood::budget {

class Ensemble {
 public:
  /// Nodes keep their numbers.
  explicit Ensemble(ModelBytes bytes);

  /// The model as it was read.
  [[nodiscard]] const Model& original() const { return original_.model(); }
  [[nodiscard]] const format::Header& header() const { return original().header(); }
  [[nodiscard]] std::uint32_t trees_per_stage() const { return original().trees_per_stage(); }
  [[nodiscard]] std::uint32_t n_stages() const { return static_cast<std::uint32_t>(trees.size()) / trees_per_stage(); }

  /// The model of the first `stages` stages, or of all if there are fewer.
  [[nodiscard]] ModelBytes write(std::uint32_t stages = UINT32_MAX) const;

  std::vector<EditableTree> trees;

 private:
  ModelFile original_;
};

}  // namespace sapwood::budget
