// Random recipes that between them reach every leaf form and every encoding.
#pragma once

#include "sapwood/data.hpp"
#include "support/random_model.hpp"

namespace sapwood::testing {

inline constexpr Element all_inputs[] = {Element::float32, Element::uint8, Element::int8,
                                         Element::uint16,  Element::int16, Element::int32};

template <class T, std::size_t N>
T one_of(Dice& dice, const T (&choices)[N]) {
  return choices[dice.below(N)];
}

/// Seeds take the links in turn. `deepest` bounds the depth.
inline ModelRecipe varied_recipe(std::uint32_t seed, std::uint32_t deepest) {
  Dice dice(seed + 1000);
  ModelRecipe recipe;
  recipe.seed = seed;
  recipe.link = all_links[seed % std::size(all_links)];
  recipe.n_features = one_of(dice, {1U, 3U, 5U, 20U, 70U});
  recipe.n_categorical = dice.percent(35) ? (recipe.n_features + 2) / 3 : 0;
  recipe.n_categories = one_of(dice, {4U, 12U, 256U});
  recipe.n_outputs = one_of<std::uint16_t>(dice, {1, 2, 2, 3, 3, 12});
  recipe.n_stages = recipe.link == Link::softmax && recipe.n_outputs > 3 ? 1 : one_of(dice, {1U, 3U, 4U, 7U});
  recipe.max_depth = 1 + dice.below(deepest);
  recipe.soft_votes = dice.percent(60);
  recipe.even_votes = dice.percent(60);
  recipe.on_grid = dice.percent(50);
  recipe.offsets = dice.percent(30);
  recipe.leaf_bits = one_of<std::uint8_t>(dice, {2, 4, 8, 16, 16});
  recipe.least = one_of(dice, {0, 0, -20, -40000});
  recipe.greatest = one_of(dice, {15, 200, 70000});
  recipe.extreme_thresholds = dice.percent(50);
  recipe.compensated_sums = dice.percent(50);
  recipe.calibrated = dice.percent(30);
  recipe.alarms = dice.percent(30);
  return recipe;
}

/// Float half of the time, since it has the most paths.
inline Element varied_input(std::uint32_t seed) {
  Dice dice(seed + 2000);
  return dice.percent(40) ? Element::float32 : one_of(dice, all_inputs);
}

}  // namespace sapwood::testing
