// What can be read off the lowered form.
#include "codegen/lowered/lowered.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "codegen/text/c_text.hpp"

namespace sapwood::codegen {

std::size_t Lowered::n_splits() const {
  std::size_t count = 0;
  for (const EditableTree& tree : trees) count += tree.n_splits();
  return count;
}

std::vector<std::uint64_t> Lowered::features_tested(bool categorical) const {
  std::set<std::uint32_t> features;
  for_each_split(*this, [&](const Node& node) {
    if (node.is_categorical() == categorical) features.insert(node.feature);
  });
  return {features.begin(), features.end()};
}

bool Lowered::has_wide_confidence() const {
  return has_plain_shares() ? std::max(greatest_sum, pair_total) > INT32_MAX : header.n_outputs >= least_wide_classes;
}

std::uint64_t Lowered::safe_lead() const {
  return alarm && limit == 0 ? static_cast<std::uint64_t>(std::abs(alarm->threshold)) : 0;
}

unsigned Lowered::sum_bytes() const {
  if (has_float_sums()) return 4;
  if (greatest_term > UINT32_MAX) return 8;
  const bool may_be_narrow = form != LeafForm::amount && header.link != Link::one_hot;
  return std::max(unsigned_bytes(greatest_sum), may_be_narrow ? 1U : 4U);
}

std::uint64_t Lowered::reach(const EditableTree& tree) const {
  if (form == LeafForm::label) return tree.weight;
  std::uint64_t most = 0;
  for (const Node& node : tree.nodes) {
    if (!node.is_leaf()) continue;
    std::uint64_t total = node.leaf;
    if (form == LeafForm::votes) {
      std::size_t at = node.leaf;
      for (total = votes[at].amount; !votes[at].last;) total += votes[++at].amount;
    }
    most = std::max(most, total);
  }
  return most;
}

}  // namespace sapwood::codegen
