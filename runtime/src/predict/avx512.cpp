// Batch prediction's kernel for AVX-512.
#include "predict/crown_kernel.hpp"

namespace sapwood {

const CrownKernel crown_avx512 = crown_kernel<xsimd::avx512bw>;

}  // namespace sapwood
