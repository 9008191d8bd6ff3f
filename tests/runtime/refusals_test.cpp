// Every fault in the parameters or the data has its own status.
#include "sapwood/model_writer.hpp"
#include "support/trained_trees.hpp"

namespace sapwood::testing {
namespace {

using P = Parameters;

/// Checks that changing one of the defaults to each of some values brings a status.
template <class Field>
void check_bad(P p, Field P::*field, std::type_identity_t<std::initializer_list<Field>> values, Code code,
               std::uint32_t outputs = 1) {
  const Shape shape{10, 2, outputs};
  INFO(doctest::String(describe(code)));
  REQUIRE(plan(shape, p).status.ok());
  for (const Field& value : values) {
    p.*field = value;
    const Plan planned = plan(shape, p);
    CHECK(planned.status.code == code);
    CHECK(planned.min_workspace_bytes == 0);
  }
}

constexpr P forest = defaults(Kind::forest);
constexpr P regressor = defaults(Kind::tree, Task::regress);
constexpr P boost = defaults(Kind::boost, Task::regress);
constexpr P adaboost = defaults(Kind::adaboost, Task::regress);
constexpr double nan = __builtin_nan("");
constexpr double inf = __builtin_inf();

TEST_CASE("parameters of growth that are out of range") {
  const auto count = Amount::count;
  const auto fraction = Amount::fraction;
  const std::int8_t signs[] = {1, 0};
  check_bad(forest, &P::task, {Task::none}, Code::bad_task);
  check_bad(defaults(Kind::isolation), &P::task, {Task::regress}, Code::bad_task);
  check_bad(forest, &P::criterion, {Impurity::squared_error, Impurity::poisson}, Code::bad_criterion);
  check_bad(regressor, &P::criterion, {Impurity::gini, Impurity::entropy}, Code::bad_criterion);
  check_bad(boost, &P::criterion, {Impurity::gini, Impurity::poisson}, Code::bad_criterion);
  check_bad(forest, &P::max_depth, {0}, Code::bad_max_depth);
  check_bad(forest, &P::max_leaf_nodes, {0, 1}, Code::bad_max_leaf_nodes);
  check_bad(forest, &P::min_samples_split, {count(1), fraction(0), fraction(1.5), Amount::sqrt()},
            Code::bad_min_samples_split);
  check_bad(forest, &P::min_samples_leaf, {count(0), fraction(1), fraction(nan)}, Code::bad_min_samples_leaf);
  check_bad(forest, &P::min_weight_fraction_leaf, {-0.1, 0.6, nan}, Code::bad_min_weight_fraction_leaf);
  check_bad(forest, &P::min_impurity_decrease, {-1, inf, nan}, Code::bad_min_impurity_decrease);
  check_bad(forest, &P::max_features, {count(0), fraction(0), fraction(2)}, Code::bad_max_features);
  check_bad(forest, &P::ccp_alpha, {-1, inf, nan}, Code::bad_ccp_alpha);
  check_bad(forest, &P::max_bins, {1, 65536}, Code::bad_max_bins);
  check_bad(forest, &P::monotonic_cst, {signs}, Code::bad_monotonic_cst, 3);
  check_bad(regressor, &P::monotonic_cst, {signs}, Code::bad_monotonic_cst, 2);
  check_bad(adaboost, &P::monotonic_cst, {signs}, Code::bad_monotonic_cst);
  check_bad(defaults(Kind::boost), &P::monotonic_cst, {signs}, Code::bad_monotonic_cst, 3);
  P constrained = boost;
  constrained.monotonic_cst = signs;
  check_bad(constrained, &P::loss, {Loss::absolute_error, Loss::huber, Loss::quantile}, Code::bad_monotonic_cst);
  check_bad(forest, &P::leaf_bits, {17}, Code::bad_leaf_bits);
  check_bad(boost, &P::leaf_bits, {25}, Code::bad_leaf_bits);
}

TEST_CASE("parameters of ensembles that are out of range") {
  check_bad(forest, &P::n_estimators, {0}, Code::bad_n_estimators);
  check_bad(regressor, &P::n_estimators, {2}, Code::bad_n_estimators);
  check_bad(forest, &P::first_tree, {UINT32_MAX - 5}, Code::bad_n_estimators);
  check_bad(forest, &P::max_samples, {Amount::count(0), Amount::fraction(nan), Amount::fraction(1e9), Amount::log2()},
            Code::bad_max_samples);
  check_bad(defaults(Kind::extra_trees), &P::max_samples, {Amount::count(5)}, Code::bad_max_samples);
  // These kinds use every row whatever `bootstrap` says, so their trees would outgrow a plan for fewer.
  for (P p : {boost, adaboost}) {
    p.bootstrap = true;
    check_bad(p, &P::max_samples, {Amount::count(2)}, Code::bad_max_samples);
  }
  check_bad(forest, &P::class_weight, {ClassWeight::given}, Code::bad_class_weight);
  check_bad(regressor, &P::class_weight, {ClassWeight::balanced}, Code::bad_class_weight);
  check_bad(defaults(Kind::tree), &P::class_weight, {ClassWeight::balanced_subsample}, Code::bad_class_weight);
  check_bad(boost, &P::loss, {Loss::log_loss, Loss::exponential, Loss::linear}, Code::bad_loss);
  check_bad(defaults(Kind::boost), &P::loss, {Loss::huber, Loss::exponential, Loss::square}, Code::bad_loss, 3);
  check_bad(adaboost, &P::loss, {Loss::squared_error, Loss::log_loss}, Code::bad_loss);
  for (const P& p : {boost, adaboost}) check_bad(p, &P::learning_rate, {0, -1, inf, nan}, Code::bad_learning_rate);
  check_bad(boost, &P::subsample, {0, 1.1, nan}, Code::bad_subsample);
  check_bad(boost, &P::alpha, {0, 1, nan}, Code::bad_alpha);
  check_bad(boost, &P::l2_regularization, {-1, nan}, Code::bad_l2_regularization);
  check_bad(forest, &P::l2_regularization, {1}, Code::bad_l2_regularization);
  P huber = boost;
  huber.loss = Loss::huber;
  check_bad(huber, &P::l2_regularization, {1}, Code::bad_l2_regularization);
  check_bad(boost, &P::tol, {-1, nan}, Code::bad_early_stopping);
  check_bad(boost, &P::validation_fraction, {0, 1}, Code::bad_early_stopping);
  check_bad(defaults(Kind::isolation), &P::contamination, {-0.1, 0.6, nan}, Code::bad_contamination);
}

TEST_CASE("shapes with nothing to train on") {
  CHECK(plan({0, 1, 2}, forest).status.code == Code::no_rows);
  CHECK(plan({1, 0, 2}, forest).status.code == Code::no_features);
  CHECK(plan({1, 1, 0}, forest).status.code == Code::no_targets);
  CHECK(plan({1, 1, 2}, boost).status.code == Code::several_outputs);
  CHECK(plan({1, 1, 2}, adaboost).status.code == Code::several_outputs);
}

/// With the most memory and with the least, which check the features each in its own way.
void check_fails(const Dataset& data, const P& p, Code code, std::size_t row = 0, const Dataset* validation = nullptr) {
  INFO(doctest::String(describe(code)));
  for (const std::size_t cap : {SIZE_MAX, std::size_t{0}}) {
    const Status status = try_to_train(data, p, {.workspace = cap, .validation = validation}).status;
    CHECK(status.code == code);
    CHECK(status.detail == row);
  }
}

void check_fails(const Table& table, Code code, std::size_t row = 0) {
  check_fails(table.view(), defaults_for(table, Kind::tree), code, row);
}

TEST_CASE("bad values are refused with their row") {
  for (const float x : {INFINITY, -INFINITY}) check_fails({1, 2, {0, 1, x}, {0, 1, 0}}, Code::infinite_feature, 2);
  const double beyond_float[] = {0, 1e300};
  check_fails({column(beyond_float, 2), column(counting_table(0, {1, 2}).targets.data(), 2)}, regressor,
              Code::infinite_feature, 1);
  for (const float x : {-1.0F, 0.5F, 256.0F}) check_fails({1, 2, {0, x}, {0, 1}, {}, {1}}, Code::bad_category, 1);
  for (const double y : {-1.0, 0.5, 2.0, nan}) check_fails(counting_table(2, {0, y}), Code::bad_label, 1);
  for (const double y : {inf, nan, -1e31}) check_fails(counting_table(0, {0, y}), Code::bad_target, 1);
  check_fails(counting_table(0, {0, 1e-40}), Code::targets_too_small);
  for (const double w : {-1.0, inf, nan}) check_fails({1, 2, {0, 1}, {0, 1}, {1, w}}, Code::bad_weight, 1);
  check_fails({1, 2, {0, 1}, {0, 1}, {0, 0}}, Code::no_weight);

  P poisson = regressor;
  poisson.criterion = Impurity::poisson;
  check_fails(counting_table(0, {1, -1}).view(), poisson, Code::bad_poisson_target, 1);
  check_fails(counting_table(0, {0, 0}).view(), poisson, Code::bad_poisson_target);
  Parameters boosted = defaults(Kind::boost, Task::regress);
  boosted.loss = Loss::poisson;
  check_fails(counting_table(0, {1, -1}).view(), boosted, Code::bad_poisson_target, 1);
}

TEST_CASE("parameters that turn out not to suit the data") {
  const Table table{2, 2, {0, 0, 0, 1, 1, 0, 1, 1}, {0, 1, 1, 0}, {}, {0, 1}};
  const std::int8_t signs[][2] = {{2, 0}, {0, 1}};
  for (const auto& sign : signs) {
    P p = forest;
    p.monotonic_cst = sign;
    check_fails(table.view(), p, Code::bad_monotonic_cst);
  }
  const double class_weights[][2] = {{1, -1}, {nan, 1}, {0, 0}};
  for (const auto& weights : class_weights) {
    P p = forest;
    p.class_weight = ClassWeight::given;
    p.class_weights = weights;
    check_fails(table.view(), p, weights[0] == 0 ? Code::no_weight : Code::bad_class_weight);
  }
  check_fails(table.view(), defaults(Kind::adaboost), Code::no_better_than_chance);

  P p = boost;
  p.learning_rate = 1e6;
  check_fails(counting_table(0, {1, 2}).view(), p, Code::diverged);
  p = defaults(Kind::boost);
  p.n_iter_no_change = 2;
  const Table two_rows = counting_table(2, {0, 1});
  check_fails(two_rows.view(), p, Code::bad_early_stopping);
  const Table mislabelled = counting_table(2, {0, 1, 2});
  const Dataset validation = mislabelled.view();
  check_fails(two_rows.view(), p, Code::bad_label, 2, &validation);
}

TEST_CASE("data and buffers that do not match the plan") {
  const Table table = counting_table(2, {0, 1, 0});
  const Plan planned = plan(shape_of(table.view()), defaults(Kind::tree), {0});
  GuardedBytes workspace(planned.min_workspace_bytes + 4);
  GuardedBytes model(planned.max_model_bytes);
  const auto start = [&](const Dataset& data) { return Trainer().start(planned, data, {workspace, model}).code; };
  REQUIRE(start(table.view()) == Code::ok);
  for (const Table& other :
       {counting_table(2, {0, 1, 0, 1}), counting_table(3, {0, 1, 0}), counting_table(0, {0, 1, 0}),
        Table{2, 2, {0, 1}, {0}}, Table{1, 2, {0}, {0}, {1}}, Table{1, 2, {0}, {0}, {}, {1}}}) {
    CHECK(start(other.view()) == Code::shape_mismatch);
  }
  Dataset data = table.view();
  data.targets.rows = 2;
  CHECK(start(data) == Code::shape_mismatch);
  CHECK(start({data.features}) == Code::no_targets);
  CHECK(start({}) == Code::no_rows);

  const auto shifted = [](Bytes bytes, std::size_t by) {
    return Bytes{static_cast<char*>(bytes.data) + by, bytes.size - by};
  };
  CHECK(Trainer().start(planned, table.view(), {shifted(workspace, 4), model}).code == Code::misaligned_buffer);
  CHECK(Trainer().start(planned, table.view(), {workspace, shifted(model, 2)}).code == Code::misaligned_buffer);
}

TEST_CASE("only a model of the same form can be continued") {
  const Table table = random_table({30, 2, 2}, 0);
  const auto resumed = [&](Kind kind, const Table& more, const P& p) {
    const Trained old = train(table, defaults_for(table, kind));
    const Model model = old.model();
    return try_to_train(more.view(), p, {.resume = &model}).status.code;
  };
  P p = defaults_for(table, Kind::forest);
  CHECK(resumed(Kind::forest, table, p) == Code::ok);
  CHECK(resumed(Kind::boost, table, p) == Code::cannot_continue);
  CHECK(resumed(Kind::forest, random_table({30, 3, 2}, 0), p) == Code::cannot_continue);
  CHECK(resumed(Kind::forest, random_table({30, 2, 3}, 0), p) == Code::cannot_continue);
  p.voting = Voting::hard;
  CHECK(resumed(Kind::forest, table, p) == Code::cannot_continue);
  for (const Kind kind : {Kind::tree, Kind::adaboost}) {
    CHECK(resumed(kind, table, defaults_for(table, kind)) == Code::cannot_continue);
  }
}

TEST_CASE("a model with an operating point cannot be continued") {
  const Table table = random_table({30, 2, 2}, 0);
  for (const Kind kind : {Kind::forest, Kind::boost}) {
    P p = defaults_for(table, kind);
    p.n_estimators = 2;
    const Trained plain = train(table, p);
    const auto resumed = [&](bool has_point) {
      std::vector<std::uint32_t> words(plain.model().bytes().size / 4 + 8);
      ModelWriter writer;
      REQUIRE(writer.start_like({words.data(), 4 * words.size()}, plain.model()).ok());
      const format::OperatingPoint point{1, 0};
      if (has_point) REQUIRE(writer.add_required_section(format::operating_point_section, {&point, sizeof point}).ok());
      for (const Tree tree : plain.model().trees()) REQUIRE(writer.append(tree).ok());
      const Model model = writer.model();
      return try_to_train(table.view(), p, {.resume = &model}).status.code;
    };
    CHECK(resumed(false) == Code::ok);
    CHECK(resumed(true) == Code::cannot_continue);
  }
}

TEST_CASE("a trainer that has not started says so") {
  Trainer trainer;
  const Table table = random_table({20}, 0);
  const Plan planned = plan(shape_of(table.view()), defaults(Kind::forest, Task::regress));
  REQUIRE(trainer.start(planned, table.view(), {}).code == Code::workspace_too_small);
  std::uint32_t counts[20];
  CHECK(trainer.take_trees().code == Code::not_started);
  CHECK(trainer.schedule(0, 1).code == Code::not_started);
  CHECK(trainer.count_draws(0, counts).code == Code::not_started);
}

}  // namespace
}  // namespace sapwood::testing
