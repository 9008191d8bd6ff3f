#include "host/fit/draws.hpp"

#include <memory>

#include "host/core/require.hpp"

namespace sapwood {
namespace {

Dataset with_constant_values(const Dataset& data) {
  static constexpr float zero = 0;
  const Matrix zeros{&zero, Element::float32, data.features.rows, 1, 0, 0};
  const bool has_labels = data.n_classes != 0 && data.targets.data != nullptr;
  return {zeros, has_labels ? data.targets : zeros, has_labels ? data.n_classes : 0, data.weights};
}

Plan plan_of_draws(const Dataset& data, const Parameters& given) {
  Parameters p = defaults(given.kind, data.n_classes != 0 ? Task::classify : Task::regress);
  p.n_estimators = 1;
  p.max_depth = 1;
  p.seed = given.seed;
  p.bootstrap = given.bootstrap;
  p.max_samples = given.max_samples;
  p.subsample = given.subsample;
  p.n_iter_no_change = given.n_iter_no_change;
  p.validation_fraction = given.validation_fraction;
  // That balance comes after the draw.
  if (given.class_weight != ClassWeight::balanced_subsample) p.class_weight = given.class_weight;
  p.class_weights = given.class_weights;
  const Plan planned = device_plan(shape_of(data), p);
  require(planned.status);
  return planned;
}

/// Newton's iteration doubles the correct low bits, and an odd number is its own inverse to 3 bits.
constexpr std::uint64_t inverse_of(std::uint64_t odd) {
  std::uint64_t inverse = odd;
  for (int step = 0; step < 5; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

/// The key for which derive(key, name) is `derived`. Each step of the mixer is one-to-one, and is undone in turn.
constexpr std::uint64_t key_of_derived(std::uint64_t derived, std::uint64_t name) {
  const auto unshift = [](std::uint64_t x, int bits) { return x ^ x >> bits ^ x >> 2 * bits; };
  std::uint64_t x = unshift(derived, 31) * inverse_of(detail::mix_second_factor);
  x = unshift(x, 27) * inverse_of(detail::mix_first_factor);
  return unshift(x, 30) - (name + 1) * detail::mix_step;
}

constexpr std::uint64_t seed_of_first_tree(std::uint64_t tree_seed) {
  return key_of_derived(key_of_derived(key_of_derived(tree_seed, 0), 0), static_cast<unsigned>(detail::Use::trees));
}
static_assert(seed_of_first_tree(detail::tree_seed(12345, 0, 0)) == 12345);

}  // namespace

RowDraws::RowDraws(const Dataset& data, const Parameters& parameters)
    : data_(with_constant_values(data)),
      plan_(plan_of_draws(data_, parameters)),
      workspace_(plan_.min_workspace_bytes),
      model_(plan_.max_model_bytes) {
  require(trainer_.start(plan_, data_, {workspace_, model_}));
  require(trainer_.run());
}

std::vector<std::uint32_t> RowDraws::counts(std::uint32_t number) {
  std::vector<std::uint32_t> by_row(data_.features.rows);
  require(trainer_.count_draws(number, by_row.data()));
  return by_row;
}

std::vector<std::uint32_t> features_of_isolation_tree(const Parameters& parameters, std::uint32_t n_features,
                                                      std::uint32_t number) {
  const auto is_drawn = std::make_unique<bool[]>(n_features);
  const std::uint64_t root_path = detail::derive(detail::tree_seed(parameters.seed, number, 0), detail::Use::nodes);
  detail::SubsetSplitter::draw_subset(root_path, parameters.max_features, n_features, is_drawn.get());
  std::vector<std::uint32_t> features;
  for (std::uint32_t feature = 0; feature < n_features; ++feature) {
    if (is_drawn[feature]) features.push_back(feature);
  }
  return features;
}

std::uint64_t seed_of_lone_tree(std::uint64_t seed, std::uint32_t number, std::uint32_t output) {
  return seed_of_first_tree(detail::tree_seed(seed, number, output));
}

}  // namespace sapwood
