// The links as C. They repeat runtime/src/predict/fixed_point.hpp and links.cpp step for step, to give the same bits.
#include "api/api.hpp"

namespace sapwood::codegen {
namespace {

constexpr std::string_view quotient_text = R"(
/* Probabilities and scores are worked out in integers, so that no maths library or compiler flag can change them. */
@@_LOCAL int @_top_bit(uint64_t value) {
  int bit = 0;
  for (int step = 32; step != 0; step /= 2) {
    if (value >> (bit + step) != 0) bit += step;
  }
  return bit;
}

/* numerator / denominator * 2^-shift */
@@_LOCAL float @_quotient(int64_t numerator, uint64_t denominator, int shift) {
  const uint64_t magnitude = (uint64_t)(numerator < 0 ? -numerator : numerator);
  const int high = @_top_bit(magnitude), low = @_top_bit(denominator);
  const int exponent = high - low - 30 - shift;
  @_cell_t result;
  if (magnitude == 0 || exponent < -155) return 0.0f;
  result.real = (float)(int32_t)((magnitude << (63 - high) >> 2) / (denominator << (63 - low) >> 32));
  result.word += ((uint32_t)exponent << 23) + (numerator < 0 ? 0x80000000u : 0u);
  return result.real;
}
)";

constexpr std::string_view half_power_text = R"(
/* 2^-x with 31 fraction bits, for a fraction x of 32 bits. */
@@_LOCAL uint32_t @_half_power(uint32_t x) {
  static const uint32_t terms[10] = {219u,      2838u,      32755u,     330788u,     2863360u,
                                     20654775u, 119194166u, 515882496u, 1488522236u, 2147483648u};
  uint32_t sum = 0;
  for (int k = 0; k < 10; ++k) sum = terms[k] - (uint32_t)((uint64_t)sum * x >> 32);
  return sum;
}
)";

constexpr std::string_view softmax_text = R"(
/* Overwrites each sum with how far it trails the largest. */
@@_LOCAL void @_gaps(int64_t *sums) {
  int64_t top = sums[0];
  for (uint32_t k = 1; k < @@_N_CLASSES; ++k) top = sums[k] > top ? sums[k] : top;
  for (uint32_t k = 0; k < @@_N_CLASSES; ++k) sums[k] = top - sums[k];
}

/* Probabilities in proportion to e^-gap, where a gap has ${bits} fraction bits. Overwrites the gaps. */
@@_LOCAL void @_softmax(int64_t *gaps, float *p) {
  const int64_t limit = (int64_t)127 << ${bits};
  uint64_t total = 0;
  for (uint32_t k = 0; k < @@_N_CLASSES; ++k) {
    const uint64_t y = ((uint64_t)(gaps[k] < limit ? gaps[k] : limit) << (24 - ${bits})) * 3098164009u >> 23;
    if (y >> 32 < 48) total += (uint64_t)@_half_power((uint32_t)y) << 16 >> (y >> 32);
    gaps[k] = (int64_t)y;
  }
  for (uint32_t k = 0; k < @@_N_CLASSES; ++k) {
    p[k] = @_quotient(@_half_power((uint32_t)gaps[k]), total, (int)(gaps[k] >> 32) - 16);
  }
}
)";

constexpr std::string_view full_sums_text = R"(
/* The sums with what all leaves have in common put back. */
@@_LOCAL void @_full_sums(const @_input_t *x, int64_t *full) {
  @_sum_t sums[${n}];
  @_sum_trees(x, sums);
  for (uint32_t k = 0; k < ${n}; ++k) full[k] = (int64_t)sums[k]${scaling};
}
)";

constexpr std::string_view share_text = R"(
@@_LOCAL void @_probabilities(int64_t *sums, float *p) {
  int64_t total = 0;
  ${pair}
  for (uint32_t k = 0; k < @@_N_CLASSES; ++k) total += sums[k];
  for (uint32_t k = 0; k < @@_N_CLASSES; ++k) {
    p[k] = total == 0 ? @_quotient(1, @@_N_CLASSES, 0) : @_quotient(sums[k], (uint64_t)total, 0);
  }
}
)";

// Each tree casts its whole weight, so the total is a constant.
constexpr std::string_view samme_text = R"(
@@_LOCAL void @_probabilities(int64_t *sums, float *p) {
  @_gaps(sums);
  for (uint32_t k = 0; k < @@_N_CLASSES; ++k) {
    sums[k] = (int64_t)(((uint64_t)sums[k] >> ${drop} << 24) / ${divisor} * @@_N_CLASSES / ${others_squared});
  }
  @_softmax(sums, p);
}

@@_LOCAL void @_scores(const int64_t *sums, float *scores) {
  ${scores}
}
)";

constexpr std::string_view two_samme_scores_text = "*scores = @_quotient(sums[1] - sums[0], ${total}u, -1);";

constexpr std::string_view samme_scores_text = R"(for (uint32_t k = 0; k < @@_N_CLASSES; ++k) {
  scores[k] = @_quotient((sums[k] >> ${drop}) * @@_N_CLASSES - ${kept}, ${denominator}u, 0);
})";

constexpr std::string_view boosting_text = R"(
@@_LOCAL void @_probabilities(int64_t *sums, float *p) {
  ${pair}
  @_gaps(sums);
  @_softmax(sums, p);
}

@@_LOCAL void @_scores(const int64_t *sums, float *scores) {
  for (uint32_t k = 0; k < @@_N_SCORES; ++k) scores[k] = @_quotient(sums[k], 1, ${bits});
}
)";

constexpr std::string_view anomaly_link_text = R"(
/* 2^-(sum / trees), where the sum has ${bits} fraction bits. */
@@_LOCAL float @_anomaly(uint64_t sum) {
  const uint64_t y = (sum / ${n} << (32 - ${bits})) + (sum % ${n} << (32 - ${bits})) / ${n};
  return y >> 32 > 127 ? 0.0f : @_quotient(@_half_power((uint32_t)y), 1, (int)(y >> 32) + 31);
}
)";

constexpr std::string_view no_anomaly_text = R"(
@@_LOCAL float @_anomaly(uint64_t sum) {
  (void)sum;
  return 0.5f;
}
)";

std::string print_samme(const Job& job) {
  const std::uint64_t total = job.model.greatest_sum * job.model.unit;
  const std::uint64_t others = job.model.n_sums() - 1;
  int drop = 0;  // the low bits that are left out, so that the products fit 64 bits
  while (total >> drop >> 39 != 0) ++drop;
  const std::uint64_t kept = total >> drop;
  const std::string scores =
      job.print(others == 1 ? two_samme_scores_text : samme_scores_text,
                {{"total", total}, {"drop", drop}, {"kept", kept}, {"denominator", kept * others}});
  // With one class or no votes every gap is 0, and any divisor will do.
  return job.print(softmax_text, {{"bits", 24}}) +
         job.print(samme_text, {{"drop", drop},
                                {"divisor", unsigned_literal(std::max<std::uint64_t>(kept, 1))},
                                {"others_squared", unsigned_literal(std::max<std::uint64_t>(others * others, 1))},
                                {"scores", scores}});
}

std::string print_link(const Job& job) {
  const format::Header& header = job.model.header;
  const Slot bits("bits", int{header.leaf_bits});
  if (header.link == Link::share) {
    const std::string pair = "sums[1] = sums[0];\nsums[0] = " + std::to_string(job.model.pair_total) + " - sums[1];";
    return job.print(share_text, {{"pair", job.model.pair_total != 0 ? pair : ""}});
  }
  const std::string half_power = job.print(half_power_text);
  if (header.link == Link::samme) return half_power + print_samme(job);
  if (header.link == Link::anomaly) {
    return half_power +
           job.print(header.n_trees == 0 ? no_anomaly_text : anomaly_link_text, {bits, {"n", header.n_trees}});
  }
  const std::string pair = header.link == Link::sigmoid         ? "sums[1] = sums[0];\nsums[0] = 0;"
                           : header.link == Link::sigmoid_twice ? "sums[1] = 2 * sums[0];\nsums[0] = 0;"
                                                                : "";
  return half_power + job.print(softmax_text, {bits}) + job.print(boosting_text, {bits, {"pair", pair}});
}

}  // namespace

std::string print_links(const Job& job) {
  const Lowered& model = job.model;
  if (!model.has_classes()) return "";
  std::string scaling = model.unit != 1 ? " * " + std::to_string(model.unit) : "";
  if (model.bias != 0) scaling += (model.bias < 0 ? " - " : " + ") + std::to_string(std::abs(model.bias));
  return job.print(full_sums_text, {{"n", model.n_sums()}, {"scaling", scaling}}) + job.print(quotient_text) +
         print_link(job);
}

}  // namespace sapwood::codegen
