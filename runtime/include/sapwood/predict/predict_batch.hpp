// Prediction for many rows at once. Every kernel gives a Predictor's results, bit for bit.
#pragma once

#include "sapwood/base/data.hpp"
#include "sapwood/predict/predict.hpp"
#include "sapwood/simd/kernel.hpp"

namespace sapwood {

/// Where the results go, row after row. Leave null what is not wanted, and what does not suit the model.
struct BatchOutput {
  std::int32_t* labels = nullptr;       // one a row: the class's number, or an isolation forest's -1 or 1
  float* probabilities = nullptr;       // n_outputs() a row
  float* scores = nullptr;              // n_scores() a row, or an isolation forest's one anomaly score
  double* values = nullptr;             // n_outputs() a row
  std::uint32_t* leaves = nullptr;      // a node number for each tree of the stages used
  std::uint32_t* columns = nullptr;     // an embedding's one-hot column for each tree of the stages used
  std::uint8_t* confidences = nullptr;  // one a row: the probability of a classifier's label, in percent
};

/// Writes one row's labels, confidences, probabilities, scores and values. `outputs` is outputs_of() the prediction's
/// model.
void write_outputs(const Outputs& outputs, const Prediction& prediction, const BatchOutput& out, std::size_t row);

struct BatchOptions {
  std::uint32_t stages = all_stages;
  Kernel kernel = Kernel::automatic;
};

/// The workspace that predict_batch() needs, for any number of rows.
std::size_t batch_bytes(const Model& model);

/// `rows` has the model's features as its columns. `workspace` is 8-byte aligned; each thread needs its own.
Status predict_batch(const Model& model, const Matrix& rows, const BatchOutput& output, Bytes workspace,
                     const BatchOptions& options = {});

}  // namespace sapwood
