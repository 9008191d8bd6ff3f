// The scan of presorted lists alone, on each kernel, for a node that stays in the cache.
#include "ranked/column.hpp"
#include "sapwood/plan.hpp"
#include "split/cut_scan.hpp"
#include "workload.hpp"

namespace sapwood::bench {
namespace {

using namespace detail;

/// One quad for each row: of one output, or of two classes.
std::vector<Quad> records_of(const Workload& work) {
  std::vector<Quad> records(work.rows);
  for (u32 row = 0; row < work.rows; ++row) {
    words(&records[row])[work.classes != 0 ? static_cast<u32>(work.targets[row]) : weight_word] = 1;
    if (work.classes == 0) output_sum(&records[row], 0) = nearest_int((work.targets[row] - 0.5) * 0x1p30);
  }
  return records;
}

void scan_presorted(benchmark::State& state, Objective objective, Kernel kernel) {
  const Workload work(static_cast<u32>(state.range(0)), objective.classes);
  const std::vector<Quad> records = records_of(work);
  std::vector<std::vector<u32>> lists(Workload::n_features);
  for (u32 feature = 0; feature < Workload::n_features; ++feature) lists[feature] = work.sorted_by(feature);

  Quad total{};
  for (const Quad& record : records) detail::add(&total, &record, 1);
  Search search;
  search.formulas = formulas_of(objective.criterion);
  search.sums.total = &total;
  search.sums.rows = search.sums.weight = work.rows;
  search.sums.values = std::max(work.classes, 1U);
  search.sums.quads = 1;
  search.sums.of_classes = work.classes != 0;
  search.kernels = scan_kernels(*search.formulas, search.sums.values, vector_kernels(kernel));

  // The scratch is laid out as in training.
  const ScanLayout layout = plan(shape_of(work.view()), objective.parameters(Kind::tree)).ranked.searcher.scan;
  Block memory(static_cast<std::size_t>(layout.end) + cache_line);
  CutScan scan(search, Scratch(align_to_line(Bytes(memory).data), layout, 1));
  const RowKeys keys{[](u32 i) { return i + 1; }, work.rows};
  while (state.KeepRunning()) {
    scan.start_node();
    for (u32 feature = 0; feature < Workload::n_features; ++feature) {
      scan.start_pass(feature, feature, Missing::none);
      scan.feed(records.data(), lists[feature].data(), work.rows - 1, keys);
    }
  }
  if (!scan.best.found()) state.SkipWithError("the scan found no cut");
  state.counters["cuts"] = rate_of((work.rows - 1.0) * Workload::n_features);
}

const bool registered = [] {
  for (const Objective& objective : {squared_error, two_classes, two_class_entropy}) {
    for (const Kernel kernel : available_kernels()) {
      bench::add({"presorted_scan", objective.name, name_of(kernel)}, scan_presorted, objective, kernel)
          ->ArgName("rows")
          ->Arg(1024);
    }
  }
  return true;
}();

}  // namespace
}  // namespace sapwood::bench
