// The plan's sizes, training without the heap, and what happens when a buffer is too small.
#include <cstdlib>
#include <new>

#include "support/trained_trees.hpp"

namespace {
std::size_t allocations = 0;
}

// Replacing these, and not malloc, leaves the sanitizers at work.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size != 0 ? size : 1);
}
[[gnu::noinline]] void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace sapwood::testing {
namespace {

constexpr Kind kinds[] = {Kind::tree,     Kind::forest,    Kind::extra_trees, Kind::boost,
                          Kind::adaboost, Kind::embedding, Kind::isolation};

/// A run whose buffers have whatever sizes the test gives them.
struct Run {
  Run(const Plan& planned, const Table& table, std::size_t workspace_bytes, std::size_t model_bytes,
      std::size_t statistics_bytes)
      : workspace(workspace_bytes), model(model_bytes), statistics(statistics_bytes) {
    const std::size_t before = allocations;
    status = trainer.start(planned, table.view(), {workspace, model, statistics});
    if (status.ok()) status = trainer.run();
    CHECK(allocations == before);
    CHECK((workspace.intact() && model.intact() && statistics.intact()));
  }

  GuardedBytes workspace;
  GuardedBytes model;
  GuardedBytes statistics;
  Trainer trainer;
  Status status;
};

TEST_CASE("training allocates nothing, in any workspace from the least up") {
  const std::size_t before = allocations;
  const Table labelled = random_table({120, 5, 3, 1, true, true, true}, 0);
  REQUIRE(allocations > before);
  const Table unlabelled{5, 0, labelled.features};
  for (const Kind kind : kinds) {
    const Table& table = kind >= Kind::embedding ? unlabelled : labelled;
    const Parameters p = defaults_for(table, kind, kind == Kind::tree ? 1 : 2);
    const Plan planned = plan(shape_of(table.view()), p);
    const std::size_t least = planned.min_workspace_bytes;
    const std::size_t fast = planned.fast_workspace_bytes;
    const Trained reference = train(table, p);
    for (const std::size_t size : {least, least + 1, (least + fast) / 2, fast - 1, fast + 1000}) {
      const Run run(planned, table, std::max(size, least), planned.max_model_bytes, planned.max_statistics_bytes);
      REQUIRE(run.status.ok());
      CHECK((words_of(run.trainer.model().bytes()) == reference.words));
    }
  }
}

TEST_CASE("too small a workspace is refused with the bytes needed, before any work") {
  const Table table = random_table({50, 3, 2}, 0);
  const Plan planned = plan(shape_of(table.view()), defaults(Kind::forest));
  std::vector<std::uint64_t> memory(planned.min_workspace_bytes / 8, 7);
  Trainer trainer;
  const Status status = trainer.start(planned, table.view(), {{memory.data(), planned.min_workspace_bytes - 1}, {}});
  CHECK(status.code == Code::workspace_too_small);
  CHECK(status.detail == planned.min_workspace_bytes);
  CHECK(std::ranges::all_of(memory, [](std::uint64_t word) { return word == 7; }));
  CHECK(trainer.step().code == Code::not_started);
  CHECK(!trainer.model().is_open());
}

TEST_CASE("a buffer that fills up leaves the finished stages as a valid model") {
  const Table table = random_table({80, 4, 3}, 2);
  for (const Kind kind : {Kind::forest, Kind::boost}) {
    Parameters p = defaults_for(table, kind, 4);
    p.max_depth = 3;
    const Plan planned = plan(shape_of(table.view()), p);
    const Trained whole = train(table, p);
    for (std::size_t eighths = 3; eighths <= 8; ++eighths) {
      const bool of_model = eighths % 2 == 0;
      const std::size_t bytes = (of_model ? whole.words : whole.statistics).size() * 4 * eighths / 8 - 1;
      Run run(planned, table, planned.fast_workspace_bytes, of_model ? bytes : planned.max_model_bytes,
              of_model ? planned.max_statistics_bytes : bytes);
      CHECK(run.status.code == (of_model ? Code::model_full : Code::statistics_full));
      CHECK(run.status.detail == (of_model ? planned.max_model_bytes : planned.max_statistics_bytes));
      CHECK(run.trainer.step().code == run.status.code);

      Model model;
      REQUIRE(model.open(Bytes(run.model)).ok());
      p.n_estimators = n_stages(model);
      CHECK(p.n_estimators < 4);
      const Trained shorter = train(table, p);
      CHECK((words_of(model.bytes()) == shorter.words));
      CHECK((words_of(run.trainer.statistics()) == shorter.statistics));
    }
    const Run exact(planned, table, planned.fast_workspace_bytes, whole.words.size() * 4, whole.statistics.size() * 4);
    CHECK(exact.status.ok());
    CHECK(Run(planned, table, planned.fast_workspace_bytes, 8, 8).status.code == Code::model_full);
  }
}

TEST_CASE("a constexpr plan sizes static buffers, and serves fewer rows too") {
  static constexpr Plan planned = plan({8, 1, 2}, defaults(Kind::tree), {0});
  static_assert(planned.status.ok() && planned.min_workspace_bytes == planned.fast_workspace_bytes);
  static Buffer<planned.min_workspace_bytes> workspace;
  static Buffer<planned.max_model_bytes> model;
  // Alternating labels make the largest tree that there can be.
  for (const Table& table : {counting_table(2, {0, 1, 0, 1, 0, 1, 0, 1}), counting_table(2, {0, 1, 0})}) {
    Trainer trainer;
    REQUIRE(trainer.start(planned, table.view(), {workspace, model}).ok());
    REQUIRE(trainer.run().ok());
    CHECK((*trainer.model().trees()).n_leaves() == table.rows());
  }
}

TEST_CASE("the least workspace grows with the rows and with the features, and not with their product") {
  for (const Kind kind : kinds) {
    const auto least = [&](std::uint32_t rows, std::uint32_t features) {
      return plan({rows, features, kind >= Kind::embedding ? 1U : 3U}, defaults(kind)).min_workspace_bytes;
    };
    REQUIRE(least(100'000, 10) > least(1000, 10));
    CHECK(least(100'000, 1010) - least(100'000, 10) == least(1000, 1010) - least(1000, 10));
    CHECK(least(100'000, 1010) - least(100'000, 10) <= 4000);
  }
}

TEST_CASE("a plan keeps within any cap that the least workspace does, and by itself within 8 tables and 1 MiB") {
  for (const Kind kind : kinds) {
    for (const Shape& rough : {Shape{300, 4, 1}, Shape{16'000, 8, 1}, Shape{5000, 700, 1}, Shape{2'000'000, 10, 1}}) {
      for (const Task task : {Task::classify, Task::regress}) {
        const Shape shape{rough.rows, rough.features, task == Task::classify && kind < Kind::embedding ? 3U : 1U};
        const Parameters p = kind < Kind::embedding ? defaults(kind, task) : defaults(kind);
        const Plan free = plan(shape, p);
        REQUIRE(free.status.ok());
        CHECK(free.fast_workspace_bytes <= std::uint64_t{32} * shape.rows * shape.features + (1U << 20));
        for (std::size_t cap = free.fast_workspace_bytes; cap >= free.min_workspace_bytes; cap -= cap / 5) {
          const Plan capped = plan(shape, p, {cap});
          CHECK(capped.min_workspace_bytes == free.min_workspace_bytes);
          CHECK(capped.fast_workspace_bytes <= cap);
        }
      }
    }
  }
}

TEST_CASE("a workspace between the least and the fast one is planned afresh") {
  const Table table = random_table({3000, 6}, 4);
  const Parameters p = defaults_for(table, Kind::forest, 1);
  const Plan planned = plan(shape_of(table.view()), p);
  const std::size_t size = planned.fast_workspace_bytes / 3;
  GuardedBytes memory(size);
  detail::Arena arena(memory);
  const Plan& smaller = detail::shrink_plan(arena, planned, size);
  CHECK(smaller.fast_workspace_bytes <= size);
  CHECK(smaller.extent.tile_rows >= detail::least_tile_rows);
  const Run run(planned, table, size, planned.max_model_bytes, planned.max_statistics_bytes);
  CHECK((words_of(run.trainer.model().bytes()) == train(table, p).words));
}

TEST_CASE("sizes never wrap round") {
  static_assert(plan({max_rows + 1, 1, 2}, defaults(Kind::tree)).status.code == Code::too_large);
  static_assert(plan({1, format::max_features + 1, 2}, defaults(Kind::tree)).status.code == Code::too_large);
  static_assert(plan({1, 1, format::max_outputs + 1}, defaults(Kind::tree)).status.code == Code::too_large);

  constexpr Shape vast{max_rows, format::max_features, format::max_outputs, true, true, max_rows};
  constexpr Plan boosted = plan(vast, defaults(Kind::boost));
  if constexpr (sizeof(std::size_t) == 4) {
    CHECK(boosted.status.code == Code::too_large);
  } else {
    CHECK(boosted.min_workspace_bytes > std::uint64_t{8} * max_rows * format::max_outputs);
    CHECK(boosted.fast_workspace_bytes > std::uint64_t{max_rows} * format::max_features);
  }
  // With 32 bits, the ranks of this shape do not fit, and the plan does without them.
  constexpr Plan wide = plan({1U << 20, 1U << 12, 2}, defaults(Kind::forest));
  static_assert(wide.status.ok() && wide.fast_workspace_bytes >= wide.min_workspace_bytes);
  CHECK((wide.ranks_bytes == 0) == (sizeof(std::size_t) == 4));
  Parameters many = defaults(Kind::forest);
  many.n_estimators = 100'000'000;
  CHECK(plan({1000, 1, 2}, many).max_model_bytes == UINT32_MAX - 3);
  many.n_estimators = UINT32_MAX;
  CHECK(plan({1000, 1, 2}, many).status.code == Code::bad_n_estimators);
}

}  // namespace
}  // namespace sapwood::testing
