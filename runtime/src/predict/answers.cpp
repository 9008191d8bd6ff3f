// Turns a row's sums into answers.
#include "predict/gap_scale.hpp"
#include "predict/links.h"
#include "predict/median.hpp"
#include "predict/sums.hpp"
#include "sapwood/predict/predict.hpp"

namespace sapwood {
namespace {

bool is_sigmoid(Link link) { return link == Link::sigmoid || link == Link::sigmoid_twice; }

/// AdaBoost's gap is K / ((K - 1)^2 total) for each vote. Here that is a quotient of 32 bits over 16.
GapScale samme_gap_scale(std::uint32_t classes, std::uint64_t total) {
  if (classes < 2 || total == 0) return {0, 0, greatest_gap};
  const int dropped = total >> 31 == 0 ? 0 : links_top_bit(total) - 30;
  const std::uint64_t divisor = (total >> dropped) * (classes - 1) * (classes - 1);
  const int divisor_top = links_top_bit(divisor);
  const int classes_top = links_top_bit(classes);
  const auto short_divisor = static_cast<std::uint32_t>(divisor << (63 - divisor_top) >> 48);
  const int shift = divisor_top + dropped - classes_top + 3;
  return {(classes << (31 - classes_top)) / short_divisor / 2, shift < 63 ? shift : 63, greatest_gap};
}

}  // namespace

float value_of_sum(Link link, float sum, std::uint32_t trees) {
  if (link == Link::exp) return links_exponential(sum);
  if (link == Link::logistic) return links_logistic(sum);
  return trees > 0 && link == Link::mean ? sum / static_cast<float>(trees) : sum;
}

std::uint32_t Prediction::largest_class(std::uint32_t left_out) const {
  const auto* sums = static_cast<const IntegerSum*>(sums_);
  std::uint32_t best = left_out == 0 ? 1 : 0;
  if (is_sigmoid(model_.header().link)) return left_out > 1 && *sums >= 0 ? 1 : best;
  std::int64_t largest = sums[best];
  for (std::uint32_t k = 1, count = model_.n_outputs(); k < count; ++k) {
    if (sums[k] <= largest || k == left_out) continue;
    largest = sums[k];
    best = k;
  }
  return best;
}

std::int64_t Prediction::alarm_score(std::uint32_t normal) const {
  return class_sum(largest_class(normal)) - class_sum(normal);
}

std::uint32_t Prediction::label_at(const format::OperatingPoint* point) const {
  if (point == nullptr) return largest_class();
  const std::uint32_t other = largest_class(point->normal);
  return class_sum(other) - class_sum(point->normal) < point->threshold ? point->normal : other;
}

std::uint32_t Prediction::label() const {
  const format::OperatingPoint* point = model_.operating_point();
  if (point == nullptr || trees_ == model_.n_trees() || model_.header().leaf_type != LeafType::votes) {
    return label_at(point);
  }
  // Votes grow with the trees, so the first 3 trees of 10 are held to 3/10 of the threshold, rounded up.
  const std::int64_t all = model_.n_trees();
  const std::int64_t rest = point->threshold % all * trees_;
  const format::OperatingPoint so_far{point->threshold / all * trees_ + (rest > 0 ? rest + all - 1 : rest) / all,
                                      point->normal};
  return label_at(&so_far);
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
  const std::uint32_t count = header.n_outputs;
  const std::int64_t pair[2] = {0, is_sigmoid(header.link) ? class_sum(1) : 0};
  const std::int64_t* sums = is_sigmoid(header.link) ? pair : static_cast<const std::int64_t*>(sums_);
  if (const format::Calibration* calibration = model_.calibration()) {
    const std::uint32_t best = largest_class();
    links_calibrated_probabilities(sums, count, best, calibration->scale(best), calibration->shift,
                                   calibration->ceiling, out);
  } else if (header.link == Link::share) {
    links_vote_shares(sums, count, out);
  } else if (header.link == Link::samme) {
    links_samme_probabilities(sums, count, links_total(sums, count), out);
  } else {
    links_boosted_probabilities(sums, count, header.leaf_bits, out);
  }
}

GapScale gap_scale(const Model& model, std::uint32_t top, std::uint64_t total) {
  if (const format::Calibration* calibration = model.calibration()) {
    return {calibration->scale(top), calibration->shift, calibration->ceiling};
  }
  if (model.header().link == Link::samme) return samme_gap_scale(model.n_outputs(), total);
  return {1U << format::Calibration::fraction_bits, model.header().leaf_bits, greatest_gap};
}

std::uint8_t Prediction::confidence() const {
  const Link link = model_.header().link;
  const std::uint32_t count = model_.n_outputs();
  const std::int64_t pair[2] = {0, is_sigmoid(link) ? class_sum(1) : 0};
  const std::int64_t* sums = is_sigmoid(link) ? pair : static_cast<const std::int64_t*>(sums_);
  if (link == Link::share && model_.calibration() == nullptr) return links_share_percent(sums, count, label());
  const std::uint32_t top = largest_class();
  const GapScale gaps = gap_scale(model_, top, links_total(sums, count));
  return links_softmax_percent(sums, count, top, label(), 1, gaps.scale, gaps.shift, gaps.ceiling);
}

void Prediction::scores(float* out) const {
  const format::Header& header = model_.header();
  const auto* sums = static_cast<const IntegerSum*>(sums_);
  if (header.link == Link::samme) {
    links_samme_scores(sums, header.n_outputs, links_total(sums, header.n_outputs), out);
  } else {
    links_boosted_scores(sums, n_scores(header), header.leaf_bits, out);
  }
}

float Prediction::value_sum(std::uint32_t output) const { return static_cast<const FloatSum*>(sums_)[output].sum; }

float Prediction::value_from_offset(std::uint32_t output) const {
  const Link link = model_.header().link;
  if (trees_ > 0 && link == Link::median) return RunningMedian(sums_, model_.n_trees(), trees_).value();
  return value_of_sum(link, value_sum(output), trees_);
}

double Prediction::value(std::uint32_t output) const {
  const auto rest = static_cast<double>(value_from_offset(output));
  return model_.header().has_offsets() ? rest + model_.offset(output) : rest;
}

float Prediction::anomaly_score() const {
  const auto sum = static_cast<std::uint64_t>(*static_cast<const IntegerSum*>(sums_));
  return links_anomaly(sum, trees_, model_.header().leaf_bits);
}

std::int32_t Prediction::inlier_sign() const {
  const std::int64_t limit = std::int64_t{bit_cast<std::int32_t>(*model_.base())} * trees_;
  return *static_cast<const IntegerSum*>(sums_) < limit ? -1 : 1;
}

float anomaly_threshold(const Model& model) {
  const auto base = bit_cast<std::int32_t>(*model.base());
  return links_anomaly(static_cast<std::uint64_t>(base > 0 ? base : 0), 1, model.header().leaf_bits);
}

}  // namespace sapwood
