// Score against flash, for the candidates of a budget search.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "host/report/page/chart.hpp"
#include "host/report/page/sections.hpp"

namespace sapwood::report {
namespace {

using Candidates = std::vector<const Candidate*>;

std::string score_text(Task task, double score) { return task == Task::classify ? percent(score) : number(score); }

/// What the search ranked its candidates by, such as "Accuracy".
std::string score_name(const BudgetRecord& record) {
  if (record.metric == "r2") return "R²";
  if (record.metric == "d2") return "D²";
  std::string text = record.metric;
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

Point point_of(const Candidate& candidate) { return {static_cast<double>(candidate.flash_bytes), candidate.score}; }

/// Those that no smaller one matches, by rising size.
Candidates frontier_of(const BudgetRecord& record) {
  Candidates all;
  for (const Candidate& candidate : record.candidates) all.push_back(&candidate);
  std::ranges::stable_sort(all, {}, [](const Candidate* one) { return std::pair(one->flash_bytes, -one->score); });
  Candidates frontier;
  for (const Candidate* candidate : all) {
    if (frontier.empty() || candidate->score > frontier.back()->score) frontier.push_back(candidate);
  }
  return frontier;
}

/// The worst tenth is left below the axis, or it would squeeze the contenders into a line.
Axis score_axis(const BudgetRecord& record, Task task) {
  std::vector<double> scores;
  for (const Candidate& candidate : record.candidates) scores.push_back(candidate.score);
  std::ranges::sort(scores);
  const double low = std::min(scores[scores.size() / 10], record.candidates[record.chosen].score);
  return linear_axis(fmt::format("{} on the validation rows", score_name(record)), low, scores.back(),
                     task == Task::classify ? Unit::share : Unit::plain);
}

std::string tooltip(const Candidate& candidate, Task task) {
  return fmt::format("{} in {}: {}, {}, {}", score_text(task, candidate.score), bytes(candidate.flash_bytes),
                     name_of(candidate.kind), counted(candidate.trees, "tree"), candidate.method);
}

View plot(const BudgetRecord& record, const Candidates& frontier, const Axis& scores, Task task) {
  const auto budget = static_cast<double>(record.budget.flash_bytes);
  double least = budget;
  double most = budget;
  for (const Candidate& candidate : record.candidates) {
    if (candidate.score < scores.low) continue;
    least = std::min(least, point_of(candidate).x);
    most = std::max(most, point_of(candidate).x);
  }
  Chart chart(size_axis("Flash", least, most), scores);
  chart.limit(budget, "budget " + bytes(record.budget.flash_bytes));
  std::vector<Point> steps;
  for (const Candidate* candidate : frontier) {
    if (candidate->score < scores.low) continue;
    if (!steps.empty()) steps.push_back({point_of(*candidate).x, steps.back().y});
    steps.push_back(point_of(*candidate));
  }
  chart.line(steps, "guide");
  for (const Candidate& candidate : record.candidates) {
    if (candidate.score >= scores.low)
      chart.dot(point_of(candidate), name_of(candidate.kind), tooltip(candidate, task));
  }
  const Candidate& chosen = record.candidates[record.chosen];
  chart.dot(point_of(chosen), fmt::format("{} chosen", name_of(chosen.kind)), tooltip(chosen, task));
  chart.label(point_of(chosen), "chosen: " + score_text(task, chosen.score));
  return chart.view("Each candidate's score against its flash");
}

/// The best at about an eighth, a quarter and a half of the budget, the chosen one, and the best of all. The limits
/// are in sevenths, as a candidate that was aimed at a size may land a little over it.
List alternatives(const BudgetRecord& record, const Candidates& frontier, Task task) {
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
                           {"score", score_text(task, one->score)},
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

View tradeoff_section(const BudgetRecord& record, Task task) {
  const Candidates frontier = frontier_of(record);
  const Axis scores = score_axis(record, task);
  List kinds;
  for (const KindTraits& traits : kind_traits) {
    if (std::ranges::count(record.candidates, traits.kind, &Candidate::kind) != 0) kinds.emplace_back(traits.name);
  }
  const auto below = std::ranges::count_if(record.candidates, [&](const auto& one) { return one.score < scores.low; });
  return {{"metric", score_name(record)},
          {"score", score_text(task, record.candidates[record.chosen].score)},
          {"validation", record.validation},
          {"n_candidates", counted(record.candidates.size(), "candidate")},
          {"chart", plot(record, frontier, scores, task)},
          {"kinds", kinds},
          {"n_below", only_if(below != 0, std::to_string(below))},
          {"alternatives", alternatives(record, frontier, task)}};
}

}  // namespace sapwood::report
