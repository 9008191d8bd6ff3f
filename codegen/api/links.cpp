// A predictor's calls of the links, and its copy of those in runtime/src/predict/links.h that it needs.
#include "codegen/api/api.hpp"
#include "codegen/api/links.c.hpp"
#include "codegen/api/links.h.hpp"
#include "codegen/text/shared_code.hpp"

namespace sapwood::codegen {
namespace {

/// Where one sum serves two classes, the statements that give each its own.
std::string pair_statements(const Lowered& model) {
  if (model.header.link == Link::sigmoid) return "sums[1] = sums[0];\nsums[0] = 0;";
  if (model.header.link == Link::sigmoid_twice) return "sums[1] = 2 * sums[0];\nsums[0] = 0;";
  if (model.pair_total == 0) return "";
  return "sums[1] = sums[0];\nsums[0] = " + std::to_string(model.pair_total) + " - sums[1];";
}

std::string print_call(const Job& job, std::string_view call) {
  // Each tree of AdaBoost casts its whole weight, so the total of the votes is a constant.
  return job.print(call, {{"total", unsigned_literal(job.model.greatest_sum * job.model.unit)},
                          {"bits", int{job.model.header.leaf_bits}}});
}

std::string print_calibrated(const Job& job, const format::Calibration& calibration) {
  const bool sigmoid = job.model.header.n_sums() != job.model.header.n_outputs;
  const std::string scale =
      job.model.has_class_scales ? job.print("@@_READ(@_scales, label)") : unsigned_literal(calibration.scale(0));
  return job.print(calibrated_text,
                   {{"label", job.print(sigmoid ? "sums[1] >= 0 ? 1u : 0u" : "@_first_largest(sums, @@_N_CLASSES)")},
                    {"scale", scale},
                    {"shift", calibration.shift},
                    {"ceiling", calibration.ceiling}});
}

}  // namespace

std::string print_full_sums(const Job& job) {
  const Lowered& model = job.model;
  if (!model.has_classes()) return "";
  std::string scaling = model.unit != 1 ? " * " + std::to_string(model.unit) : "";
  if (model.bias != 0) scaling += (model.bias < 0 ? " - " : " + ") + std::to_string(std::abs(model.bias));
  return job.print(full_sums_text, {{"n", model.n_sums()}, {"scaling", scaling}});
}

std::string probabilities_body(const Job& job, const format::Calibration* calibration) {
  const Link link = job.model.header.link;
  const std::string_view plain = link == Link::share   ? "@_vote_shares(sums, @@_N_CLASSES, p);"
                                 : link == Link::samme ? "@_samme_probabilities(sums, @@_N_CLASSES, ${total}, p);"
                                                       : "@_boosted_probabilities(sums, @@_N_CLASSES, ${bits}, p);";
  const std::string call = calibration != nullptr ? print_calibrated(job, *calibration) : print_call(job, plain);
  return job.print(link_call_text, {{"pair", pair_statements(job.model)}, {"call", call}});
}

std::string print_calibration_scales(const Job& job, const format::Calibration* calibration) {
  if (!job.model.has_class_scales) return "";
  std::vector<std::string> scales(job.model.header.n_outputs);
  for (std::uint32_t k = 0; k < scales.size(); ++k) scales[k] = unsigned_literal(calibration->scale(k));
  return job.print(scales_text, {{"table", job.print.array("uint16_t", "@_scales", scales)}});
}

std::string scores_body(const Job& job) {
  const std::string_view call = job.model.header.link == Link::samme
                                    ? "@_samme_scores(sums, @@_N_CLASSES, ${total}, scores);"
                                    : "@_boosted_scores(sums, @@_N_SCORES, ${bits}, scores);";
  return job.print(link_call_text, {{"pair", ""}, {"call", print_call(job, call)}});
}

std::string anomaly_body(const Job& job) {
  return job.print(anomaly_text, {{"trees", job.model.header.n_trees}, {"bits", int{job.model.header.leaf_bits}}});
}

std::string print_links(const Job& job, const std::string& callers) {
  const std::string copied = called_definitions(job.print(links_text), callers);
  if (copied.empty()) return "";
  return "\n/* Answers are worked out in integers, so that no maths library or compiler flag can change them. */\n" +
         copied;
}

}  // namespace sapwood::codegen
