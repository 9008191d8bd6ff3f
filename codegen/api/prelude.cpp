// Prints what every layout builds on.
#include "codegen/api/prelude.hpp"

#include <algorithm>

#include "codegen/api/api.hpp"
#include "codegen/api/float_arithmetic.hpp"
#include "codegen/api/leaf_tables.hpp"

namespace sapwood::codegen {
namespace {

constexpr std::string_view macros_text = R"(
#if defined(__GNUC__)
#define @@_LOCAL static inline __attribute__((unused))
#define @@_INLINE static inline __attribute__((always_inline, unused))
#define @@_OUTLINE static __attribute__((noinline, unused))
#define @@_ALIASING __attribute__((may_alias))
#else
#define @@_LOCAL static inline
#define @@_INLINE static inline
#define @@_OUTLINE static
#define @@_ALIASING
#endif

typedef ${sum} @_sum_t;

/* A float and its bits. */
typedef union @@_ALIASING {
  float real;
  int32_t bits;
  uint32_t word;
} @_cell_t;
)";

constexpr std::string_view epilogue_text = R"(
#undef @@_LOCAL
#undef @@_INLINE
#undef @@_OUTLINE
#undef @@_ALIASING
)";

constexpr std::string_view start_text = R"(
${table}
@@_INLINE void @_start_sums(@_sum_t *sums) {
  ${body}
}
)";

constexpr std::string_view start_loop_text =
    R"(/* Through a volatile pointer, so that the compiler calls no library function. */
volatile @_sum_t *sum = sums;
for (uint32_t k = 0; k < ${n}; ++k) {
  sum[k] = ${start};
}
)";

constexpr std::string_view integer_set_text = R"(
/* ${bytes}-byte sets of categories, with a bit for each. */
${table}

@@_LOCAL int @_in_set(int32_t value, uint32_t set) {
  const uint32_t category = (uint32_t)value;
  return category < ${bits} && ((@_sets[set * ${bytes} + category / 8] >> (category % 8)) & 1);
}
)";

constexpr std::string_view float_set_text = R"(
/* ${bytes}-byte sets of categories, with a bit for each. */
${table}

/* Takes a float's bits. Only the whole numbers from 0 to 255 are categories. */
@@_LOCAL int @_in_set(uint32_t word, uint32_t set) {
  uint32_t category = 0;
  if ((word << 1) != 0) {
    const uint32_t exponent = (word >> 23) - 127;
    if (exponent > 7 || (word << (9 + exponent)) != 0) {
      return 0;
    }
    category = ((word << 8) | 0x80000000u) >> (31 - exponent);
  }
  return category < ${bits} && ((@_sets[set * ${bytes} + category / 8] >> (category % 8)) & 1);
}
)";

constexpr std::string_view limit_text = R"(
@@_INLINE uint32_t @_best(const @_sum_t *sums) { return sums[0] >= ${limit} ? 1u : 0u; }
)";

constexpr std::string_view largest_text = R"(
/* The first class with the largest sum. */
@@_LOCAL uint32_t @_best(const @_sum_t *sums) {
  uint32_t best = 0;
  @_sum_t largest = sums[0];
  for (uint32_t k = 1; k < @@_N_CLASSES; ++k) {
    if (sums[k] > largest) {
      largest = sums[k];
      best = k;
    }
  }
  return best;
}
)";

std::string print_start(const Job& job) {
  const Lowered& model = job.model;
  std::vector<std::string> values(model.n_sums());
  std::ranges::transform(model.start, values.begin(), [&](std::uint64_t start) {
    return model.has_float_sums() ? float_literal(bit_cast<float>(static_cast<std::uint32_t>(start)))
                                  : unsigned_literal(start);
  });
  const Start start = start_of(model, job.layout);
  std::string body = start == Start::none ? "(void)sums;" : "";
  for (std::size_t k = 0; start == Start::stores && k < values.size(); ++k) {
    body += "sums[" + std::to_string(k) + "] = " + values[k] + (k % 4 == 3 || k + 1 == values.size() ? ";\n" : "; ");
  }
  if (body.empty()) {
    body = job.print(start_loop_text,
                     {{"n", values.size()}, {"start", job.print(start == Start::copy ? "@_start[k]" : "0")}});
  }
  const std::string table = start == Start::copy ? job.print.array("@_sum_t", "@_start", values) + "\n" : "";
  return job.print(start_text, {{"table", table}, {"body", body}});
}

std::string print_sets(const Job& job) {
  if (job.model.sets.empty()) return "";
  const std::size_t bytes = set_bytes(job.model);
  std::vector<std::uint8_t> table;
  for (const CategorySet& set : job.model.sets) {
    for (std::size_t i = 0; i < bytes; ++i) {
      table.push_back(static_cast<std::uint8_t>((set >> 8 * i & CategorySet(0xFF)).to_ulong()));
    }
  }
  return job.print(job.model.has_float_input() ? float_set_text : integer_set_text,
                   {{"table", job.print.byte_array("@_sets", table)}, {"bytes", bytes}, {"bits", 8 * bytes}});
}

}  // namespace

std::size_t set_bytes(const Lowered& model) {
  CategorySet all;
  for (const CategorySet& set : model.sets) all |= set;
  std::size_t bytes = 1;
  while ((all >> 8 * bytes).any()) ++bytes;
  return bytes;
}

Start start_of(const Lowered& model, Layout layout) {
  if (model.form == LeafForm::pick) return Start::none;
  if (model.n_sums() == 1 || model.form == LeafForm::real) return Start::stores;
  if (std::ranges::max(model.start) != 0) return Start::copy;
  return model.n_sums() * model.sum_bytes() <= (layout == Layout::table ? 32 : 128) ? Start::stores : Start::clear;
}

std::string print_prelude(const Job& job) {
  const Lowered& model = job.model;
  std::string text =
      job.print(macros_text, {{"sum", model.has_float_sums() ? "float" : unsigned_type(model.sum_bytes())}});
  text += print_start(job) + print_float_arithmetic(job) + print_leaf_table(job) + print_sets(job);
  if (model.has_classes()) {
    text += job.print(model.limit != 0 ? limit_text : largest_text, {{"limit", unsigned_literal(model.limit)}});
  }
  return text;
}

std::string print_epilogue(const Job& job) { return job.print(epilogue_text); }

}  // namespace sapwood::codegen
