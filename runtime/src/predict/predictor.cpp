// Adds leaves up, tree after tree.
#include "predict/median.hpp"
#include "predict/sums.hpp"
#include "sapwood/predict/predict.hpp"

namespace sapwood {

void Prediction::clear() {
  const format::Header& header = model_.header();
  trees_ = 0;
  for (std::uint32_t i = 0, count = header.n_sums(); i < count; ++i) {
    if (header.task == Task::regress) {
      static_cast<FloatSum*>(sums_)[i] = {bit_cast<float>(model_.base()[i]), 0};
    } else {
      static_cast<IntegerSum*>(sums_)[i] = header.link == Link::anomaly ? 0 : bit_cast<std::int32_t>(model_.base()[i]);
    }
  }
}

void Prediction::add(Tree tree, std::uint32_t leaf_word) {
  const format::Header& header = model_.header();
  switch (header.leaf_type) {
    case LeafType::value:
      if (header.link == Link::median) {
        RunningMedian(sums_, header.n_trees, trees_).add(leaf_word, tree.header().weight);
      } else {
        static_cast<FloatSum*>(sums_)->add(bit_cast<float>(leaf_word), header.has_compensated_sums());
      }
      break;
    case LeafType::values:
      for (std::uint32_t k = 0; k < header.n_outputs; ++k) {
        static_cast<FloatSum*>(sums_)[k].add(bit_cast<float>(tree.pool()[leaf_word + k]),
                                             header.has_compensated_sums());
      }
      break;
    case LeafType::votes: add_votes(static_cast<IntegerSum*>(sums_), tree, leaf_word); break;
    case LeafType::score:
      static_cast<IntegerSum*>(sums_)[tree.header().output] += bit_cast<std::int32_t>(leaf_word);
      break;
    case LeafType::index: break;
  }
  ++trees_;
}

Status Predictor::start(const Model& model, Bytes scratch) {
  if (!model.is_open()) return Code::not_a_model;
  if (reinterpret_cast<std::uintptr_t>(scratch.data) % 8 != 0) return Code::misaligned_buffer;
  const std::size_t needed = predictor_bytes(model.header());
  if (scratch.size < needed) return {Code::workspace_too_small, needed};
  model_ = model;
  prediction_ = {model, scratch.data, 0};
  rewind();
  return Code::ok;
}

void Predictor::rewind() {
  next_ = model_.trees();
  prediction_.clear();
}

std::uint32_t n_columns(const Model& model) {
  std::uint32_t columns = 0;
  for (const Tree tree : model.trees()) columns += tree.n_leaves();
  return columns;
}

}  // namespace sapwood
