// The instruction sets that the runtime has kernels for, and its ways to search for a cut. None changes a result.
#pragma once

#include <cstdint>

namespace sapwood {

enum class Kernel : std::uint8_t { automatic, scalar, sse2, avx2, avx512, neon };

inline constexpr Kernel all_kernels[] = {Kernel::scalar, Kernel::sse2, Kernel::avx2, Kernel::avx512, Kernel::neon};

/// Whether this build holds the kernel and this CPU can run it.
bool is_available(Kernel kernel);
/// The kernel that Kernel::automatic stands for: the widest available.
Kernel best_kernel();
const char* name_of(Kernel kernel);

enum class Strategy : std::uint8_t {
  automatic,  // by cost, for each node and feature
  count,      // add the rows up by rank
  presorted,  // keep each column in order, through stable partitions
  sort,       // sort the node's keys
};

}  // namespace sapwood
