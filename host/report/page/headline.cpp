// The scores at the top of the page, each with what it must be compared with.
#include <fmt/format.h>

#include "host/report/page/sections.hpp"

namespace sapwood::report {
namespace {

/// Its remark is `before`, a user's text, and `after`.
View tile(const std::string& title, const std::string& figure, const std::string& before, const std::string& text = "",
          const std::string& after = "") {
  return {{"tile_title", title},
          {"figure", figure},
          {"before", before},
          {"text", only_if(!text.empty(), name(text, 32))},
          {"after", after}};
}

void add_alarm_tiles(const Outcomes& outcomes, const Scores& scores, const std::string& noun, List& tiles) {
  const auto add = [&](const char* title, const AlarmCount& count, const char* which) {
    if (!count.share) return;
    const std::string counts = fmt::format("{} of {} {} ", number(count.alarms), counted(count.rows, noun), which);
    tiles.emplace_back(tile(title, percent(*count.share), counts, outcomes.classes[*outcomes.normal]));
  };
  add("Found", scores.found, "other than");
  add("False alarms", scores.false_alarms, "of");
}

}  // namespace

List validation_tiles(const BudgetRecord& record, bool with_baseline) {
  const std::string score = metric_text(record.metric, record.candidates[record.chosen].score);
  List tiles = {tile(title_of(record.metric) + ", validation", score, record.validation)};
  if (!with_baseline || !record.baseline) return tiles;
  const bool says_class = !record.baseline_class.empty() && !is_a_loss(record.metric);
  const char* otherwise = record.metric == "recall" ? "by raising alarms at random" : "by always giving one answer";
  tiles.emplace_back(tile("Baseline", metric_text(record.metric, *record.baseline),
                          says_class ? "by always saying " : otherwise, says_class ? record.baseline_class : ""));
  return tiles;
}

List score_tiles(const Outcomes& outcomes, const Scorecard& card, const TestSet& test_set, const std::string& noun) {
  const Metrics& metrics = card.all.metrics;
  const std::string rows = "on " + counted(card.all.rows, (test_set.is_weighted() ? "weighted " : "") + noun) + " of ";
  const std::string file = base_name(test_set.name);
  if (outcomes.task == Task::regress) {
    const char* of_outputs = outcomes.n_targets > 1 ? "; mean of the outputs" : "";
    return {tile("R²", metric_text("r2", metrics.r2), rows, file, of_outputs),
            tile("RMSE", number(metrics.rmse), "the root of the mean squared error"),
            tile("Baseline RMSE", number(card.baseline.metrics.rmse), "by always saying the mean, whose R² is 0")};
  }
  List tiles;
  if (outcomes.task == Task::classify) {
    tiles = List{tile("Accuracy", percent(metrics.accuracy), rows, file, "; log loss " + number(metrics.log_loss)),
                 tile("Baseline", percent(card.baseline.metrics.accuracy), "by always saying ",
                      outcomes.classes[card.baseline.label])};
    if (!outcomes.normal) {
      tiles.emplace_back(tile("Balanced accuracy", percent(metrics.balanced_accuracy), "every class counts alike"));
    }
  } else if (card.all.auc) {
    tiles = List{tile("AUC", metric_text("auc", *card.all.auc), rows, file),
                 tile("Baseline", "0.5", "the AUC of guessing")};
  }
  add_alarm_tiles(outcomes, card.all, noun, tiles);
  return tiles;
}

}  // namespace sapwood::report
