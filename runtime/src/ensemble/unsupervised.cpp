// The kinds with no target. Their trees fit uniform noise with the random splitter, so their cuts are random.
#include "ensemble/bootstrap.hpp"
#include "ensemble/quantile.hpp"

namespace sapwood::detail {
namespace {

void use_noise_as_targets(Session& session) {
  const u32 rows = session.data.features.rows;
  auto* targets = session.array<double>(session.plan.layout.tree_targets);
  Random random(derive(session.parameters.seed, Use::targets));
  for (u32 row = 0; row < rows; ++row) targets[row] = random.unit();
  session.grower.samples.targets = column(targets, rows);
}

class Embedding final : public Ensemble {
 public:
  explicit Embedding(Session& session) : session_(session) {}

  Status prepare() override {
    use_noise_as_targets(session_);
    return session_.start_model(LeafType::index, Link::one_hot, 0);
  }

  void draw_rows(u32* counts) override { draw_bag(session_, session_.grower.seed, counts); }

  Status finish_tree(DraftTree tree) override {
    for (u32 node = 0, leaves = 0; node < tree.n_nodes(); ++node) {
      if (tree.is_leaf(node)) tree.word(node) = leaves++;
    }
    return Code::ok;
  }

 private:
  Session& session_;
};

/// The mean depth at which a search in a random binary search tree of `rows` keys fails.
double expected_path(u32 rows) {
  constexpr double euler_gamma = 0.5772156649015329;
  if (rows <= 2) return rows - 1;
  return 2 * (log(rows - 1) + euler_gamma) - 2.0 * (rows - 1) / rows;
}

class Isolation final : public Ensemble {
 public:
  explicit Isolation(Session& session)
      : session_(session), path_sums_(session.array<double>(session.plan.layout.scores)) {}

  Status prepare() override {
    const Parameters& p = session_.parameters;
    use_noise_as_targets(session_);
    for (u32 row = 0; row < rows(); ++row) {
      candidates_ += takes_part(row) ? 1U : 0U;
      if (p.contamination > 0) path_sums_[row] = 0;
    }
    drawn_ = lesser(rows_drawn(p.max_samples, rows()), candidates_);
    session_.grower.limits.max_depth = lesser(p.max_depth, isolation_depth(drawn_));
    const u32 bits = p.leaf_bits != 0 ? p.leaf_bits : 16;
    one_ = power_of_two(static_cast<int>(bits));
    const Status status = session_.start_model(LeafType::score, Link::anomaly, bits);
    // A mean path of c scores 0.5.
    if (status.ok()) session_.model.set_base(0, 1U << bits);
    return status;
  }

  void draw_rows(u32* counts) override {
    Random random(derive(session_.grower.seed, Use::rows));
    Selection selection(drawn_, candidates_);
    for (u32 row = 0; row < rows(); ++row) counts[row] = takes_part(row) && selection.takes_next(random) ? 1 : 0;
    if (session_.has_weights()) session_.plan.parts.weights->weigh_draw(session_, counts);
  }

  u32 leaf_word(const Node& leaf, u32 /*word*/) override {
    const double path = drawn_ == 1 ? 1 : (leaf.depth + expected_path(leaf.rows())) / expected_path(drawn_);
    return static_cast<u32>(nearest_int(path * one_));
  }

  Status finish_tree(DraftTree tree) override {
    for (u32 row = 0; session_.parameters.contamination > 0 && row < rows(); ++row) {
      path_sums_[row] += tree.find_leaf(MatrixRow{&session_.data.features, row}).word;
    }
    return Code::ok;
  }

  Status finish() override {
    if (session_.parameters.contamination == 0) return Code::ok;
    u32* order = session_.array<u32>(session_.plan.layout.order);
    for (u32 row = 0, count = 0; row < rows(); ++row) {
      if (takes_part(row)) order[count++] = row;
    }
    const double sum =
        interpolated_quantile({path_sums_, nullptr, order, candidates_}, session_.parameters.contamination);
    // Rounded down, so that rows which tie at the quantile are not outliers.
    session_.model.set_base(0, static_cast<u32>(sum / session_.trees_done));
    return Code::ok;
  }

 private:
  [[nodiscard]] u32 rows() const { return session_.data.features.rows; }
  [[nodiscard]] bool takes_part(u32 row) const {
    return !session_.has_weights() || session_.data.weights.at<double>(row) > 0;
  }

  Session& session_;
  double* path_sums_;
  double one_ = 0;
  u32 candidates_ = 0;
  u32 drawn_ = 0;
};

}  // namespace

const EnsemblePart embedding_part{make_ensemble<Embedding>};
const EnsemblePart isolation_part{make_ensemble<Isolation>};

}  // namespace sapwood::detail
