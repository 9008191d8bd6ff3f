// Which rows the stores keep, and which they refuse.
#include "sapwood/sample_store.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <memory>

namespace sapwood {
namespace {

TEST_CASE("a ring keeps the newest rows, each with its target") {
  RingStore<std::int16_t, 3, 2> store;
  CHECK(store.dataset().features.rows == 0);
  for (std::int16_t i = 0; i < 8; ++i) {
    const std::int16_t row[] = {i, static_cast<std::int16_t>(-i)};
    REQUIRE(store.add(row, i + 0.5).ok());
  }
  const Dataset data = store.dataset();
  REQUIRE(data.features.rows == 3);
  const int kept[] = {6, 7, 5};
  for (std::uint32_t row = 0; row < 3; ++row) {
    CHECK(data.features.at<int>(row, 0) == kept[row]);
    CHECK(data.features.at<int>(row, 1) == -kept[row]);
    CHECK(data.targets.at<double>(row) == kept[row] + 0.5);
  }
  CHECK(store.clear().ok());
  CHECK(store.size() == 0);
}

TEST_CASE("a balanced store keeps all of a rare class, and a uniform sample of each common one") {
  const auto store = std::make_unique<BalancedStore<std::int32_t, 1010, 1, 3>>();
  // Class 0 fills the store before class 1 appears. Class 2 has 10 rows in all.
  const auto label_of = [](std::int32_t i) { return i % 4000 == 3999 ? 2 : i < 20000 ? 0 : 1; };
  for (std::int32_t i = 0; i < 40000; ++i) REQUIRE(store->add(&i, label_of(i)).ok());

  const Dataset data = store->dataset();
  std::array<int, 3> by_class{};
  std::array<int, 8> by_time{};
  for (std::uint32_t row = 0; row < data.features.rows; ++row) {
    const auto i = data.features.at<std::int32_t>(row);
    REQUIRE(data.targets.at<int>(row) == label_of(i));
    ++by_class[data.targets.at<std::size_t>(row)];
    if (label_of(i) != 2) ++by_time[static_cast<std::size_t>(i / 5000)];
  }
  CHECK(by_class == std::array{500, 500, 10});
  // Each count has a mean of 125 and a standard deviation of 10.
  for (const int count : by_time) CHECK(std::abs(count - 125) < 35);
}

TEST_CASE("a store refuses what training would, and stays as it was") {
  RingStore<float, 4, 2, 3> labelled;
  const float good[] = {1, NAN};
  const float infinite[] = {1, -INFINITY};
  for (const float label : {-1.0F, 3.0F, 0.5F, 256.0F, NAN}) CHECK(labelled.add(good, label).code == Code::bad_label);
  CHECK(labelled.add(infinite, 0).code == Code::infinite_feature);
  CHECK(labelled.size() == 0);
  CHECK(labelled.add(good, 2).ok());

  RingStore<double, 4, 1> valued;
  const double values[] = {3.4e38, NAN, 3.5e38, -HUGE_VAL};
  for (const float target : {NAN, INFINITY, -2e30F}) CHECK(valued.add(values, target).code == Code::bad_target);
  for (int i = 0; i < 4; ++i) CHECK(valued.add(values + i, -1e29).code == (i < 2 ? Code::ok : Code::infinite_feature));
}

}  // namespace
}  // namespace sapwood
