// Regression is within 2 float32 steps, or 1e-5 of the targets' range, of the exact sum, however a model came about.
#include "host/fit/fit.hpp"
#include "host/model/assemble.hpp"
#include "host/model/merge.hpp"
#include "host/model/tree_arrays.hpp"
#include "support/trained_trees.hpp"

namespace sapwood::testing {
namespace {

/// The last output runs from `least` to about `least + span`.
Table offset_table(double least, double span, std::uint32_t outputs = 1) {
  Table table = random_table({.rows = 60, .outputs = outputs}, 1);
  const double greatest = std::ranges::max(table.targets);
  for (std::size_t at = outputs - 1; at < table.targets.size(); at += outputs) {
    table.targets[at] = least + span * table.targets[at] / greatest;
  }
  return table;
}

/// The greatest error of the last output, as a part of what is allowed.
double worst_summation_error(const ModelFile& file, const Table& table, double span) {
  const Model& model = file.model();
  const std::uint32_t output = model.n_outputs() - 1;
  std::vector<std::int64_t> scratch(model.n_outputs());
  double worst = 0;
  for (std::uint32_t row = 0; row < table.rows(); ++row) {
    double exact = bit_cast<float>(model.base()[output]);
    for (const Tree tree : model.trees()) {
      const std::uint32_t word = tree.find_leaf(table.row(row)).word;
      exact += bit_cast<float>(output == 0 ? word : tree.pool()[word + output]);
    }
    if (model.header().link == Link::mean) exact /= model.n_trees();
    const double step = exact == 0 ? 0 : std::ldexp(1.0, std::ilogb(exact) - 23);
    const double found = predict_row(model, scratch.data(), table.row(row)).value_from_offset(output);
    worst = std::max(worst, std::fabs(found - exact) / std::max(2 * step, 1e-5 * span));
  }
  return worst;
}

ModelFile fit_file(const Table& table, Kind kind, std::uint32_t trees, std::uint32_t first = 0,
                   const ModelFile* continued = nullptr) {
  Parameters p = defaults_for(table, kind, trees);
  p.first_tree = first;
  FitOptions options;
  if (continued != nullptr) options.resume = &continued->model();
  return ModelFile(fit(table.view(), p, options).model);
}

bool is_compensated(const ModelFile& file) { return file.model().header().has_compensated_sums(); }

/// What converting would make of the model, had another library trained it.
ModelFile reassembled(const ModelFile& file) {
  const Model& model = file.model();
  ForeignModel foreign{model.header().kind, model.header().link, {bit_cast<float>(model.base()[0])}, {}, {}};
  for (const AnnotatedTree& tree : annotated_trees(model)) foreign.trees.push_back(tree_arrays(model, tree));
  return assemble(foreign, file.description());
}

TEST_CASE("targets far from 0 are summed accurately, by any number of trees") {
  for (const auto& range : {std::pair(101300.0, 300.0), {-47.6, 0.03}, {1.7e9, 6e5}, {1e12, 5}, {0, 1}}) {
    // Named, because clang 14's lambdas cannot capture a structured binding.
    const double least = range.first;
    const double span = range.second;
    for (const Kind kind : {Kind::forest, Kind::extra_trees, Kind::boost}) {
      for (const std::uint32_t trees : {2U, 10U, 600U}) {
        INFO(least, " ", trees, " ", static_cast<int>(kind));
        const Table table = offset_table(least, span, kind == Kind::extra_trees ? 2 : 1);
        CHECK(worst_summation_error(fit_file(table, kind, trees), table, span) <= 1);
      }
    }
  }
}

TEST_CASE("only models that need compensated sums have them, on the host, on a device and when converted") {
  for (const Kind kind : {Kind::forest, Kind::boost}) {
    for (const double least : {0.0, 101300.0}) {
      const Table table = offset_table(least, 300);
      const ModelFile file = fit_file(table, kind, 60);
      CHECK(is_compensated(file) == (least != 0));
      CHECK(!file.model().header().has_offsets());
      CHECK((words_of(file.model().core()) == words_of(train(table, defaults_for(table, kind, 60)).model().core())));
      CHECK(is_compensated(reassembled(file)) == (least != 0));
    }
    const Table table = offset_table(101300, 300);
    Parameters on_a_grid = defaults_for(table, kind, 20);
    on_a_grid.leaf_bits = 8;
    CHECK(!train(table, on_a_grid).model().header().has_compensated_sums());
  }
}

TEST_CASE("boosting that stops early is judged by the trees that it keeps") {
  const Table table = offset_table(0, 300);
  Parameters p = defaults_for(table, Kind::boost, 5000);
  p.n_iter_no_change = 3;
  const ModelFile file(fit(table.view(), p).model);
  REQUIRE(file.model().n_trees() < 100);
  CHECK(!is_compensated(file));
}

TEST_CASE("a forest that is refreshed in place with targets far from 0 gains compensated sums") {
  const Table table = offset_table(101300, 300);
  const Plan planned = device_plan(shape_of(table.view()), defaults_for(table, Kind::forest, 20));
  Trained forest = train(offset_table(0, 300), planned.parameters);
  forest.words.resize(planned.max_model_bytes / 4);
  const Model old = forest.model();
  REQUIRE(!old.header().has_compensated_sums());
  GuardedBytes workspace(planned.min_workspace_bytes);
  TrainOptions options;
  options.resume = &old;
  options.replace = 20;
  Trainer trainer;
  REQUIRE(trainer.start(planned, table.view(), {workspace, {forest.words.data(), 4 * forest.words.size()}, {}}, options)
              .ok());
  REQUIRE(trainer.run().ok());
  CHECK(forest.model().header().has_compensated_sums());
}

TEST_CASE("parts with plain sums merge and continue into the whole, which has compensated ones") {
  const Table table = offset_table(300, 300);
  for (const Kind kind : {Kind::forest, Kind::boost}) {
    const ModelFile whole = fit_file(table, kind, 300);
    const ModelFile start = fit_file(table, kind, 20);
    REQUIRE((is_compensated(whole) && !is_compensated(start)));
    CHECK((fit_file(table, kind, 280, 0, &start).bytes() == whole.bytes()));
    const Trained on_device = train(table, defaults_for(table, kind, 280), {.resume = &start.model()});
    CHECK(on_device.model().header().has_compensated_sums());
    if (kind == Kind::boost) continue;
    const std::vector<ModelFile> parts = {start, fit_file(table, kind, 280, 20)};
    CHECK((merge(parts).bytes() == whole.bytes()));
  }
}

}  // namespace
}  // namespace sapwood::testing
