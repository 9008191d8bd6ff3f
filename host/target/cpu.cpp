// The CPUs' names and toolchains.
#include <fmt/format.h>

#include <iterator>
#include <sstream>

#include "cpu_table.hpp"
#include "host/core/error.hpp"
#include "host/target/toolchain.hpp"
#include "sapwood/kernel.hpp"

namespace sapwood {
namespace {

static_assert(std::size(cpu_table) == std::size(all_cpus));

const CpuRecord& record_of(Cpu cpu) { return cpu_table[static_cast<std::size_t>(cpu)]; }

std::vector<std::string> words(const char* text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

bool has_host_architecture(Cpu cpu) {
  return !is_cortex_m(cpu) && std::string_view(record_of(cpu).processor) == record_of(Cpu::host).processor;
}

bool runs_natively(Cpu cpu) {
  if (cpu == Cpu::x86_64_v3) return is_available(Kernel::avx2);
  if (cpu == Cpu::x86_64_v4) return is_available(Kernel::avx512);
  return has_host_architecture(cpu);
}

}  // namespace

const char* name_of(Cpu cpu) { return record_of(cpu).name; }

Cpu cpu_named(std::string_view name) {
  std::string names;
  for (const Cpu cpu : all_cpus) {
    if (name == name_of(cpu)) return cpu;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", name_of(cpu));
  }
  throw Error(fmt::format("unknown CPU '{}'; choose from {}", name, names));
}

bool can_run(Cpu cpu) { return cpu != Cpu::x86_64_v4 || runs_natively(cpu); }

void require_runnable(Cpu cpu) {
  if (can_run(cpu)) return;
  throw Error(fmt::format("cannot run {} code: this machine has no AVX-512, and qemu cannot emulate it", name_of(cpu)));
}

Toolchain toolchain_of(Cpu cpu) {
  const CpuRecord& record = record_of(cpu);
  const bool cross = !has_host_architecture(cpu);
  const std::string prefix = cross ? fmt::format("{}-", record.triple) : "";
  return {.compiler = cross ? prefix + "gcc" : "cc",
          .prefix = prefix,
          .packages = cross ? record.packages : "gcc libc6-dev",
          .flags = words(record.flags),
          .emulator = runs_natively(cpu) ? "" : record.emulator,
          .boards = words(record.boards)};
}

Command board_options() { return words(board_options_text); }
Command board_link_options() { return words(board_link_options_text); }

}  // namespace sapwood
