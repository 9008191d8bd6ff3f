// Every chosen cut is as good as the best that a brute-force search finds, and every leaf is a leaf for a reason.
#include <set>

#include "support/impurity.hpp"

namespace sapwood::testing {
namespace {

class BruteForce {
 public:
  BruteForce(const Table& table, const Parameters& p)
      : table_(table), p_(p), trained_(train(table, p)), tree_(trained_.tree()) {}

  void check() const {
    Rows rows;
    for (std::uint32_t row = 0; row < table_.rows(); ++row) {
      if (table_.weight(row) > 0) rows.push_back(row);
    }
    REQUIRE(tree_.n_splits() > 0);
    check_split(0, 0, rows);
  }

 private:
  [[nodiscard]] double weight(const Rows& rows) const { return weight_of(table_, rows); }
  [[nodiscard]] double loss(const Rows& rows) const { return loss_of(table_, rows, p_.criterion); }

  template <class GoesLeft>
  [[nodiscard]] double loss_of_cut(const Rows& rows, GoesLeft goes_left) const {
    Rows sides[2];
    for (const std::uint32_t row : rows) sides[goes_left(row) ? 0 : 1].push_back(row);
    const bool legal = static_cast<double>(std::min(sides[0].size(), sides[1].size())) >= p_.min_samples_leaf.value;
    return legal ? loss(sides[0]) + loss(sides[1]) : INFINITY;
  }

  [[nodiscard]] double least_loss(const Rows& rows) const {
    double least = INFINITY;
    for (std::uint32_t f = 0; f < table_.columns; ++f) {
      const bool categorical = !table_.categorical.empty() && table_.categorical[f] != 0;
      std::set<float> cuts;
      for (const std::uint32_t row : rows) {
        if (!std::isnan(table_.row(row)[f])) cuts.insert(table_.row(row)[f]);
      }
      // Categories are 0 to 6, so these numbers stand for all their subsets.
      for (int subset = 0; categorical && subset < 128; ++subset) cuts.insert(static_cast<float>(subset));
      for (const float cut : cuts) {
        for (const bool missing_left : {false, true}) {
          least = std::min(least, loss_of_cut(rows, [&](std::uint32_t row) {
                             const float x = table_.row(row)[f];
                             if (std::isnan(x)) return missing_left;
                             return categorical ? (static_cast<int>(cut) >> static_cast<int>(x) & 1) != 0 : x <= cut;
                           }));
        }
      }
    }
    return least;
  }

  void check_statistics(std::uint32_t node, const Rows& rows) const {
    CHECK(trained_.node(node).rows == rows.size());
    CHECK(trained_.node(node).weight * trained_.units().weight == doctest::Approx(weight(rows)).epsilon(1e-5));
    CHECK(trained_.node(node).impurity * trained_.units().impurity ==
          doctest::Approx(loss(rows) / weight(rows)).epsilon(1e-5));
  }

  void check_threshold(const format::Split& split, const Rows (&sides)[2]) const {
    double low = -INFINITY;
    double high = INFINITY;
    for (const std::uint32_t row : sides[0]) low = std::fmax(low, table_.row(row)[split.feature()]);
    for (const std::uint32_t row : sides[1]) high = std::fmin(high, table_.row(row)[split.feature()]);
    const auto threshold = bit_cast<float>(split.threshold);
    CHECK(threshold <= (low + high) / 2);
    CHECK((std::isinf(high) ? threshold == high : std::nextafter(threshold, INFINITY) > (low + high) / 2));
  }

  void check_split(std::uint32_t index, std::uint32_t node, const Rows& rows) const {
    const format::Split& split = tree_.splits()[index];
    Rows sides[2];
    for (const std::uint32_t row : rows) sides[tree_.side(split, table_.row(row)[split.feature()])].push_back(row);
    check_statistics(node, rows);
    // Fractional weights and targets are rounded to 2^-30 of their range; counts are exact.
    const double allowance =
        table_.classes != 0 && table_.weights.empty() && p_.criterion == Impurity::gini ? 1e-12 : 1e-6;
    CHECK(loss(sides[0]) + loss(sides[1]) <= least_loss(rows) + allowance * loss(rows));
    if (!split.has(format::Split::categorical)) check_threshold(split, sides);
    for (std::uint32_t side = 0; side < 2; ++side) {
      CHECK(static_cast<double>(sides[side].size()) >= p_.min_samples_leaf.value);
      if (split.is_leaf(side)) {
        check_statistics(2 * index + 1 + side, sides[side]);
        CHECK((loss(sides[side]) < 1e-12 || std::isinf(least_loss(sides[side]))));
      } else {
        check_split(split.child[side], 2 * index + 1 + side, sides[side]);
      }
    }
  }

  const Table& table_;
  const Parameters& p_;
  Trained trained_;
  Tree tree_;
};

TEST_CASE("every cut is as good as a brute-force search's") {
  for (std::uint32_t seed = 0; seed < 8 * n_criteria; ++seed) {
    CAPTURE(seed);
    const auto criterion = criterion_traits[seed % n_criteria].value;
    const bool classify = is_for_classes(criterion);
    const std::uint32_t variant = seed / n_criteria;
    const Table table = random_table({60, 5, classify ? 2 + variant : 0, !classify && variant % 4 == 3 ? 2U : 1U,
                                      variant % 2 == 1, variant % 3 == 2},
                                     seed);
    Parameters p = defaults(Kind::tree, classify ? Task::classify : Task::regress);
    p.criterion = criterion;
    p.min_samples_leaf = Amount::count(variant >= 6 ? 4 : 1);
    BruteForce(table, p).check();
  }
}

TEST_CASE("with one output or two classes, a categorical cut is the best of all subsets") {
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    CAPTURE(seed);
    const Table table = random_table({50, 2, seed % 2 * 2, 1, seed >= 2, false, true}, seed);
    const Parameters p = defaults(Kind::tree, seed % 2 == 1 ? Task::classify : Task::regress);
    BruteForce(table, p).check();
  }
}

}  // namespace
}  // namespace sapwood::testing
