// AdaBoost: SAMME for classes, and R2 for values. Rows that a tree gets wrong weigh more for the next.
#include "ensemble/draw_rows.hpp"
#include "ensemble/leaf_of_row.hpp"

namespace sapwood::detail {
namespace {

class AdaBoost final : public Ensemble {
 public:
  explicit AdaBoost(Session& session)
      : session_(session),
        leaves_(session),
        rows_(session.data.features.rows),
        classifies_(session.parameters.task == Task::classify),
        tree_weights_(session.array<double>(session.plan.layout.real_weights)),
        weights_(classifies_ ? tree_weights_ : session.array<double>(session.plan.layout.row_weights)),
        errors_(session.array<double>(session.plan.layout.scores)) {
    if (classifies_) return;
    // A regression tree is fitted to a draw, and each draw of a row counts towards the sizes of nodes.
    Grower& grower = session.grower;
    grower.limits.min_split_weight = grower.limits.min_split_rows;
    grower.limits.min_leaf_weight = grower.search.min_leaf_rows;
    grower.limits.min_split_rows = 2;
    grower.search.min_leaf_rows = 1;
  }

  Status prepare() override {
    const Parameters& p = session_.parameters;
    for (u32 row = 0; row < rows_; ++row)
      weights_[row] = session_.plan.parts.weights->of_row(session_, session_.data, row);
    session_.grower.weight_scale = 1;
    // The learning rate cancels from every prediction, so a tree's weight is stored without it.
    const u32 bits = classifies_ && p.leaf_bits != 0 ? p.leaf_bits : 16;
    one_ = power_of_two(static_cast<int>(bits));
    const auto unit = static_cast<float>(lesser(p.learning_rate / one_, 1e38));
    return classifies_ ? session_.start_model(LeafType::votes, Link::samme, bits, false, unit)
                       : start_regression_model(session_, Link::median, unit);
  }

  void start_tree() override {
    double total = 0;
    for (u32 row = 0; row < rows_; ++row) total += weights_[row];
    for (u32 row = 0; row < rows_; ++row) {
      if (weights_[row] > 0) weights_[row] = greater(weights_[row] / total, epsilon);
    }
  }

  void draw_rows(u32* counts) override {
    if (!classifies_) {
      const Random random(derive(session_.grower.seed, Use::rows));
      draw_by_weight(random, rows_, rows_, weights_, session_.grower.samples.weights, counts);
      for (u32 row = 0; row < rows_; ++row) tree_weights_[row] = counts[row];
    }
    for (u32 row = 0; row < rows_; ++row) counts[row] = tree_weights_[row] > 0 ? 1 : 0;
  }

  u32 leaf_word(const Node& leaf, u32 word) override {
    leaves_.note(leaf);
    return word;
  }

  Status finish_tree(DraftTree tree) override { return classifies_ ? weigh_classifier(tree) : weigh_regressor(tree); }

 private:
  void set_weight(DraftTree tree, double log_odds) {
    tree.amend().weight = static_cast<u32>(greater<i32>(nearest_int(log_odds * one_), 1));
    weight_so_far_ += tree.header().weight;
  }

  /// A tree with no error outvotes all before it, and ends the training.
  Status end_with_perfect(DraftTree tree) {
    tree.amend().weight = static_cast<u32>(clamp(weight_so_far_ + 1, one_, UINT32_MAX));
    session_.end_early(true);
    return Code::ok;
  }

  Status weigh_classifier(DraftTree tree) {
    const auto is_wrong = [&](u32 row) {
      return weights_[row] > 0 && tree.word(leaves_.nodes()[row]) != session_.data.targets.at<u32>(row);
    };
    double wrong = 0;
    double right = 0;
    for (u32 row = 0; row < rows_; ++row) (is_wrong(row) ? wrong : right) += weights_[row];
    if (wrong == 0) return end_with_perfect(tree);
    const double odds = right * (session_.data.n_classes - 1) / wrong;
    if (odds <= 1 + 0x1p-40) {
      session_.end_early(false);
      return session_.trees_done == 0 ? Code::no_better_than_chance : Code::ok;
    }
    set_weight(tree, log(odds));
    const double boost = exp(lesser(session_.parameters.learning_rate * log(odds), 500.0));
    for (u32 row = 0; row < rows_; ++row) weights_[row] *= is_wrong(row) ? boost : 1;
    return Code::ok;
  }

  /// Leaves each row's loss, from 0 to 1, in errors_, and returns their weighted mean.
  double measure_losses(DraftTree tree) {
    const double offset = session_.model.model().offset(0);
    double greatest = 0;
    for (u32 row = 0; row < rows_; ++row) {
      errors_[row] = 0;
      if (weights_[row] == 0) continue;
      if (tree_weights_[row] == 0) leaves_.walk(tree, row);
      // A leaf that holds the target as well as a float32 can has no error.
      const double target = session_.data.targets.at<double>(row) - offset;
      const auto predicted = bit_cast<float>(tree.word(leaves_.nodes()[row]));
      if (predicted != static_cast<float>(target)) errors_[row] = magnitude(predicted - target);
      greatest = greater(greatest, errors_[row]);
    }
    const Loss loss = session_.parameters.loss;
    double mean = 0;
    for (u32 row = 0; greatest > 0 && row < rows_; ++row) {
      const double error = errors_[row] / greatest;
      errors_[row] = loss == Loss::linear ? error : loss == Loss::square ? error * error : 1 - exp(-error);
      mean += weights_[row] * errors_[row];
    }
    return mean;
  }

  Status weigh_regressor(DraftTree tree) {
    const double loss = measure_losses(tree);
    if (loss < 1e-300) return end_with_perfect(tree);
    if (loss >= 0.5) {
      session_.end_early(session_.trees_done == 0);
      return Code::ok;
    }
    const double log_odds = log((1 - loss) / loss);
    set_weight(tree, log_odds);
    const double rate = session_.parameters.learning_rate * log_odds;
    for (u32 row = 0; row < rows_; ++row) weights_[row] *= exp(greater(rate * (errors_[row] - 1), -500.0));
    return Code::ok;
  }

  Session& session_;
  LeafOfRow leaves_;
  u32 rows_;
  bool classifies_;
  /// What the tree is fitted to: the boosting weights themselves, or the counts of a draw by them.
  double* tree_weights_;
  double* weights_;
  double* errors_;
  double one_ = 0;
  double weight_so_far_ = 0;
};

}  // namespace

const EnsemblePart adaboost_part{make_ensemble<AdaBoost>};

}  // namespace sapwood::detail
