// Which kernels this build and this CPU have.
#include "sapwood/kernel.hpp"

namespace sapwood {

bool is_available(Kernel kernel) {
  switch (kernel) {
    case Kernel::automatic:
    case Kernel::scalar: return true;
#if defined(SAPWOOD_X86_KERNELS)
    // Unlike CPUID alone, the builtin also asks whether the operating system saves the wide registers.
    case Kernel::sse2: return true;
    case Kernel::avx2:
      return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    case Kernel::avx512:
      return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
             __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
             __builtin_cpu_supports("avx512vl");
#elif defined(SAPWOOD_NEON_KERNEL)
    case Kernel::neon: return true;
#endif
    default: return false;
  }
}

Kernel best_kernel() {
  Kernel best = Kernel::scalar;
  for (const Kernel kernel : all_kernels) {
    if (is_available(kernel)) best = kernel;
  }
  return best;
}

const char* name_of(Kernel kernel) {
  static constexpr const char* names[] = {"automatic", "scalar", "sse2", "avx2", "avx512", "neon"};
  return names[static_cast<unsigned>(kernel)];
}

}  // namespace sapwood
