#include "host/report/score_summaries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/core/text.hpp"
#include "host/report/text/class_tables.hpp"
#include "host/report/text/columns.hpp"
#include "host/report/text/scores.hpp"

namespace sapwood::report {
namespace {

struct NamedMetric {
  std::string_view name;
  double Metrics::*value;
};

std::vector<NamedMetric> metrics_of_task(Task task) {
  if (task == Task::none) return {};
  if (task == Task::regress) return {{"r2", &Metrics::r2}, {"rmse", &Metrics::rmse}, {"mae", &Metrics::mae}};
  return {{"accuracy", &Metrics::accuracy},
          {"balanced_accuracy", &Metrics::balanced_accuracy},
          {"f1", &Metrics::f1},
          {"log_loss", &Metrics::log_loss}};
}

Json or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }
std::string or_dash(std::optional<double> share) { return share ? percent(*share) : "-"; }

Json scores_json(const Outcomes& outcomes, const Scores& scores) {
  Json json = {{"rows", scores.rows}};
  for (const NamedMetric& metric : metrics_of_task(outcomes.task))
    json[std::string(metric.name)] = scores.metrics.*metric.value;
  if (outcomes.normal || outcomes.classes.size() == 2) json["auc"] = or_null(scores.auc);
  if (!outcomes.normal) return json;
  json["recall"] = or_null(scores.found.share);
  json["false_alarms"] = or_null(scores.false_alarms.share);
  return json;
}

Json scorecard_json(const Outcomes& outcomes, const Scorecard& card) {
  Json json = scores_json(outcomes, card.all);
  if (outcomes.normal) json["normal"] = outcomes.classes[*outcomes.normal];
  if (outcomes.task == Task::regress) {
    json["baseline_rmse"] = card.baseline.metrics.rmse;
    json["baseline_mae"] = card.baseline.metrics.mae;
  }
  if (outcomes.task == Task::classify) {
    if (card.positive) json["positive"] = outcomes.classes[*card.positive];
    json["baseline_accuracy"] = card.baseline.metrics.accuracy;
    json["baseline_label"] = outcomes.classes[card.baseline.label];
    json.update(classes_json(outcomes, card));
  }
  for (const Scores& group : card.groups) {
    Json own = {{"group", group.name}};
    own.update(scores_json(outcomes, group));
    json["per_group"].push_back(std::move(own));
  }
  return json;
}

std::string baseline_line(const Outcomes& outcomes, const Scorecard& card, const NamedMetric& metric) {
  const std::string label = outcomes.task == Task::classify ? outcomes.classes[card.baseline.label] : "";
  return line("baseline", baseline_text(metric.name, card.baseline.metrics.*metric.value, label));
}

std::string metric_lines(const Outcomes& outcomes, const Scorecard& card) {
  const Metrics& metrics = card.all.metrics;
  const auto digits = [](double value) {
    const std::string text = fmt::format("{:.6g}", value);
    return text == "1" && value < 1 ? score_text(value) : text;
  };
  if (outcomes.task == Task::none) return "";
  if (outcomes.task == Task::regress) {
    return line("r2", digits(metrics.r2)) + line("rmse", digits(metrics.rmse)) + line("mae", digits(metrics.mae)) +
           baseline_line(outcomes, card, {"rmse", &Metrics::rmse});
  }
  const std::string whose = card.positive ? "of " + outcomes.classes[*card.positive] : "the mean over the classes";
  return line("accuracy", digits(metrics.accuracy)) + baseline_line(outcomes, card, {"accuracy", &Metrics::accuracy}) +
         line("balanced", digits(metrics.balanced_accuracy) + ", the classes' mean recall") +
         line("f1", digits(metrics.f1) + ", " + whose) + line("log_loss", digits(metrics.log_loss));
}

std::string alarm_lines(const Outcomes& outcomes, const Scores& scores, const std::string& noun) {
  std::string text = scores.auc ? line("auc", score_text(*scores.auc)) : "";
  if (!outcomes.normal) return text;
  const auto add = [&](const char* label, const AlarmCount& count, const char* verb) {
    if (!count.share) return;
    text += line(label, fmt::format("{}{}: an alarm for {} of the {} {} {}", percent(*count.share),
                                    outcomes.weights.empty() ? "" : " by weight", count.alarms,
                                    count_text(count.rows, noun), verb, outcomes.classes[*outcomes.normal]));
  };
  add("recall", scores.found, "labelled other than");
  add("false alarms", scores.false_alarms, "labelled");
  return text;
}

/// The one figure by which folds or groups are compared.
struct Yardstick {
  /// None for an isolation forest.
  std::optional<Metric> metric;

  [[nodiscard]] const char* name() const { return metric ? name_of(*metric) : "false_alarms"; }
  [[nodiscard]] double of(const Scores& scores) const {
    return metric ? value_of(scores.metrics, *metric) : scores.false_alarms.share.value_or(0);
  }
  /// Lower is worse.
  [[nodiscard]] double merit(const Scores& scores) const {
    return metric && traits_of(*metric).higher_is_better ? of(scores) : -of(scores);
  }
};

struct Spread {
  double mean = 0;
  double deviation = 0;
  double least = 0;
  double most = 0;
};

Spread spread_of(const std::vector<Scores>& parts, const Yardstick& yardstick) {
  const auto count = static_cast<double>(parts.size());
  Spread spread{0, 0, yardstick.of(parts.at(0)), yardstick.of(parts.at(0))};
  for (const Scores& part : parts) {
    spread.mean += yardstick.of(part);
    spread.least = std::min(spread.least, yardstick.of(part));
    spread.most = std::max(spread.most, yardstick.of(part));
  }
  spread.mean /= count;
  for (const Scores& part : parts) spread.deviation += std::pow(yardstick.of(part) - spread.mean, 2);
  spread.deviation = std::sqrt(spread.deviation / count);
  return spread;
}

std::string spread_text(const Spread& spread) {
  return fmt::format("from {} to {}, with a standard deviation of {}", score_text(spread.least),
                     score_text(spread.most), score_text(spread.deviation));
}

std::string groups_text(const Outcomes& outcomes, std::vector<Scores> groups, const Yardstick& yardstick,
                        const std::string& noun) {
  if (groups.empty()) return "";
  std::string text = fmt::format("\n{}: {} {}\n", count_text(groups.size(), "group"), yardstick.name(),
                                 spread_text(spread_of(groups, yardstick)));
  std::ranges::stable_sort(groups, {}, [&](const Scores& group) { return yardstick.merit(group); });
  if (groups.size() > most_table_lines) {
    groups.resize(worst_table_lines);
    text += fmt::format("the worst {}:\n", groups.size());
  }
  const std::vector<NamedMetric> metrics = metrics_of_task(outcomes.task);
  TextRow heads = {noun + "s"};
  for (const NamedMetric& metric : metrics) heads.emplace_back(metric.name);
  if (outcomes.normal) heads.insert(heads.end(), {"recall", "false_alarms"});
  heads.emplace_back("group");
  std::vector<TextRow> rows = {heads};
  for (const Scores& group : groups) {
    TextRow& row = rows.emplace_back(1, std::to_string(group.rows));
    for (const NamedMetric& metric : metrics) row.push_back(score_text(group.metrics.*metric.value));
    if (outcomes.normal) row.insert(row.end(), {or_dash(group.found.share), or_dash(group.false_alarms.share)});
    row.push_back(group.name);
  }
  return text + table_text(rows);
}

void add_stages(Task task, const std::vector<Metrics>& stages, std::string& text, Json& json) {
  std::vector<NamedMetric> metrics = metrics_of_task(task);
  if (task == Task::classify) metrics = {{"accuracy", &Metrics::accuracy}, {"log_loss", &Metrics::log_loss}};
  text += "\nstage";
  for (const NamedMetric& metric : metrics) text += fmt::format(" {:>12}", metric.name);
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    text += fmt::format("\n{:5}", stage + 1);
    for (const NamedMetric& metric : metrics) text += fmt::format(" {:12.6g}", stages[stage].*metric.value);
  }
  text += "\n";
  for (const NamedMetric& metric : metrics) {
    Json& series = json[fmt::format("staged_{}", metric.name)] = Json::array();
    for (const Metrics& stage : stages) series.push_back(stage.*metric.value);
  }
}

std::string folds_text(const CrossValidation& result, const Scorecard& card, const std::string& noun) {
  const Outcomes& outcomes = result.outcomes;
  const Yardstick yardstick{result.metric};
  const Spread spread = spread_of(card.folds, yardstick);
  std::vector<std::string> scores;
  scores.reserve(card.folds.size());
  for (const Scores& fold : card.folds) scores.push_back(score_text(yardstick.of(fold)));
  std::string text = fmt::format("cross-validation, on {} in {} folds of {}\n",
                                 count_text(card.all.rows, "held-out " + noun), card.folds.size(), result.units);
  for (const std::string& note : result.notes) text += line("note", note);
  text += line("mean", fmt::format("{} {}", yardstick.name(), score_text(spread.mean)));
  // A fold that lacks a class scores these without it, so their mean can be far from the score of all rows.
  if (result.metric == Metric::f1 || result.metric == Metric::balanced_accuracy) {
    text += line("together", fmt::format("{} {}, with all folds scored as one", yardstick.name(),
                                         score_text(yardstick.of(card.all))));
  }
  if (result.metric) text += baseline_line(outcomes, card, {yardstick.name(), traits_of(*result.metric).value});
  text += line("folds", list_text(scores)) + line("spread", spread_text(spread));
  text += alarm_lines(outcomes, card.all, noun);
  if (outcomes.task == Task::classify) text += classes_text(outcomes, card, noun);
  return text + groups_text(outcomes, card.groups, yardstick, noun);
}

}  // namespace

Summary evaluation_summary(const Outcomes& outcomes, const std::string& noun, const std::vector<Metrics>* stages) {
  const Scorecard card = scorecard_of(outcomes);
  Json json = scorecard_json(outcomes, card);
  std::string text = line(noun + "s", std::to_string(card.all.rows));
  text += metric_lines(outcomes, card) + alarm_lines(outcomes, card.all, noun);
  if (outcomes.task == Task::classify)
    text += classes_text(outcomes, card, noun) + confusion_text(outcomes, card, noun);
  Yardstick yardstick;
  if (outcomes.task != Task::none) yardstick.metric = metric_for(outcomes.task, std::nullopt);
  text += groups_text(outcomes, card.groups, yardstick, noun);
  if (stages != nullptr) add_stages(outcomes.task, *stages, text, json);
  return {text, dump(json) + "\n"};
}

Summary with_cross_validation(const Summary& summary, const CrossValidation& result, const std::string& noun) {
  const Scorecard card = scorecard_of(result.outcomes);
  const Yardstick yardstick{result.metric};
  const Spread spread = spread_of(card.folds, yardstick);
  Json json = summary.json.empty() ? Json{{"notes", Json::array()}} : Json::parse(summary.json);
  for (const std::string& note : result.notes) json["notes"].push_back(note);
  json["cv_metric"] = yardstick.name();
  for (const Scores& fold : card.folds) json["cv_scores"].push_back(yardstick.of(fold));
  json["cv_mean"] = spread.mean;
  json["cv_std"] = spread.deviation;
  json["cv_held_out"] = scorecard_json(result.outcomes, card);
  return {summary.text + (summary.text.empty() ? "" : "\n") + folds_text(result, card, noun), dump(json) + "\n"};
}

}  // namespace sapwood::report
