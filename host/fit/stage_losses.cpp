#include "host/fit/stage_losses.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/core/require.hpp"
#include "sapwood/predict.hpp"
#include "train/ensembles/leaf_of_row.hpp"

namespace sapwood {
namespace {

using detail::Role;

/// A thread's share of the rows. Their sums are added up in order, so the threads do not change them.
constexpr std::uint32_t rows_a_share = 4096;

std::size_t shares_of(std::uint32_t rows) { return (std::size_t{rows} + rows_a_share - 1) / rows_a_share; }

/// The trainer's own measure of these losses is half of the usual one.
double factor_of_loss(Loss loss, std::uint32_t outputs) {
  return loss == Loss::absolute_error || loss == Loss::poisson || (loss == Loss::log_loss && outputs == 1) ? 2 : 1;
}

float score_of_word(const Model& model, std::uint32_t word) {
  if (model.header().leaf_type != LeafType::score) return bit_cast<float>(word);
  return static_cast<float>(bit_cast<std::int32_t>(word)) / static_cast<float>(1U << model.header().leaf_bits);
}

struct WeightedLoss {
  double loss = 0;
  double weight = 0;

  void add(double more_loss, double more_weight) {
    loss += more_loss;
    weight += more_weight;
  }
  [[nodiscard]] double mean() const { return weight > 0 ? loss / weight : NAN; }
};

}  // namespace

StageLosses::StageLosses(const Dataset& data, const Parameters& parameters)
    : data_(data), parameters_(parameters), loss_(*detail::functions_of(parameters.loss)) {
  const std::uint32_t rows = data.features.rows;
  // Without a subsample, a stage draws just the rows that train: those that have weight and are not held out.
  Parameters whole = parameters;
  whole.subsample = 1;
  for (const std::uint32_t count : RowDraws(data, whole).counts(0)) {
    roles_.push_back(count != 0 ? Role::drawn : Role::ignored);
  }
  if (parameters.subsample < 1) draws_.emplace(data, parameters);
  load_weights();

  state_.parameters = &parameters_;
  state_.labels = &data_.targets;
  state_.roles = roles_.data();
  state_.training_rows = state_.all_rows = rows;
  state_.outputs = data.n_classes > 2 ? data.n_classes : 1;
  if (loss_.start_stage == nullptr) return;
  scratch_.resize(rows);
  order_.resize(rows);
  state_.gradients = scratch_.data();
  state_.order = order_.data();
}

// The runtime is built without RTTI, which that check of a virtual call would need.
__attribute__((no_sanitize("vptr"))) void StageLosses::load_weights() {
  const bool by_class = parameters_.class_weight != ClassWeight::none;
  if (data_.weights.data == nullptr && !by_class) return;
  detail::Setup setup;
  setup.parameters = parameters_;
  std::vector<double> class_weights(data_.n_classes);
  detail::RowWeights weights(setup, {by_class ? class_weights.data() : nullptr, nullptr}, data_);
  require(weights.prepare(nullptr));
  for (std::uint32_t row = 0; row < data_.features.rows; ++row) weights_.push_back(weights.of_row(data_, row));
  state_.weights = weights_.data();
}

void StageLosses::start_scores(const Model& model) {
  const std::uint32_t rows = data_.features.rows;
  if (data_.n_classes != 0) {
    class_scores_.clear();
    for (std::uint32_t output = 0; output < state_.outputs; ++output) {
      class_scores_.insert(class_scores_.end(), rows, score_of_word(model, model.base()[output]));
    }
    state_.class_scores = class_scores_.data();
    return;
  }
  scores_.assign(rows, score_of_word(model, model.base()[0]));
  targets_.resize(rows);
  for (std::uint32_t row = 0; row < rows; ++row) targets_[row] = data_.targets.at<double>(row) - model.offset(0);
  state_.scores = scores_.data();
  state_.targets = targets_.data();
}

void StageLosses::add_trees(const Model& model, const std::vector<Tree>& stage, Executor& executor) {
  executor.for_each(shares_of(state_.all_rows), [&](std::size_t share, unsigned /*thread*/) {
    const auto first = static_cast<std::uint32_t>(share * rows_a_share);
    const std::uint32_t end = std::min(first + rows_a_share, state_.all_rows);
    for (const Tree tree : stage) {
      for (std::uint32_t row = first; row < end; ++row) {
        const float step = score_of_word(model, detail::walk(tree, data_.features, row).word);
        if (data_.n_classes != 0) {
          state_.scores_of(tree.header().output)[row] += step;
        } else {
          scores_[row] += step;
        }
      }
    }
  });
}

StageLoss StageLosses::mean_losses(Executor& executor) const {
  struct Sides {
    WeightedLoss drawn;
    WeightedLoss left_out;
  };
  std::vector<Sides> shares(shares_of(state_.all_rows));
  executor.for_each(shares.size(), [&](std::size_t share, unsigned /*thread*/) {
    const auto first = static_cast<std::uint32_t>(share * rows_a_share);
    const std::uint32_t end = std::min(first + rows_a_share, state_.all_rows);
    Sides sums;
    std::array<double, detail::rows_a_block> losses{};
    for (std::uint32_t row = first; row < end; ++row) {
      const std::uint32_t place = row % detail::rows_a_block;
      if (place == 0) loss_.losses_of(state_, row, std::min(detail::rows_a_block, end - row), losses.data());
      if (!state_.trains(row)) continue;
      const double weight = state_.weight(row);
      (roles_[row] == Role::drawn ? sums.drawn : sums.left_out).add(weight * losses[place], weight);
    }
    shares[share] = sums;
  });
  Sides all;
  for (const Sides& share : shares) {
    all.drawn.add(share.drawn.loss, share.drawn.weight);
    all.left_out.add(share.left_out.loss, share.left_out.weight);
  }
  const double factor = factor_of_loss(parameters_.loss, state_.outputs);
  return {factor * all.drawn.mean(), factor * all.left_out.mean(), NAN};
}

StageLoss StageLosses::measure_stage(const Model& model, const std::vector<Tree>& stage, Executor& executor) {
  if (draws_) {
    const std::vector<std::uint32_t> counts = draws_->counts(stage[0].header().number);
    for (std::uint32_t row = 0; row < state_.all_rows; ++row) {
      if (state_.trains(row)) roles_[row] = counts[row] != 0 ? Role::drawn : Role::left_out;
    }
  }
  // Huber's loss is measured with the first delta, which this makes the stage's own.
  state_.first_delta = 0;
  if (loss_.start_stage != nullptr) loss_.start_stage(state_);
  const double before = draws_ && !has_measured_ ? mean_losses(executor).left_out : NAN;
  has_measured_ = true;
  add_trees(model, stage, executor);
  StageLoss losses = mean_losses(executor);
  losses.left_out_before = before;
  return losses;
}

std::vector<StageLoss> StageLosses::measure(const Model& model, std::uint32_t first, std::uint32_t end,
                                            Executor& executor) {
  if (first < stages_done_ || end > n_stages(model) || model.trees_per_stage() != state_.outputs ||
      model.n_features() != data_.features.columns) {
    throw Error("these stages cannot be measured on these rows");
  }
  if (stages_done_ == 0) start_scores(model);
  std::vector<StageLoss> losses;
  std::vector<Tree> stage;
  std::uint32_t position = 0;
  for (const Tree tree : model.trees()) {
    if (stages_done_ >= end) break;
    if (position++ / state_.outputs < stages_done_) continue;
    stage.push_back(tree);
    if (stage.size() < state_.outputs) continue;
    if (stages_done_ < first) {
      add_trees(model, stage, executor);
    } else {
      losses.push_back(measure_stage(model, stage, executor));
    }
    ++stages_done_;
    stage.clear();
  }
  return losses;
}

}  // namespace sapwood
