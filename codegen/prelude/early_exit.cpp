// Works out the constants of the early exits.
#include "codegen/prelude/early_exit.hpp"

#include <algorithm>
#include <bit>

namespace sapwood::codegen {
namespace {

void plan_majority(const Lowered& model, EarlyExit& exit) {
  // Of 10 votes, 8 lead any other class by at least 6.
  const std::uint64_t majority = (model.greatest_sum + model.safe_lead()) / 2 + 1;
  if (model.alarm && majority > model.greatest_sum) return;
  exit.majority = majority;
  for (std::uint64_t cast = 0; exit.first_decisive < model.trees.size(); ++exit.first_decisive) {
    cast += model.reach(model.trees[exit.first_decisive]);
    if (cast >= exit.majority) break;
  }
  if (model.alarm) return;
  const auto bits = static_cast<unsigned>(std::bit_width(model.n_sums()));
  if (model.form == LeafForm::label && model.n_sums() > model.trees.size() && model.greatest_sum >> (32 - bits) == 0) {
    exit.leader_bits = bits;
  }
}

/// Up to eight checkpoints, in the second half of the trees, and far enough apart to cost little beside them.
void plan_checkpoints(const Lowered& model, EarlyExit& exit) {
  const std::size_t n_trees = model.trees.size();
  exit.period = std::bit_ceil(std::max((n_trees + 15) / 16, model.n_sums() == 1 ? 1 : 2 * model.n_sums()));
  exit.n_checkpoints = n_trees / 2 / exit.period;
  std::vector<std::uint64_t> most(model.n_sums(), model.safe_lead());
  for (std::size_t left = 1; left <= exit.n_checkpoints * exit.period; ++left) {
    const EditableTree& tree = model.trees[n_trees - left];
    most[tree.output] += model.reach(tree);
    if (left % exit.period == 0) exit.remaining.insert(exit.remaining.end(), most.begin(), most.end());
  }
}

}  // namespace

EarlyExit::EarlyExit(const Lowered& model, bool checkpoints) {
  if (model.form == LeafForm::label || model.form == LeafForm::votes) plan_majority(model, *this);
  if (model.form == LeafForm::amount && model.has_classes() && checkpoints) plan_checkpoints(model, *this);
}

}  // namespace sapwood::codegen
