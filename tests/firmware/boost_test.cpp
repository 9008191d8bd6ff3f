// Boosting and regression within their limits of memory and instructions, on the rows of workload.hpp.
#include "gauge.hpp"
#include "sapwood/trainer.hpp"
#include "workload.hpp"

namespace {

using namespace sapwood;

constexpr std::uint32_t rows = SATELLITE_ROWS;
Buffer<80 * 1024> workspace;
Buffer<8 * 1024> model;

constexpr Parameters stage(Task task, std::uint32_t depth) {
  Parameters parameters = defaults(Kind::boost, task);
  parameters.n_estimators = 1;
  parameters.max_depth = depth;
  return parameters;
}

// Scores are a float for each row and class, and one for each row's softmax.
static_assert(device_plan(shape_of(satellite), stage(Task::classify, 2)).min_workspace_bytes <=
              sizeof(float[rows][SATELLITE_SOILS + 1]) + 16 * 1024);

/// In the least workspace.
Effort train(const char* name, const Dataset& data, const Parameters& parameters, const char* arguments,
             Kernel kernel = Kernel::automatic) {
  board_print(name);
  board_print("\n");
  static Plan planned;
  planned = device_plan(shape_of(data), parameters);
  print_figure("workspace bytes", planned.min_workspace_bytes);
  const Buffers buffers{{workspace.data, planned.min_workspace_bytes}, {model.data, sizeof model.data}};
  Trainer trainer;
  const Effort effort =
      gauge([&] { return trainer.start(planned, data, buffers, {kernel}); }, [&] { return trainer.step(); });
  claim_same_as_host(name, trainer.model().bytes().data, trainer.model().bytes().size, arguments);
  return effort;
}

void check_thousands(const Effort& effort, std::uint32_t limit) {
  check_at_most("thousands of instructions", effort.instructions / 1000, limit);
}

#define STAGE " --model boost --n-estimators 1 "
#define SOIL "satellite.csv --target a36 --task classify"
#define LAST_BAND "satellite.csv --target a35 --task regress --ignore a36"

void train_on_bytes() {
  write_satellite(1);
  Parameters six = stage(Task::classify, 2);
  const Effort effort = train("six_classes", satellite, six, SOIL STAGE "--max-depth 2");
  check_thousands(effort, 12'000);
  check(effort.longest_step <= 1'200'000, "no step takes over 1.2 million instructions");
  if (is_available(Kernel::helium)) {
    const Effort scalar = train("scalar", satellite, six, SOIL STAGE "--max-depth 2", Kernel::scalar);
    check(effort.instructions * 5 <= scalar.instructions * 4, "Helium saves a fifth of the instructions");
  }
  check_thousands(train("deeper", satellite, stage(Task::classify, 5), SOIL STAGE "--max-depth 5"), 32'000);
  six.class_weight = ClassWeight::balanced;
  check_thousands(train("weighted", satellite, six, SOIL STAGE "--max-depth 2 --class-weight balanced"), 24'500);

  const auto bands = [](std::uint32_t first, std::uint32_t count) {
    return Matrix{&satellite_bands[0][first], Element::uint8, rows, count, SATELLITE_BANDS, 1};
  };
  const Dataset valued{bands(0, 35), bands(35, 1)};
  check_thousands(train("regressor", valued, stage(Task::regress, 3), LAST_BAND STAGE), 4'500);
  Parameters forest = defaults(Kind::forest, Task::regress);
  forest.n_estimators = 2;
  forest.max_depth = 6;
  check_thousands(train("forest_regressor", valued, forest, LAST_BAND " --n-estimators 2 --max-depth 6"), 14'000);
}

constexpr std::uint32_t wide_features = 24;

/// A band above seven bits of noise; and then whether the soil is one of the first three.
std::int32_t wide_value(std::uint32_t row, std::uint32_t column) {
  if (column == wide_features) return satellite_soils[row] < 3 ? 1 : 0;
  const std::uint32_t cell = (row * wide_features + column) * 0x9E3779B1U;
  return satellite_bands[row][column] * 128 + static_cast<std::int32_t>((cell ^ cell >> 15) * 0x85EBCA6BU >> 25);
}

template <class Cell>
void train_on_wide(const char* name, std::uint32_t limit) {
  static Cell table[rows][wide_features + 1];
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t i = 0; i <= wide_features; ++i) table[row][i] = static_cast<Cell>(wide_value(row, i));
  }
  const auto columns = [](std::uint32_t first, std::uint32_t count) {
    return Matrix{&table[0][first], element_of(table[0]), rows, count, wide_features + 1, 1};
  };
  Parameters ten = stage(Task::classify, 3);
  ten.n_estimators = 10;
  check_thousands(train(name, {columns(0, wide_features), columns(wide_features, 1), 2}, ten,
                        "wide.csv --target a24 --task classify --model boost --n-estimators 10"),
                  limit);
}

}  // namespace

int main() {
  train_on_bytes();
  write_table("wide", rows, wide_features + 1,
              [](std::uint32_t row, std::uint32_t column) { return 100 * wide_value(row, column); });
  train_on_wide<std::int16_t>("int16", 55'000);
  train_on_wide<float>("floats", 74'000);
  return failed_checks();
}
