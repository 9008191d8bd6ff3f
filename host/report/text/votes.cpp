#include "host/report/text/votes.hpp"

#include "host/report/text/scores.hpp"

namespace sapwood::report {

bool has_hard_votes(const EditableTree& tree) {
  bool may_hide_classes = false;
  for (const EditableTree::Node& node : tree.nodes) {
    if (!node.is_leaf()) continue;
    if (!tree.mixed_votes(node).empty()) return false;
    may_hide_classes = may_hide_classes || !tree.units || node.statistics.impurity > 0;
  }
  return may_hide_classes;
}

std::string share_text(double share, bool hard_votes) {
  // Sums of weights are rounded, so a split whose leaves all agree may fall just short of 1.
  return hard_votes || share > 1 - 1e-12 ? "" : " (" + percent(share) + ")";
}

}  // namespace sapwood::report
