// What a model that was trained to a flash budget remembers: the budget, and the search that chose the model.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/core/cpu.hpp"
#include "host/model/predictor_choices.hpp"
#include "sapwood/format.hpp"

namespace sapwood {

struct Budget {
  /// The most that NAME_predict may take, with its tables and library routines: verify's `flash_bytes`.
  std::size_t flash_bytes = 0;
  Cpu cpu = cpu_named("cortex-m4");
  Element input = Element::float32;
  /// Never `vector`. In a BudgetRecord, the layout that was budgeted.
  Layout layout = Layout::automatic;
  /// The most instructions that one prediction may take, on any input. 0 is no limit.
  std::uint64_t max_instructions = 0;
  /// For a window model, the most that its state and its stack may take: verify's `ram_bytes`. 0 is no limit.
  std::size_t ram_bytes = 0;
  /// Whether these limits cover a classifier's NAME_predict_confidence too.
  bool confidence = false;
};

/// A model that the search scored. With folds, its figures are means.
struct Candidate {
  Kind kind = Kind::tree;
  /// For people, such as "criterion entropy, max_leaf_nodes 64".
  std::string method;
  std::uint32_t trees = 0;
  std::uint32_t splits = 0;
  std::size_t flash_bytes = 0;
  /// On the validation rows. It is the metric's own value, so for log_loss and mae lower is better.
  double score = 0;
};

struct BudgetRecord {
  Budget budget;
  /// Upper bounds for the final model. Instructions are known on microcontrollers only, and are otherwise 0.
  std::size_t flash_bytes = 0;
  std::uint64_t instructions = 0;
  /// The name of the score: a Metric's; "class-weighted accuracy"; "d2" for a quantile's loss; or "recall" for alarms.
  std::string metric;
  /// For people, such as "5148 held-out rows, in 5 of 5 folds".
  std::string validation;
  /// In the order tried.
  std::vector<Candidate> candidates;
  /// The candidate that was refitted on all rows. Its score is the model's validation score.
  std::size_t chosen = 0;
  /// An upper bound for a window model on a microcontroller, and otherwise 0.
  std::size_t ram_bytes = 0;
  /// The score of always giving one answer: for a classifier, the class `baseline_class`.
  std::optional<double> baseline{};
  std::string baseline_class{};
};

}  // namespace sapwood
