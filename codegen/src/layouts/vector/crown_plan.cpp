// Cuts the crowns off the trees, and makes the rulers for their thresholds.
#include "layouts/vector/crown_plan.hpp"

#include <algorithm>
#include <span>

namespace sapwood::codegen {
namespace {

/// A seventh level would cost each row two vector operations, which is more than the step that it saves.
constexpr std::uint32_t most_levels = 6;
/// With one more mark that only NaN passes, the ranks are 0 to 255.
constexpr std::size_t ruler_size = 254;
constexpr std::size_t n_groups = 8;
constexpr int least_rank = INT8_MIN;

/// Vectors compare signed numbers.
std::int32_t signed_key(const WalkNode& node) { return static_cast<std::int32_t>(node.key ^ 1U << 31); }

/// Appends a tree's exits, and returns the node at each place in its crown. A leaf or a categorical split fills all
/// the places below it.
std::vector<std::uint32_t> cut_crown(const WalkPlan& walk, std::uint32_t root, CrownPlan& plan) {
  const std::size_t size = (std::size_t{1} << plan.levels) - 1;
  std::vector<std::uint32_t> places = {root};
  for (std::size_t n = 0; n < size; ++n) {
    const std::uint32_t at = places[n];
    const WalkNode& node = walk.nodes[at];
    for (const unsigned side : {0U, 1U}) places.push_back(walk.is_numeric(node) ? node.child + side : at);
  }
  std::uint32_t steps = 0;
  for (const std::uint32_t exit : std::span(places).subspan(size)) {
    plan.exits.push_back(exit);
    steps = std::max(steps, walk.heights[exit]);
  }
  plan.steps_left.push_back(steps);
  places.resize(size);
  return places;
}

void add_ruler(std::span<const std::int32_t> thresholds, CrownPlan& plan) {
  std::vector<std::int32_t> marks(thresholds.begin(), thresholds.end());
  marks.push_back(INT32_MAX - 1);
  const std::size_t rounds = marks.size() / n_groups;
  marks.resize(n_groups * (rounds + 1), INT32_MAX);
  const auto add_row = [&](std::size_t offset) {
    for (std::size_t group = 0; group < n_groups; ++group) plan.marks.push_back(marks[group * (rounds + 1) + offset]);
  };
  add_row(rounds);
  for (std::size_t group = 0; group < n_groups; ++group) {
    plan.marks.push_back(static_cast<int>(group * (rounds + 1)) + least_rank);
  }
  for (std::size_t round = 0; round < rounds; ++round) add_row(round);
  plan.rounds.push_back(rounds);
  plan.sizes.push_back(thresholds.size());
}

}  // namespace

CrownPlan::CrownPlan(const WalkPlan& walk) : levels(std::clamp(std::ranges::max(walk.heights), 1U, most_levels)) {
  std::vector<WalkNode> places;
  std::vector<std::vector<std::int32_t>> thresholds(walk.numeric.size());
  const auto feature_of = [&](const WalkNode& node) { return (node.column - 1) / walk.keys_per_feature; };
  for (const std::uint32_t root : walk.roots) {
    for (const std::uint32_t at : cut_crown(walk, root, *this)) {
      const WalkNode& node = places.emplace_back(walk.nodes[at]);
      if (walk.is_numeric(node)) thresholds[feature_of(node)].push_back(signed_key(node));
    }
  }
  std::vector<std::size_t> first_ruler;
  for (std::vector<std::int32_t>& keys : thresholds) {
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    first_ruler.push_back(rounds.size());
    for (std::size_t at = 0; at < keys.size(); at += ruler_size) {
      add_ruler(std::span(keys).subspan(at, std::min(ruler_size, keys.size() - at)), *this);
    }
    rulers.push_back(rounds.size() - first_ruler.back());
  }
  columns.resize(places.size());
  limits.resize(places.size());
  for (std::size_t n = 0; n < places.size(); ++n) {
    if (!walk.is_numeric(places[n])) continue;
    const std::vector<std::int32_t>& keys = thresholds[feature_of(places[n])];
    const auto at = static_cast<std::size_t>(std::ranges::lower_bound(keys, signed_key(places[n])) - keys.begin());
    const std::size_t ruler = first_ruler[feature_of(places[n])] + at / ruler_size;
    columns[n] = ruler * walk.keys_per_feature + (places[n].column - 1) % walk.keys_per_feature;
    limits[n] = static_cast<std::int8_t>(static_cast<int>(at % ruler_size) + 1 + least_rank);
  }
}

}  // namespace sapwood::codegen
