// The CPUs that generated code can be compiled for, run on and measured on.
#pragma once

#include <string_view>

namespace sapwood {

enum class Cpu { host, x86_64, x86_64_v3, x86_64_v4, aarch64, armv7, cortex_m0, cortex_m4, cortex_m7, cortex_m55 };

inline constexpr Cpu all_cpus[] = {Cpu::host,  Cpu::x86_64,    Cpu::x86_64_v3, Cpu::x86_64_v4, Cpu::aarch64,
                                   Cpu::armv7, Cpu::cortex_m0, Cpu::cortex_m4, Cpu::cortex_m7, Cpu::cortex_m55};

/// The name that users write, such as "cortex-m4".
const char* name_of(Cpu cpu);
/// The inverse of name_of(). Throws Error, with the list of names, for any other text.
Cpu cpu_named(std::string_view name);

constexpr bool is_cortex_m(Cpu cpu) { return cpu >= Cpu::cortex_m0; }

/// Whether this machine can run the CPU's code, natively or under qemu. qemu has no AVX-512.
bool can_run(Cpu cpu);

}  // namespace sapwood
