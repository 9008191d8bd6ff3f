// Batch prediction's kernel for NEON.
#include "predict/crown_kernel.hpp"

namespace sapwood {

const CrownKernel crown_neon = crown_kernel<xsimd::neon64>;

}  // namespace sapwood
