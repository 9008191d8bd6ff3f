// Keeping the errors of a compensated sum among the sums lets every layout store and start them as it does the others.
// Sums that have become integers are exact, and need none.
#include "codegen/passes/passes.hpp"

namespace sapwood::codegen {

void add_error_sums(Lowered& lowered) {
  if (!lowered.has_float_sums() || !lowered.header.has_compensated_sums()) return;
  lowered.compensated = true;
  lowered.start.resize(2 * lowered.n_sums(), 0);
}

}  // namespace sapwood::codegen
