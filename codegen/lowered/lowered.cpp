// What can be read off the lowered form.
#include "codegen/lowered/lowered.hpp"

#include <algorithm>
#include <limits>

#include "codegen/text/c_text.hpp"
#include "host/core/error.hpp"

namespace sapwood::codegen {

std::size_t Lowered::n_splits() const {
  std::size_t count = 0;
  for (const EditableTree& tree : trees) count += tree.n_splits();
  return count;
}

unsigned Lowered::sum_bytes() const {
  if (has_float_sums()) return 4;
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

InputRange range_of(Element input) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  switch (input) {
    case Element::uint8: return {0, UINT8_MAX};
    case Element::int8: return {INT8_MIN, INT8_MAX};
    case Element::uint16: return {0, UINT16_MAX};
    case Element::int16: return {INT16_MIN, INT16_MAX};
    case Element::int32: return {INT32_MIN, INT32_MAX};
    case Element::float32: return {-infinity, infinity};
    case Element::float64: break;
  }
  throw Error("a predictor cannot take doubles, since models compare features as float32; use the input type float");
}

}  // namespace sapwood::codegen
