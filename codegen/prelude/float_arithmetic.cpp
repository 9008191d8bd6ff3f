#include "codegen/prelude/float_arithmetic.hpp"

#include "codegen/prelude/float_arithmetic.c.hpp"

namespace sapwood::codegen {

std::string print_float_arithmetic(const Job& job) {
  const Lowered& model = job.model;
  if (model.header.task != Task::regress || model.header.link == Link::median) return "";
  if (!model.has_float_sums()) return job.print(rounded_text);
  return job.print(rounded_text) + job.print(model.compensated ? compensated_add_text : plain_add_text);
}

std::string print_double_checks(const Job& job) {
  return job.model.offsets.empty() ? "" : job.print(double_checks_text);
}

}  // namespace sapwood::codegen
