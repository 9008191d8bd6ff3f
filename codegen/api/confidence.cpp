// NAME_predict_confidence. It works on the predictor's own narrow sums, which keeps it small.
#include "codegen/api/api.hpp"
#include "codegen/api/confidence.c.hpp"
#include "codegen/prelude/prelude.hpp"
#include "predict/gap_scale.hpp"

namespace sapwood::codegen {
namespace {

/// Where one sum serves two classes, the statements that give each its own.
std::string narrow_pair(const Job& job) {
  const Lowered& model = job.model;
  if (model.limit == 0) return "";
  const std::string bias = unsigned_literal(static_cast<std::uint64_t>(std::abs(model.bias)));
  if (model.pair_total == 0) return "sums[1] = sums[0];\nsums[0] = " + bias + ";";
  return job.print(
      "sums[1] = sums[0] ${sign} ${bias};\nsums[0] = ${total} - sums[1];",
      {{"sign", model.bias < 0 ? "-" : "+"}, {"bias", bias}, {"total", unsigned_literal(model.pair_total)}});
}

std::string softmax_percent(const Job& job, const Model& model) {
  const Lowered& lowered = job.model;
  // Each tree of AdaBoost casts its whole weight, so the total of the votes is a constant.
  const GapScale gaps = gap_scale(model, 0, lowered.greatest_sum * lowered.unit);
  return job.print(
      softmax_percent_text,
      {{"top", job.print(lowered.alarm ? "@_most_probable(sums)" : "label")},
       {"unit", unsigned_literal(lowered.header.link == Link::sigmoid_twice ? 2 : lowered.unit)},
       {"scale", lowered.has_class_scales ? job.print("@@_READ(@_scales, top)") : unsigned_literal(gaps.scale)},
       {"shift", gaps.shift},
       {"ceiling", unsigned_literal(gaps.ceiling)}});
}

}  // namespace

std::string print_wide_type(const Job& job) {
  if (job.model.header.task != Task::classify) return "";
  return job.print(wide_type_text, {{"type", job.model.has_wide_confidence() ? "uint64_t" : "uint32_t"}});
}

std::string print_sums_and_class(const Job& job, const LayoutCode& layout) {
  const bool is_defined = job.shares_walk() && layout.finds_class;
  return job.model.header.task != Task::classify || is_defined ? "" : job.print(sums_and_class_text);
}

PublicFunction confidence_function(const Job& job, const Model& model) {
  const bool is_share = job.model.has_plain_shares();
  const std::string percent =
      is_share ? job.print("*percent = @_share_percent(sums, @@_N_CLASSES, label);") : softmax_percent(job, model);
  return {job.print("@_predict, which also writes that class's probability in percent, from integers alone."),
          job.print("int32_t @_predict_confidence(const @_input_t *x, uint8_t *percent)"),
          job.print(confidence_text, {{"pair", narrow_pair(job)}, {"percent", percent}}),
          job.model.alarm && !is_share ? print_largest(job, "most_probable") : ""};
}

}  // namespace sapwood::codegen
