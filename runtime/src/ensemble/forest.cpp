// Single trees, random forests and extra trees: each tree is fitted to the targets themselves.
#include "ensemble/bootstrap.hpp"
#include "ensemble/draw_rows.hpp"

namespace sapwood::detail {
namespace {

/// What a class gains from a leaf that is sure of it. An even number lets a leaf be evenly split, and 65,520 is a
/// multiple of every number up to 10. Under 4 bits, no value can be spared for that.
u32 full_vote(u32 bits) {
  if (bits == 16) return 65520;
  return (1U << bits) - (bits < 4 ? 1 : 2);
}

Status start_voting_model(Session& session) {
  const Parameters& p = session.parameters;
  const u32 bits = p.voting == Voting::hard ? 1 : p.leaf_bits != 0 ? p.leaf_bits : 16;
  session.grower.leaf_format.full_vote = full_vote(bits);
  return session.start_model(LeafType::votes, Link::share, bits);
}

Status start_mean_model(Session& session) { return start_regression_model(session, Link::mean); }

template <Status (*StartModel)(Session&)>
class Forest final : public Ensemble {
 public:
  explicit Forest(Session& session) : session_(session) {}

  Status prepare() override { return StartModel(session_); }

  void draw_rows(u32* counts) override { draw_bag(session_, session_.grower.seed, counts); }

  Status finish_tree(DraftTree tree) override {
    tree.amend().weight = session_.grower.leaf_format.full_vote;
    return Code::ok;
  }

 private:
  Session& session_;
};

static_assert(sizeof(Forest<start_mean_model>) <= forest_bytes);

}  // namespace

void draw_bag(Session& session, u64 tree_seed, u32* counts) {
  const u32 rows = session.data.features.rows;
  const Parameters& p = session.parameters;
  const Random random(derive(tree_seed, Use::rows));
  const u32 draws = rows_drawn(p.max_samples, rows);
  if (!p.bootstrap) {
    for (u32 row = 0; row < rows; ++row) counts[row] = 1;
    if (session.has_weights()) session.plan.parts.weights->weigh_draw(session, counts);
  } else if (session.has_weights()) {
    session.plan.parts.weights->bootstrap(session, random, draws, counts);
  } else {
    draw_with_replacement(random, draws, rows, counts, [=](u32 point) { return scale_below(point, rows); });
  }
}

const EnsemblePart voting_forest_part{make_ensemble<Forest<start_voting_model>>};
const EnsemblePart mean_forest_part{make_ensemble<Forest<start_mean_model>>, choose_sums};

}  // namespace sapwood::detail
