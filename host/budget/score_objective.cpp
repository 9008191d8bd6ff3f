// Newton steps for the leaves of a boosted model. Near its present leaves, the loss of a node's rows falls by
// pull * v - curvature * v^2 / 2 if they all get the value v.
#include <algorithm>
#include <cmath>

#include "base/math.hpp"
#include "host/budget/objective.hpp"
#include "model/summation.hpp"

namespace sapwood::budget {
namespace {

/// What each leaf's curvature gains: that of so many rows in regression, and of a few doubtful rows for classes.
constexpr double value_ridge = 50;
constexpr double class_ridge = 1;

/// The greatest power of two of which the base and all leaves of a regression model are multiples.
double grid_of(const Ensemble& ensemble) {
  const double grid = detail::leaf_range(ensemble.original(), 0).grid;
  return std::isfinite(grid) ? grid : 1;
}

class ScoreObjective final : public Objective {
 public:
  ScoreObjective(const Ensemble& ensemble, const Targets& targets, double regularisation, unsigned width)
      : targets_(targets),
        link_(ensemble.header().link),
        ridge_(regularisation * (regresses() ? value_ridge : class_ridge)),
        step_(regresses() ? grid_of(ensemble) : std::ldexp(1.0, -ensemble.header().leaf_bits)),
        most_steps_(width != 0    ? std::ldexp(1.0, static_cast<int>(width) - 1)
                    : regresses() ? 0x1p50
                                  : 0x1p30),
        states_(ensemble.header().n_sums(), targets.values),
        totals_(regresses() ? 0 : targets.values.size(), link_ == Link::sigmoid ? 1 : 0) {
    const Model model = ensemble.original();
    for (std::size_t k = 0; k < states_.size(); ++k) {
      const double base = value_of(model.base()[k]);
      const double offset = model.offset(0);
      for (double& state : states_[k]) state = regresses() ? state - offset - base : detail::exp(base);
      for (double& total : totals_) total += states_[k][0];
    }
  }

  void count(const EditableTree& tree, RowLeaves leaves, bool in) override {
    shift(tree, leaves, [&](std::size_t at) { return (in ? 1 : -1) * value_of(tree.nodes[at].leaf); });
  }

  void change(const EditableTree& tree, RowLeaves leaves, std::span<const BestLeaf> choices) override {
    shift(tree, leaves, [&](std::size_t at) { return value_of(choices[at].word) - value_of(tree.nodes[at].leaf); });
  }

  std::vector<BestLeaf> assess(const EditableTree& tree, RowLeaves leaves) override {
    std::vector<double> sums = slopes(tree, leaves);
    for (std::size_t at = 0; at < tree.nodes.size(); ++at) {
      sums[2 * at] += sums[2 * at + 1] * value_of(tree.nodes[at].leaf);
    }
    sum_upwards(tree, sums, 2);
    std::vector<BestLeaf> choices(tree.nodes.size());
    for (std::size_t at = 0; at < choices.size(); ++at) {
      const double pull = sums[2 * at];
      const double curvature = sums[2 * at + 1] + ridge_;
      const double best = pull / curvature / step_;
      if (!std::isfinite(best)) continue;
      const double steps = std::clamp(detail::nearest(best), -most_steps_, most_steps_ - 1);
      const double value = steps * step_;
      choices[at] = {regresses() ? bit_cast<std::uint32_t>(static_cast<float>(value) + 0.0F)
                                 : static_cast<std::uint32_t>(static_cast<std::int32_t>(steps)),
                     (pull - curvature * value / 2) * value};
    }
    return choices;
  }

 private:
  [[nodiscard]] bool regresses() const { return link_ == Link::identity; }

  [[nodiscard]] double value_of(std::uint32_t word) const {
    return regresses() ? bit_cast<float>(word) : static_cast<std::int32_t>(word) * step_;
  }

  /// For each leaf, the negative gradient of its rows' loss and then the curvature.
  [[nodiscard]] std::vector<double> slopes(const EditableTree& tree, RowLeaves leaves) const {
    std::vector<double> sums(2 * tree.nodes.size());
    const std::vector<double>& states = states_[tree.output];
    const auto add = [&](std::size_t row, double gradient, double curvature) {
      const double weight = targets_.weights[row];
      double* sum = &sums[std::size_t{2} * leaves[row]];
      sum[0] += weight * gradient;
      sum[1] += weight * curvature;
    };
    if (regresses()) {
      for (std::size_t row = 0; row < leaves.size(); ++row) add(row, states[row], 1);
      return sums;
    }
    const double label = link_ == Link::sigmoid ? 1 : tree.output;
    for (std::size_t row = 0; row < leaves.size(); ++row) {
      const double p = std::clamp(states[row] / totals_[row], 0.0, 1.0);
      add(row, (targets_.values[row] == label ? 1 : 0) - p, p * (1 - p));
    }
    return sums;
  }

  /// Adds `rise_of(node)` to the score of each row that reaches the node.
  template <class Rise>
  void shift(const EditableTree& tree, RowLeaves leaves, const Rise& rise_of) {
    std::vector<double> effects(tree.nodes.size());
    for (std::size_t at = 0; at < effects.size(); ++at) {
      effects[at] = regresses() ? rise_of(at) : detail::exp(rise_of(at)) - 1;
    }
    std::vector<double>& states = states_[tree.output];
    if (regresses()) {
      for (std::size_t row = 0; row < leaves.size(); ++row) states[row] -= effects[leaves[row]];
      return;
    }
    for (std::size_t row = 0; row < leaves.size(); ++row) {
      const double rise = states[row] * effects[leaves[row]];
      states[row] += rise;
      totals_[row] += rise;
    }
  }

  const Targets& targets_;
  Link link_;
  double ridge_;
  double step_;
  double most_steps_;
  /// For each sum and row: the residual, or for a class e^score.
  std::vector<std::vector<double>> states_;
  /// For each row, the total of e^score over all classes.
  std::vector<double> totals_;
};

}  // namespace

std::unique_ptr<Objective> score_objective(const Ensemble& ensemble, const Targets& targets, double regularisation,
                                           unsigned width) {
  return std::make_unique<ScoreObjective>(ensemble, targets, regularisation, width);
}

}  // namespace sapwood::budget
