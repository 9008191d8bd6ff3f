// Training on the host: threads, memory caps, continuing, out-of-bag scores and progress.
#include "host/fit/fit.hpp"

#include <thread>

#include "host/fit/sharing_trial.hpp"
#include "host/model/evaluate.hpp"
#include "host/model/tree_arrays.hpp"
#include "support/refusal.hpp"
#include "support/trained_trees.hpp"

namespace sapwood::testing {
namespace {

FitOptions on_threads(unsigned threads, std::size_t memory = 0) {
  FitOptions options;
  options.threads = threads;
  options.memory = memory;
  return options;
}

Model model_of(const Fit& fitted) {
  Model model;
  REQUIRE(model.open({fitted.model.data(), fitted.model.size()}).ok());
  return model;
}

TEST_CASE("threads that share a tree's work give the runtime's own model") {
  for (const std::uint32_t classes : {0U, 3U}) {
    const Table table = random_table({12'000, 10, classes, 1, true, classes != 0, true}, classes);
    for (const Kind kind : {Kind::tree, Kind::boost, Kind::adaboost}) {
      Parameters p = defaults_for(table, kind, kind == Kind::tree ? 1 : 2);
      p.max_depth = 4;
      if (kind == Kind::boost && classes == 0) p.max_bins = 255;
      const Fit alone = fit(table.view(), p, on_threads(1));
      CHECK((words_of(model_of(alone).core()) == words_of(train(table, p).model().core())));
      for (const unsigned threads : {2U, 5U}) {
        const Fit shared = fit(table.view(), p, on_threads(threads));
        CHECK(shared.workspace_bytes > alone.workspace_bytes);
        CHECK((shared.model == alone.model));
      }
    }
  }
}

TEST_CASE("neither threads nor a cap on memory change a model, and the cap is kept") {
  const Table labelled = random_table({400, 6, 3, 1, true, true, true}, 0);
  const Table unlabelled{6, 0, labelled.features};
  for (const Kind kind : {Kind::forest, Kind::extra_trees, Kind::boost, Kind::embedding, Kind::isolation}) {
    const Table& table = kind >= Kind::embedding ? unlabelled : labelled;
    Parameters p = defaults_for(table, kind, 7);
    if (kind == Kind::forest) p.class_weight = ClassWeight::balanced_subsample;
    if (kind == Kind::isolation) p.contamination = 0.1;
    const Fit alone = fit(table.view(), p, on_threads(1));
    CHECK((words_of(model_of(alone).core()) == words_of(train(table, p).model().core())));
    for (const unsigned threads : {2U, 5U}) CHECK((fit(table.view(), p, on_threads(threads)).model == alone.model));

    const std::size_t least = plan(shape_of(table.view()), p).min_workspace_bytes;
    for (const std::size_t cap : {least, 3 * least, alone.workspace_bytes - 1, 2 * alone.workspace_bytes}) {
      const Fit capped = fit(table.view(), p, on_threads(5, cap));
      CHECK(capped.workspace_bytes <= cap);
      CHECK((capped.model == alone.model));
    }
    check_refused([&] { fit(table.view(), p, on_threads(2, least - 1)); }, std::to_string(least) + " bytes");
  }
}

TEST_CASE("an isolation forest has a trainer for each thread, and a lone trainer's threshold") {
  for (const bool weighted : {false, true}) {
    const Table labelled = random_table({1500, 6, 3, 1, true, true, true}, 4);
    Table table{6, 0, labelled.features};
    for (std::uint32_t row = 0; weighted && row < 1500; ++row) table.weights.push_back(row % 3);
    for (const double contamination : {0.0, 0.013, 0.5}) {
      Parameters p = defaults_for(table, Kind::isolation, 9);
      p.contamination = contamination;
      const Fit apart = fit(table.view(), p, on_threads(3));
      CHECK(apart.workspace_bytes == 3 * fit(table.view(), p, on_threads(1)).workspace_bytes);
      CHECK((words_of(model_of(apart).core()) == words_of(train(table, p).model().core())));
    }
  }
}

TEST_CASE("stages go the way that proved faster, and the choice is made afresh now and then") {
  SharingTrial trial;
  const auto shared_of_round = [&](int shared_time, int time_alone) {
    int shared = 0;
    for (int stage = 0; stage < 128; ++stage) {
      shared += trial.shares() ? 1 : 0;
      // One slow stage of each way decides nothing.
      const int hitch = stage == 0 || stage == 5 ? 1000 : 0;
      trial.add_stage(std::chrono::microseconds((trial.shares() ? shared_time : time_alone) + hitch));
    }
    return shared;
  };
  CHECK(shared_of_round(60, 100) == 126);
  CHECK(shared_of_round(110, 100) == 4);
  CHECK(shared_of_round(200, 300) == 126);
}

TEST_CASE("boosting that goes from sharing its stages to one thread and back has the same bytes") {
  const Table table = random_table({1500, 20}, 5);
  for (const std::uint32_t bins : {0U, 64U}) {
    Parameters p = defaults_for(table, Kind::boost, 135);
    p.max_bins = bins;
    CHECK((fit(table.view(), p, on_threads(3)).model == fit(table.view(), p, on_threads(1)).model));
  }
}

TEST_CASE("a continued fit, and one that stops early, have the bytes of a plain one") {
  const Table table = random_table({200, 4, 3}, 1);
  for (const Kind kind : {Kind::forest, Kind::boost}) {
    const Fit start = fit(table.view(), defaults_for(table, kind, 3));
    const Model old = model_of(start);
    FitOptions options;
    options.resume = &old;
    CHECK((fit(table.view(), defaults_for(table, kind, 4), options).model ==
           fit(table.view(), defaults_for(table, kind, 7)).model));
  }

  const Table held_out = random_table({100, 4, 3}, 2);
  const Dataset validation = held_out.view();
  Parameters p = defaults_for(table, Kind::boost, 500);
  p.n_iter_no_change = 3;
  FitOptions options;
  options.validation = &validation;
  const Fit stopped = fit(table.view(), p, options);
  const std::uint32_t stages = n_stages(model_of(stopped));
  CHECK((stopped.model == fit(table.view(), defaults_for(table, Kind::boost, stages)).model));
  const Fit longer = fit(table.view(), defaults_for(table, Kind::boost, stages + 3));
  const std::vector<Metrics> staged = evaluate_stages(model_of(longer), validation);
  CHECK(std::ranges::min_element(staged, {}, &Metrics::log_loss) - staged.begin() == stages - 1);
}

TEST_CASE("the out-of-bag score is close to a held-out one, though some rows are never left out") {
  for (const std::uint32_t classes : {0U, 2U}) {
    Table tables[] = {random_table({2000, 3, classes}, 0), random_table({2000, 3, classes}, 1)};
    for (Table& table : tables) {
      for (double& target : table.targets) target += classes == 0 ? 100 : 0;
    }
    FitOptions options;
    options.oob_score = true;
    const Fit fitted = fit(tables[0].view(), defaults_for(tables[0], Kind::forest, 10), options);
    const Metrics held_out = evaluate(model_of(fitted), tables[1].view());
    const OutOfBag out_of_bag = fitted.out_of_bag.value_or(OutOfBag{});
    // A row is judged by under four trees on average, and so a little worse than by all ten.
    const double shortfall = (classes == 0 ? held_out.r2 : held_out.accuracy) - out_of_bag.score;
    CHECK((shortfall > 0 && shortfall < 0.08));
    CHECK(out_of_bag.coverage == near(1 - std::pow(1 - std::exp(-1), 10), 0.006));
    check_refused([&] { fit(tables[0].view(), defaults_for(tables[0], Kind::extra_trees), options); }, "bootstrap");
  }
}

TEST_CASE("one full tree's out-of-bag rows are those that it does not predict exactly") {
  Table table = random_table({300, 3}, 0);
  FitOptions options;
  options.oob_score = true;
  const Parameters p = defaults_for(table, Kind::forest);
  const OutOfBag out_of_bag = fit(table.view(), p, options).out_of_bag.value_or(OutOfBag{});
  const Trained trained = train(table, p);
  for (const std::uint32_t row : all_rows(table)) {
    table.weights.push_back(trained.value(table.row(row)) == static_cast<float>(table.targets[row]) ? 0 : 1);
  }
  CHECK(out_of_bag.coverage == near(weight_of(table, all_rows(table)) / 300));
  CHECK(out_of_bag.score == near(evaluate(trained.model(), table.view()).r2));
}

TEST_CASE("importances are zeros where no split gains anything") {
  Table table = random_table({500}, 0);
  std::ranges::fill(table.targets, 3.3);
  for (const Kind kind : {Kind::tree, Kind::forest, Kind::boost, Kind::adaboost}) {
    const auto importances = feature_importances(model_of(fit(table.view(), defaults_for(table, kind))));
    CHECK((importances.value_or(Importances{}).normalised == std::vector<double>(5)));
  }
}

TEST_CASE("progress is reported on the calling thread, and can cancel") {
  const Table table = random_table({300, 4, 3}, 0);
  for (const Kind kind : {Kind::forest, Kind::boost}) {
    FitOptions options = on_threads(3);
    options.progress = [&, caller = std::this_thread::get_id()](std::uint32_t done, std::uint32_t total) {
      CHECK(std::this_thread::get_id() == caller);
      CHECK(total == (kind == Kind::boost ? 3'000'000 : 1'000'000));
      if (done > 0) throw Error("cancelled");
    };
    check_refused([&] { fit(table.view(), defaults_for(table, kind, 1'000'000), options); }, "cancelled");
  }
}

TEST_CASE("an error names the same row whatever the threads") {
  Table table = random_table({50, 8, 2}, 0);
  table.features[8 * 20 + 2] = table.features[8 * 5 + 7] = INFINITY;
  for (const unsigned threads : {1U, 5U}) {
    check_refused([&] { fit(table.view(), defaults(Kind::forest), on_threads(threads)); }, "data row 21");
    const Table unlabelled{8, 0, table.features};
    const Parameters isolation = defaults_for(unlabelled, Kind::isolation, 9);
    check_refused([&] { fit(unlabelled.view(), isolation, on_threads(threads)); }, "data row 21");
  }
}

TEST_CASE("the out-of-bag score is the same under any cap on memory") {
  for (const std::uint32_t classes : {0U, 3U}) {
    const Table table = random_table({2000, 3}, classes);
    const Parameters parameters = defaults_for(table, Kind::forest, 20);
    FitOptions options;
    options.oob_score = true;
    const OutOfBag free = fit(table.view(), parameters, options).out_of_bag.value_or(OutOfBag{});
    // 7 bytes a row hold the draws of a third of the rows.
    options.memory = plan(shape_of(table.view()), parameters).min_workspace_bytes + std::size_t{7} * 2000;
    const OutOfBag capped = fit(table.view(), parameters, options).out_of_bag.value_or(OutOfBag{});
    CHECK(free.score > 0);
    CHECK(capped.score == free.score);
    CHECK(capped.coverage == free.coverage);
    --options.memory;
    check_refused([&] { fit(table.view(), parameters, options); }, std::to_string(options.memory + 1));
  }
}

}  // namespace
}  // namespace sapwood::testing
