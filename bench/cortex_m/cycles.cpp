// Runs firmware that has board.h, and prints the cycles of each span that it counts, and where they go.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <numeric>

#include "host/core/error.hpp"
#include "host/target/firmware_run.hpp"

namespace {

using namespace sapwood;

constexpr std::size_t functions_shown = 12;

void print_profile(const Tools& tools, const FirmwareRun& run, std::uint64_t total) {
  std::vector<std::pair<std::uint64_t, std::string>> costliest;
  costliest.reserve(run.profile.size());
  for (const auto& [symbol, cycles] : run.profile) costliest.emplace_back(cycles, symbol);
  std::ranges::sort(costliest, std::greater());
  costliest.resize(std::min(costliest.size(), functions_shown));
  for (const auto& [cycles, symbol] : costliest) {
    const std::string name = tools.inspect("c++filt", {"--no-params", symbol});
    fmt::print("{:>13} {:5.1f}%  {:.140}\n", cycles, 100.0 * static_cast<double>(cycles) / static_cast<double>(total),
               name.substr(0, name.find('\n')));
  }
}

void measure(const Command& arguments) {
  if (arguments.size() != 2 && arguments.size() != 3) throw Error("usage: sapwood_cycles CPU FIRMWARE.elf [BOARD]");
  const Cpu cpu = cpu_named(arguments[0]);
  if (!cpu.bare_metal) throw Error("cycles are known on microcontrollers only");
  const ScratchDirectory directory;
  for (const auto& [name, text] : cpu.toolchain.files) directory.write(name, text);
  const Tools tools{cpu, directory, arguments.size() == 3 ? arguments[2] : cpu.toolchain.boards.front()};
  const FirmwareRun run = run_firmware(tools, std::filesystem::absolute(arguments[1]));
  tools.check(run.process, arguments[1]);
  if (!run.why_no_cycles.empty()) throw Error(run.why_no_cycles);

  fmt::print("{}", run.process.output);
  for (std::size_t i = 0; i < run.spans.size(); ++i) fmt::print("span {}: {} cycles\n", i + 1, run.spans[i]);
  const std::uint64_t total = std::accumulate(run.spans.begin(), run.spans.end(), std::uint64_t{0});
  fmt::print("all spans: {} cycles, {}\n", total, run.cycles_are_counted ? "counted" : "estimated");
  print_profile(tools, run, total);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    measure({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
