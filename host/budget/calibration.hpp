// Fits a classifier's probabilities to held-out rows. format::Calibration says how a model applies the result.
#pragma once

#include "host/budget/ensemble.hpp"
#include "host/budget/sample.hpp"

namespace sapwood::budget {

/// What a model said about a row that it was not trained on.
struct HeldOutRow {
  std::uint32_t label;
  std::uint32_t truth;
  double weight;
  /// How far each class trails the label: as a part of all votes, or in boosting as a score. Unlike the sums
  /// themselves, that means the same in models of somewhat different sizes.
  std::vector<float> gaps;
};

/// The answers of the model's first `stages` stages. Rows of weight 0 are left out, and so is a random part of the
/// rest where their gaps would be over a million.
std::vector<HeldOutRow> predict_held_out(const Model& model, const Sample& held_out, std::uint32_t stages);

/// The mean log loss of `rows`, under the calibration that suits them and a model like `model`.
double calibrated_log_loss(const Model& model, const std::vector<HeldOutRow>& rows);

/// `model` with the calibration that suits `rows`, which models of its kind have predicted. Labels do not change.
/// `own` may have its answers on its training rows, which then help to say which labels are surer than others.
ModelBytes with_calibration(const ModelBytes& model, const std::vector<HeldOutRow>& rows,
                            const std::vector<HeldOutRow>& own = {});

}  // namespace sapwood::budget
