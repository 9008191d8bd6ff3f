// Single trees, random forests and extra trees: each tree is fitted to the targets themselves.
#include "ensemble/bootstrap.hpp"

namespace sapwood::detail {
namespace {

void draw_with_replacement(Random& random, u32 draws, u32 rows, u32* counts) {
  for (u32 row = 0; row < rows; ++row) counts[row] = 0;
  for (u32 pair = 0; pair < draws / 2; ++pair) {
    const u64 bits = random.bits();
    ++counts[scale_below(static_cast<u32>(bits), rows)];
    ++counts[scale_below(static_cast<u32>(bits >> 32), rows)];
  }
  if (draws % 2 != 0) ++counts[random.below(rows)];
}

Status start_voting_model(Session& session) {
  const Parameters& p = session.parameters;
  const u32 bits = p.voting == Voting::hard ? 1 : p.leaf_bits != 0 ? p.leaf_bits : 16;
  session.grower.leaf_format.full_vote = (1U << bits) - 1;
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
  Random random(derive(tree_seed, Use::rows));
  // A draw that holds only rows of weight 0 is made again.
  do {
    if (p.bootstrap) draw_with_replacement(random, rows_drawn(p.max_samples, rows), rows, counts);
    for (u32 row = 0; !p.bootstrap && row < rows; ++row) counts[row] = 1;
  } while (session.has_weights() && !session.plan.parts.weights->weigh_draw(session, counts));
}

const EnsemblePart voting_forest_part{make_ensemble<Forest<start_voting_model>>};
const EnsemblePart mean_forest_part{make_ensemble<Forest<start_mean_model>>};

}  // namespace sapwood::detail
