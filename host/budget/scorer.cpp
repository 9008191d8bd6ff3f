#include "host/budget/scorer.hpp"

#include <algorithm>
#include <cmath>

#include "base/math.hpp"
#include "host/budget/class_weights.hpp"
#include "host/model/evaluate.hpp"
#include "host/model/tally.hpp"

namespace sapwood::budget {
namespace {

double weighted_quantile(const Targets& targets, double quantile) {
  std::vector<std::pair<double, double>> sorted;
  sorted.reserve(targets.values.size());
  for (std::size_t row = 0; row < targets.values.size(); ++row)
    sorted.emplace_back(targets.values[row], targets.weights[row]);
  std::ranges::sort(sorted);
  auto constant = sorted.begin();
  for (double left = quantile * static_cast<double>(sorted.size()); constant + 1 != sorted.end(); ++constant) {
    if ((left -= constant->second) <= 0) break;
  }
  return constant->first;
}

/// The weighted mean of `term(row)`. A sample's weights have the mean 1.
template <class Term>
double weighted_mean(const Sample& sample, const Term& term) {
  double total = 0;
  for (std::uint32_t row = 0; row < sample.rows(); ++row) total += sample.targets().weights[row] * term(row);
  return total / sample.rows();
}

/// The part of a loss that the model removes: on `held_out`, against that of the best constant on `baseline`.
/// It is the pinball loss of a quantile, or else the squared error. With several outputs, it is the mean over them.
double loss_removed(const Sample& held_out, const std::vector<double>& predicted, const Sample& baseline,
                    std::optional<double> quantile) {
  const auto loss_of = [&](double error) {
    return quantile ? std::max(*quantile * error, (*quantile - 1) * error) : error * error;
  };
  const std::uint32_t outputs = held_out.data().targets.columns;
  const std::uint32_t scored = quantile ? 1 : outputs;
  double total = 0;
  for (std::uint32_t k = 0; k < scored; ++k) {
    const auto target = [&](std::uint32_t row) { return baseline.data().targets.at<double>(row, k); };
    const double constant =
        quantile ? weighted_quantile(baseline.targets(), *quantile) : weighted_mean(baseline, target);
    const double plain_loss =
        weighted_mean(baseline, [&](std::uint32_t row) { return loss_of(target(row) - constant); });
    const double loss = weighted_mean(held_out, [&](std::uint32_t row) {
      return loss_of(held_out.data().targets.at<double>(row, k) - predicted[std::size_t{row} * outputs + k]);
    });
    total += plain_loss > 0 ? 1 - loss / plain_loss : loss == 0 ? 1 : 0;
  }
  return total / scored;
}

std::optional<double> quantile_of(const Parameters& parameters) {
  if (parameters.loss == Loss::quantile) return parameters.alpha;
  const bool robust = parameters.loss == Loss::absolute_error || parameters.loss == Loss::huber ||
                      parameters.criterion == Impurity::absolute_error;
  return robust ? std::optional(0.5) : std::nullopt;
}

/// Kish's effective sample size: the weights 1, 1 and 4 are worth 36 / 18 = 2 rows.
double effective_rows(const std::vector<double>& weights) {
  double sum = 0;
  double squares = 0;
  for (const double weight : weights) {
    sum += weight;
    squares += weight * weight;
  }
  return sum * sum / squares;
}

}  // namespace

std::vector<HeldOutRow> held_out_rows(const Validation& validation, FoldModels models, std::uint32_t stages) {
  std::vector<HeldOutRow> rows;
  for (std::size_t fold = 0; fold < models.size(); ++fold) {
    std::vector<HeldOutRow> own = predict_held_out(open_model(models[fold]), validation.folds()[fold].held_out, stages);
    std::ranges::move(own, std::back_inserter(rows));
  }
  return rows;
}

Scorer::Scorer(const Problem& problem, const Validation& validation, const Parameters& parameters)
    : problem_(problem),
      validation_(validation),
      predict_options_{{all_stages, problem.options.kernel}, 1},
      metric_(metric_for(problem.task(), problem.options.metric)),
      scores_alarms_(problem.options.alarms && !problem.options.metric),
      is_class_weighted_(!problem.options.metric && parameters.class_weight != ClassWeight::none),
      quantile_(problem.options.metric ? std::nullopt : quantile_of(parameters)),
      positive_(positive_class(problem.description.classes, problem.data,
                               problem.options.alarms ? std::optional(problem.normal()) : std::nullopt)) {
  if (problem.task() != Task::classify) return;
  for (const Validation::Fold& fold : validation.folds()) {
    std::ranges::copy(fold.held_out.targets().values, std::back_inserter(pooled_.values));
    std::ranges::copy(fold.held_out.targets().weights, std::back_inserter(pooled_.weights));
  }
  // The other metrics of labels rest mostly on the rows of the rare classes.
  effective_rows_ = effective_rows(metric_ == Metric::accuracy && !scores_alarms_
                                       ? pooled_.weights
                                       : importance_of(pooled_rows(), balanced_weights(pooled_rows())));
}

Dataset Scorer::pooled_rows() const {
  const auto rows = static_cast<std::uint32_t>(pooled_.values.size());
  Dataset data;
  data.targets = column(pooled_.values.data(), rows);
  data.weights = column(pooled_.weights.data(), rows);
  data.n_classes = problem_.data.n_classes;
  return data;
}

std::string Scorer::name() const {
  if (scores_alarms_) return "recall";
  if (quantile_) return "d2";
  return is_class_weighted_ ? "class-weighted accuracy" : name_of(metric_);
}

double Scorer::score(FoldModels models) const {
  if (scores_alarms_) return thresholds_of(models).recall();
  if (counts_labels() && problem_.options.alarms) return score_labels(thresholds_of(models).apply_to(models));
  if (counts_labels()) return score_labels(models);
  if (metric_ == Metric::log_loss)
    return calibrated_log_loss(open_model(models[0]), held_out_rows(validation_, models));
  double total = 0;
  for (std::size_t fold = 0; fold < models.size(); ++fold) {
    total += score_values(open_model(models[fold]), validation_.folds()[fold].held_out);
  }
  return total / static_cast<double>(models.size());
}

/// The folds are scored as one, since a single fold may lack a rare class.
double Scorer::score_labels(FoldModels models) const {
  const Truth truth(pooled_rows());
  Tally tally(truth);
  std::uint32_t row = 0;
  for (std::size_t fold = 0; fold < models.size(); ++fold) {
    const Sample& held_out = validation_.folds()[fold].held_out;
    std::vector<std::int32_t> labels(held_out.rows());
    predict(open_model(models[fold]), held_out.data().features, {.labels = labels.data()}, predict_options_);
    for (const std::int32_t label : labels) tally.add_label(row++, static_cast<std::uint32_t>(label));
  }
  return value_of(tally.metrics(positive_), metric_);
}

ThresholdFinder Scorer::thresholds_of(FoldModels models) const {
  ThresholdFinder finder(problem_.normal(), problem_.options.alarms.value().rate, 1);
  for (std::size_t fold = 0; fold < models.size(); ++fold) {
    finder.add_held_out(open_model(models[fold]), validation_.folds()[fold].held_out.data());
  }
  return finder;
}

double Scorer::score_values(const Model& model, const Sample& held_out) const {
  Dataset data = held_out.data();
  // A fold of a few recordings may have next to one target, so its own spread is no measure.
  const bool has_windows = problem_.windows != nullptr;
  if (quantile_ || (has_windows && metric_ == Metric::r2)) {
    std::vector<double> predicted(std::size_t{held_out.rows()} * model.n_outputs());
    predict(model, data.features, {.values = predicted.data()}, predict_options_);
    return loss_removed(held_out, predicted, has_windows ? validation_.all() : held_out, quantile_);
  }
  data.weights = column(held_out.targets().weights.data(), held_out.rows());
  return value_of(evaluate(model, data, predict_options_), metric_);
}

double Scorer::error_of(double score) const { return traits_of(metric_).higher_is_better ? 1 - score : score; }

bool Scorer::counts_labels() const { return problem_.task() == Task::classify && metric_ != Metric::log_loss; }

// Two good models that each get about n rows wrong share about half of those. The other n rows favour one or the other
// by chance, so the two counts differ by about the square root of n: 9 wrong rows tie with 12, and 100 with 110.
double Scorer::noise(double error) const {
  return counts_labels() ? std::sqrt(std::max(error * (1 - error), 0.0) / effective_rows_) : 0;
}

double Scorer::log_loss(FoldModels models, double error) const {
  if (error > 0) return calibrated_log_loss(open_model(models[0]), held_out_rows(validation_, models));
  // Where every row is right, calibration makes even one stump sure. So the models' own probabilities count.
  double total = 0;
  for (std::size_t fold = 0; fold < models.size(); ++fold) {
    total += own_log_loss(open_model(models[fold]), validation_.folds()[fold].held_out);
  }
  return total / static_cast<double>(models.size());
}

double Scorer::own_log_loss(const Model& model, const Sample& held_out) const {
  const std::size_t classes = model.n_outputs();
  std::vector<float> probabilities(held_out.rows() * classes);
  predict(model, held_out.data().features, {.probabilities = probabilities.data()}, predict_options_);
  // Each class gets one more vote, so that three trees that agree are less sure than a hundred.
  const double votes = n_stages(model);
  return weighted_mean(held_out, [&](std::uint32_t row) {
    const float right = probabilities[row * classes + static_cast<std::size_t>(held_out.targets().values[row])];
    return -detail::log((right * votes + 1) / (votes + static_cast<double>(classes)));
  });
}

double Scorer::log_loss_work() const {
  return static_cast<double>(pooled_.values.size()) * (1000 + 100.0 * problem_.data.n_classes);
}

void Scorer::set_baseline(BudgetRecord& record) const {
  if (scores_alarms_) {
    record.baseline = problem_.options.alarms.value().rate;  // what alarms at random would find
    return;
  }
  const Validation::Fold& fold = validation_.folds()[0];
  const Sample& rows = &fold.training == &validation_.all() ? fold.held_out : validation_.all();
  Dataset data = rows.data();
  data.weights = column(rows.targets().weights.data(), rows.rows());
  const Baseline baseline = baseline_of(data, positive_);
  record.baseline = quantile_ ? 0 : value_of(baseline.metrics, metric_);
  if (problem_.task() == Task::classify) record.baseline_class = problem_.description.classes[baseline.label];
}

}  // namespace sapwood::budget
