// Chooses among the kernels, and holds the scalar forms of a scan's loops.
#include "kernels/kernels.hpp"

namespace sapwood::detail {
namespace {

void accumulate(const Quad* records, const u32* index, u32 count, u32 quads, Quad* running) {
  const u32 halves = 2 * quads;
  auto* out = reinterpret_cast<SumWide*>(running);
  for (u32 half = 0; half < halves; half += 2) {
    const auto* in = reinterpret_cast<const SumWide*>(records) + half;
    SumWide* at = out + half;
    i64 low = at[0];
    i64 high = at[1];
    for (u32 i = 0; i < count; ++i) {
      const SumWide* record = in + std::size_t{index[i]} * halves;
      at += halves;
      at[0] = low += record[0];
      at[1] = high += record[1];
    }
  }
}

u32 find_reaching(const float* bounds, u32 from, u32 count, float bar) {
  while (from < count && bounds[from] < bar) ++from;
  return from;
}

}  // namespace

const Kernels* vector_kernels([[maybe_unused]] Kernel kernel) {
#if defined(SAPWOOD_X86_KERNELS)
  if (kernel == Kernel::sse2) return &sse2_kernels;
  if (kernel == Kernel::avx2) return &avx2_kernels;
  if (kernel == Kernel::avx512) return &avx512_kernels;
#elif defined(SAPWOOD_NEON_KERNEL)
  if (kernel == Kernel::neon) return &neon_kernels;
#endif
  return nullptr;
}

ScanKernels scan_kernels(const Formulas& formulas, u32 values, const Kernels* vector) {
  if (vector == nullptr) return {accumulate, formulas.bound, find_reaching};
  BoundCuts bound = formulas.bound;
  if (formulas.criterion == Impurity::gini) bound = vector->bound_gini;
  if (formulas.criterion == Impurity::entropy) bound = vector->bound_entropy;
  if (formulas.criterion == Impurity::squared_error && values == 1) bound = vector->bound_squared_error;
  return {vector->accumulate, bound, vector->find_reaching};
}

}  // namespace sapwood::detail
