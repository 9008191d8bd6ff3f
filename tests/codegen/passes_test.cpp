// Each pass makes the model smaller where it should. The property tests show that none changes an answer.
#include <doctest/doctest.h>

#include "codegen/layouts/table/table_plan.hpp"
#include "codegen/passes/passes.hpp"
#include "support/random_model.hpp"

using namespace sapwood;
using namespace sapwood::codegen;
using namespace sapwood::testing;

namespace {

Lowered lower_tree(const Sketch& root, Element input = Element::float32) {
  return lower(ModelBuilder(Link::share, 2, 3).add(root).build(), input);
}

}  // namespace

TEST_CASE("cuts that cannot matter are dropped") {
  const Sketch inner = split(1, 0, label(0), label(1));
  CHECK(lower_tree(split(0, 1, inner, inner)).n_splits() == 1);
  CHECK(lower_tree(split(0, 1, split(0, 2, label(0), label(1)), label(2))).n_splits() == 1);

  const Sketch narrow = split(0, 1.25F, label(0), split(0, 1.75F, label(1), label(2)));
  CHECK(lower_tree(narrow).n_splits() == 2);
  CHECK(lower_tree(narrow, Element::int8).n_splits() == 1);

  const Lowered neighbours = lower_tree(split(0, 3, label(0), split(0, 5, label(0), label(1))));
  CHECK(neighbours.n_splits() == 1);
  CHECK(neighbours.trees[0].nodes[0].threshold == 5);
}

TEST_CASE("a cut that only missing values need is kept") {
  const Sketch tree = split(0, 1, split(0, 2, label(0), label(1)), label(2), true);
  CHECK(lower_tree(tree).n_splits() == 2);
  CHECK(lower_tree(tree, Element::int16).n_splits() == 1);
}

TEST_CASE("leaves and sums take their narrowest form") {
  const Sketch part = mixed({{0, 200}, {1, 600}});
  const Lowered shared = lower_tree(split(0, 1, part, split(1, 0, mixed({{1, 400}, {2, 400}}), part)));
  CHECK(shared.votes.size() == 4);
  CHECK(shared.unit == 200);
  CHECK(shared.sum_bytes() == 1);

  CHECK(lower_tree(split(0, 1, label(0), label(2))).form == LeafForm::label);
  CHECK(lower(ModelBuilder(Link::share, 1, 2).add(split(0, 1, part, label(0)), 800).build(), Element::uint8).n_sums() ==
        1);

  const auto form_of = [](float left, float right) {
    return lower(ModelBuilder(Link::identity, 1).add(split(0, 1, value(left), value(right))).build(), Element::uint8)
        .form;
  };
  CHECK(form_of(0.25F, -1000) == LeafForm::amount);
  CHECK(form_of(0.1F, -1000) == LeafForm::real);
}

TEST_CASE("a table's splits shrink with the leaves' bits") {
  const auto bytes_a_split = [](Link link, std::uint8_t leaf_bits) {
    ModelRecipe recipe;
    recipe.link = link;
    recipe.leaf_bits = leaf_bits;
    recipe.soft_votes = false;
    recipe.n_features = 16;
    recipe.n_outputs = 26;
    recipe.max_depth = 10;
    recipe.least = 0;
    recipe.greatest = 15;
    recipe.extreme_thresholds = false;
    const Lowered model = lower(random_model(recipe), Element::uint8);
    const TablePlan plan = plan_table(model);
    return static_cast<double>(plan.node_bytes + plan.dictionary_bytes()) / static_cast<double>(model.n_splits());
  };
  CHECK(bytes_a_split(Link::share, 16) < 2.6);
  CHECK(bytes_a_split(Link::sigmoid, 3) < 2.6);
  CHECK(bytes_a_split(Link::sigmoid, 16) > 4);
}
