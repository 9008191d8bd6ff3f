// Grows a subtree with the random splitter, by the grower's rules and in its order.
#include "sapwood/train/tiles/random/random_tile.hpp"

#include "train/tree/stored_value.hpp"

namespace sapwood::detail {

RandomTile::RandomTile(const Setup& setup, const Arrays& arrays, Grower* grower)
    : Tile(setup, arrays.stack, grower),
      arrays_(arrays),
      samples_(grower->splitter().samples()),
      features_(setup, arrays.features, grower->splitter()),
      search_(setup, arrays.search, features_, grower->splitter(), *grower->parts().search.criterion) {
  const Extent& e = setup.extent;
  for (std::size_t i = 0; i < most_waiting(setup); ++i) {
    Waiting& slot = arrays.waiting[i];
    slot.sums = sums_in(arrays.totals + i * e.record_blocks, e.of_classes, e.values);
    slot.sums.labels = slot.labels = arrays.labels + i * e.values;
  }
}

bool RandomTile::grow(Node& node) {
  TreeWriter& writer = grower_.writer();
  Waiting* const bottom = arrays_.waiting;
  grower_.release(node);
  if (samples_.weights != nullptr) grower_.parts().quantise_weights(samples_, node);
  if (!setup_.extent.of_classes) quantise_targets(samples_, node);
  load(*bottom, node);
  if (node.depth == 0 && grower_.gains() != nullptr) grower_.gains()->start_tree({samples_, node, bottom->sums});

  const TreeTask& task = grower_.task();
  limits_weight_ = task.min_split_weight > 0 || task.min_leaf_weight > 0 || task.l2 > 0 ||
                   setup_.parameters.min_weight_fraction_leaf > 0;

  for (u32 waiting = 1; waiting > 0 && writer.code() == Code::ok; --waiting) {
    Waiting& at = bottom[waiting - 1];
    const bool is_pure = (at.sums.of_classes ? at.sums.values : at.sums.rows) == 1;
    if (is_pure && is_plain_leaf(at.node, at.sums.weight)) {
      write_plain_leaf(at.node, at.node.number, *rows_of(at.node), at.sums.rows, at.sums.weight);
    } else if (const Cut* cut = find_cut(at)) {
      const u32 left_number = writer.add_split(at.node.number, *cut);
      if (at.sums.rows == 2 && write_pair(at.node, left_number)) continue;
      split(at, left_number);
      waiting += 2;
    } else {
      write_leaf(at);
    }
  }
  return true;
}

void RandomTile::load(Waiting& top, const Node& node) {
  first_ = node.begin;
  top.node = node;
  features_.load(node);
  // Rows of classes start out in the other array, and are sorted from there.
  const bool of_classes = setup_.extent.of_classes;
  RandomRow* rows = arrays_.rows[(node.depth + (of_classes ? 1 : 0)) % 2];
  const u32* entries = samples_.entries + node.begin;
  samples_.for_each(node.begin, node.end, [&](std::size_t i, u32 row, u32 weight) {
    rows[i] = {features_.place_of(static_cast<u32>(i), row), entries[i], of_classes ? 0 : samples_.quantised[row],
               weight};
  });
  if (of_classes) order_by_class(node);
  add_up(top);
}

/// A counting sort.
void RandomTile::order_by_class(const Node& node) {
  RandomRow* from = arrays_.rows[(node.depth + 1) % 2];
  RandomRow* to = rows_of(node);
  u32* starts = arrays_.class_starts;
  const u32 count = node.rows();
  const u32 classes = setup_.extent.values;
  for (u32 label = 0; label <= classes; ++label) starts[label] = 0;
  samples_.targets.visit([=, mask = samples_.row_mask, stride = samples_.targets.row_stride](const auto* labels) {
    for (u32 i = 0; i < count; ++i) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): a label is a number, and is not negative
      from[i].target = static_cast<i32>(labels[(from[i].entry & mask) * stride]);
      ++starts[from[i].target + 1];
    }
  });
  for (u32 label = 0; label < classes; ++label) starts[label + 1] += starts[label];
  for (u32 i = 0; i < count; ++i) to[starts[from[i].target]++] = from[i];
}

void RandomTile::add_up(Waiting& at) {
  const RandomRow* rows = rows_of(at.node);
  NodeSums& sums = at.sums;
  const u32 count = sums.rows = at.node.rows();
  u32 weight = 0;
  if (sums.of_classes) {
    sums.values = 0;
    for (u32 i = 0; i < count; ++sums.values) {
      const i32 label = rows[i].target;
      const u32 before = weight;
      for (; i < count && rows[i].target == label; ++i) weight += rows[i].weight;
      at.labels[sums.values] = static_cast<u32>(label);
      words(sums.total)[sums.values] = weight - before;
    }
  } else {
    i64 sum = 0;
    for (u32 i = 0; i < count; ++i) {
      weight += rows[i].weight;
      sum += i64{rows[i].target} * rows[i].weight;
    }
    output_sum(sums.total, 0) = sum;
  }
  sums.weight = weight;
}

/// Puts a node's rows where the grower's functions look for them.
void RandomTile::write_back(const Node& node) const {
  const RandomRow* rows = rows_of(node);
  u32* entries = samples_.entries + node.begin;
  for (u32 i = 0, count = node.rows(); i < count; ++i) entries[i] = rows[i].entry;
}

/// Scales the node's weights and targets afresh where the grower would. Returns whether its targets differ.
bool RandomTile::rescale(Waiting& at) {
  Node& node = at.node;
  RandomRow* rows = rows_of(node);
  const u32 count = node.rows();
  if (samples_.weights != nullptr && at.sums.weight < node.reweigh_below) {
    write_back(node);
    grower_.parts().quantise_weights(samples_, node);
    for (u32 i = 0; i < count; ++i) rows[i].weight = samples_.weight(node.begin + i);
    add_up(at);
  }
  if (at.sums.of_classes) return at.sums.values > 1;
  if (count == 1) return false;

  for (u32 i = 1; i < count; ++i) {
    if (span_enough(samples_, node, rows[0].target, rows[i].target)) return true;
  }
  write_back(node);
  node.rescaled = false;
  const bool differ = quantise_targets(samples_, node);
  if (node.rescaled) {
    for (u32 i = 0; i < count; ++i) rows[i].target = samples_.quantised[samples_.row(node.begin + i)];
    add_up(at);
  }
  return differ;
}

const Cut* RandomTile::find_cut(Waiting& at) {
  const TreeTask& task = grower_.task();
  const Node& node = at.node;
  if (!rescale(at) || node.depth >= task.max_depth || node.rows() < task.min_split_rows) return nullptr;
  const NodeView view{samples_, node, at.sums};
  CutRules rules;
  if (limits_weight_ && grower_.gains() != nullptr && !grower_.gains()->set_rules(view, rules)) return nullptr;
  at.sums.l2 = rules.l2;
  const Cut* cut = search_.find_cut(node.path, rows_of(node), at.sums, {task.min_leaf_rows, rules.min_leaf_weight});
  return cut != nullptr && accept(view, *cut) ? cut : nullptr;
}

/// Returns whether a cut gains enough, and if so writes its node's statistics.
bool RandomTile::accept(const NodeView& view, const Cut& cut) {
  const Gains* gains = grower_.gains();
  const bool may_refuse = setup_.parameters.min_impurity_decrease > 0 || view.sums.l2 > 0;
  if (Decision decision; may_refuse && !gains->accepts(view, cut, decision)) return false;
  if (!grower_.writer().wants_statistics()) return true;
  const ImpurityFunctions& criterion = *grower_.parts().impurity;
  const double weight = view.sums.weight;
  const double impurity =
      view.sums.of_classes ? criterion.summarise(view, true).impurity : criterion.gain(view.sums, cut.score) / weight;
  grower_.writer().set_statistics(view.node.number, gains->statistics_of(view.node, weight, impurity));
  return true;
}

/// The larger child takes its parent's place, and the smaller the one above, so that it is next.
void RandomTile::split(Waiting& at, u32 left_number) {
  const NodeSums parent = at.sums;
  const u64 path = at.node.path;
  const u32 middle = at.node.begin + search_.left_rows();
  ++at.node.depth;
  search_.partition(rows_of(at.node));
  Waiting* children = &at;
  children[1].node = at.node;
  const u32 left_is_larger = 2 * search_.left_rows() > parent.rows ? 1 : 0;
  Waiting& left = children[1 - left_is_larger];
  Waiting& right = children[left_is_larger];
  left.node.end = right.node.begin = middle;
  left.node.number = left_number;
  right.node.number = left_number + 1;
  left.node.path = derive(path, Use::left_child);
  right.node.path = derive(path, Use::right_child);
  left.sums.rows = search_.left_rows();
  right.sums.rows = parent.rows - search_.left_rows();
  left.sums.weight = search_.left_weight();
  right.sums.weight = parent.weight - search_.left_weight();
  if (parent.of_classes) return share_classes(left, right, parent);
  const i64 total = output_sum(parent.total, 0);
  const i64 on_left = output_sum(search_.left_sums(), 0);
  output_sum(left.sums.total, 0) = on_left;
  output_sum(right.sums.total, 0) = total - on_left;
}

/// A child lists only the classes that it has. One of them overwrites the parent's list, behind the place that is read.
void RandomTile::share_classes(Waiting& left, Waiting& right, const NodeSums& parent) {
  const SumWord* cut = words(search_.left_sums());
  SumWord* left_weights = words(left.sums.total);
  SumWord* right_weights = words(right.sums.total);
  u32 left_classes = 0;
  u32 right_classes = 0;
  for (u32 k = 0; k < parent.values; ++k) {
    const u32 label = parent.labels[k];
    const u32 on_left = cut[k];
    const u32 on_right = words(parent.total)[k] - on_left;
    left.labels[left_classes] = right.labels[right_classes] = label;
    left_weights[left_classes] = on_left;
    right_weights[right_classes] = on_right;
    left_classes += on_left != 0 ? 1 : 0;
    right_classes += on_right != 0 ? 1 : 0;
  }
  left.sums.values = left_classes;
  right.sums.values = right_classes;
}

/// Whether a leaf of one class or row, in this node's units, needs nothing but its label or target.
bool RandomTile::is_plain_leaf(const Node& node, u32 weight) const {
  return !grower_.task().sees_leaves && (samples_.weights == nullptr || weight >= node.reweigh_below);
}

inline void RandomTile::write_plain_leaf(const Node& node, u32 number, const RandomRow& first, u32 rows, u32 weight) {
  TreeWriter& writer = grower_.writer();
  if (writer.wants_statistics()) {
    writer.set_statistics(number, {rows, grower_.gains()->statistics_of(node, weight, 0).weight, 0});
  }
  if (setup_.extent.of_classes) return writer.add_leaf(number, static_cast<u32>(first.target));
  writer.add_leaf(number,
                  stored_value(grower_.task().leaves, samples_.targets.at<double>(first.entry & samples_.row_mask), 0));
}

/// Writes the children of a node of two rows, if both are plain leaves.
bool RandomTile::write_pair(const Node& node, u32 left_number) {
  const RandomRow* rows = rows_of(node);
  if (!is_plain_leaf(node, minimum(rows[0].weight, rows[1].weight))) return false;
  const u32 left = search_.left_of_pair();
  for (u32 i = 0; i < 2; ++i) write_plain_leaf(node, left_number + (i ^ left), rows[i], 1, rows[i].weight);
  return true;
}

void RandomTile::write_leaf(Waiting& at) {
  Node& node = at.node;
  const TreeTask& task = grower_.task();
  const TreeParts& parts = grower_.parts();
  TreeWriter& writer = grower_.writer();
  const NodeView view{samples_, node, at.sums};
  if (task.sees_leaves || !at.sums.of_classes) write_back(node);
  const bool records = writer.wants_statistics();
  const NodeSummary summary = records || !at.sums.of_classes ? parts.impurity->summarise(view, records) : NodeSummary();
  const u32 word = parts.leaves->word(view, summary, parts.impurity, task, writer);
  if (records) grower_.gains()->record_leaf(node, summary);
  writer.add_leaf(node.number, task.sees_leaves ? task.source->leaf_word(samples_, node, word) : word);
}

}  // namespace sapwood::detail
