// Gradient boosting: its rows, its scores, and early stopping. losses.hpp has what differs from loss to loss.
#include "ensemble/check_data.hpp"
#include "ensemble/leaf_of_row.hpp"
#include "ensemble/losses.hpp"

namespace sapwood::detail {
namespace {

class Boost final : public Ensemble {
 public:
  explicit Boost(Session& session)
      : session_(session),
        parameters_(session.parameters),
        losses_(session, rows_),
        leaves_(session),
        leaf_sums_(session.array<LeafSums>(session.plan.layout.leaf_sums)),
        outputs_(trees_per_stage(session.plan.shape, session.parameters)),
        classifies_(session.parameters.task == Task::classify) {}

  Status prepare() override {
    if (replayed_ == not_started) {
      Status status = start_model();
      if (status.ok()) status = load_rows();
      if (!status.ok()) return status;
      start_scores();
      losses_.start_stage();
      base_loss_ = losses_.mean_loss(false);
      if (parameters_.n_iter_no_change != 0) base_held_out_loss_ = losses_.mean_loss(true);
      replayed_ = 0;
      if (session_.options.resume != nullptr) old_trees_ = session_.options.resume->trees();
    }
    if (old_trees_ != Trees::end()) {
      replay(*old_trees_);
      ++old_trees_;
      return Code::running;
    }
    // One class makes a constant model.
    if (classifies_ && session_.plan.shape.outputs == 1) session_.schedule(0, 0);
    if (parameters_.n_iter_no_change != 0 && replayed_ != 0) best_loss_ = last_improvement_ = losses_.mean_loss(true);
    return Code::ok;
  }

  void start_tree() override {
    if (session_.output == 0) {
      losses_.start_stage();
      if (parameters_.subsample < 1) draw_subsample();
    }
    losses_.set_gradients(session_.output);
  }

  void draw_rows(u32* counts) override {
    const Role* roles = rows_.roles;
    for (u32 row = 0, end = rows_.training; row < end; ++row) counts[row] = roles[row] == Role::drawn ? 1 : 0;
  }

  u32 leaf_word(const Node& leaf, u32 word) override {
    leaves_.note(leaf);
    return word;
  }

  Status finish_tree(DraftTree tree) override {
    if (!losses_.keeps_means()) losses_.fit_leaves(tree, leaves_.nodes(), leaf_sums_);
    for (u32 node = 0; node < tree.n_nodes(); ++node) {
      if (!tree.is_leaf(node)) continue;
      const double value = losses_.keeps_means() ? bit_cast<float>(tree.word(node)) : leaf_sums_[node].value;
      if (!(magnitude(value * parameters_.learning_rate) < 1e32)) return Code::diverged;
      leaf_sums_[node].value = decode(tree.word(node) = encode(value * parameters_.learning_rate));
    }
    for (u32 row = 0; !all_drawn_ && row < rows_.all; ++row) {
      if (rows_.roles[row] != Role::drawn) leaves_.walk(tree, row);
    }
    advance_scores(session_.output,
                   [nodes = leaves_.nodes(), sums = leaf_sums_](u32 row) { return sums[nodes[row]].value; });
    if (parameters_.n_iter_no_change != 0 && session_.output + 1 == outputs_) judge_stage();
    return Code::ok;
  }

  /// Training has diverged if the trees do worse than the base alone. Up to a learning rate of 1 no step overshoots
  /// its own rows by much, and only the noise of a subsample can add up, so there it must be far worse.
  Status finish() override {
    const double allowed = parameters_.learning_rate > 1 ? 1 + 1e-6 : 10;
    const bool stopped_in_time = parameters_.n_iter_no_change != 0 && best_loss_ <= allowed * base_held_out_loss_;
    return stopped_in_time || losses_.mean_loss(false) <= allowed * base_loss_ ? Code::ok : Code::diverged;
  }

 private:
  static constexpr u32 not_started = UINT32_MAX;

  Status start_model() {
    session_.grower.limits.l2 = parameters_.l2_regularization / session_.grower.weight_scale;
    if (!classifies_) {
      const Status status = start_regression_model(session_, Link::identity);
      // The trees' own leaves are means of residuals; only with the learning rate are they rounded.
      step_ = session_.grower.leaf_format.grid;
      session_.grower.leaf_format = {};
      return status;
    }
    const u32 bits = parameters_.leaf_bits != 0 ? parameters_.leaf_bits : default_score_bits();
    step_ = power_of_two(-static_cast<int>(bits));
    const Link binary = parameters_.loss == Loss::exponential ? Link::sigmoid_twice : Link::sigmoid;
    return session_.start_model(LeafType::score, session_.plan.shape.outputs == 2 ? binary : Link::softmax, bits);
  }

  /// 16, or more where a small learning rate would round the leaves away.
  [[nodiscard]] u32 default_score_bits() const {
    if (session_.options.resume != nullptr) return session_.options.resume->header().leaf_bits;
    return static_cast<u32>(
        lesser(greater(9 - exponent_of(parameters_.learning_rate), 16), int{format::max_leaf_bits}));
  }

  [[nodiscard]] u32 encode(double value) const {
    if (classifies_) return static_cast<u32>(nearest_int(value / step_));
    return bit_cast<u32>(static_cast<float>(step_ > 0 ? nearest(value / step_) * step_ : value) + 0.0F);
  }

  [[nodiscard]] double decode(u32 word) const {
    return classifies_ ? static_cast<i32>(word) * step_ : bit_cast<float>(word);
  }

  void load(const Dataset& data, u32 first, Role role) {
    const double offset = session_.model.model().offset(0);
    for (u32 row = 0; row < data.features.rows; ++row) {
      rows_.targets[first + row] = data.targets.at<double>(row) - offset;
      if (rows_.weights != nullptr)
        rows_.weights[first + row] = session_.plan.parts.weights->of_row(session_, data, row);
      rows_.roles[first + row] = rows_.weight(first + row) > 0 ? role : Role::ignored;
    }
  }

  Status load_rows() {
    const Layout& at = session_.plan.layout;
    const Dataset* validation = parameters_.n_iter_no_change != 0 ? session_.options.validation : nullptr;
    const bool weighted = session_.has_weights() || (validation != nullptr && validation->weights.data != nullptr);
    rows_.training = session_.data.features.rows;
    rows_.all = rows_.training + (validation != nullptr ? validation->features.rows : 0);
    rows_.targets = session_.array<double>(at.targets);
    rows_.weights = weighted ? session_.array<double>(at.row_weights) : nullptr;
    rows_.roles = session_.array<Role>(at.roles);
    rows_.scores = session_.array<double>(at.scores);
    load(session_.data, 0, Role::drawn);
    if (validation != nullptr) {
      if (const Status status = check_targets(*validation, parameters_); !status.ok()) return status;
      load(*validation, rows_.training, Role::held_out);
    } else if (parameters_.n_iter_no_change != 0) {
      hold_out();
    }

    bool any_held_out = false;
    for (u32 row = 0; row < rows_.all; ++row) {
      candidates_ += rows_.trains(row) ? 1U : 0U;
      any_held_out = any_held_out || rows_.roles[row] == Role::held_out;
    }
    all_drawn_ = candidates_ == rows_.all && parameters_.subsample == 1;
    if (session_.has_weights()) {
      __builtin_memcpy(session_.array<double>(at.real_weights), rows_.weights, std::size_t{rows_.training} * 8);
    }
    return parameters_.n_iter_no_change != 0 && !any_held_out ? Code::bad_early_stopping : Code::ok;
  }

  /// Holds out the same part of each class, and never a class's last row.
  void hold_out() {
    const u32 strata = classifies_ ? session_.plan.shape.outputs : 1;
    auto* selections = session_.array<Selection>(session_.plan.layout.class_totals);
    u32* sizes = session_.array<u32>(session_.plan.layout.class_totals) + std::size_t{2} * strata;
    const auto stratum = [&](u32 row) { return classifies_ ? static_cast<u32>(rows_.targets[row]) : 0; };
    for (u32 i = 0; i < strata; ++i) sizes[i] = 0;
    for (u32 row = 0; row < rows_.training; ++row) sizes[stratum(row)] += rows_.trains(row) ? 1U : 0U;
    // Rounding the running total up spreads the remainders over the classes.
    for (u32 i = 0, seen = 0, taken = 0; i < strata; ++i) {
      seen += sizes[i];
      const u32 due = seen - static_cast<u32>(seen * (1 - parameters_.validation_fraction) + 1e-9);
      const u32 wanted = lesser(due - taken, greater<u32>(sizes[i], 1) - 1);
      new (selections + i) Selection(wanted, sizes[i]);
      taken += wanted;
    }
    Random random(derive(parameters_.seed, Use::hold_out));
    for (u32 row = 0; row < rows_.training; ++row) {
      if (rows_.trains(row) && selections[stratum(row)].takes_next(random)) rows_.roles[row] = Role::held_out;
    }
  }

  void start_scores() {
    if (session_.options.resume == nullptr) {
      auto* values = session_.array<LeafSums>(session_.plan.layout.class_totals);
      losses_.initial_scores(values);
      for (u32 output = 0; output < outputs_; ++output) session_.model.set_base(output, encode(values[output].value));
    }
    for (u32 output = 0; output < outputs_; ++output) {
      const double base = decode(session_.model.model().base()[output]);
      for (u32 row = 0; row < rows_.all; ++row) rows_.scores_of(output)[row] = base;
    }
  }

  template <class Step>
  void advance_scores(u32 output, Step step) const {
    double* scores = rows_.scores_of(output);
    for (u32 row = 0, count = rows_.all; row < count; ++row) scores[row] += step(row);
  }

  void replay(Tree tree) {
    for (u32 row = 0; row < rows_.all; ++row) leaves_.walk(tree, row);
    advance_scores(tree.header().output, [&](u32 row) {
      const u32 node = leaves_.nodes()[row];
      return decode(node == 0 ? tree.header().root_leaf : tree.splits()[(node - 1) / 2].child[(node - 1) % 2]);
    });
    ++replayed_;
  }

  void draw_subsample() {
    Random random(derive(session_.grower.seed, Use::rows));
    Selection selection(rows_drawn(Amount::fraction(parameters_.subsample), candidates_), candidates_);
    for (u32 row = 0; row < rows_.training; ++row) {
      if (rows_.trains(row)) rows_.roles[row] = selection.takes_next(random) ? Role::drawn : Role::left_out;
    }
  }

  /// The model ends at its best stage. Training goes on while stages gain a part `tol` often enough.
  void judge_stage() {
    const double loss = losses_.mean_loss(true);
    session_.trees_to_drop = loss < best_loss_ ? 0 : session_.trees_to_drop + outputs_;
    best_loss_ = lesser(best_loss_, loss);
    if (loss < last_improvement_ * greater(1 - parameters_.tol, epsilon)) {
      last_improvement_ = loss;
      idle_stages_ = 0;
    } else if (++idle_stages_ >= parameters_.n_iter_no_change) {
      session_.end_early(true);
    }
  }

  Session& session_;
  const Parameters& parameters_;
  BoostRows rows_;
  Losses losses_;
  LeafOfRow leaves_;
  LeafSums* leaf_sums_;
  Trees old_trees_ = Trees::end();
  /// What stored leaves are multiples of; 0 for any float32.
  double step_ = 0;
  double base_loss_ = 0;
  double base_held_out_loss_ = 0;
  double best_loss_ = infinity;
  double last_improvement_ = infinity;
  u32 outputs_;
  u32 candidates_ = 0;
  u32 replayed_ = not_started;
  u32 idle_stages_ = 0;
  bool classifies_;
  bool all_drawn_ = true;
};

void end_boosting(Session& session, Status ending) {
  Session::drop_last_trees(session, ending);
  choose_sums(session, ending);
}

}  // namespace

const EnsemblePart boost_part{make_ensemble<Boost>, end_boosting};

}  // namespace sapwood::detail
