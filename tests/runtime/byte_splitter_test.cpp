// Classifiers of 8-bit features have a splitter of their own, and a device's plan skips the gains. No model changes.
#include "support/training.hpp"

namespace sapwood::testing {
namespace {

Parameters varied(std::mt19937& random, std::uint32_t classes) {
  static constexpr std::int8_t signs[] = {1, 0, -1, 0, 0};
  const auto sometimes = [&] { return random() % 5 == 0; };
  const Kind kinds[] = {Kind::tree, Kind::forest, Kind::forest, Kind::adaboost};
  Parameters p = defaults(kinds[random() % 4]);
  p.n_estimators = p.kind == Kind::tree ? 1 : 2;
  if (p.kind == Kind::adaboost) p.max_depth = 4;
  if (sometimes()) p.criterion = Impurity::entropy;
  if (sometimes()) p.min_samples_leaf = Amount::count(4);
  if (sometimes()) p.max_leaf_nodes = 15;
  if (sometimes()) p.ccp_alpha = 0.005;
  if (sometimes()) p.min_impurity_decrease = 0.005;
  if (sometimes()) p.min_weight_fraction_leaf = 0.03;
  if (sometimes()) p.voting = Voting::hard;
  if (classes == 2 && p.kind != Kind::adaboost && random() % 2 == 0) p.monotonic_cst = signs;
  return p;
}

template <class Byte>
void check_same_as_floats(std::uint32_t seed) {
  std::mt19937 random(seed);
  const std::uint32_t classes[] = {2, 3, 4, 9, 40};
  Table table = random_table({160, 5, classes[seed % 5], 1, false, random() % 4 == 0}, seed);
  // The columns take the type's whole range, and also few values, or mostly one.
  std::vector<Byte> features;
  for (float& x : table.features) x = features.emplace_back(static_cast<Byte>(static_cast<int>(x * 255)));
  const std::vector<std::uint8_t> labels(table.targets.begin(), table.targets.end());
  const Parameters p = varied(random, table.classes);
  const Trained reference = train(table, p);

  Dataset data = table.view();
  data.features = row_major(features.data(), table.rows(), table.columns);
  data.targets = column(labels.data(), table.rows());
  CHECK((try_to_train(data, p, {Kernel::automatic, Strategy::automatic, 0}).statistics == reference.statistics));
  for (const std::size_t cap : {0U, 100'000U}) {
    const Plan planned = device_plan(shape_of(data), p, cap);
    REQUIRE((planned.parts.least != detail::create<detail::NodeSplitter, detail::InPlaceSplitter>));
    GuardedBytes workspace(planned.fast_workspace_bytes);
    GuardedBytes model(planned.max_model_bytes);
    Trainer trainer;
    REQUIRE((trainer.start(planned, data, {workspace, model}).ok() && trainer.run().ok()));
    CHECK((words_of(trainer.model().bytes()) == reference.words));
    CHECK((workspace.intact() && model.intact()));
  }
}

TEST_CASE("8-bit features give the model that floats do") {
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    check_same_as_floats<std::uint8_t>(seed);
    check_same_as_floats<std::int8_t>(seed + 30);
  }
}

TEST_CASE("a plan for bytes checks its promises, and needs no more memory than any other") {
  const std::uint8_t features[] = {1, 2, 3};
  const std::uint8_t labels[] = {0, 2, 1};
  const float floats[] = {1, 2, 3};
  Dataset data{column(features, 3), column(labels, 3), 2};
  const Status status = try_to_train(data, defaults(Kind::tree)).status;
  CHECK((status.code == Code::bad_label && status.detail == 1));

  const Plan planned = device_plan(shape_of(data), defaults(Kind::tree));
  GuardedBytes memory(planned.min_workspace_bytes);
  CHECK(Trainer().start(planned, data, {memory, {}, memory}).code == Code::shape_mismatch);
  data.features = column(floats, 3);
  CHECK(Trainer().start(planned, data, {memory, {}}).code == Code::shape_mismatch);

  for (Shape shape{100, 3, 2}; shape.outputs <= 256; ++shape.outputs) {
    Shape bytes = shape;
    bytes.bytes = true;
    CHECK(plan(bytes, defaults(Kind::tree)).min_workspace_bytes <=
          plan(shape, defaults(Kind::tree)).min_workspace_bytes);
  }
}

}  // namespace
}  // namespace sapwood::testing
