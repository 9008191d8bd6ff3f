// One fit on the runtime alone, for compare_neon.py to count its instructions under qemu.
//   fit_once scalar|neon forest|boost TREES ROWS FEATURES CLASSES < float32 features by column, then targets
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "sapwood/trainer.hpp"

int main(int argc, char** argv) {
  using namespace sapwood;
  if (argc != 7) return 2;
  const auto number = [&](int i) { return static_cast<std::uint32_t>(std::strtoul(argv[i], nullptr, 10)); };
  const std::uint32_t rows = number(4);
  const std::size_t cells = std::size_t{rows} * number(5);
  std::vector<float> values(cells + rows);
  if (std::fread(values.data(), sizeof(float), values.size(), stdin) != values.size()) return 1;

  const Dataset data{column_major(values.data(), rows, number(5)), column(values.data() + cells, rows), number(6)};
  const Kind kind = std::strcmp(argv[2], "boost") == 0 ? Kind::boost : Kind::forest;
  const Plan planned = plan(shape_of(data), defaults(kind, data.n_classes != 0 ? Task::classify : Task::regress));
  std::vector<std::uint64_t> workspace(planned.fast_workspace_bytes / 8 + 1);
  std::vector<std::uint64_t> model(planned.max_tree_bytes * 2);
  const Kernel kernel = std::strcmp(argv[1], "neon") == 0 ? Kernel::neon : Kernel::scalar;
  Trainer trainer;
  if (!trainer
           .start(planned, data, {{workspace.data(), workspace.size() * 8}, {model.data(), model.size() * 8}}, {kernel})
           .ok()) {
    return 1;
  }
  return trainer.schedule(0, number(3)).ok() && trainer.run().ok() ? 0 : 1;
}
