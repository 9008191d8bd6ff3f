// Batch prediction's kernel for AVX2.
#include "predict/crown_kernel.hpp"

namespace sapwood {

const CrownKernel crown_avx2 = crown_kernel<xsimd::avx2>;

}  // namespace sapwood
