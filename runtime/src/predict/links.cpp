// Turns a row's sums into answers.
#include "predict/fixed_point.hpp"
#include "predict/median.hpp"
#include "predict/sums.hpp"
#include "sapwood/predict/predict.hpp"

namespace sapwood {
namespace {

using fixed_point::quotient;
using fixed_point::signed_quotient;
using fixed_point::softmax;

std::uint32_t first_largest(const IntegerSum* sums, std::uint32_t count) {
  std::uint32_t best = 0;
  for (std::uint32_t k = 1; k < count; ++k) {
    if (sums[k] > sums[best]) best = k;
  }
  return best;
}

std::uint64_t total_of(const IntegerSum* sums, std::uint32_t count) {
  std::int64_t total = 0;
  for (std::uint32_t k = 0; k < count; ++k) total += sums[k];
  return static_cast<std::uint64_t>(total);
}

void shares(const IntegerSum* sums, std::uint32_t count, float* out) {
  const std::uint64_t total = total_of(sums, count);
  for (std::uint32_t k = 0; k < count; ++k) {
    out[k] = total == 0 ? quotient(1, count, 0) : quotient(static_cast<std::uint64_t>(sums[k]), total, 0);
  }
}

/// The low bits that SAMME leaves out of its votes, so that its products fit 64 bits.
int excess_bits(std::uint64_t total) { return total >> 39 == 0 ? 0 : fixed_point::top_bit(total) - 38; }

/// With K classes, score k is (K sum[k] - total) / ((K - 1) total). Two classes give score 1 - score 0.
void samme_scores(const IntegerSum* sums, std::uint32_t count, float* out) {
  const std::uint64_t total = total_of(sums, count);
  if (count == 2) {
    *out = signed_quotient(sums[1] - sums[0], total, -1);
    return;
  }
  const int drop = excess_bits(total);
  for (std::uint32_t k = 0; k < count; ++k) {
    const std::int64_t lead = (sums[k] >> drop) * count - static_cast<std::int64_t>(total >> drop);
    out[k] = signed_quotient(lead, (total >> drop) * (count - 1), 0);
  }
}

/// The softmax of score / (K - 1), in which a class trails by K (top - sum[k]) / ((K - 1)^2 total).
void samme_probabilities(const IntegerSum* sums, std::uint32_t count, float* out) {
  const std::uint64_t total = total_of(sums, count);
  const int drop = excess_bits(total);
  const std::int64_t top = sums[first_largest(sums, count)];
  const auto gap = [&](std::uint32_t k) -> std::uint64_t {
    const auto behind = static_cast<std::uint64_t>(top - sums[k]);
    if (behind == 0) return 0;
    return (behind >> drop << 24) / (total >> drop) * count / (std::uint64_t{count - 1} * (count - 1));
  };
  softmax(count, 24, gap, out);
}

void calibrated_probabilities(const Prediction& prediction, const format::Calibration& calibration, std::uint32_t count,
                              float* out) {
  const std::uint32_t label = prediction.label();
  const std::int64_t top = prediction.class_sum(label);
  const auto gap = [&](std::uint32_t k) -> std::uint64_t {
    const auto behind = static_cast<std::uint64_t>(top - prediction.class_sum(k));
    const std::uint64_t limited = behind < format::Calibration::max_gap ? behind : format::Calibration::max_gap;
    const std::uint64_t scaled = limited * calibration.scale(label) >> calibration.shift;
    // No class before the label may draw level with it, so that the first of the most probable classes is the label.
    if (scaled == 0 && k < label) return 1;
    return scaled < calibration.ceiling ? scaled : calibration.ceiling;
  };
  softmax(count, format::Calibration::fraction_bits, gap, out);
}

bool is_sigmoid(Link link) { return link == Link::sigmoid || link == Link::sigmoid_twice; }

}  // namespace

std::uint32_t Prediction::label() const {
  const auto* sums = static_cast<const IntegerSum*>(sums_);
  if (is_sigmoid(model_.header().link)) return *sums >= 0 ? 1 : 0;
  return first_largest(sums, model_.n_outputs());
}

std::int64_t Prediction::class_sum(std::uint32_t number) const {
  const auto* sums = static_cast<const IntegerSum*>(sums_);
  const Link link = model_.header().link;
  if (!is_sigmoid(link)) return sums[number];
  if (number == 0) return 0;
  return link == Link::sigmoid_twice ? 2 * *sums : *sums;
}

void Prediction::probabilities(float* out) const {
  const format::Header& header = model_.header();
  const auto* sums = static_cast<const IntegerSum*>(sums_);
  if (const format::Calibration* calibration = model_.calibration()) {
    calibrated_probabilities(*this, *calibration, header.n_outputs, out);
  } else if (header.link == Link::share) {
    shares(sums, header.n_outputs, out);
  } else if (header.link == Link::samme) {
    samme_probabilities(sums, header.n_outputs, out);
  } else {
    const std::int64_t top = class_sum(label());
    const auto gap = [&](std::uint32_t k) { return static_cast<std::uint64_t>(top - class_sum(k)); };
    softmax(header.n_outputs, header.leaf_bits, gap, out);
  }
}

void Prediction::scores(float* out) const {
  const format::Header& header = model_.header();
  const auto* sums = static_cast<const IntegerSum*>(sums_);
  if (header.link == Link::samme) {
    samme_scores(sums, header.n_outputs, out);
    return;
  }
  for (std::uint32_t k = 0; k < n_scores(header); ++k) out[k] = signed_quotient(sums[k], 1, header.leaf_bits);
}

float Prediction::value_from_offset(std::uint32_t output) const {
  const Link link = model_.header().link;
  if (trees_ > 0 && link == Link::median) return RunningMedian(sums_, model_.n_trees(), trees_).value();
  const float sum = static_cast<const FloatSum*>(sums_)[output].sum;
  return trees_ > 0 && link == Link::mean ? sum / static_cast<float>(trees_) : sum;
}

double Prediction::value(std::uint32_t output) const {
  const auto rest = static_cast<double>(value_from_offset(output));
  return model_.header().has_offsets() ? rest + model_.offset(output) : rest;
}

float Prediction::anomaly_score() const {
  if (trees_ == 0) return 0.5F;
  const auto sum = static_cast<std::uint64_t>(*static_cast<const IntegerSum*>(sums_));
  return fixed_point::half_power_of_mean(sum, trees_, model_.header().leaf_bits);
}

std::int32_t Prediction::inlier_sign() const {
  const std::int64_t limit = std::int64_t{bit_cast<std::int32_t>(*model_.base())} * trees_;
  return *static_cast<const IntegerSum*>(sums_) < limit ? -1 : 1;
}

float anomaly_threshold(const Model& model) {
  const auto base = bit_cast<std::int32_t>(*model.base());
  return fixed_point::half_power_of_mean(static_cast<std::uint64_t>(base > 0 ? base : 0), 1, model.header().leaf_bits);
}

}  // namespace sapwood
