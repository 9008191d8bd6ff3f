// Training to a flash budget: the guarantee against real compiles, and what the search leaves alone.
#include "host/budget/budget.hpp"
#include "host/budget/pruner.hpp"

#include <set>

#include "host/budget/folds.hpp"
#include "host/model/describe.hpp"
#include "host/model/evaluate.hpp"
#include "host/target/verify.hpp"
#include "support/refusal.hpp"
#include "support/training.hpp"

using namespace sapwood;
using namespace sapwood::testing;

namespace {

struct Job {
  explicit Job(const TableRecipe& recipe, bool whole_numbers = false) : table(random_table(recipe, 1)) {
    for (float& value : table.features)
      value = whole_numbers ? std::floor(std::fabs(value) * 50 / (1 + value * value)) : value;
    const bool classifies = table.classes != 0;
    description = default_description(table.columns, classifies ? Task::classify : Task::regress,
                                      classifies ? table.classes : table.outputs());
    measure_ranges(description, table.view().features);
  }

  [[nodiscard]] ModelFile run(const Budget& budget, const SearchOptions& options = {}) const {
    return fit_to_budget(table.view(), description, budget, options).file;
  }

  /// Compiles and runs the predictor that the model remembers.
  void check_guarantee(const Budget& budget, const SearchOptions& options = {}) const {
    INFO(std::string(name_of(budget.cpu)), " ", std::string(name_of(budget.input)));
    const ModelFile file = run(budget, options);
    const BudgetRecord& record = file.provenance().budget.value();
    const GenerateOptions remembered{"model", record.budget.layout, record.budget.input};
    const Verification real = verify(file.model(), description, remembered, record.budget.cpu, table.view().features);
    CHECK(real.mismatches == 0);
    CHECK(real.flash_bytes <= record.flash_bytes);
    CHECK(record.flash_bytes <= budget.flash_bytes);
    if (budget.max_instructions == 0) return;
    CHECK(real.cost.value().instructions_max <= record.instructions);
    CHECK(record.instructions <= budget.max_instructions);
  }

  /// The number that ends the message of an impossible budget.
  [[nodiscard]] std::size_t least(const Budget& budget, const SearchOptions& options) const {
    try {
      (void)run(budget, options);
    } catch (const Error& error) {
      const std::string message = error.what();
      const std::string phrase = "the least that would work is ";
      check_holds(message, phrase);
      return std::stoul(message.substr(message.find(phrase) + phrase.size()));
    }
    return 0;
  }

  Table table;
  Description description;
};

}  // namespace

TEST_CASE("the compiled predictor stays within the budget") {
  Job({.rows = 120, .classes = 3}, true).check_guarantee({500, cpu_named("cortex-m4"), Element::uint8});
  Job({.rows = 120, .classes = 2}, true).check_guarantee({450, cpu_named("cortex-m0"), Element::int16});
  Job({.rows = 120, .missing = true, .weighted = true, .categories = true})
      .check_guarantee({800, cpu_named("cortex-m7")});
  Job({.rows = 120, .outputs = 2}).check_guarantee({1200, cpu_named("aarch64")}, {.kind = Kind::extra_trees});
  Job({.rows = 120, .classes = 3, .missing = true})
      .check_guarantee({700, cpu_named("cortex-m4"), Element::float32, Layout::if_else}, {.kind = Kind::adaboost});
}

TEST_CASE("a limit on instructions holds, and binds") {
  const Job job({.rows = 120}, true);
  const SearchOptions boost{.kind = Kind::boost, .settings = {{"max_features", "5"}}};
  job.check_guarantee({1700, cpu_named("cortex-m0"), Element::uint8, Layout::table, 900}, boost);
  job.check_guarantee({900, cpu_named("cortex-m55"), Element::uint8, Layout::table, 300}, boost);
  CHECK(job.run({1700, cpu_named("cortex-m0"), Element::uint8}, boost).provenance().budget->instructions > 900);
}

TEST_CASE("threads and memory change no byte of a budgeted model") {
  for (const std::uint32_t classes : {0U, 3U}) {
    const Job job({.rows = 100, .classes = classes, .missing = true});
    const ModelFile one = job.run({650}, {.threads = 1});
    CHECK((one.bytes() == job.run({650}, {.threads = 5, .memory = classes == 0 ? 0 : 1U << 24}).bytes()));
    const BudgetRecord& record = *one.provenance().budget;
    const double best = std::ranges::max(record.candidates, {}, &Candidate::score).score;
    const double noise = classes == 0 ? 0 : std::sqrt(best * (1 - best) / 100);
    CHECK(record.candidates[record.chosen].score >= best - noise);
  }
}

TEST_CASE("options that are given stay fixed") {
  const Job job({.rows = 120, .classes = 3});
  const Settings given = {{"n_estimators", "4"}, {"max_depth", "3"}, {"criterion", "gini"}, {"voting", "soft"}};
  const ModelFile file = job.run({800}, {.settings = given});
  for (const auto& [name, value] : given) CHECK(file.provenance().parameters.at(name) == value);
  CHECK(file.model().n_trees() == 4);
  for (const Tree tree : file.model().trees()) CHECK(tree.n_leaves() <= 8);
  for (const Candidate& candidate : file.provenance().budget->candidates) {
    CHECK(traits_of(candidate.kind).is_forest);
    CHECK(candidate.trees == 4);
  }

  const ModelFile pruned = job.run({500}, {.kind = Kind::adaboost, .settings = {{"n_estimators", "9"}}});
  CHECK(pruned.model().header().kind == Kind::adaboost);
  CHECK(pruned.model().n_trees() == 9);
  check_refused([&] { return job.run({800}, {.settings = {{"voting", "soft"}, {"subsample", "0.5"}}}); }, "no kind");
}

TEST_CASE("a quantile loss is judged by that loss") {
  const Job job({.rows = 200});
  const ModelFile file = job.run({700}, {.settings = {{"loss", "quantile"}, {"alpha", "0.9"}}});
  CHECK(file.provenance().budget->metric == "d2");
  std::vector<double> predicted(200);
  predict(file.model(), job.table.view().features, {.values = predicted.data()});
  int below = 0;
  for (std::size_t row = 0; row < 200; ++row) below += job.table.targets[row] <= predicted[row] ? 1 : 0;
  CHECK(below >= 160);
}

TEST_CASE("an impossible budget names the least that works") {
  const Job job({.rows = 60, .classes = 2});
  for (const SearchOptions& options : {SearchOptions{}, SearchOptions{.settings = {{"n_estimators", "20"}}}}) {
    const std::size_t bytes = job.least({10}, options);
    CHECK(job.run({bytes}, options).provenance().budget->flash_bytes == bytes);
    CHECK(job.least({bytes - 1}, options) == bytes);
  }
  Budget budget{600, cpu_named("cortex-m4"), Element::float32, Layout::table, 3};
  budget.max_instructions = job.least(budget, {});
  CHECK(job.run(budget).provenance().budget->instructions == budget.max_instructions);
}

TEST_CASE("a group is never on both sides") {
  const Table table = random_table({.rows = 300, .classes = 3}, 2);
  const budget::Sample sample(table.view(), std::vector<double>(300, 1));
  std::vector<std::uint32_t> groups(300);
  for (std::uint32_t row = 0; row < 300; ++row) groups[row] = row * row % 41 * 1000;
  const std::vector<std::uint32_t> parts = budget::deal_rows(sample, groups, 5, 0);
  for (std::size_t a = 0; a < 300; ++a) {
    const auto first = static_cast<std::size_t>(std::ranges::find(groups, groups[a]) - groups.begin());
    CHECK(parts[a] == parts[first]);
  }
  CHECK(std::set(parts.begin(), parts.end()).size() == 5);
}

TEST_CASE("the groups that hold a rare class go to different folds") {
  // Of 20 groups of 10 rows, five have one row of class 1.
  Table table = random_table({.rows = 200, .classes = 2}, 2);
  std::vector<std::uint32_t> groups(200);
  for (std::uint32_t row = 0; row < 200; ++row) {
    groups[row] = row / 10;
    table.targets[row] = row % 40 == 3 ? 1 : 0;
  }
  const budget::Sample sample(table.view(), std::vector<double>(200, 1));
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const std::vector<std::uint32_t> parts = budget::deal_rows(sample, groups, 5, seed);
    CHECK(std::set{parts[3], parts[43], parts[83], parts[123], parts[163]}.size() == 5);
    for (std::uint32_t fold = 0; fold < 5; ++fold) CHECK(std::ranges::count(parts, fold) == 40);
  }
}

TEST_CASE("a large table uses more folds only for a rare class") {
  constexpr std::uint32_t rows = 30000;
  std::vector<std::vector<std::uint32_t>> held_out(5);
  for (std::uint32_t row = 0; row < rows; ++row) held_out[row % 5].push_back(row);
  const auto folds_with = [&](std::uint32_t classes, std::uint32_t rows_of_first) {
    std::vector<double> labels(rows);
    for (std::uint32_t row = rows_of_first; row < rows; ++row) labels[row] = 1 + row / 5 % (classes - 1);
    return budget::folds_to_use({{}, column(labels.data(), rows), classes}, held_out, false);
  };
  CHECK(folds_with(2, 1250) == 1);
  CHECK(folds_with(2, 500) == 3);
  CHECK(folds_with(2, 100) == 5);
  CHECK(folds_with(300, 100) == 1);
}

TEST_CASE("groups keep a model that only recognises recordings from scoring well") {
  // Each recording is one row six times over, with a label that has nothing to do with its features.
  Job job({.rows = 240, .classes = 2});
  std::vector<std::uint32_t> groups(240);
  for (std::uint32_t row = 0; row < 240; ++row) {
    groups[row] = row % 40;
    job.table.targets[row] = row % 2;
    std::copy_n(job.table.row(row % 40), row < 40 ? 0 : 5, &job.table.features[std::size_t{5} * row]);
  }
  const auto score = [&](std::span<const std::uint32_t> held_together) {
    const BudgetRecord record = *job.run({900}, {.kind = Kind::tree, .groups = held_together}).provenance().budget;
    return record.candidates[record.chosen].score;
  };
  CHECK(score({}) > 0.95);
  CHECK(score(groups) < 0.8);
  check_refused([&] { return score(std::vector<std::uint32_t>(240, 7)); }, "one group");
}

TEST_CASE("separate validation rows give the score of the final model") {
  const Job job({.rows = 150});
  const Table other = random_table({.rows = 80}, 9);
  const Dataset validation = other.view();
  const ModelFile file = job.run({700}, {.validation = &validation});
  const BudgetRecord& record = *file.provenance().budget;
  CHECK(record.candidates[record.chosen].score == doctest::Approx(evaluate(file.model(), validation).r2));
}

TEST_CASE("pruning keeps the splits that matter") {
  // The target is a step in each of two features, and a little noise.
  Table table = random_table({.rows = 400}, 3);
  for (std::size_t row = 0; row < 400; ++row) {
    table.targets[row] = table.targets[row] / 100 + (table.row(row)[0] > 0 ? 4 : 0) + (table.row(row)[1] > 2 ? 2 : 0);
  }
  Parameters parameters = defaults(Kind::boost, Task::regress);
  parameters.n_estimators = 12;
  budget::Ensemble ensemble(fit(table.view(), parameters).model);
  const budget::Targets targets{table.targets, std::vector<double>(400, 1)};
  const auto objective = budget::score_objective(ensemble, targets, 0.02, 0);
  budget::Pruner pruner(ensemble, table.view().features, *objective, true);
  const auto splits = [&] {
    std::uint32_t total = 0;
    for (const EditableTree& tree : ensemble.trees) total += tree.n_splits();
    return total;
  };
  REQUIRE(splits() > 60);
  for (pruner.refit(); splits() > 3; pruner.refit()) REQUIRE(pruner.prune(0.01));
  const ModelBytes pruned = ensemble.write();
  CHECK(ensemble.trees.size() <= 3);
  CHECK(evaluate(open_model(pruned), table.view()).r2 > 0.99);
}

TEST_CASE("a step of pruning leaves most of a forest whose trees are all alike") {
  const std::vector<float> cells = {0, 0, 1, 1};
  const budget::Targets targets{{0, 0, 1, 1}, {1, 1, 1, 1}};
  const Dataset data{column(cells.data(), 4), column(targets.values.data(), 4), 2};
  Parameters parameters = defaults(Kind::extra_trees, Task::classify);
  parameters.n_estimators = 40;
  parameters.voting = Voting::hard;
  budget::Ensemble ensemble(fit(data, parameters).model);
  budget::VoteObjective objective(ensemble, targets, 1);
  budget::Pruner pruner(ensemble, data.features, objective, true);
  pruner.refit();
  REQUIRE(pruner.prune(0.25));
  CHECK(ensemble.trees.size() >= 20);
  CHECK(ensemble.trees.size() <= 30);
}

TEST_CASE("refitted splits do better, and the refitter sends rows where the runtime does") {
  const Table table = random_table({.rows = 300, .classes = 4, .missing = true, .categories = true}, 5);
  Parameters parameters = defaults(Kind::extra_trees, Task::classify);
  parameters.n_estimators = 6;
  parameters.max_leaf_nodes = 8;
  parameters.voting = Voting::hard;
  budget::Ensemble ensemble(fit(table.view(), parameters).model);
  const budget::Targets targets{table.targets, std::vector<double>(300, 1)};
  budget::VoteObjective objective(ensemble, targets, 1);
  budget::Pruner pruner(ensemble, table.view().features, objective, true);
  pruner.refit();
  const ModelBytes before = ensemble.write();
  budget::SplitRefitter refitter(ensemble, table.view().features, objective);
  pruner.refit_splits(refitter, targets);
  const ModelBytes after = ensemble.write();
  CHECK(evaluate(open_model(after), table.view()).accuracy >
        evaluate(open_model(before), table.view()).accuracy + 0.03);

  std::vector<std::uint32_t> leaves(std::size_t{300} * 6);
  predict(open_model(after), table.view().features, {.leaves = leaves.data()});
  const budget::Ensemble written(after);
  for (std::size_t t = 0; t < 6; ++t) {
    const std::vector<EditableTree::Node>& nodes = written.trees[t].nodes;
    std::vector<std::uint32_t> reached(nodes.size());
    for (std::size_t row = 0; row < 300; ++row) ++reached[leaves[row * 6 + t]];
    for (std::size_t at = 0; at < nodes.size(); ++at) {
      if (nodes[at].is_leaf()) CHECK(nodes[at].statistics.rows == reached[at]);
    }
  }
}

TEST_CASE("the search refuses what it cannot honour, and can be cancelled") {
  const Job job({.rows = 50, .classes = 2});
  check_refused([&] { return job.run({900, cpu_named("cortex-m4"), Element::uint8}); }, "cannot hold column 'x0'");
  check_refused(
      [&] {
        return job.run({900, cpu_named("aarch64"), Element::float32, Layout::table, 500});
      },
      "microcontrollers only");
  check_refused([&] { return job.run({900}, {.kind = Kind::embedding}); }, "no target");
  const auto cancel = [](std::uint32_t done, std::uint32_t /*total*/) {
    if (done > 5) throw Error("enough");
  };
  check_refused([&] { return job.run({900}, {.progress = cancel}); }, "enough");
}
