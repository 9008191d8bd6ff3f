// The float32 screens never rule out a cut that the exact score would take, and our own exp and log are accurate.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "base/math.hpp"
#include "sapwood/train/search/cut_scan.hpp"
#include "simd/kernels.hpp"

namespace sapwood::detail {
namespace {

/// Not a multiple of any kernel's lanes.
constexpr u32 n_cuts = 37;

/// A node's total, and the left sums of some cuts of it.
struct Cuts {
  Cuts(u32 values, bool of_classes) {
    node.values = values;
    node.of_classes = of_classes;
    node.blocks = of_classes ? values / 4 + 1 : 1;
    records.resize(std::size_t{1 + n_cuts + max_lanes} * node.blocks);
    node.total = records.data();
  }

  Block* left(u32 cut) { return &records[std::size_t{1 + cut} * node.blocks]; }

  void check(const ScoreFunctions& criterion) {
    node.weight = weight_of(node, node.total);
    std::vector<float> least_bounds;
    for (u32 cut = 0; cut < n_cuts; ++cut) {
      const u32 weight = weight_of(node, left(cut));
      const bool one_sided = weight == 0 || weight == node.weight;
      least_bounds.push_back(one_sided ? no_bound
                                       : criterion.least_bound(node, criterion.score(node, left(cut), weight)));
    }
    for (const Kernel kernel : all_kernels) {
      if (!is_available(kernel)) continue;
      INFO(doctest::String(name_of(kernel)));
      NodeSearch search;
      search.criterion = &criterion;
      search.sums = node;
      search.use(kernels_of(kernel));
      float bounds[n_cuts + max_lanes];
      const float highest = search.bound(node, left(0), n_cuts, bounds);
      REQUIRE(highest == *std::max_element(bounds, bounds + n_cuts));
      REQUIRE(std::equal(least_bounds.begin(), least_bounds.end(), bounds, std::less_equal()));
    }
  }

  NodeSums node;
  std::vector<Block> records;
};

/// Draws that favour the extremes, where rounding is worst.
class Extremes {
 public:
  explicit Extremes(u32 seed) : random_(seed) {}

  u32 below(u32 count) { return static_cast<u32>(random_() % count); }
  /// From 0 to `most`, of any order of magnitude.
  u32 up_to(u32 most) { return below(3) == 0 ? most : below(most + 1) >> (below(2) * below(31)); }
  /// A part of `whole` that is near an end, or near `fraction` of it.
  u32 part_of(u32 whole, double fraction) {
    if (fraction > 0) return std::min(whole, static_cast<u32>(whole * fraction) + below(3));
    return below(2) == 0 ? up_to(whole) : whole - up_to(whole);
  }

 private:
  std::mt19937 random_;
};

TEST_CASE("the screens of Gini impurity and entropy are bounds" * doctest::test_suite("kernels")) {
  for (u32 seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    Extremes draw(seed);
    Cuts cuts(seed % 50 == 0 ? 300 : 2 + seed % 13, true);
    const u32 most = seed % 3 == 0 ? 40 : INT32_MAX / cuts.node.values - 1;
    for (u32 k = 0; k < cuts.node.values; ++k) words(cuts.node.total)[k] = draw.up_to(most) + (k == 0 ? 1 : 0);
    for (u32 cut = 0; cut < n_cuts; ++cut) {
      // A cut that takes the same part of every class gains next to nothing.
      const double fraction = cut % 2 * draw.below(1000) / 1000.0;
      for (u32 k = 0; k < cuts.node.values; ++k)
        words(cuts.left(cut))[k] = draw.part_of(words(cuts.node.total)[k], fraction);
    }
    cuts.check(gini_scores);
    cuts.check(entropy_scores);
  }
}

TEST_CASE("the screen of squared error is a bound, also where the mean is far from 0 and with regularisation" *
          doctest::test_suite("kernels")) {
  constexpr u32 reach = 1U << 29;
  for (u32 seed = 0; seed < 1500; ++seed) {
    CAPTURE(seed);
    Extremes draw(seed);
    Cuts cuts(1, false);
    const u32 weight = 2 + draw.up_to(seed % 3 == 0 ? 40 : INT32_MAX - 2);
    const i64 mean = i64{draw.up_to(2 * reach - 1)} * (seed % 2 == 0 ? 1 : -1);
    const i64 total = mean * weight + draw.up_to(weight - 1);
    output_sum(cuts.node.total, 0) = total;
    words(cuts.node.total)[weight_word] = weight;
    for (u32 cut = 0; cut < n_cuts; ++cut) {
      const u32 left = draw.part_of(weight, 0);
      const i64 excess = i64{draw.up_to(reach)} * draw.up_to(std::min(left, weight - left));
      output_sum(cuts.left(cut), 0) = mean * left + (cut % 2 == 0 ? excess : -excess);
      words(cuts.left(cut))[weight_word] = left;
    }
    cuts.check(squared_error_scores);
    cuts.node.l2 = std::ldexp(1.0, static_cast<int>(draw.below(100)) - 60);
    cuts.check(squared_error_scores);
  }
}

TEST_CASE("the screen of Poisson's criterion is a bound, and a close one" * doctest::test_suite("kernels")) {
  for (u32 seed = 0; seed < 1500; ++seed) {
    CAPTURE(seed);
    Extremes draw(seed);
    Cuts cuts(1, false);
    const u32 weight = 2 + draw.up_to(seed % 3 == 0 ? 40 : INT32_MAX - 2);
    const i64 mean = draw.up_to(1U << 29);
    const i64 total = mean * weight + draw.up_to(weight - 2) + 1;
    output_sum(cuts.node.total, 0) = total;
    words(cuts.node.total)[weight_word] = weight;
    for (u32 cut = 0; cut < n_cuts; ++cut) {
      const u32 left = draw.part_of(weight, 0);
      const i64 excess = i64{draw.up_to(1U << 29)} * draw.up_to(std::min(left, weight - left));
      output_sum(cuts.left(cut), 0) = std::clamp<i64>(mean * left + (cut % 2 == 0 ? excess : -excess), 0, total);
      words(cuts.left(cut))[weight_word] = left;
    }
    cuts.check(poisson_scores);
  }
  if (const BoundCuts bound = kernels_of(Kernel::automatic).bound_poisson) {
    Cuts cuts(1, false);
    cuts.node.weight = words(cuts.node.total)[weight_word] = 1000;
    output_sum(cuts.node.total, 0) = 1'000'000;
    words(cuts.left(0))[weight_word] = 300;
    for (const i64 sum : {1000, 299'000, 310'000, 900'000}) {
      output_sum(cuts.left(0), 0) = sum;
      float bounds[max_lanes];
      CHECK(bound(cuts.node, cuts.left(0), 1, bounds) < 1.01 * poisson_scores.score(cuts.node, cuts.left(0), 300));
    }
  }
}

TEST_CASE("exp and log agree with the maths library's") {
  double worst_exp = 0;
  double worst_log = 0;
  for (int step = -4000; step <= 4000; ++step) {
    for (const double x : {step * 0.1749, step * 1e-4, step * 1e-13}) {
      const double y = std::exp(x);
      worst_exp = std::max(worst_exp, std::fabs(exp(x) / y - 1));
      if (y != 1) worst_log = std::max(worst_log, std::fabs(log(y) / std::log(y) - 1));
    }
  }
  CHECK(worst_exp < 1e-15);
  CHECK(worst_log < 1e-15);
  CHECK((exp(0) == 1 && log(1) == 0));
  CHECK((exp(1e300) == exp(700) && exp(-1e300) == exp(-700)));
}

TEST_CASE("x log x is within a few parts in 2^32 of x, and exact for powers of two") {
  double worst = 0;
  for (u32 x = 1; x < INT32_MAX; x += 1 + x / 1000) {
    const double error = std::ldexp(static_cast<double>(x_log_x(x)), -x_log_x_bits) - x * std::log2(x);
    worst = std::max(worst, (std::fabs(error) - std::ldexp(0.5, -x_log_x_bits)) / x);
  }
  CHECK(worst < 8 * 0x1p-32);
  CHECK(x_log_x(0) == 0);
  for (int bits = 0; bits < 31; ++bits) CHECK(x_log_x(1U << bits) == i64{bits} << (bits + x_log_x_bits));
}

}  // namespace
}  // namespace sapwood::detail
