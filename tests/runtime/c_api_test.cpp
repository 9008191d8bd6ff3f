// The C API trains and predicts just as the C++ one does.
#include "sapwood/sapwood.h"
#include "support/training.hpp"

namespace sapwood::testing {
namespace {

sapwood_shape shape_for(const Table& table) {
  const Shape shape = shape_of(table.view());
  return {shape.rows,     shape.features, shape.outputs,           SAPWOOD_FLOAT,
          SAPWOOD_DOUBLE, shape.weighted, table.view().categorical};
}

sapwood_sizes sizes_for(const sapwood_shape& shape, const sapwood_parameters& parameters) {
  sapwood_sizes sizes;
  REQUIRE(sapwood_plan(&shape, &parameters, &sizes).code == SAPWOOD_OK);
  return sizes;
}

struct TrainedInC {
  TrainedInC(const Table& table, const sapwood_parameters& parameters)
      : shape(shape_for(table)),
        workspace(sizes_for(shape, parameters).fast_workspace_bytes),
        model(sizes_for(shape, parameters).max_model_bytes) {
    const Bytes scratch = workspace;
    const Bytes room = model;
    REQUIRE(sapwood_init(&learner, &shape, &parameters, scratch.data, scratch.size, room.data, room.size).code == 0);
    const std::vector<float> weights(table.weights.begin(), table.weights.end());
    const sapwood_dataset data{table.rows(), table.features.data(), table.targets.data(),
                               shape.weighted ? weights.data() : nullptr};
    REQUIRE(sapwood_start(&learner, &data, 0).code == SAPWOOD_OK);
    REQUIRE(sapwood_run(&learner).code == SAPWOOD_OK);
    REQUIRE((workspace.intact() && model.intact()));
    std::size_t size = 0;
    const void* bytes = sapwood_model(&learner, &size);
    words = words_of({bytes, size});
  }

  sapwood_shape shape;
  GuardedBytes workspace;
  GuardedBytes model;
  sapwood_learner learner;
  std::vector<std::uint32_t> words;
};

void check_predictions(sapwood_learner* learner, const Trained& reference, const float* row) {
  const format::Header header = reference.model().header();
  const bool classify = header.task == Task::classify;
  CHECK(sapwood_classify(learner, row) == (classify ? static_cast<std::int32_t>(reference.label(row)) : -1));
  std::vector<float> shares(3);
  std::vector<float> expected(3);
  CHECK(sapwood_probabilities(learner, row, shares.data()) == classify);
  if (classify) reference.predict(row, [&](const Prediction& p) { p.probabilities(expected.data()); });
  CHECK((shares == expected));

  const double value = sapwood_regress(learner, row, 0);
  CHECK((header.task == Task::regress ? value == reference.value(row) : std::isnan(value)));
  CHECK(std::isnan(sapwood_regress(learner, row, 1)));

  const float score = sapwood_anomaly_score(learner, row);
  const auto score_of = [](const Prediction& p) { return p.anomaly_score(); };
  CHECK((header.kind == Kind::isolation ? score == reference.predict(row, score_of) : std::isnan(score)));
  CHECK(sapwood_is_outlier(learner, row) == (score > 0.5F));

  std::vector<std::uint32_t> columns(3);
  std::vector<std::uint32_t> found(3);
  CHECK(!sapwood_embed(learner, row, columns.data(), 2));
  if (sapwood_embed(learner, row, columns.data(), 3)) CHECK(header.kind == Kind::embedding);
  if (header.kind == Kind::embedding) find_columns(reference.model(), row, found.data());
  CHECK((columns == found));
}

TEST_CASE("each C estimator gives the C++ model and its predictions") {
  const sapwood_estimator* estimators[][2] = {{&sapwood_tree_classifier, &sapwood_tree_regressor},
                                              {&sapwood_forest_classifier, &sapwood_forest_regressor},
                                              {&sapwood_extra_trees_classifier, &sapwood_extra_trees_regressor},
                                              {&sapwood_boost_classifier, &sapwood_boost_regressor},
                                              {&sapwood_adaboost_classifier, &sapwood_adaboost_regressor},
                                              {nullptr, &sapwood_embedding},
                                              {nullptr, &sapwood_isolation_forest}};
  for (std::uint32_t i = 0; i < 14; ++i) {
    if (estimators[i / 2][i % 2] == nullptr) continue;
    CAPTURE(i);
    const Table table = random_table({80, 5, i % 2 == 0 ? 3U : 0U, 1, true, false, true}, i);
    Parameters p = defaults(static_cast<Kind>(i / 2), static_cast<Task>(i % 2));
    sapwood_parameters c = sapwood_defaults(estimators[i / 2][i % 2]);
    if (p.kind != Kind::tree) c.n_estimators = p.n_estimators = 3;
    const Trained reference = train(table, p);
    TrainedInC trained(table, c);
    CHECK((trained.words == reference.words));
    for (std::uint32_t row = 0; row < 5; ++row) check_predictions(&trained.learner, reference, table.row(row));
  }
}

TEST_CASE("the C API passes on options and weights, and bins with the ranked search") {
  Table table = random_table({150, 5, 0, 1, false, true}, 0);
  for (double& weight : table.weights) weight = static_cast<float>(weight);
  Parameters p = defaults(Kind::boost, Task::regress);
  sapwood_parameters c = sapwood_defaults(&sapwood_boost_regressor);
  c.n_estimators = p.n_estimators = 4;
  c.seed = p.seed = 9;
  c.max_bins = p.max_bins = 16;
  c.subsample = p.subsample = 0.7;
  c.loss = SAPWOOD_LOSS_HUBER;
  p.loss = Loss::huber;
  c.max_features = {SAPWOOD_COUNT, 2};
  p.max_features = Amount::count(2);

  const sapwood_shape shape = shape_for(table);
  sapwood_sizes sizes;
  CHECK(sapwood_plan(&shape, &c, &sizes).code == static_cast<int>(Code::bad_max_bins));
  c.search = &sapwood_ranked_search;
  CHECK((TrainedInC(table, c).words == train(table, p).words));
}

TEST_CASE("the C API names what is wrong") {
  const Table table = random_table({20, 2, 2}, 0);
  const sapwood_shape shape = shape_for(table);
  sapwood_parameters c = sapwood_defaults(&sapwood_forest_classifier);
  sapwood_learner learner;
  Buffer<64> small;
  const sapwood_status status = sapwood_init(&learner, &shape, &c, small.data, 64, nullptr, 0);
  CHECK(status.code == SAPWOOD_WORKSPACE_TOO_SMALL);
  CHECK(status.detail == sizes_for(shape, c).min_workspace_bytes);
  CHECK(doctest::String(sapwood_describe(status)) == "the workspace is too small");
  const sapwood_dataset data{20, table.features.data(), table.targets.data(), nullptr};
  CHECK(sapwood_start(&learner, &data, 0).code == SAPWOOD_WORKSPACE_TOO_SMALL);
  CHECK(sapwood_classify(&learner, table.row(0)) == -1);

  const auto code_with = [&](std::uint8_t sapwood_parameters::*field) {
    sapwood_parameters wrong = c;
    wrong.*field = 99;
    return sapwood_init(&learner, &shape, &wrong, small.data, 64, nullptr, 0).code;
  };
  CHECK(code_with(&sapwood_parameters::criterion) == SAPWOOD_BAD_CRITERION);
  CHECK(code_with(&sapwood_parameters::splitter) == SAPWOOD_BAD_SPLITTER);
  CHECK(code_with(&sapwood_parameters::voting) == SAPWOOD_BAD_VOTING);
  CHECK(code_with(&sapwood_parameters::class_weight) == SAPWOOD_BAD_CLASS_WEIGHT);
  CHECK(code_with(&sapwood_parameters::loss) == SAPWOOD_BAD_LOSS);

  sapwood_store store;
  const sapwood_shape labelled{20, 2, 2, SAPWOOD_FLOAT, SAPWOOD_UINT8, false, nullptr};
  const sapwood_status refusal = sapwood_store_init(&store, SAPWOOD_KEEP_BALANCED, &labelled, small.data, 64);
  CHECK(refusal.code == SAPWOOD_WORKSPACE_TOO_SMALL);
  CHECK(refusal.detail <= SAPWOOD_STORE_BYTES(20, 2, 4, 2));
  CHECK(sapwood_store_add(&store, table.row(0), 0).code != SAPWOOD_OK);
}

}  // namespace
}  // namespace sapwood::testing
