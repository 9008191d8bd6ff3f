// Worked cases that exporters get wrong, each in every layout. The suite also compares every function with the runtime.
#include <doctest/doctest.h>

#include <limits>

#include "predictor_suite.hpp"
#include "support/random_model.hpp"

using namespace sapwood;
using namespace sapwood::testing;

namespace {

constexpr float missing = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

class Cases {
 public:
  void add(const std::string& title, const OwnedModel& model, const std::vector<float>& rows,
           const std::vector<double>& answers, Element input = Element::float32, const Description& description = {}) {
    for (const Layout layout : all_layouts) {
      suite_.add({model, rows, layout, input, description, title});
      expected_.emplace_back(title + ", " + name_of(layout), answers);
    }
  }

  void check(const Command& compiler) const {
    const std::vector<std::vector<double>> got = suite_.run(compiler);
    for (std::size_t i = 0; i < got.size(); ++i) CHECK_MESSAGE(got[i] == expected_[i].second, expected_[i].first);
  }

 private:
  PredictorSuite suite_;
  std::vector<std::pair<std::string, std::vector<double>>> expected_;
};

OwnedModel one_tree(const Sketch& root, std::uint16_t n_classes = 2, std::uint32_t n_features = 1) {
  return ModelBuilder(Link::share, n_features, n_classes).add(root).build();
}

OwnedModel stump(float threshold, bool missing_left = false) {
  return one_tree(split(0, threshold, label(0), label(1), missing_left));
}

void add_threshold_cases(Cases& cases) {
  cases.add("a value at the threshold goes left", stump(3), {3, 3.0000002F}, {0, 1});
  cases.add("the midpoint rounds down", stump(16777218), {16777218.F, 16777220.F}, {0, 1});
  cases.add("positive integers", stump(3.5F), {3, 4}, {0, 1}, Element::int16);
  cases.add("negative integers", stump(-3.5F), {-4, -3}, {0, 1}, Element::int16);
  // The rows become 16777219, 16777220 and 16777221, which are all 16777220 as floats, and then 16777223.
  cases.add("integers that share a float", stump(16777220), {16777220.F, 16777220.F, 16777220.F, 16777224.F},
            {0, 0, 0, 1}, Element::int32);
  cases.add("a threshold above the type", stump(300), {0, 255}, {0, 0}, Element::uint8);
  cases.add("a threshold below the type", stump(-0.5F), {0, 255}, {1, 1}, Element::uint8);
  cases.add("both zeros", stump(0), {-0.F, 0, 1e-45F}, {0, 0, 1});
  cases.add("below zero", stump(-1e-45F), {-1e-45F, -0.F, 0}, {0, 1, 1});
}

void add_missing_cases(Cases& cases) {
  cases.add("values against missing", stump(infinity), {3e38F, infinity, missing, -missing}, {0, 0, 1, 1});
  cases.add("missing goes left", stump(5, true), {missing, -missing, 1, 9}, {0, 0, 0, 1});
  cases.add("missing goes right of a negative threshold", stump(-5), {missing, -missing, -9}, {1, 1, 0});
  cases.add("anything but a category is missing", one_tree(category_split(0, {0, 255}, label(0), label(1))),
            {0, -0.F, 255, 1, 256, 0.5F, -1, missing}, {0, 0, 0, 1, 1, 1, 1, 1});
}

void add_leaf_cases(Cases& cases) {
  cases.add("tiny values", ModelBuilder(Link::mean, 1).add(split(0, 0.5F, value(2e-7F), value(4e-7F))).build(), {0, 1},
            {2e-7F, 4e-7F});
  const Sketch leaning = mixed({{0, 55}, {1, 45}});
  cases.add("soft votes outweigh a majority of trees",
            ModelBuilder(Link::share, 1, 2).add(leaning).add(leaning).add(mixed({{0, 10}, {1, 90}})).build(), {0}, {1});
  cases.add("a tie goes to the first class", ModelBuilder(Link::share, 1, 5).add(label(3)).add(label(1)).build(), {0},
            {1});
  cases.add("whole-numbered labels", one_tree(split(0, 0.5F, label(0), split(0, 1.5F, label(1), label(2))), 3),
            {0, 1, 2}, {-7, 10, 300}, Element::float32, {{{"x", {}, {}}}, {"y"}, {"-7", "10", "300"}});
  cases.add("no splits", one_tree(label(1)), {5, missing}, {1, 1});
  cases.add("two outputs", ModelBuilder(Link::mean, 1, 2).add(split(0, 0.5F, values({1, -2}), values({3, 4}))).build(),
            {1}, {3, 4});
  ModelBuilder offset(Link::mean, 1);
  offset.offsets = {1e9};
  cases.add("an offset", offset.add(value(0.125F)).build(), {0}, {1000000000.125});
  cases.add("no trees and no votes", ModelBuilder(Link::share, 1, 3).build(), {0}, {0});
  cases.add("no trees and a score of 0", ModelBuilder(Link::sigmoid, 1, 2).build(), {0}, {1});
  cases.add("no trees and no median", ModelBuilder(Link::median, 1).build(), {0}, {0});
}

/// Leaves `first` to `last` in order, of alternating classes.
Sketch balanced(std::uint32_t first, std::uint32_t last) {
  if (first == last) return label(first % 2);
  const std::uint32_t middle = (first + last) / 2;
  return split(0, static_cast<float>(middle) + 0.5F, balanced(first, middle), balanced(middle + 1, last));
}

/// The same, 399 deep, with the deep side likelier than the leaf.
Sketch chain() {
  Sketch tree = label(0);
  for (std::uint32_t i = 1; i < 400; ++i) tree = split(0, static_cast<float>(i) - 0.5F, std::move(tree), label(i % 2));
  return tree;
}

void add_size_cases(Cases& cases) {
  std::vector<float> rows(600);
  rows[599] = 1;
  cases.add("the last of 300 columns", one_tree(split(299, 0.5F, label(0), label(1)), 2, 300), rows, {0, 1});
  ModelBuilder agreeing(Link::share, 1, 2);
  for (int i = 0; i < 256; ++i) agreeing.add(split(0, 0.5F, label(0), label(1)));
  cases.add("256 trees that agree", agreeing.build(), {0, 1}, {0, 1}, Element::uint8);
  cases.add("depth 399", one_tree(chain()), {0, 1, 200, 398, 399}, {0, 1, 0, 0, 1});

  ModelBuilder heavy(Link::samme, 1, 3);
  ModelBuilder far(Link::sigmoid, 1, 2);
  for (int i = 0; i < 3; ++i) {
    heavy.add(split(0, 0.5F, label(i == 0 ? 0 : 1), label(2)), UINT32_MAX - static_cast<std::uint32_t>(i));
    far.add(split(0, 0.5F, score(INT32_MIN), score(INT32_MAX)));
  }
  cases.add("votes beyond 32 bits", heavy.build(), {0, 1}, {1, 2});
  cases.add("scores beyond 32 bits", far.build(), {0, 1}, {0, 1});
}

}  // namespace

TEST_CASE("worked cases give their answers") {
  Cases cases;
  add_threshold_cases(cases);
  add_missing_cases(cases);
  add_leaf_cases(cases);
  add_size_cases(cases);
  cases.check(strict("clang", {"-O0"}));
}

TEST_CASE("missing values keep their side under -ffast-math") {
  Cases cases;
  add_missing_cases(cases);
  cases.check(strict("gcc", {"-O2", "-ffast-math"}));
}

TEST_CASE("a tree of over 65,536 nodes wraps no index") {
  Cases cases;
  cases.add("33,000 splits", one_tree(balanced(0, 33000)), {0, 1, 16500, 32767, 32768, 32999, 33000},
            {0, 1, 0, 1, 0, 1, 0}, Element::uint16);
  cases.check(strict("clang", {"-O0"}));
}

TEST_CASE("blocks nest less deeply than any compiler's limit") {
  int depth = 0;
  int deepest = 0;
  for (const char c : source_for(one_tree(chain()), Layout::if_else).source) {
    depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    deepest = std::max(deepest, depth);
  }
  CHECK(deepest > 10);
  CHECK(deepest < 63);  // what C99 promises is 127 blocks, and each `if` with braces opens two
}

TEST_CASE("early exits at checkpoints change no label") {
  PredictorSuite suite;
  for (const Link link : {Link::sigmoid, Link::softmax, Link::anomaly}) {
    ModelRecipe recipe;
    recipe.link = link;
    recipe.n_stages = link == Link::softmax ? 20 : 44;
    recipe.n_features = 40;
    recipe.max_depth = 6;
    recipe.leaf_percent = 0;
    recipe.extreme_thresholds = false;
    const OwnedModel model = random_model(recipe);
    REQUIRE(source_for(model, Layout::table).source.find("model_is_decided") != std::string::npos);
    suite.add({model, probing_rows(model, 0, 10), Layout::table});
    recipe.max_depth = 1;
    const OwnedModel stumps = random_model(recipe);
    suite.add({stumps, probing_rows(model, 0, 10), Layout::if_else});
  }
  (void)suite.run(strict("gcc", {"-O0"}));
}
