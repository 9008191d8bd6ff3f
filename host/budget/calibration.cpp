// Temperature scaling, with a scale for each label. One scale for all is fitted first, and then each label's own is
// drawn towards it. Only the runtime's exp and log are used, in a fixed order, so every CPU finds the same bytes.
#include "host/budget/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "base/math.hpp"
#include "codegen/layouts/table/table_cost.hpp"
#include "host/core/require.hpp"
#include "sapwood/base/random.hpp"
#include "sapwood/model_writer.hpp"
#include "sapwood/predict.hpp"

namespace sapwood::budget {
namespace {

using format::Calibration;
using HeldOutRows = std::vector<const HeldOutRow*>;

constexpr std::uint64_t most_gaps = 1 << 20;
/// e^-15 is the least part of 1 that leaves a float32 clearly short of 1.
constexpr double highest_ceiling = 15;
/// The logarithm of a label's scale is expected to differ from that of the common scale by about this much.
constexpr double label_deviation = 0.5;

/// What the sums of the first `stages` stages are divided by, to give the gaps of a HeldOutRow.
double gap_unit(const Model& model, std::uint32_t stages) {
  if (model.header().leaf_type == LeafType::score) return std::ldexp(1.0, model.header().leaf_bits);
  double votes = 0;
  std::uint32_t counted = 0;
  for (const Tree tree : model.trees()) {
    if (counted++ < stages) votes += tree.header().weight;
  }
  return std::max(votes, 1.0);
}

double scaled_log_loss(const HeldOutRows& rows, double scale, double ceiling) {
  const double least_odds = detail::exp(-ceiling);
  double loss = 0;
  for (const HeldOutRow* row : rows) {
    double total = 0;
    // Of many classes most get no vote, so a gap is often that of the class before.
    float last_gap = 0;
    double odds = 1;
    for (const float gap : row->gaps) {
      if (gap != last_gap) odds = scale * gap < ceiling ? detail::exp(-scale * gap) : least_odds;
      last_gap = gap;
      total += odds;
    }
    loss += row->weight * (std::min(scale * row->gaps[row->truth], ceiling) + detail::log(total));
  }
  return loss;
}

/// The x near `centre` with the least `loss(x)`: the best of 13 that lie 1 apart, and from there by halving steps.
template <class Loss>
double minimise_near(double centre, const Loss& loss) {
  double best = centre;
  double least = loss(best);
  const auto try_both_sides = [&](double from, double step) {
    for (const double x : {from - step, from + step}) {
      if (const double found = loss(x); found < least) {
        best = x;
        least = found;
      }
    }
  };
  for (int step = 1; step <= 6; ++step) try_both_sides(centre, step);
  for (int halvings = 1; halvings <= 7; ++halvings) try_both_sides(best, std::ldexp(1.0, -halvings));
  return best;
}

/// The mean gap between the label and the runner-up, or 1 if they always tie.
double typical_lead(const std::vector<HeldOutRow>& rows) {
  double total = 0;
  for (const HeldOutRow& row : rows) {
    float lead = INFINITY;
    for (std::uint32_t k = 0; k < row.gaps.size(); ++k) {
      if (k != row.label) lead = std::min(lead, row.gaps[k]);
    }
    total += lead;
  }
  return total > 0 ? total / static_cast<double>(rows.size()) : 1;
}

/// By Laplace's rule, n rows that are all right leave odds of 1 to n + 1 on an error, which the other classes share.
double ceiling_for(std::size_t rows, std::size_t classes) {
  return std::min(detail::log(static_cast<double>((rows + 1) * (classes - 1))), highest_ceiling);
}

/// The logarithms of the log odds that a gap of 1 stands for: with any label, and with each.
struct LogScales {
  double common;
  std::vector<double> by_label;
};

LogScales fit_scales(const std::vector<HeldOutRow>& rows, const Model& model, double ceiling) {
  const std::uint32_t classes = model.n_outputs();
  HeldOutRows all;
  std::vector<HeldOutRows> by_label(classes);
  for (const HeldOutRow& row : rows) {
    all.push_back(&row);
    by_label[row.label].push_back(&row);
  }
  // One imagined row, which is wrong with a typical lead, keeps the scale finite where every real row is right.
  const double lead = typical_lead(rows);
  const double common = minimise_near(-detail::log(lead), [&](double log_scale) {
    const double scale = detail::exp(log_scale);
    return scaled_log_loss(all, scale, ceiling) + scale * lead;
  });
  std::vector<double> scales(classes, common);
  if (!gets_class_scales(model.header())) return {common, std::move(scales)};
  for (std::uint32_t label = 0; label < classes; ++label) {
    scales[label] = minimise_near(common, [&](double log_scale) {
      const double deviations = (log_scale - common) / label_deviation;
      return scaled_log_loss(by_label[label], detail::exp(log_scale), ceiling) + deviations * deviations / 2;
    });
  }
  return {common, std::move(scales)};
}

double error_rate(const std::vector<HeldOutRow>& rows) {
  double wrong = 0;
  double total = 0;
  for (const HeldOutRow& row : rows) {
    total += row.weight;
    if (row.label != row.truth) wrong += row.weight;
  }
  return total > 0 ? wrong / total : 0;
}

/// The common scale is that of the held-out rows. How each label differs from it comes from the model's own rows as
/// far as it errs on those too: for 3/4, if it gets 15% of them wrong and 20% of the held-out ones.
std::vector<double> blended_scales(const std::vector<HeldOutRow>& held_out, const std::vector<HeldOutRow>& own,
                                   const Model& model, double ceiling) {
  const LogScales unseen = fit_scales(held_out, model, ceiling);
  std::vector<double> scales = unseen.by_label;
  if (const double own_error = error_rate(own); own_error > 0) {
    const double trust = own_error / std::max(error_rate(held_out), own_error);
    const LogScales seen = fit_scales(own, model, ceiling);
    for (std::size_t k = 0; k < scales.size(); ++k) {
      scales[k] += trust * (unseen.common + seen.by_label[k] - seen.common - scales[k]);
    }
  }
  for (double& scale : scales) scale = detail::exp(scale);
  return scales;
}

/// The section's payload. The shift is the greatest with which all scales fit 16 bits.
std::vector<std::uint16_t> encode_calibration(const std::vector<double>& scales, double ceiling, double unit) {
  const auto fixed_point = [](double value, int shift) {
    return std::clamp(detail::nearest(std::ldexp(value, Calibration::fraction_bits + shift)), 1.0, 65535.0);
  };
  const double greatest = std::ranges::max(scales) / unit;
  std::uint16_t shift = Calibration::max_shift;
  while (shift > 0 && fixed_point(greatest, shift) == 65535) --shift;
  std::vector<std::uint16_t> payload = {static_cast<std::uint16_t>(fixed_point(ceiling, 0)), shift};
  for (const double scale : scales) payload.push_back(static_cast<std::uint16_t>(fixed_point(scale / unit, shift)));
  return payload;
}

}  // namespace

std::vector<HeldOutRow> predict_held_out(const Model& model, const Sample& held_out, std::uint32_t stages) {
  const std::uint32_t classes = model.n_outputs();
  const double unit = gap_unit(model, stages);
  const std::uint64_t one_in = std::uint64_t{held_out.rows()} * classes / most_gaps + 1;
  std::vector<std::int64_t> scratch(predictor_bytes(model.header()) / sizeof(std::int64_t));
  Predictor predictor;
  require(predictor.start(model, {scratch.data(), predictor_bytes(model.header())}));
  std::vector<HeldOutRow> rows;
  for (std::uint32_t row = 0; row < held_out.rows(); ++row) {
    const double weight = held_out.targets().weights[row];
    if (weight == 0 || detail::derive(0, row) % one_in != 0) continue;
    const Prediction& prediction = predictor.run(MatrixRow{&held_out.data().features, row}, stages);
    const std::uint32_t label = prediction.label();
    std::vector<float> gaps(classes);
    for (std::uint32_t k = 0; k < classes; ++k) {
      gaps[k] = static_cast<float>(static_cast<double>(prediction.class_sum(label) - prediction.class_sum(k)) / unit);
    }
    rows.push_back({label, static_cast<std::uint32_t>(held_out.targets().values[row]), weight, std::move(gaps)});
  }
  return rows;
}

double calibrated_log_loss(const Model& model, const std::vector<HeldOutRow>& rows) {
  if (rows.empty() || rows[0].gaps.size() < 2) return 0;
  const double ceiling = ceiling_for(rows.size(), model.n_outputs());
  const std::vector<double> scales = blended_scales(rows, {}, model, ceiling);
  double loss = 0;
  double weight = 0;
  for (const HeldOutRow& row : rows) {
    loss += scaled_log_loss({&row}, scales[row.label], ceiling);
    weight += row.weight;
  }
  return loss / weight;
}

ModelBytes with_calibration(const ModelBytes& model, const std::vector<HeldOutRow>& rows,
                            const std::vector<HeldOutRow>& own) {
  const Model plain = open_model(model);
  const double ceiling = ceiling_for(rows.size(), plain.n_outputs());
  const std::vector<std::uint16_t> payload =
      encode_calibration(blended_scales(rows, own, plain, ceiling), ceiling, gap_unit(plain, all_stages));

  ModelBytes bytes(model.size() + 2 * payload.size() + sizeof(format::SectionHeader) + 8);
  ModelWriter writer;
  require(writer.start_like({bytes.data(), bytes.size()}, plain));
  require(writer.add_required_section(format::calibration_section, {payload.data(), 2 * payload.size()}));
  for (const Tree tree : plain.trees()) require(writer.append(tree));
  require(writer.add_section(format::statistics_section, plain.section(format::statistics_section)));
  bytes.resize(writer.model().bytes().size);
  return bytes;
}

}  // namespace sapwood::budget
