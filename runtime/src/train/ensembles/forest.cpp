// The models of forests.
#include "sapwood/train/ensembles/forest.hpp"

#include "model/summation.hpp"
#include "train/ensembles/regression_model.hpp"

namespace sapwood::detail {
namespace {

/// What a class gains from a leaf that is sure of it. An even number lets a leaf be evenly split, and 65,520 is a
/// multiple of every number up to 10. Under 4 bits, no value can be spared for that.
u32 full_vote(u32 bits) {
  if (bits == 16) return 65520;
  return (1U << bits) - (bits < 4 ? 1 : 2);
}

}  // namespace

VotingForest::VotingForest(const Setup& setup, const Arrays& /*arrays*/, const Context& context)
    : Ensemble(setup, context) {}

Status VotingForest::prepare() {
  const Parameters& p = parameters();
  const u32 bits = p.voting == Voting::hard ? 1 : p.leaf_bits != 0 ? p.leaf_bits : 16;
  task_.leaves.full_vote = full_vote(bits);
  return output_.start(LeafType::votes, Link::share, bits);
}

Status VotingForest::finish_tree(NewTree tree) {
  tree.amend().weight = task_.leaves.full_vote;
  return Ensemble::finish_tree(tree);
}

MeanForest::MeanForest(const Setup& setup, const Arrays& /*arrays*/, const Context& context)
    : Ensemble(setup, context) {}

Status MeanForest::prepare() { return start_regression_model(setup_, data_, Link::mean, output_, task_.leaves); }

Status MeanForest::finish(Status ending) {
  // A model that has gained no tree stays as it was.
  if (output_.trees_kept() != 0) choose_forest_sums(output_.writer());
  return ending;
}

}  // namespace sapwood::detail
