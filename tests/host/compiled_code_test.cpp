// Compiling, measuring and running C on every CPU, against code whose answers and costs are known.
#include "host/target/compiled_code.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "host/core/error.hpp"
#include "host/target/stack_bound.hpp"
#include "sapwood/kernel.hpp"

namespace sapwood {
namespace {

using doctest::Contains;

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), sizeof(T) * values.size()};
}

Execution run(const CompiledCode& code, const std::vector<Call>& calls, const std::vector<std::int32_t>& cells,
              std::size_t columns = 1) {
  return code.run(calls, {cells.data(), 4 * cells.size()}, 4 * columns);
}

constexpr const char* arithmetic_header = R"(
  #include <stddef.h>
  #include <stdint.h>
  float half(const int32_t* x);
  void around(const int32_t* x, float* y);
  void sums(const int32_t* x, size_t n, int32_t* y);
)";
constexpr const char* arithmetic_source = R"(
  #include "predictor.h"
  const unsigned char table[5000] = {1};
  float half(const int32_t* x) { return (float)x[0] / 2; }
  void around(const int32_t* x, float* y) { y[0] = (float)x[1] - 1; y[1] = (float)x[1] + 1; }
  void sums(const int32_t* x, size_t n, int32_t* y) { for (; n--; x += 2) *y++ = x[0] + x[1]; }
  int look_up(const int32_t* x) { return table[x[0]]; }
)";

// 2x + 5 instructions, 24 bytes of stack, and 14 bytes of code with no padding.
constexpr const char* spin_header = "int spin(const int* x);";
constexpr const char* spin_source = R"c(
  __attribute__((naked)) int spin(const int* x) {
    __asm__(".syntax unified\n push {r0-r5}\n ldr r0, [r0]\n 1: subs r0, #1\n bne 1b\n movs r0, #7\n add sp, #24\n bx lr");
  }
)c";

TEST_CASE("every CPU runs every form of call, over more rows than a block or a small board holds") {
  std::vector<std::int32_t> cells(2 * std::size_t{2500});
  std::iota(cells.begin(), cells.end(), -100);
  std::vector<float> halves;
  std::vector<float> neighbours;
  std::vector<std::int32_t> sums;
  for (std::size_t i = 0; i < cells.size(); i += 2) {
    halves.push_back(static_cast<float>(cells[i]) / 2);
    neighbours.insert(neighbours.end(), {static_cast<float>(cells[i]), static_cast<float>(cells[i] + 2)});
    sums.push_back(2 * cells[i] + 1);
  }
  const std::vector<Call> calls = {
      {"half", Call::Form::returns, 4}, {"around", Call::Form::fills, 8}, {"sums", Call::Form::batch, 4}};

  for (const Cpu& cpu : all_cpus()) {
    INFO(std::string(name_of(cpu)));
    const CompiledCode code(cpu, arithmetic_header, arithmetic_source);
    const Footprint footprint = code.footprint("look_up");
    CHECK(footprint.flash_bytes > 5000);
    CHECK(footprint.flash_bytes < 5080);
    CHECK(footprint.ram_bytes == (cpu.name == "avr" ? 5000 : 0));  // avr-gcc copies plain constants to RAM
    if (cpu.name == "x86-64-v4" && !is_available(Kernel::avx512)) {
      CHECK_THROWS_WITH_AS((void)run(code, calls, cells, 2), Contains("AVX-512"), Error);
      continue;
    }
    const Execution execution = run(code, calls, cells, 2);
    CHECK(execution.results == std::vector{bytes_of(halves), bytes_of(neighbours), bytes_of(sums)});
    CHECK(execution.cost.has_value() == cpu.bare_metal);
  }
}

TEST_CASE("instructions, stack and flash are exact on every Cortex-M, also past the counter's range") {
  for (const Cpu& cpu : all_cpus()) {
    if (cpu.processor != "arm") continue;
    INFO(std::string(name_of(cpu)));
    const CompiledCode code(cpu, spin_header, spin_source);
    const Cost cost = run(code, {{"spin"}}, {1, 5'000'000, 2, 997}).cost.value();
    CHECK(cost.instructions_max == 10'000'005);
    CHECK(cost.instructions_mean == 2 * 5'001'000 / 4 + 5);
    CHECK(cost.stack_bytes == 24);
    CHECK(code.footprint("spin").flash_bytes == 14);
  }
}

TEST_CASE("the stack counts frames that no row wrote or reached, and library routines") {
  const char* source = R"(
    __attribute__((noinline)) static int rare(const int* x) { volatile int a[700]; a[699] = *x; return a[699]; }
    int f(const int* x) { volatile int a[100]; a[99] = *x; return (*x == 12345 ? rare(x) : 0) + a[99]; }
    double add(const int* x) { return *x == 12345 ? ((const double*)x)[1] + ((const double*)x)[2] : 0; }
    double subtract(const int* x) { return *x == 12345 ? ((const double*)x)[1] - ((const double*)x)[2] : 0; })";
  const char* header = "int f(const int* x); double add(const int* x); double subtract(const int* x);";
  for (const Cpu& cpu : {cpu_named("cortex-m0"), cpu_named("cortex-m4")}) {
    INFO(std::string(name_of(cpu)));
    const CompiledCode code(cpu, header, source);
    const std::uint32_t stack = run(code, {{"f"}}, {1}).cost->stack_bytes;
    CHECK(stack >= 3200);
    CHECK(stack <= 3200 + 48);
    for (const char* function : {"add", "subtract"}) {
      const Call call{function, Call::Form::returns, 8};
      const std::uint32_t unreached = run(code, {call}, {1, 0, 1, 2, 3, 4}, 6).cost->stack_bytes;
      CHECK(unreached > 8);  // more than the function's own frame
      CHECK(unreached == run(code, {call}, {12345, 0, 1, 2, 3, 4}, 6).cost->stack_bytes);
    }
  }
}

TEST_CASE("on AVR and RISC-V too, the stack counts frames that no row reached") {
  const char* source = R"(
    #include <stdint.h>
    __attribute__((noinline)) static int32_t rare(const int32_t* x) { volatile int32_t a[100]; a[99] = *x; return a[99]; }
    int32_t f(const int32_t* x) { return *x == 12345 ? rare(x) + 1 : 0; }
    float divide(const int32_t* x) { return *x == 12345 ? (float)x[1] / (float)x[2] : 0; })";
  for (const Cpu& cpu : {cpu_named("avr"), cpu_named("rv32imc")}) {
    INFO(cpu.name);
    const CompiledCode code(cpu, "int32_t f(const int32_t* x); float divide(const int32_t* x);", source);
    const std::uint32_t stack = run(code, {{"f"}}, {1}).cost->stack_bytes;
    CHECK(stack >= 400);
    CHECK(stack <= 400 + 32);
    CHECK(run(code, {{"divide"}}, {1, 2, 3}, 3).cost->stack_bytes ==
          run(code, {{"divide"}}, {12345, 2, 3}, 3).cost->stack_bytes);
  }
}

TEST_CASE("the stack's bound holds where routines branch into each other") {
  // f calls a, and then c, which has a large frame and calls b. a and b share code, so that b can reach a's frame.
  const auto routine = [](const char* name, std::uint32_t address, const std::vector<std::uint32_t>& targets) {
    Routine made{name, address};
    for (const std::uint32_t target : targets) made.instructions.push_back({address, 4, "bl", "", target});
    made.instructions.push_back({address, 2, "bx", "lr"});
    return made;
  };
  const std::vector routines = {routine("f", 0, {10, 30}), routine("a", 10, {20}), routine("b", 20, {10}),
                                routine("c", 30, {20})};
  const std::string frames = "x.c:1:1:a\t40\tstatic\nx.c:1:1:b\t8\tstatic\nx.c:1:1:c\t100\tstatic\n";
  CHECK(stack_bound("f", cpu_named("cortex-m4"), routines, frames) == 100 + 8 + 40);
}

TEST_CASE("a footprint counts library routines and variables") {
  const CompiledCode code(cpu_named("cortex-m0"), "",
                          "int calls; float twice(const float* x) { ++calls; return *x * 3; }");
  const Footprint footprint = code.footprint("twice");
  CHECK(std::ranges::count(code.symbols_of({"twice"}), "__aeabi_fmul") == 1);
  CHECK(footprint.flash_bytes > 200);
  CHECK(footprint.ram_bytes == 4);
  CHECK_THROWS_WITH_AS((void)code.footprint("absent"), Contains("absent"), Error);
  CHECK_THROWS_WITH_AS((void)code.footprint("twice,-o,x"), Contains("not the name of a C function"), Error);
}

TEST_CASE("Cortex-M0 code runs on a real ARMv6-M model unless it is too big for that board") {
  const char* header = "int f(const int* x);";
  const CompiledCode small(cpu_named("cortex-m0"), header, "int f(const int* x) { return *x; }");
  CHECK(run(small, {{"f"}}, {1}).machine == "microbit");
  CHECK(run(small, {{"f"}}, std::vector<std::int32_t>(5000), 5000).machine == "mps2-an385");

  const CompiledCode big(cpu_named("cortex-m0"), header,
                         "const int t[99999] = {[99998] = 5}; int f(const int* x) { return t[*x]; }");
  const Execution execution = run(big, {{"f"}}, {99998});
  CHECK(execution.machine == "mps2-an385");
  CHECK(execution.results[0] == bytes_of<std::int32_t>({5}));

  const CompiledCode divides(cpu_named("cortex-m0"), header, "int f(const int* x) { return x[0] / x[1]; }",
                             {"-mcpu=cortex-m3"});
  CHECK_THROWS_WITH_AS((void)run(divides, {{"f"}}, {6, 3}, 2), Contains("fault"), Error);
}

TEST_CASE("failures name their cause") {
  CHECK_THROWS_WITH_AS(CompiledCode(cpu_named("host"), "", "#error no good"), Contains("no good"), Error);
  CHECK_THROWS_WITH_AS(cpu_named("cortex-m"), Contains("cortex-m4"), Error);

  const std::string path = std::getenv("PATH");
  const ScratchDirectory empty;
  setenv("PATH", empty.path().c_str(), 1);
  CHECK_THROWS_WITH_AS(CompiledCode(cpu_named("cortex-m4"), "", ""), Contains("apt install gcc-arm-none-eabi"), Error);
  setenv("PATH", path.c_str(), 1);
}

TEST_CASE("a CPU has what its family has, unless it says otherwise") {
  const Cpu m4 = cpu_named("cortex-m4");
  const Cpu m7 = cpu_named("cortex-m7");
  CHECK(m7.toolchain.compiler == "arm-none-eabi-gcc");
  CHECK(m7.table_prices.at("walk").bytes == m4.table_prices.at("walk").bytes);
  CHECK(m7.table_prices.at("double_add").bytes < m4.table_prices.at("double_add").bytes);
  CHECK_FALSE(cpu_named("x86-64-v3").bare_metal);
}

TEST_CASE("arguments reach a program as they are, and the scratch directory goes away") {
  std::filesystem::path path;
  {
    const ScratchDirectory directory;
    path = directory.path();
    CHECK(directory.run({"echo", "$(echo a); 'b' *"}).output == "$(echo a); 'b' *\n");
    CHECK(directory.run({"false"}).status == 1);
  }
  CHECK_FALSE(std::filesystem::exists(path));
}

}  // namespace
}  // namespace sapwood
