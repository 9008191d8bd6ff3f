// Sample weights and class weights.
#include "ensemble/row_weights.hpp"

#include "ensemble/draw_rows.hpp"
#include "ensemble/session.hpp"

namespace sapwood::detail {
namespace {

/// A positive weight is never less than this part of the greatest, so that scaling it back up cannot overflow.
constexpr double least_weight = 1e-250;

double* class_weights(const Session& session) { return session.array<double>(session.plan.layout.class_weights); }

double of_row(const Session& session, const Dataset& data, u32 row) {
  const double weight = scaled_weight(data.weights, row, session.weight_scale);
  if (session.parameters.class_weight == ClassWeight::none) return weight;
  const double factor = class_weights(session)[data.targets.at<u32>(row)];
  return weight > 0 && factor > 0 ? greater(weight * factor, least_weight) : 0;
}

/// Gives each class that occurs the same total, where `amount(row)` is what a row counts for.
template <class Amount>
void balance(const Session& session, Amount amount) {
  const Dataset& data = session.data;
  double* weights = class_weights(session);
  for (u32 label = 0; label < data.n_classes; ++label) weights[label] = 0;
  for (u32 row = 0; row < data.targets.rows; ++row) weights[data.targets.at<u32>(row)] += amount(row);
  double total = 0;
  u32 present = 0;
  for (u32 label = 0; label < data.n_classes; ++label) {
    total += weights[label];
    present += weights[label] > 0 ? 1 : 0;
  }
  for (u32 label = 0; label < data.n_classes; ++label) {
    weights[label] = weights[label] > 0 ? total / (present * weights[label]) : 1;
  }
}

Status set_class_weights(const Session& session) {
  const Parameters& p = session.parameters;
  if (p.class_weight == ClassWeight::given) {
    for (u32 label = 0; label < session.data.n_classes; ++label) {
      if (!within(p.class_weights[label], 0, huge)) return Code::bad_class_weight;
      class_weights(session)[label] = p.class_weights[label];
    }
  } else if (p.class_weight != ClassWeight::none) {
    // As in scikit-learn, a lone tree balances rows, and an ensemble their weights.
    const bool by_rows = p.kind == Kind::tree;
    balance(session,
            [&](u32 row) { return by_rows ? 1 : scaled_weight(session.data.weights, row, session.weight_scale); });
  }
  return Code::ok;
}

Status prepare(Session& session) {
  Status status = check_weights(session.data.weights, session.weight_scale);
  if (double unused = 0; status.ok() && session.options.validation != nullptr) {
    status = check_weights(session.options.validation->weights, unused);
  }
  if (status.ok()) status = set_class_weights(session);
  if (!status.ok()) return status;

  session.grower.weight_scale = session.weight_scale;
  const Parameters& p = session.parameters;
  if (session.has_weights() || p.kind == Kind::adaboost || is_second_order(p)) {
    Samples& samples = session.grower.samples;
    samples.real_weights = session.array<double>(session.plan.layout.real_weights);
    samples.weights = session.array<u32>(session.plan.layout.weights);
    samples.refresh_weights = refresh_weights;
  }
  for (u32 row = 0; row < session.data.features.rows; ++row) {
    if (of_row(session, session.data, row) > 0) return Code::ok;
  }
  return Code::no_weight;
}

void weigh_draw(Session& session, u32* counts) {
  auto* weights = session.array<double>(session.plan.layout.real_weights);
  for (u32 row = 0; row < session.data.features.rows; ++row) {
    weights[row] = counts[row] == 0 ? 0 : of_row(session, session.data, row);
    if (weights[row] == 0) counts[row] = 0;
  }
}

void bootstrap(Session& session, Random random, u32 draws, u32* counts) {
  const Dataset& data = session.data;
  const u32 rows = data.features.rows;
  const bool balances_draw = session.parameters.class_weight == ClassWeight::balanced_subsample;
  auto* weights = session.array<double>(session.plan.layout.real_weights);
  for (u32 row = 0; row < rows; ++row) {
    weights[row] = balances_draw ? scaled_weight(data.weights, row, session.weight_scale) : of_row(session, data, row);
  }
  // The tree has yet to fill its integer weights in.
  draw_by_weight(random, draws, rows, weights, session.grower.samples.weights, counts);

  if (balances_draw) balance(session, [=](u32 row) { return counts[row]; });
  for (u32 row = 0; row < rows; ++row) {
    weights[row] = counts[row] * (balances_draw ? class_weights(session)[data.targets.at<u32>(row)] : 1);
    // A heavy row may be drawn more often than an entry can count.
    counts[row] = lesser<u32>(counts[row], 1);
  }
  session.grower.weight_scale = 1;
}

}  // namespace

Status check_weights(const Matrix& weights, double& scale) {
  double greatest = 0;
  for (u32 row = 0; weights.data != nullptr && row < weights.rows; ++row) {
    const auto weight = weights.at<double>(row);
    if (!within(weight, 0, __DBL_MAX__)) return {Code::bad_weight, row};
    greatest = greater(greatest, weight);
  }
  if (greatest > 0) scale = power_of_two(greater(exponent_of(greatest), -1022));
  return Code::ok;
}

double scaled_weight(const Matrix& weights, u32 row, double scale) {
  if (weights.data == nullptr) return 1;
  const auto weight = weights.at<double>(row);
  return weight > 0 ? clamp(weight / scale, least_weight, huge) : 0;
}

const WeightPart weight_part{prepare, of_row, weigh_draw, bootstrap};

}  // namespace sapwood::detail
