// The rules by which a node becomes a split or a leaf.
#include "tree/grower.hpp"

namespace sapwood::detail {

void Grower::plant(Node& root) {
  root = Node{};
  root.path = derive(seed, Use::nodes);
  source->draw_rows(samples.entries);
  splitter->plant(rows, root);
}

double Grower::impurity_unit(const Node& node) const {
  if (search.sums.of_classes) return 1;
  return search.formulas->criterion == Impurity::poisson ? node.target_unit : node.target_unit * node.target_unit;
}

format::NodeStatistics Grower::statistics_of(const Node& node, double weight, double impurity) const {
  // Most nodes have the root's units, and are spared the divisions.
  if (node.weight_unit != root_units_.weight) weight *= node.weight_unit / root_units_.weight;
  if (const double unit = impurity_unit(node); unit != root_units_.impurity) impurity *= unit / root_units_.impurity;
  return {node.rows(), static_cast<float>(weight), static_cast<float>(impurity)};
}

template <bool Plain>
bool Grower::open(Node& node, bool may_split) {
  search.node = &node;
  if (samples.weights != nullptr) samples.refresh_weights(samples, node);
  const bool searching = plan.parts.targets->open(*this, node, may_split);
  if (!Plain && node.depth == 0) {
    root_units_ = {node.weight_unit, impurity_unit(node)};
    root_weight_ = search.sums.weight * node.weight_unit;
  }
  return searching;
}

void Grower::set_weight_limits(const Node& node) {
  if (limits.l2 > 0) search.sums.l2 = clamp(limits.l2 / node.weight_unit, 1e-100, 1e100);
  const double least = greater(limits.min_leaf_weight, plan.parameters.min_weight_fraction_leaf * root_weight_);
  search.min_leaf_weight = 1;
  if (least == 0) return;
  const double units = lesser(least / node.weight_unit, 0x1p31);
  const auto whole = static_cast<u32>(units);
  search.min_leaf_weight = greater<u32>(whole < units ? whole + 1 : whole, 1);
}

// Constant features use up draws. Only if all that were drawn are constant does the draw go on, to one that is not.
void Grower::find_cut(const Node& node) {
  FeatureDraw draw(features_, plan.shape.features, plan.extent.features_drawn, node.path);
  CutScan& scan = splitter->scan();
  scan.start_node();
  splitter->search(draw, 0);
  if (scan.best.found() || draw.size() == plan.shape.features) return;
  const u32 searched = draw.size();
  for (u32 i = 0; i < draw.size() || draw.draw_another(); ++i) {
    if (splitter->is_constant(draw.feature(i))) continue;
    if (i >= searched) splitter->search(draw, i);
    return;
  }
}

template <bool Plain>
bool Grower::decide(Node& node, Decision& decision) {
  if (!open<Plain>(node, node.depth < limits.max_depth && node.rows() >= limits.min_split_rows)) return false;
  const NodeSums& sums = search.sums;
  if (!Plain && limits.min_split_weight > 0 && sums.weight * node.weight_unit < limits.min_split_weight) return false;
  if (!Plain) set_weight_limits(node);
  find_cut(node);
  if (!splitter->best().found()) return false;

  if (Plain) return true;
  const double gain = search.formulas->gain(sums, splitter->best().score);
  decision.gain = gain * node.weight_unit / root_weight_ * impurity_unit(node);
  // The allowance is for rounding, and is relative so that the targets' scale does not matter.
  if (gain < 0 || decision.gain * (1 + 0x1p-40) < plan.parameters.min_impurity_decrease) return false;
  if (writer.wants_statistics()) {
    const double impurity = sums.of_classes ? search.formulas->impurity(sums, sums.total) : gain / sums.weight;
    decision.statistics = statistics_of(node, sums.weight, impurity);
  }
  return true;
}

void Grower::split(Node& node, Cut& cut, Node& left, Node& right, bool last) {
  left = node;
  right = node;
  left.depth = right.depth = node.depth + 1;
  left.rescaled = right.rescaled = false;
  left.path = derive(node.path, Use::left_child);
  right.path = derive(node.path, Use::right_child);
  splitter->partition(node, cut, left, right, !last && left.depth < limits.max_depth);
  if (cut.missing == Missing::none) cut.missing = left.rows() > right.rows() ? Missing::left : Missing::right;
  if (search.monotonic == nullptr || search.monotonic[cut.feature] == 0) return;
  const bool rising = search.monotonic[cut.feature] > 0;
  (rising ? left : right).greatest = cut.middle;
  (rising ? right : left).least = cut.middle;
}

template <bool Plain>
u32 Grower::write_split(u32 number, const Cut& cut, const Decision& decision) {
  if (!Plain && writer.wants_statistics()) writer.set_statistics(number, decision.statistics);
  return writer.add_split(number, cut);
}

template <bool Plain>
void Grower::write_leaf(Node& node) {
  double weight = 0;
  double impurity = 0;
  const u32 word = plan.parts.targets->leaf(*this, node, weight, impurity);
  if (!Plain && writer.wants_statistics()) writer.set_statistics(node.number, statistics_of(node, weight, impurity));
  writer.add_leaf(node.number, source->leaf_word(node, word));
  splitter->release(node);
}

void Grower::finish_statistics(Grower& grower) {
  const format::TreeUnits& units = grower.root_units_;
  grower.writer.finish_statistics({units.weight * grower.weight_scale, units.impurity}, !grower.search.sums.of_classes);
}

template bool Grower::open<false>(Node&, bool);
template bool Grower::decide<false>(Node&, Decision&);
template bool Grower::decide<true>(Node&, Decision&);
template u32 Grower::write_split<false>(u32, const Cut&, const Decision&);
template u32 Grower::write_split<true>(u32, const Cut&, const Decision&);
template void Grower::write_leaf<false>(Node&);
template void Grower::write_leaf<true>(Node&);

}  // namespace sapwood::detail
