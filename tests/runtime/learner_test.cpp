// A device's cycle: train in steps, save, open, predict, and replace the oldest trees.
#include "sapwood/learner.hpp"

#include "support/training.hpp"

namespace sapwood::testing {
namespace {

using Store = RingStore<float, 120, 5, 3>;

constexpr Parameters small_forest(std::uint32_t first_tree = 0) {
  Parameters p = defaults(Kind::forest);
  p.n_estimators = 4;
  p.max_depth = 4;
  p.first_tree = first_tree;
  return p;
}

constexpr Plan forest_plan = device_plan(Store::shape, small_forest());
using Forest = Learner<forest_plan>;

void fill(Store& store, const Table& table) {
  for (std::uint32_t row = 0; row < table.rows(); ++row) REQUIRE(store.add(table.row(row), table.targets[row]).ok());
}

ConstBytes bytes_of(const std::vector<std::uint32_t>& words) { return {words.data(), 4 * words.size()}; }

std::vector<std::vector<std::uint32_t>> blocks_of(const Model& model) {
  std::vector<std::vector<std::uint32_t>> blocks;
  for (const Tree tree : model.trees()) blocks.push_back(words_of(tree.block()));
  return blocks;
}

struct Device {
  Device() { fill(store, table); }

  Table table = random_table({120, 5, 3}, 1);
  Trained host = train(table, small_forest());
  Store store;
  Forest learner;
};

TEST_CASE_FIXTURE(Device, "a learner trains the host's model, and its store is locked meanwhile") {
  CHECK(learner.classify(table.row(0)) == -1);
  CHECK(learner.step().code == Code::not_started);
  REQUIRE(learner.start(store).ok());
  REQUIRE(learner.start(store).ok());
  CHECK(store.add(table.row(0), 0).running());
  CHECK(store.clear().running());
  while (learner.step().running()) {
    if (learner.has_model()) REQUIRE(Model().open(learner.bytes()).ok());
  }
  CHECK((words_of(learner.bytes()) == host.words));
  for (std::uint32_t row = 0; row < 20; ++row) {
    CHECK(learner.classify(table.row(row)) == static_cast<std::int32_t>(host.label(table.row(row))));
  }
  CHECK(store.add(table.row(0), 0).ok());
  REQUIRE(learner.start(store).ok());
  learner.cancel();
  CHECK(store.add(table.row(0), 0).ok());
}

TEST_CASE_FIXTURE(Device, "a store that is not yet full trains as its rows would") {
  const Table few = random_table({37, 5, 3}, 2);
  REQUIRE(store.clear().ok());
  CHECK(learner.train(store).code == Code::no_rows);
  fill(store, few);
  REQUIRE(learner.train(store).ok());
  CHECK((words_of(learner.bytes()) == train(few, small_forest()).words));
}

TEST_CASE_FIXTURE(Device, "new trees take the places of the oldest, in RAM or from flash") {
  CHECK(learner.refresh(store, 1).code == Code::not_a_model);
  const std::vector<std::uint32_t> flash = host.words;
  SUBCASE("RAM") { REQUIRE(learner.train(store).ok()); }
  SUBCASE("flash") { REQUIRE(learner.open(bytes_of(flash)).ok()); }

  const Table drifted = random_table({120, 5, 3}, 3);
  fill(store, drifted);
  REQUIRE(learner.start_refresh(store, 3).ok());
  while (learner.step().running()) REQUIRE(learner.model().n_trees() >= 3);
  auto expected = blocks_of(train(drifted, small_forest(3)).model());
  expected[0] = blocks_of(host.model())[3];
  CHECK((blocks_of(learner.model()) == expected));
  CHECK(Model().open(learner.bytes()).ok());
  CHECK((flash == host.words));

  REQUIRE(learner.refresh(store, 6).ok());
  CHECK((words_of(learner.bytes()) == train(drifted, small_forest(9)).words));
}

TEST_CASE_FIXTURE(Device, "bad data costs a learner none of its trees") {
  REQUIRE(learner.train(store).ok());
  table.targets[119] = 3;
  CHECK(learner.refresh(table.view(), 2).code == Code::bad_label);
  CHECK(learner.train(table.view()).code == Code::bad_label);
  CHECK((words_of(learner.bytes()) == host.words));
}

TEST_CASE_FIXTURE(Device, "with room for both, a model in RAM stays in use until its successor is whole") {
  Learner<forest_plan, 2 * forest_plan.max_model_bytes> roomy;
  REQUIRE(roomy.train(store).ok());
  const Table drifted = random_table({120, 5, 3}, 3);
  fill(store, drifted);
  REQUIRE(roomy.start_refresh(store, 2).ok());
  for (int i = 0; i < 30; ++i) REQUIRE(roomy.step().running());
  roomy.cancel();
  CHECK((words_of(roomy.bytes()) == host.words));

  REQUIRE(roomy.start(store).ok());
  while (roomy.step().running()) REQUIRE((words_of(roomy.bytes()) == host.words));
  CHECK((words_of(roomy.bytes()) == train(drifted, small_forest()).words));
}

TEST_CASE_FIXTURE(Device, "without room for both, the old model gives way") {
  Learner<forest_plan, 2000> snug;
  REQUIRE(snug.train(store).ok());
  REQUIRE((snug.bytes().size > 1024 && snug.bytes().size < 1600));
  const Table drifted = random_table({120, 5, 3}, 3);
  fill(store, drifted);
  REQUIRE(snug.refresh(store, 4).ok());
  CHECK((words_of(snug.bytes()) == train(drifted, small_forest(4)).words));
  REQUIRE(snug.train(store).ok());
  CHECK((words_of(snug.bytes()) == train(drifted, small_forest()).words));
}

TEST_CASE_FIXTURE(Device, "a model in flash stays in use when its successor does not fit") {
  Learner<forest_plan, 700> cramped;
  CHECK(cramped.train(store).code == Code::model_full);
  CHECK(cramped.model().n_trees() < 4);
  CHECK(Model().open(cramped.bytes()).ok());
  REQUIRE(cramped.open(bytes_of(host.words)).ok());
  CHECK(cramped.train(store).code == Code::model_full);
  CHECK(cramped.refresh(store, 1).code == Code::model_full);
  CHECK(cramped.bytes().data == host.words.data());
}

TEST_CASE_FIXTURE(Device, "a model that is half written, or of another shape, is refused") {
  REQUIRE(learner.open(bytes_of(host.words)).ok());
  // Erased flash reads as ones.
  std::vector<std::uint32_t> flash(host.words.size(), UINT32_MAX);
  for (std::size_t written = 0; written < flash.size(); ++written) {
    REQUIRE(!learner.open(bytes_of(flash)).ok());
    flash[written] = host.words[written];
  }
  for (const TableRecipe& other : {TableRecipe{120, 6, 3}, TableRecipe{120, 5, 4}}) {
    CHECK(learner.open(bytes_of(train(random_table(other, 0), small_forest()).words)).code == Code::shape_mismatch);
  }
  CHECK(learner.bytes().data == host.words.data());
}

}  // namespace
}  // namespace sapwood::testing
