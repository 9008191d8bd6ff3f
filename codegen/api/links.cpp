// The links as C. They repeat runtime/src/predict/fixed_point.hpp and links.cpp step for step, to give the same bits.
#include "codegen/api/api.hpp"

namespace sapwood::codegen {
namespace {

constexpr std::string_view quotient_text = R"(
/* Probabilities and scores are worked out in integers, so that no maths library or compiler flag can change them. */
@@_LOCAL int @_top_bit(uint64_t value) {
  int bit = 0;
  for (int step = 32; step != 0; step /= 2) {
    if ((value >> (bit + step)) != 0) {
      bit += step;
    }
  }
  return bit;
}

/* numerator / denominator * 2^-shift */
@@_LOCAL float @_quotient(int64_t numerator, uint64_t denominator, int shift) {
  const uint64_t magnitude = (uint64_t)(numerator < 0 ? -numerator : numerator);
  const int high = @_top_bit(magnitude), low = @_top_bit(denominator);
  const int exponent = high - low - 30 - shift;
  @_cell_t result;
  if (magnitude == 0 || exponent < -155) {
    return 0.0f;
  }
  result.real = (float)(int32_t)(((magnitude << (63 - high)) >> 2) / ((denominator << (63 - low)) >> 32));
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
  for (int k = 0; k < 10; ++k) {
    sum = terms[k] - (uint32_t)(((uint64_t)sum * x) >> 32);
  }
  return sum;
}
)";

constexpr std::string_view softmax_text = R"(
/* Overwrites each sum with how far it trails the largest. */
@@_LOCAL void @_gaps(int64_t *sums) {
  int64_t top = sums[0];
  for (uint32_t k = 1; k < @@_N_CLASSES; ++k) {
    top = sums[k] > top ? sums[k] : top;
  }
  for (uint32_t k = 0; k < @@_N_CLASSES; ++k) {
    sums[k] = top - sums[k];
  }
}

/* Probabilities in proportion to e^-gap, where a gap has ${bits} fraction bits. Overwrites the gaps. */
@@_LOCAL void @_softmax(int64_t *gaps, float *p) {
  const int64_t limit = ((int64_t)127 << ${bits});
  uint64_t total = 0;
  for (uint32_t k = 0; k < @@_N_CLASSES; ++k) {
    const uint64_t y = ((((uint64_t)(gaps[k] < limit ? gaps[k] : limit) << (24 - ${bits})) * 3098164009u) >> 23);
    if ((y >> 32) < 48) {
      total += (((uint64_t)@_half_power((uint32_t)y) << 16) >> (y >> 32));
    }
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
  for (uint32_t k = 0; k < ${n}; ++k) {
    full[k] = (int64_t)sums[k]${scaling};
  }
}
)";

constexpr std::string_view share_text = R"(
@@_LOCAL void @_probabilities(int64_t *sums, float *p) {
  int64_t total = 0;
  ${pair}
  for (uint32_t k = 0; k < @@_N_CLASSES; ++k) {
    total += sums[k];
  }
  for (uint32_t k = 0; k < @@_N_CLASSES; ++k) {
    p[k] = total == 0 ? @_quotient(1, @@_N_CLASSES, 0) : @_quotient(sums[k], (uint64_t)total, 0);
  }
}
)";

constexpr std::string_view samme_text = R"(
@@_LOCAL void @_probabilities(int64_t *sums, float *p) {
  @_gaps(sums);
  for (uint32_t k = 0; k < @@_N_CLASSES; ++k) {
    sums[k] = (int64_t)((((uint64_t)sums[k] >> ${drop}) << 24) / ${divisor} * @@_N_CLASSES / ${others_squared});
  }
  @_softmax(sums, p);
}
)";

constexpr std::string_view boosting_text = R"(
@@_LOCAL void @_probabilities(int64_t *sums, float *p) {
  ${pair}
  @_gaps(sums);
  @_softmax(sums, p);
}
)";

constexpr std::string_view calibrated_text = R"(
/* Calibrated on held-out rows: each gap is multiplied by the scale of the predicted class, up to a ceiling. */
@@_LOCAL void @_probabilities(int64_t *sums, float *p) {
  static const uint16_t scales[@@_N_CLASSES] = {
    ${scales}
  };
  const int64_t max_gap = ${max_gap};
  uint32_t predicted = 0;
  ${pair}
  @_gaps(sums);
  ${find_label}
  for (uint32_t k = 0; k < @@_N_CLASSES; ++k) {
    const uint64_t scaled = (((uint64_t)(sums[k] < max_gap ? sums[k] : max_gap) * scales[predicted]) >> ${shift});
    sums[k] = (int64_t)(scaled < ${ceiling}u ? scaled : ${ceiling}u);
    if (scaled == 0 && k < predicted) {
      sums[k] = 1; /* the first of the most probable classes stays the predicted one */
    }
  }
  @_softmax(sums, p);
}
)";

constexpr std::string_view first_leader_text = R"(while (predicted + 1 < @@_N_CLASSES && sums[predicted] != 0) {
  ++predicted;
})";

constexpr std::string_view second_wins_ties_text = "predicted = sums[1] == 0 ? 1u : 0u;";

constexpr std::string_view two_samme_scores_text = R"(
@@_LOCAL void @_scores(const int64_t *sums, float *scores) {
  *scores = @_quotient(sums[1] - sums[0], ${total}u, -1);
}
)";

constexpr std::string_view samme_scores_text = R"(
@@_LOCAL void @_scores(const int64_t *sums, float *scores) {
  for (uint32_t k = 0; k < @@_N_CLASSES; ++k) {
    scores[k] = @_quotient((sums[k] >> ${drop}) * @@_N_CLASSES - ${kept}, ${denominator}u, 0);
  }
}
)";

constexpr std::string_view boosting_scores_text = R"(
@@_LOCAL void @_scores(const int64_t *sums, float *scores) {
  for (uint32_t k = 0; k < @@_N_SCORES; ++k) {
    scores[k] = @_quotient(sums[k], 1, ${bits});
  }
}
)";

constexpr std::string_view anomaly_link_text = R"(
/* 2^-(sum / trees), where the sum has ${bits} fraction bits. */
@@_LOCAL float @_anomaly(uint64_t sum) {
  const uint64_t y = ((sum / ${n}) << (32 - ${bits})) + ((sum % ${n}) << (32 - ${bits})) / ${n};
  return (y >> 32) > 127 ? 0.0f : @_quotient(@_half_power((uint32_t)y), 1, (int)(y >> 32) + 31);
}
)";

constexpr std::string_view no_anomaly_text = R"(
@@_LOCAL float @_anomaly(uint64_t sum) {
  (void)sum;
  return 0.5f;
}
)";

/// Each tree of AdaBoost casts its whole weight, so the total of the votes is a constant.
struct SammeTotal {
  explicit SammeTotal(const Lowered& model) : whole(model.greatest_sum * model.unit) {
    while (whole >> drop >> 39 != 0) ++drop;
    kept = whole >> drop;
  }

  std::uint64_t whole;
  /// The low bits that are left out, so that the products fit 64 bits, and the total without them.
  int drop = 0;
  std::uint64_t kept = 0;
};

/// Where one sum serves two classes, the statements that give each its own.
Slot pair_slot(const Lowered& model) {
  if (model.header.link == Link::sigmoid) return {"pair", "sums[1] = sums[0];\nsums[0] = 0;"};
  if (model.header.link == Link::sigmoid_twice) return {"pair", "sums[1] = 2 * sums[0];\nsums[0] = 0;"};
  if (model.pair_total == 0) return {"pair", ""};
  return {"pair", "sums[1] = sums[0];\nsums[0] = " + std::to_string(model.pair_total) + " - sums[1];"};
}

std::string print_softmax(const Job& job, int bits) {
  return job.print(half_power_text) + job.print(softmax_text, {{"bits", bits}});
}

std::string print_calibrated(const Job& job, const format::Calibration& calibration) {
  const format::Header& header = job.model.header;
  std::vector<std::string> scales;
  scales.reserve(header.n_outputs);
  for (std::uint32_t k = 0; k < header.n_outputs; ++k) scales.push_back(std::to_string(calibration.scale(k)) + "u");
  const bool sigmoid = header.link == Link::sigmoid || header.link == Link::sigmoid_twice;
  return print_softmax(job, format::Calibration::fraction_bits) +
         job.print(calibrated_text, {{"scales", wrapped_list(scales)},
                                     {"max_gap", std::uint64_t{1} << 47},
                                     pair_slot(job.model),
                                     {"find_label", job.print(sigmoid ? second_wins_ties_text : first_leader_text)},
                                     {"shift", calibration.shift},
                                     {"ceiling", calibration.ceiling}});
}

std::string print_probabilities(const Job& job) {
  const format::Header& header = job.model.header;
  if (header.link == Link::share) return job.print(share_text, {pair_slot(job.model)});
  if (header.link != Link::samme) {
    return print_softmax(job, header.leaf_bits) + job.print(boosting_text, {pair_slot(job.model)});
  }
  const SammeTotal total(job.model);
  const std::uint64_t others = job.model.n_sums() - 1;
  // With one class or no votes every gap is 0, and any divisor will do.
  return print_softmax(job, 24) +
         job.print(samme_text, {{"drop", total.drop},
                                {"divisor", unsigned_literal(std::max<std::uint64_t>(total.kept, 1))},
                                {"others_squared", unsigned_literal(std::max<std::uint64_t>(others * others, 1))}});
}

std::string print_scores(const Job& job) {
  const format::Header& header = job.model.header;
  if (header.link == Link::share) return "";
  if (header.link != Link::samme) return job.print(boosting_scores_text, {{"bits", int{header.leaf_bits}}});
  const SammeTotal total(job.model);
  const std::uint64_t others = job.model.n_sums() - 1;
  if (others == 1) return job.print(two_samme_scores_text, {{"total", total.whole}});
  return job.print(samme_scores_text,
                   {{"drop", total.drop}, {"kept", total.kept}, {"denominator", total.kept * others}});
}

std::string print_anomaly_link(const Job& job) {
  const format::Header& header = job.model.header;
  return job.print(half_power_text) + job.print(header.n_trees == 0 ? no_anomaly_text : anomaly_link_text,
                                                {{"bits", int{header.leaf_bits}}, {"n", header.n_trees}});
}

}  // namespace

std::string print_links(const Job& job, const format::Calibration* calibration) {
  const Lowered& model = job.model;
  if (!model.has_classes()) return "";
  std::string scaling = model.unit != 1 ? " * " + std::to_string(model.unit) : "";
  if (model.bias != 0) scaling += (model.bias < 0 ? " - " : " + ") + std::to_string(std::abs(model.bias));
  const std::string common =
      job.print(full_sums_text, {{"n", model.n_sums()}, {"scaling", scaling}}) + job.print(quotient_text);
  if (model.header.link == Link::anomaly) return common + print_anomaly_link(job);
  return common + (calibration != nullptr ? print_calibrated(job, *calibration) : print_probabilities(job)) +
         print_scores(job);
}

}  // namespace sapwood::codegen
