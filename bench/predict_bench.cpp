// The runtime's prediction: the plain walk against batches on each kernel, in rows per second.
#include <benchmark/benchmark.h>

#include "../tests/support/random_model.hpp"
#include "sapwood/predict_batch.hpp"

namespace sapwood::testing {
namespace {

constexpr std::uint32_t n_rows = 4096;
constexpr std::uint32_t n_features = 16;

/// 100 random regression trees of a given depth, and rows that are uniform over the thresholds' range.
struct Workload {
  explicit Workload(std::int64_t depth)
      : model(random_model({.link = Link::identity,
                            .n_features = n_features,
                            .n_stages = 100,
                            .max_depth = static_cast<std::uint32_t>(depth),
                            .leaf_percent = 5,
                            .extreme_thresholds = false})) {
    Dice dice(1);
    for (float& cell : cells) cell = 10 + dice.real(30);
  }

  Bytes workspace() { return {memory.data(), 8 * memory.size()}; }

  OwnedModel model;
  std::vector<float> cells = std::vector<float>(std::size_t{n_rows} * n_features);
  std::vector<double> values = std::vector<double>(n_rows);
  std::vector<std::uint64_t> memory = std::vector<std::uint64_t>(batch_bytes(model) / 8);
};

void predict_rows(benchmark::State& state) {
  Workload work(state.range(0));
  Predictor predictor;
  if (!predictor.start(work.model, work.workspace()).ok()) state.SkipWithError("the predictor did not start");
  while (state.KeepRunningBatch(n_rows)) {
    for (std::size_t r = 0; r < n_rows; ++r) work.values[r] = predictor.run(&work.cells[r * n_features]).value();
  }
  state.SetItemsProcessed(state.iterations());
}

void predict_batches(benchmark::State& state) {
  Workload work(state.range(0));
  const auto kernel = static_cast<Kernel>(state.range(1));
  state.SetLabel(name_of(kernel));
  while (state.KeepRunningBatch(n_rows)) {
    const Status status = predict_batch(work.model, row_major(work.cells.data(), n_rows, n_features),
                                        {.values = work.values.data()}, work.workspace(), {.kernel = kernel});
    if (!status.ok()) state.SkipWithError(describe(status.code));
  }
  state.SetItemsProcessed(state.iterations());
}

void depths_and_kernels(benchmark::internal::Benchmark* benchmark) {
  for (const int depth : {3, 6, 12}) {
    for (const Kernel kernel : all_kernels) {
      if (is_available(kernel)) benchmark->Args({depth, static_cast<int>(kernel)});
    }
  }
}

BENCHMARK(predict_rows)->ArgName("depth")->Arg(3)->Arg(6)->Arg(12);
BENCHMARK(predict_batches)->ArgNames({"depth", "kernel"})->Apply(depths_and_kernels);

}  // namespace
}  // namespace sapwood::testing
