#include "codegen/api/float_arithmetic.hpp"

namespace sapwood::codegen {
namespace {

// An empty asm statement is no instruction. It only makes the compiler put the value, as a float, in a register of the
// kind that it names. From version 12 on, GCC's macros tell when even that is needless, and it may then vectorise.
constexpr std::string_view rounded_text = R"(
/* Returns its argument, but hides it from the optimiser. So -ffast-math cannot regroup the arithmetic around it, and an
 * x87 cannot keep more bits than a float has. */
@@_INLINE float @_rounded(float value) {
#if defined(__GNUC__) && __GNUC__ >= 12 && !defined(__clang__) && !defined(__ASSOCIATIVE_MATH__) && \
    !defined(__NO_SIGNED_ZEROS__) && (__FLT_EVAL_METHOD__ == 0 || __FLT_EVAL_METHOD__ == 16)
  /* The compiler does neither. */
#elif defined(__GNUC__) && defined(__SSE_MATH__)
  __asm__("" : "+x"(value));
#elif defined(__GNUC__) && defined(__aarch64__)
  __asm__("" : "+w"(value));
#elif defined(__GNUC__) && defined(__ARM_FP)
  __asm__("" : "+t"(value));
#elif defined(__GNUC__) && (defined(__arm__) || defined(__riscv))
  __asm__("" : "+r"(value));
#else
  volatile float stored = value;
  value = stored;
#endif
  return value;
}
)";

constexpr std::string_view plain_add_text = R"(
@@_INLINE void @_add_real(float *sum, float leaf) { *sum = @_rounded(@_rounded(*sum) + leaf); }
)";

constexpr std::string_view compensated_add_text = R"(
@@_INLINE float @_difference(float a, float b) {
#if defined(__SOFTFP__)
  /* Without an FPU, flipping the sign bit saves the flash of the library's subtraction. */
  @_cell_t negated;
  negated.real = b;
  negated.word ^= 0x80000000u;
  return @_rounded(a + @_rounded(negated.real));
#else
  return @_rounded(a - b);
#endif
}

/* Kahan's summation: what one addition rounds away is taken into the next. The sums' errors lie after the sums. */
@@_LOCAL void @_add_real(float *sum, float leaf) {
  float *error = sum + @@_N_OUTPUTS;
  const float before = @_rounded(*sum);
  const float corrected = @_difference(@_rounded(leaf), *error);
  const float after = @_rounded(before + corrected);
  *error = @_difference(@_difference(after, before), corrected);
  *sum = after;
}
)";

// An x87 rounds a sum to 64 bits and then to a double's 53, which now and then differs from rounding it once.
constexpr std::string_view double_checks_text = R"(
#include <float.h>
#if DBL_MANT_DIG != 53
#error "@ adds an offset that needs a 64-bit double. Use one (avr-gcc: -mdouble=64), or train on the target less its mean."
#elif FLT_EVAL_METHOD == 2 || FLT_EVAL_METHOD < 0
#error "@ adds an offset in double, which an x87 would round twice. Compile it with -msse2 -mfpmath=sse."
#endif
)";

}  // namespace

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
