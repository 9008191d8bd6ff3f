// The form that every layout prints from: plain trees whose leaves feed a few sums. It knows nothing of estimators.
#pragma once

#include <bitset>
#include <vector>

#include "codegen/interface/input_type.hpp"
#include "host/model/editable_tree.hpp"
#include "host/model/front_end.hpp"
#include "sapwood/predict.hpp"

namespace sapwood::codegen {

/// What Node::leaf is, and what a row that reaches it does to the sums.
enum class LeafForm {
  real,    // the bits of a float, added to sum 0 in tree order
  reals,   // the index in Lowered::reals of a float for each sum, added in tree order
  amount,  // an unsigned integer, added to the sum that the tree's `output` names
  label,   // a class, whose sum gains the tree's `weight`
  votes,   // the index of a run in Lowered::votes
  pick,    // stored as the tree's own sum: an embedding's column, or for a median an index into Lowered::reals
};

/// The categories that go to the side to which missing values do not.
using CategorySet = std::bitset<format::max_categories>;

using Node = EditableTree::Node;

/// The share of the tree's training weight that came to a node. Without statistics, it is half of the parent's.
inline float traffic(const Node& node) { return node.statistics.weight; }

/// A leaf's vote for one class. A leaf's run ends with its largest vote.
struct Vote {
  std::uint32_t label;
  std::uint32_t amount;
  bool last;

  auto operator<=>(const Vote&) const = default;  // NOLINT(modernize-use-nullptr): the implicit comparison with 0
};

/// The model's operating point. After narrow_sums(), the threshold is on the scale of the lowered sums.
struct Alarm {
  std::uint32_t normal;
  std::int64_t threshold;
};

/// In a softmax's confidence each class counts for up to 2^24, so twice the total of so many does not fit 32 bits.
inline constexpr std::uint32_t least_wide_classes = 128;

struct Lowered {
  /// The model's own header, but that with a window it counts only the features that are left.
  format::Header header{};
  std::vector<double> offsets;
  bool calibrated = false;
  /// Whether a calibration's scales differ, and so need a table.
  bool has_class_scales = false;
  /// The width of an embedding's one-hot output.
  std::uint32_t n_columns = 0;
  Element input = Element::float32;
  /// For a model that takes windows. Its features are the trees' row, of int16.
  std::optional<FrontEnd> window;

  LeafForm form = LeafForm::real;
  /// At least one. Where order does not matter to the sums, they may be in another order than the model's.
  /// Their nodes are in preorder, left first. They have no pools: Node::set and Node::leaf index the tables below,
  /// which all trees share. For integer input, a threshold is a value of that type.
  std::vector<EditableTree> trees;
  std::vector<CategorySet> sets;
  std::vector<float> reals;
  std::vector<Vote> votes;

  /// Where each sum starts: an unsigned integer, or the bits of a float. One for each tree with LeafForm::pick.
  std::vector<std::uint64_t> start;
  /// Whether float sums are Kahan's. The second half of the sums then holds the rounding errors of the first.
  bool compensated = false;
  /// No integer sum passes this.
  std::uint64_t greatest_sum = 0;
  /// An integer sum stands for the runtime's bias + unit * sum; in regression, for that many times 2^exponent.
  std::int64_t bias = 0;
  std::uint64_t unit = 1;
  int exponent = 0;
  /// LeafForm::amount: what has been moved from each tree's leaves into the start and the bias.
  std::vector<std::int64_t> floors;
  /// Where one sum serves two classes' votes: the runtime's two sums add up to this, and ours is the second.
  std::uint64_t pair_total = 0;
  /// Where one integer sum decides, class 1 (or an inlier) is a sum of at least this, which is not 0.
  std::uint64_t limit = 0;
  /// Where one sum decides, `limit` has taken in its threshold.
  std::optional<Alarm> alarm;
  /// The most that is worked out from the sums: one plus the threshold, or the sum of a class that has none of its own.
  std::uint64_t greatest_term = 0;

  [[nodiscard]] std::size_t n_sums() const { return start.size(); }
  [[nodiscard]] std::size_t n_splits() const;
  [[nodiscard]] bool has_float_input() const { return input == Element::float32; }
  [[nodiscard]] bool has_float_sums() const { return form == LeafForm::real || form == LeafForm::reals; }
  /// Whether NAME_predict gives a class, or an isolation forest's verdict.
  [[nodiscard]] bool has_classes() const { return outputs_of(header).labels != 0; }
  /// Whether the only tree's leaf is the class, so that a label needs no sums.
  [[nodiscard]] bool is_one_label_tree() const { return form == LeafForm::label && trees.size() == 1 && !alarm; }
  /// Whether a classifier's label needs the sums, as its confidence does.
  [[nodiscard]] bool can_share_walk() const { return header.task == Task::classify && !is_one_label_tree(); }
  /// Whether a classifier's probabilities are its shares of the votes, and not a softmax.
  [[nodiscard]] bool has_plain_shares() const { return header.link == Link::share && !calibrated; }
  /// Whether NAME_wide_t, in which a confidence is worked out, needs 64 bits.
  [[nodiscard]] bool has_wide_confidence() const;
  /// A class that leads all others by more than this is the label, whatever the operating point.
  [[nodiscard]] std::uint64_t safe_lead() const;
  /// The features that categorical splits test, or numeric ones, in rising order.
  [[nodiscard]] std::vector<std::uint64_t> features_tested(bool categorical) const;
  /// The size of NAME_sum_t.
  [[nodiscard]] unsigned sum_bytes() const;
  /// The most that a tree adds to all integer sums together.
  [[nodiscard]] std::uint64_t reach(const EditableTree& tree) const;
};

template <class Visit>
void for_each_split(const Lowered& model, const Visit& visit) {
  for (const EditableTree& tree : model.trees) {
    for (const Node& node : tree.nodes) {
      if (!node.is_leaf()) visit(node);
    }
  }
}

}  // namespace sapwood::codegen
