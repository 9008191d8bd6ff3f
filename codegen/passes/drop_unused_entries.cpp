// Renumbers the shared sets and leaves in the order of their first use, which leaves out those with none.
#include "codegen/passes/passes.hpp"

namespace sapwood::codegen {
namespace {

template <class Entry>
class Renumbering {
 public:
  explicit Renumbering(std::vector<Entry>& table) : table_(table), moved_(table.size(), unused) { old_.swap(table_); }

  /// Keeps the entries from `index` up to the one that `is_last`, which takes an entry and the count so far.
  template <class IsLast>
  void keep(std::uint32_t& index, const IsLast& is_last) {
    if (moved_[index] == unused) {
      moved_[index] = static_cast<std::uint32_t>(table_.size());
      std::size_t count = 0;
      do {
        table_.push_back(old_[index + count++]);
      } while (!is_last(table_.back(), count));
    }
    index = moved_[index];
  }

 private:
  static constexpr std::uint32_t unused = UINT32_MAX;

  std::vector<Entry> old_;
  std::vector<Entry>& table_;
  std::vector<std::uint32_t> moved_;
};

}  // namespace

void drop_unused_entries(Lowered& lowered) {
  Renumbering sets(lowered.sets);
  Renumbering votes(lowered.votes);
  Renumbering reals(lowered.reals);
  for (EditableTree& tree : lowered.trees) {
    for (Node& node : tree.nodes) {
      if (!node.is_leaf()) {
        if (node.is_categorical()) sets.keep(node.set, [](const CategorySet&, std::size_t) { return true; });
      } else if (lowered.form == LeafForm::votes) {
        votes.keep(node.leaf, [](const Vote& vote, std::size_t) { return vote.last; });
      } else if (lowered.form == LeafForm::reals) {
        reals.keep(node.leaf, [&](float, std::size_t count) { return count == lowered.n_sums(); });
      }
    }
  }
}

}  // namespace sapwood::codegen
