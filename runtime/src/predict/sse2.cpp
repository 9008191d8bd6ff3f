// Batch prediction's kernel for SSE2.
#include "predict/crown_kernel.hpp"

namespace sapwood {

const CrownKernel crown_sse2 = crown_kernel<xsimd::sse2>;

}  // namespace sapwood
