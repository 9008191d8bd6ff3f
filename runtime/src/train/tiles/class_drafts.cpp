// Writes the finished drafts of a tile of classes, in the order in which the grower would have.
#include "sapwood/train/tiles/class_tile.hpp"

namespace sapwood::detail {

/// Goes on until the next node is one that waits. Those then move to the first drafts, and the others are free.
void ClassTile::write_drafts() {
  u32 unwritten[max_waiting];
  u32 count = n_unwritten_;
  for (u32 i = 0; i < count; ++i) unwritten[i] = i;
  const u32 next_waiting = n_waiting_ > 0 ? waiting_drafts_[n_waiting_ - 1] : UINT32_MAX;
  while (count > 0 && unwritten[count - 1] != next_waiting) {
    const Draft& draft = arrays_.drafts[unwritten[--count]];
    if (draft.children == 0) {
      write_leaf(draft);
      continue;
    }
    write_split(draft);
    const u32 smaller = smaller_side(draft);
    unwritten[count++] = draft.children + 1 - smaller;
    unwritten[count++] = draft.children + smaller;
  }
  for (u32 i = 0; i < n_waiting_; ++i) {
    arrays_.drafts[i] = arrays_.drafts[waiting_drafts_[i]];
    waiting_drafts_[i] = i;
  }
  n_unwritten_ = n_waiting_;
  used_drafts_ = max_waiting;
}

void ClassTile::write_statistics(const Draft& draft, float impurity) const {
  TreeWriter& writer = grower_.writer();
  if (!writer.wants_statistics()) return;
  const double root_unit = grower_.gains()->root_units().weight;
  double weight = draft.weight;
  if (draft.weight_unit != root_unit) weight *= draft.weight_unit / root_unit;
  writer.set_statistics(draft.number, {draft.rows, static_cast<float>(weight), impurity});
}

void ClassTile::write_split(const Draft& draft) {
  Draft* children = arrays_.drafts + draft.children;
  cut_.feature = draft.feature;
  cut_.threshold = draft.threshold;
  const Missing with_most_rows = children[0].rows > children[1].rows ? Missing::left : Missing::right;
  cut_.missing = draft.missing != Missing::none ? draft.missing : with_most_rows;
  cut_.categorical = rows_.columns()[draft.feature].categorical;
  if (cut_.categorical) {
    __builtin_memcpy(cut_.left_categories, category_set(draft.children), sizeof(cut_.left_categories));
  }
  write_statistics(draft, draft.impurity);
  children[0].number = grower_.writer().add_split(draft.number, cut_);
  children[1].number = children[0].number + 1;
}

void ClassTile::write_leaf(const Draft& draft) {
  TreeWriter& writer = grower_.writer();
  u32 word = rows_.class_of(label_in(rows_.entries()[draft.first]));
  NodeSummary summary;
  if (!is_pure(draft)) {
    const TreeParts& parts = grower_.parts();
    const NodeView view = view_of(draft);
    if (writer.wants_statistics()) summary = parts.impurity->summarise(view, true);
    word = parts.leaves->word(view, summary, parts.impurity, task_, writer);
  }
  write_statistics(draft, static_cast<float>(summary.impurity));
  if (task_.sees_leaves) {
    stand_for(draft);
    rows_.write_samples(draft.first, node_);
    word = task_.source->leaf_word(grower_.splitter().samples(), node_, word);
  }
  writer.add_leaf(draft.number, word);
}

}  // namespace sapwood::detail
