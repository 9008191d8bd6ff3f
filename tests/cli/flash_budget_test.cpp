// `train --flash`, from the command line.
#include "cli/shell.hpp"

using namespace sapwood::testing;

TEST_CASE_FIXTURE(Shell, "a bare verify measures the predictor that was budgeted") {
  const Shell& sh = *this;
  const std::string summary =
      sh("sapwood train fan.csv --target state --ignore power --group noise --flash 500 --cpu cortex-m0 --input uint8 "
         "--max-instructions 400 -o m --json");
  check_holds(summary, R"("features":["speed","mode"])");
  CHECK(number_at(summary, "validation_score") > 0.95);
  const std::string verified = sh("sapwood verify m fan.csv --json");
  check_holds(verified, R"("cpu":"cortex-m0")");
  check_holds(verified, R"("layout":"table")");
  CHECK(number_at(verified, "flash_bytes") <= 500);
  CHECK(number_at(verified, "instructions_max") <= 400);
  check_holds(sh("sapwood generate m -o -"), "typedef uint8_t model_input_t");
  check_holds(sh("sapwood inspect m"), "of 500 bytes, on cortex-m0 with uint8 input");
}

TEST_CASE_FIXTURE(Shell, "a budget is not lost by continuing or merging") {
  const std::string train = "sapwood train fan.csv --target power --ignore state ";
  (*this)("for seed in 1 2; do " + train + "--model forest --flash 600 --input uint8 --seed $seed -o m$seed; done");
  fails(train + "--continue m1 -o more", 1, "flash budget");
  fails("sapwood merge m1 m2 -o more", 1, "flash budget");
}

TEST_CASE_FIXTURE(Shell, "a budget that cannot be met, or makes no sense, is refused") {
  const std::string train = "sapwood train fan.csv --target power --ignore state -o m ";
  fails(train + "--flash 20", 1, "the least that would work is");
  fails(train + "--cpu cortex-m0", 2, "go with --flash");
  fails(train + "--flash 1K --layout vector", 2, "table or the if-else");
  fails(train + "--flash 1K --group noise --validation fan.csv", 2, "one or the other");
  fails(train + "--flash 1K --max-depth deep", 2, "max_depth");
  write("t.csv", "x,run,y\n1,a,0.5\n2,,1.5\n");
  fails("sapwood train t.csv --target y --group run --flash 1K -o m", 1, "line 3");
}
