// Prediction for one row at a time, from a model in RAM or flash. docs/model-format.md defines every result.
//
//   Buffer<predictor_bytes(3)> scratch;
//   Predictor predictor;
//   if (predictor.start(model, scratch).ok()) label = predictor.run(features).label();
#pragma once

#include "sapwood/model/model.hpp"

namespace sapwood {

inline constexpr std::uint32_t all_stages = UINT32_MAX;

/// The scratch that a Predictor needs. `outputs` counts the classes or the regression outputs.
/// Only AdaBoost regression, which takes a median, needs `median_trees`: its number of trees.
constexpr std::size_t predictor_bytes(std::uint32_t outputs, std::uint32_t median_trees = 0) {
  const std::size_t median_words = median_trees != 0 ? median_trees + std::size_t{2} : 0;
  return sizeof(std::int64_t) * (outputs > median_words ? outputs : median_words);
}

constexpr std::size_t predictor_bytes(const format::Header& header) {
  return predictor_bytes(header.n_sums(), header.link == Link::median ? header.n_trees : 0);
}

/// How many numbers of each kind a model gives for a row. 0 stands for an output that it does not have.
struct Outputs {
  /// A class's number, or an isolation forest's -1 or 1.
  std::uint32_t labels = 0;
  std::uint32_t probabilities = 0;
  /// The decision scores of boosting and AdaBoost: one for each class, or for two classes the second's alone.
  std::uint32_t scores = 0;
  std::uint32_t anomaly_scores = 0;
  std::uint32_t values = 0;
  /// An embedding's one-hot column for each tree.
  std::uint32_t columns = 0;
};

constexpr Outputs outputs_of(const format::Header& header) {
  Outputs outputs;
  if (header.task == Task::classify) {
    outputs.labels = 1;
    outputs.probabilities = header.n_outputs;
    if (header.link != Link::share)
      outputs.scores = header.link == Link::samme && header.n_outputs == 2 ? 1 : header.n_sums();
  }
  if (header.task == Task::regress) outputs.values = header.n_outputs;
  if (header.link == Link::anomaly) outputs.labels = outputs.anomaly_scores = 1;
  if (header.link == Link::one_hot) outputs.columns = header.n_trees;
  return outputs;
}

constexpr std::uint32_t n_scores(const format::Header& header) { return outputs_of(header).scores; }

/// A stage is one tree, or in multiclass boosting a tree for each class.
inline std::uint32_t n_stages(const Model& model) {
  return (model.n_trees() + model.trees_per_stage() - 1) / model.trees_per_stage();
}

/// What the trees so far say about one row. Call only the functions for which the model has Outputs.
class Prediction {
 public:
  /// `sums` is predictor_bytes() of memory that has taken in the leaves of the model's first `trees` trees.
  Prediction(const Model& model, void* sums, std::uint32_t trees) : model_(model), sums_(sums), trees_(trees) {}

  /// The class's number: the most probable, or the one that the model's operating point gives.
  [[nodiscard]] std::uint32_t label() const;
  /// The label that this operating point gives, or with null the most probable class.
  [[nodiscard]] std::uint32_t label_at(const format::OperatingPoint* point) const;
  /// The probability of label() in percent, within 1, from integer arithmetic alone.
  [[nodiscard]] std::uint8_t confidence() const;
  /// Writes n_outputs() probabilities.
  void probabilities(float* out) const;
  /// Writes n_scores() decision scores.
  void scores(float* out) const;
  /// A class's votes, or its fixed-point score. Of two boosted classes, the first has 0.
  [[nodiscard]] std::int64_t class_sum(std::uint32_t number) const;
  /// What an operating point's threshold is compared with: the largest class_sum() of the others, less that of
  /// `normal`. The model has two classes or more.
  [[nodiscard]] std::int64_t alarm_score(std::uint32_t normal) const;

  /// A regression output. Unless the model has offsets, it is exactly a float32.
  [[nodiscard]] double value(std::uint32_t output = 0) const;
  /// value() less the model's offset, for programs that avoid double arithmetic.
  [[nodiscard]] float value_from_offset(std::uint32_t output = 0) const;
  /// The sum of the base and the leaves, before the link. A median has none.
  [[nodiscard]] float value_sum(std::uint32_t output = 0) const;

  /// An isolation forest's score, from 0 to 1. Higher is stranger.
  [[nodiscard]] float anomaly_score() const;
  /// -1 for an outlier, otherwise 1.
  [[nodiscard]] std::int32_t inlier_sign() const;

  /// Goes back to the base values.
  void clear();
  /// Takes in the leaf that the row reached in the model's next tree.
  void add(Tree tree, std::uint32_t leaf_word);

 private:
  /// The first class with the largest sum, apart from `left_out`.
  [[nodiscard]] std::uint32_t largest_class(std::uint32_t left_out = UINT32_MAX) const;

  Model model_;
  void* sums_;
  std::uint32_t trees_;
};

/// A `Row` is anything whose `row[feature]` is a number: a pointer to any Element type, or a MatrixRow.
class Predictor {
 public:
  /// `model` is open. `scratch` is 8-byte aligned and holds predictor_bytes().
  Status start(const Model& model, Bytes scratch);

  /// Predicts from the first `stages` stages. The result lasts until the next call.
  template <class Row>
  const Prediction& run(const Row& row, std::uint32_t stages = all_stages) {
    rewind();
    while (stages > 0 && add_stage(row)) --stages;
    return prediction_;
  }

  /// Staged predictions: `for (p.rewind(); p.add_stage(row);) use(p.prediction());`
  void rewind();
  /// Returns false, and changes nothing, after the last stage.
  template <class Row>
  bool add_stage(const Row& row) {
    if (!(next_ != Trees::end())) return false;
    for (std::uint32_t i = model_.trees_per_stage(); i > 0 && next_ != Trees::end(); --i, ++next_) {
      prediction_.add(*next_, (*next_).find_leaf(row).word);
    }
    return true;
  }
  [[nodiscard]] const Prediction& prediction() const { return prediction_; }

 private:
  Model model_;
  Trees next_ = Trees::end();
  Prediction prediction_{Model(), nullptr, 0};
};

/// Predicts from all trees, with no checks. `model` is open, and `scratch` is as for Predictor::start().
template <class Row>
Prediction predict_row(const Model& model, void* scratch, const Row& row) {
  Prediction prediction(model, scratch, 0);
  prediction.clear();
  for (const Tree tree : model.trees()) prediction.add(tree, tree.find_leaf(row).word);
  return prediction;
}

/// The anomaly score above which an isolation forest calls a row an outlier.
float anomaly_threshold(const Model& model);

/// Writes, for each tree, the node number of the leaf that the row reaches.
template <class Row>
void find_leaves(const Model& model, const Row& row, std::uint32_t* nodes) {
  for (const Tree tree : model.trees()) *nodes++ = tree.find_leaf(row).node;
}

/// Writes, for each tree of an embedding, the one-hot column that holds its 1.
template <class Row>
void find_columns(const Model& model, const Row& row, std::uint32_t* columns) {
  std::uint32_t first = 0;
  for (const Tree tree : model.trees()) {
    *columns++ = first + tree.find_leaf(row).word;
    first += tree.n_leaves();
  }
}

/// The width of an embedding's one-hot output.
std::uint32_t n_columns(const Model& model);

}  // namespace sapwood
