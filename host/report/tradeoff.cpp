// Score against flash, for the candidates of a budget search.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "host/report/chart.hpp"
#include "host/report/sections.hpp"

namespace sapwood::cli::report {
namespace {

using Candidates = std::vector<const Candidate*>;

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

Html tooltip(const Candidate& candidate, Task task) {
  return fmt::format("{} in {}: {}, {}, {}", score_text(task, candidate.score), bytes(candidate.flash_bytes),
                     name_of(candidate.kind), counted(candidate.trees, "tree"), escaped(candidate.method));
}

Html plot(const BudgetRecord& record, const Candidates& frontier, Task task) {
  const Axis scores = score_axis(record, task);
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

  Html legend;
  for (const Kind kind : all_kinds) {
    if (std::ranges::count(record.candidates, kind, &Candidate::kind) == 0) continue;
    legend += fmt::format(R"(<span><i class="{0}"></i>{0}</span>)", name_of(kind));
  }
  const auto below = std::ranges::count_if(record.candidates, [&](const auto& one) { return one.score < scores.low; });
  if (below != 0) legend += fmt::format("<span>{} more below the axis</span>", below);
  return fmt::format(R"(<div class="tall">{}</div><p class="legend">{}</p>)",
                     chart.figure("Each candidate's score against its flash"), legend);
}

/// The best at about an eighth, a quarter and a half of the budget, the chosen one, and the best of all. The limits
/// are in sevenths, as a candidate that was aimed at a size may land a little over it.
Html alternatives(const BudgetRecord& record, const Candidates& frontier, Task task) {
  const Candidate* chosen = &record.candidates[record.chosen];
  Candidates listed = {chosen};
  const std::size_t budget = record.budget.flash_bytes;
  for (const std::size_t limit : {budget / 7, budget / 7 * 2, budget / 7 * 4, SIZE_MAX}) {
    const auto beyond = std::ranges::upper_bound(frontier, limit, {}, &Candidate::flash_bytes);
    if (beyond != frontier.begin() && std::ranges::count(listed, beyond[-1]) == 0) listed.push_back(beyond[-1]);
  }
  std::ranges::stable_sort(listed, {}, &Candidate::flash_bytes);
  Html rows;
  for (const Candidate* one : listed) {
    const char* remark = one == chosen ? "(chosen)" : one->flash_bytes > budget ? "(over budget)" : "";
    rows += fmt::format(
        R"(<tr class="{}"><td>{}<td>{}<td>{}<td>{}<td class="text">{} <b>{}</b> <small class="wide">{}</small>)",
        one == chosen ? "picked" : "", bytes(one->flash_bytes), score_text(task, one->score), number(one->trees),
        number(one->splits), name_of(one->kind), remark, name(one->method, 300));
  }
  return table("", fmt::format(R"(<th>Flash<th>{}<th>Trees<th>Splits<th class="text">Method)", score_name(record)),
               rows);
}

}  // namespace

Html score_name(const BudgetRecord& record) {
  if (record.metric == "r2") return "R²";
  if (record.metric == "d2") return "D²";
  Html text = escaped(record.metric);
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

Html tradeoff_section(const BudgetRecord& record, Task task) {
  const Candidates frontier = frontier_of(record);
  return section("tradeoff", fmt::format("{} against flash", score_name(record)),
                 fmt::format("The search scored {}. The line joins the best for their size. The chosen one was then "
                             "trained again on all training rows.",
                             counted(record.candidates.size(), "candidate")),
                 plot(record, frontier, task) + alternatives(record, frontier, task));
}

}  // namespace sapwood::cli::report
