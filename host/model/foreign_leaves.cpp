#include "host/model/foreign_leaves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/core/error.hpp"

namespace sapwood {
namespace {

/// What a whole vote counts for. Halves, thirds and so on to tenths of it are whole, so classes that tie still do.
constexpr std::uint32_t full_vote = 65520;
constexpr std::uint8_t least_score_bits = 16;

LeafType leaf_type_of(Link link, std::size_t outputs) {
  switch (link) {
    case Link::identity:
    case Link::exp:
    case Link::logistic:
    case Link::mean:
    case Link::median: return outputs == 1 ? LeafType::value : LeafType::values;
    case Link::share:
    case Link::samme: return LeafType::votes;
    case Link::one_hot: return LeafType::index;
    default: return LeafType::score;
  }
}

struct Span {
  double least = INFINITY;
  double greatest = -INFINITY;

  [[nodiscard]] double magnitude() const { return std::max(greatest, -least); }
};

Span span_of(const TreeArrays& tree, std::size_t output, Span span = {}) {
  for (std::size_t node = 0; node < tree.children_left.size(); ++node) {
    if (tree.children_left[node] >= 0) continue;
    const double value = tree.value.at(node * tree.value_width + output);
    span = {std::min(span.least, value), std::max(span.greatest, value)};
  }
  return span;
}

std::uint32_t float_word(double value) {
  if (!(std::abs(value) <= 3.4e38)) throw Error(fmt::format("the value {} does not fit a float32", value));
  return bit_cast<std::uint32_t>(static_cast<float>(value) + 0.0F);
}

std::uint32_t first_largest(std::span<const double> values) {
  return static_cast<std::uint32_t>(std::ranges::max_element(values) - values.begin());
}

std::uint32_t votes_word(std::span<const double> shares, std::vector<std::uint32_t>& pool) {
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  if (!std::isfinite(total) || total <= 0 || std::ranges::min(shares) < 0) throw Error("a leaf has no class shares");
  std::vector<std::uint32_t> amounts;
  for (const double share : shares)
    amounts.push_back(static_cast<std::uint32_t>(std::llround(share / total * full_vote)));
  // Rounding must not let an earlier class draw level with the winner. Two classes add up to a whole vote.
  const std::uint32_t winner = first_largest(shares);
  if (std::ranges::find(amounts, amounts[winner]) != amounts.begin() + winner) ++amounts[winner];
  if (amounts.size() == 2) amounts[1 - winner] = full_vote - amounts[winner];

  const auto count =
      static_cast<std::uint32_t>(std::ranges::count_if(amounts, [](auto amount) { return amount != 0; }));
  if (count <= 1) return winner;
  const auto index = static_cast<std::uint32_t>(pool.size());
  pool.push_back(count);
  for (std::uint32_t k = 0; k < amounts.size(); ++k) {
    if (amounts[k] != 0) pool.push_back(k | amounts[k] << 16);
  }
  return format::mixed_leaf | index;
}

}  // namespace

ForeignLeaves::ForeignLeaves(const ForeignModel& foreign, const Description& description) : foreign_(foreign) {
  const std::size_t outputs = std::max({description.classes.size(), description.targets.size(), std::size_t{1}});
  if (outputs > format::max_outputs) throw Error(describe(Code::too_large));
  header_.kind = foreign.kind;
  header_.task = !traits_of(foreign.kind).takes_target ? Task::none
                 : description.classes.empty()         ? Task::regress
                                                       : Task::classify;
  header_.leaf_type = leaf_type_of(foreign.link, outputs);
  header_.link = foreign.link;
  header_.n_outputs = static_cast<std::uint16_t>(outputs);
  header_.n_features = static_cast<std::uint32_t>(description.features.size());
  header_.weight_unit = 1;
  if (!foreign.tree_weights.empty()) {
    // The weights then add up to about 2^30.
    const double total = std::accumulate(foreign.tree_weights.begin(), foreign.tree_weights.end(), 0.0);
    header_.weight_unit = bit_cast<float>(float_word(std::max(std::ldexp(total, -30), 1e-30)));
  }
  if (header_.leaf_type == LeafType::votes) header_.leaf_bits = 16;
  if (header_.leaf_type == LeafType::score) choose_score_bits();
  offsets_.resize(outputs);
  if (header_.task == Task::regress && !foreign.adds_in_float32 && !transforms_value(foreign.link)) choose_offsets();
}

/// As many as leave every sum within 32 bits, which small CPUs add fastest.
void ForeignLeaves::choose_score_bits() {
  std::vector<double> reach(header_.n_sums());
  for (std::uint32_t sum = 0; sum < reach.size(); ++sum) reach[sum] = std::abs(base(sum));
  for (std::size_t i = 0; i < foreign_.trees.size(); ++i) {
    reach[i % reach.size()] += span_of(foreign_.trees[i], 0).magnitude();
  }
  std::uint8_t& bits = header_.leaf_bits = format::max_leaf_bits;
  while (bits > least_score_bits && std::ldexp(std::ranges::max(reach), bits) >= 0x1p30) --bits;
}

/// As in training: where float32 would keep under 12 bits of the answers' range.
void ForeignLeaves::choose_offsets() {
  for (std::uint32_t output = 0; output < header_.n_outputs; ++output) {
    Span answers = header_.link == Link::identity ? Span{base(output), base(output)} : Span{};
    for (const TreeArrays& tree : foreign_.trees) {
      const Span own = span_of(tree, output, header_.link == Link::identity ? Span{} : answers);
      answers = header_.link == Link::identity ? Span{answers.least + own.least, answers.greatest + own.greatest} : own;
    }
    if (answers.greatest - answers.least >= answers.magnitude() * 0x1p-12 || !std::isfinite(answers.least)) continue;
    header_.flags |= format::Header::offsets;
    offsets_[output] = header_.link == Link::identity ? base(output) : answers.least;
  }
}

std::uint32_t ForeignLeaves::score_word(double score) const {
  const double scaled = std::nearbyint(std::ldexp(score, header_.leaf_bits));
  if (std::abs(scaled) <= INT32_MAX) return static_cast<std::uint32_t>(static_cast<std::int32_t>(scaled));
  throw Error(fmt::format("it has a score of {:.3g}, and sapwood's fixed-point scores end at {}", score,
                          INT32_MAX >> least_score_bits));
}

std::uint32_t ForeignLeaves::base_word(std::uint32_t sum) const {
  if (header_.leaf_type == LeafType::score) return score_word(base(sum));
  return header_.kind == Kind::boost ? float_word(base(sum) - offsets_[sum]) : 0;
}

std::uint32_t ForeignLeaves::tree_weight(std::size_t tree) const {
  if (header_.kind != Kind::adaboost) return header_.link == Link::share ? full_vote : 1;
  const double weight = foreign_.tree_weights.at(tree) / header_.weight_unit;
  if (!(weight >= 0 && weight <= INT32_MAX)) throw Error("a tree's weight is negative");
  return static_cast<std::uint32_t>(std::max(std::llround(weight), 1LL));
}

std::uint32_t ForeignLeaves::word(std::span<const double> value, std::vector<std::uint32_t>& pool) const {
  if (header_.leaf_type == LeafType::score) return score_word(value[0]);
  if (header_.link == Link::samme) return first_largest(value);
  if (header_.link == Link::share) return votes_word(value, pool);
  if (header_.kind == Kind::boost) return float_word(value[0]);
  if (header_.leaf_type == LeafType::value) return float_word(value[0] - offsets_[0]);
  const auto index = static_cast<std::uint32_t>(pool.size());
  for (std::size_t k = 0; k < value.size(); ++k) pool.push_back(float_word(value[k] - offsets_[k]));
  return index;
}

std::vector<std::uint32_t> ForeignLeaves::words(const TreeArrays& tree, std::vector<std::uint32_t>& pool) const {
  std::vector<std::uint32_t> result(tree.children_left.size());
  const bool numbered = header_.leaf_type == LeafType::index;
  const std::size_t width = header_.leaf_type == LeafType::score ? 1 : header_.n_outputs;
  if (!numbered && (tree.value_width != width || tree.value.size() != width * result.size())) {
    throw Error("a tree's values do not fit the model's outputs");
  }
  std::uint32_t leaves = 0;
  for (std::size_t node = 0; node < result.size(); ++node) {
    if (tree.children_left[node] >= 0) continue;
    result[node] = numbered ? leaves++ : word({&tree.value[node * width], width}, pool);
  }
  return result;
}

}  // namespace sapwood
