// Score against flash, for the candidates of a budget search.
#include <fmt/format.h>

#include <algorithm>

#include "host/report/page/chart.hpp"
#include "host/report/page/sections.hpp"

namespace sapwood::report {
namespace {

using Candidates = std::vector<const Candidate*>;

/// Higher is better.
double merit_of(const BudgetRecord& record, double score) { return is_a_loss(record.metric) ? -score : score; }

Point point_of(const Candidate& candidate) { return {static_cast<double>(candidate.flash_bytes), candidate.score}; }

/// Those that no smaller one matches, by rising size.
Candidates frontier_of(const BudgetRecord& record) {
  Candidates all;
  for (const Candidate& candidate : record.candidates) all.push_back(&candidate);
  std::ranges::stable_sort(
      all, {}, [&](const Candidate* one) { return std::pair(one->flash_bytes, -merit_of(record, one->score)); });
  Candidates frontier;
  for (const Candidate* candidate : all) {
    if (frontier.empty() || merit_of(record, candidate->score) > merit_of(record, frontier.back()->score)) {
      frontier.push_back(candidate);
    }
  }
  return frontier;
}

/// The worst tenth is left off the axis, or it would squeeze the contenders into a line.
Axis score_axis(const BudgetRecord& record) {
  std::vector<double> scores;
  scores.reserve(record.candidates.size());
  for (const Candidate& candidate : record.candidates) scores.push_back(candidate.score);
  std::ranges::sort(scores, {}, [&](double score) { return merit_of(record, score); });
  const auto [low, high] =
      std::minmax({scores[scores.size() / 10], record.candidates[record.chosen].score, scores.back()});
  return linear_axis(fmt::format("{} in validation", title_of(record.metric)), low, high,
                     is_a_share(record.metric) ? Unit::share : Unit::plain);
}

/// Only the worse end can leave a score out: the better one may miss the best by its rounding.
bool is_drawn(const BudgetRecord& record, const Axis& axis, const Candidate& candidate) {
  return is_a_loss(record.metric) ? candidate.score <= axis.high : candidate.score >= axis.low;
}

std::string tooltip(const BudgetRecord& record, const Candidate& candidate) {
  return fmt::format("{} in {}: {}, {}, {}", metric_text(record.metric, candidate.score), bytes(candidate.flash_bytes),
                     name_of(candidate.kind), counted(candidate.trees, "tree"), candidate.method);
}

View plot(const BudgetRecord& record, const Candidates& frontier, const Axis& scores) {
  const auto budget = static_cast<double>(record.budget.flash_bytes);
  double least = budget;
  double most = budget;
  for (const Candidate& candidate : record.candidates) {
    if (!is_drawn(record, scores, candidate)) continue;
    least = std::min(least, point_of(candidate).x);
    most = std::max(most, point_of(candidate).x);
  }
  Chart chart(size_axis("Flash", least, most), scores);
  chart.limit(budget, "budget " + bytes(record.budget.flash_bytes));
  std::vector<Point> steps;
  for (const Candidate* candidate : frontier) {
    if (!is_drawn(record, scores, *candidate)) continue;
    if (!steps.empty()) steps.push_back({point_of(*candidate).x, steps.back().y});
    steps.push_back(point_of(*candidate));
  }
  chart.line(steps, "guide");
  for (const Candidate& candidate : record.candidates) {
    if (is_drawn(record, scores, candidate))
      chart.dot(point_of(candidate), name_of(candidate.kind), tooltip(record, candidate));
  }
  const Candidate& chosen = record.candidates[record.chosen];
  chart.dot(point_of(chosen), fmt::format("{} chosen", name_of(chosen.kind)), tooltip(record, chosen));
  chart.label(point_of(chosen), "chosen: " + metric_text(record.metric, chosen.score));
  return chart.view("Each candidate's score against its flash");
}

/// The best at about an eighth, a quarter and a half of the budget, the chosen one, and the best of all. The limits
/// are in sevenths, as a candidate that was aimed at a size may land a little over it.
List alternatives(const BudgetRecord& record, const Candidates& frontier) {
  const Candidate* chosen = &record.candidates[record.chosen];
  Candidates listed = {chosen};
  const std::size_t budget = record.budget.flash_bytes;
  for (const std::size_t limit : {budget / 7, budget / 7 * 2, budget / 7 * 4, SIZE_MAX}) {
    const auto beyond = std::ranges::upper_bound(frontier, limit, {}, &Candidate::flash_bytes);
    if (beyond != frontier.begin() && std::ranges::count(listed, beyond[-1]) == 0) listed.push_back(beyond[-1]);
  }
  std::ranges::stable_sort(listed, {}, &Candidate::flash_bytes);
  List rows;
  for (const Candidate* one : listed) {
    rows.emplace_back(View{{"flash", bytes(one->flash_bytes)},
                           {"score", metric_text(record.metric, one->score)},
                           {"n_trees", number(one->trees)},
                           {"n_splits", number(one->splits)},
                           {"kind", name_of(one->kind)},
                           {"method", name(one->method, 300)},
                           {"chosen", one == chosen},
                           {"over_budget", one != chosen && one->flash_bytes > budget}});
  }
  return rows;
}

}  // namespace

View tradeoff_section(const BudgetRecord& record) {
  const Candidates frontier = frontier_of(record);
  const Axis scores = score_axis(record);
  List kinds;
  for (const KindTraits& traits : kind_traits) {
    if (std::ranges::count(record.candidates, traits.kind, &Candidate::kind) != 0) kinds.emplace_back(traits.name);
  }
  const auto hidden =
      std::ranges::count_if(record.candidates, [&](const auto& one) { return !is_drawn(record, scores, one); });
  return {{"metric", title_of(record.metric)},
          {"score", metric_text(record.metric, record.candidates[record.chosen].score)},
          {"validation", record.validation},
          {"lower_is_better", is_a_loss(record.metric)},
          {"n_candidates", counted(record.candidates.size(), "candidate")},
          {"chart", plot(record, frontier, scores)},
          {"kinds", kinds},
          {"n_hidden", only_if(hidden != 0, std::to_string(hidden))},
          {"alternatives", alternatives(record, frontier)}};
}

}  // namespace sapwood::report
