// Trains on a workstation: finds the memory, spreads the work over threads, and grows the model's buffer as needed.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "host/core/executor.hpp"
#include "sapwood/data.hpp"
#include "sapwood/kernel.hpp"
#include "sapwood/model.hpp"
#include "sapwood/parameters.hpp"

namespace sapwood {

struct FrontEnd;

struct FitOptions {
  /// 0 means one for each core.
  unsigned threads = 0;
  /// A cap on the workspaces of all threads and the out-of-bag score together. 0 means half of the spare memory.
  std::size_t memory = 0;
  /// How many fits run at once, this one included, and so share the spare memory.
  unsigned concurrent_fits = 1;
  Kernel kernel = Kernel::automatic;
  Strategy strategy = Strategy::automatic;
  /// Whether the model gets its section of node statistics, from which importances come.
  bool statistics = true;
  bool oob_score = false;
  /// Rows for boosting's early stopping to judge by, in place of a part of the training rows.
  const Dataset* validation = nullptr;
  /// A forest of any kind, or a boosted model, to add n_estimators more trees or stages to.
  const Model* resume = nullptr;
  /// If the rows are windows, what computed their features. The model then takes windows.
  const FrontEnd* front_end = nullptr;
  /// Called now and then, on the calling thread, with the trees finished and their total. It may throw, to cancel.
  std::function<void(std::uint32_t done, std::uint32_t total)> progress;
  /// For boosting: called on the calling thread after each stage, with the model so far. True ends the training.
  std::function<bool(const std::vector<unsigned char>& model)> after_stage;
};

struct OutOfBag {
  /// Accuracy or R2, over the rows that some tree left out.
  double score = 0;
  /// Those rows, as a fraction of all.
  double coverage = 0;
};

struct Fit {
  /// A whole model, with no section but the statistics.
  std::vector<unsigned char> model;
  Kernel kernel = Kernel::scalar;
  std::size_t workspace_bytes = 0;
  /// Ranking and training.
  double seconds = 0;
  std::optional<OutOfBag> out_of_bag;
};

/// Throws Error for bad data, bad parameters or too little memory. No option changes the model's core.
Fit fit(const Dataset& data, const Parameters& parameters, const FitOptions& options = {});

}  // namespace sapwood
