#include "host/model/scorecard.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace sapwood {
namespace {

using RowNumbers = std::vector<std::uint32_t>;

RowNumbers rows_between(std::uint32_t first, std::uint32_t end) {
  RowNumbers rows(end - first);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

class Scorer {
 public:
  explicit Scorer(const Outcomes& outcomes) : outcomes_(outcomes), truth_(outcomes.truth()) {}

  [[nodiscard]] const Truth& truth() const { return truth_; }

  [[nodiscard]] Tally tally(const RowNumbers& rows) const {
    Tally result(truth_);
    for (const std::uint32_t row : rows) {
      if (outcomes_.task == Task::none) result.add_label(row, outcomes_.labels[row]);
      if (outcomes_.task == Task::classify) result.add_class(row, outcomes_.labels[row], outcomes_.probabilities[row]);
      for (std::uint32_t k = 0; k < truth_.spreads().size(); ++k) {
        result.add_value(row, k, outcomes_.values[std::size_t{row} * outcomes_.n_targets + k]);
      }
    }
    return result;
  }

  [[nodiscard]] std::vector<SweepPoint> sweep(const RowNumbers& rows, std::uint32_t normal) const {
    const float sign = normal == outcomes_.normal.value_or(0) ? 1 : -1;
    std::vector<ScoredRow> scored;
    scored.reserve(rows.size());
    for (const std::uint32_t row : rows) {
      scored.push_back({sign * outcomes_.alarm_scores[row], truth_.label(row) != normal, truth_.weight(row)});
    }
    return sweep_thresholds(std::move(scored));
  }

  [[nodiscard]] Scores scores(const RowNumbers& rows, std::optional<std::uint32_t> positive) const {
    Scores result;
    result.rows = static_cast<std::uint32_t>(rows.size());
    result.metrics = tally(rows).metrics(positive);
    if (outcomes_.normal) {
      result.found = count_alarms(rows, false);
      result.false_alarms = count_alarms(rows, true);
    }
    if (!outcomes_.normal && !positive) return result;
    const std::vector<SweepPoint> points = sweep(rows, outcomes_.normal ? *outcomes_.normal : 1 - *positive);
    if (!points.empty() && points.back().positives > 0 && points.back().negatives > 0) {
      result.auc = area_under_roc(points);
    }
    return result;
  }

 private:
  [[nodiscard]] AlarmCount count_alarms(const RowNumbers& rows, bool among_normal) const {
    AlarmCount count;
    double total = 0;
    double alarms = 0;
    for (const std::uint32_t row : rows) {
      if ((truth_.label(row) == outcomes_.normal) != among_normal) continue;
      ++count.rows;
      total += truth_.weight(row);
      if (outcomes_.labels[row] == outcomes_.normal) continue;
      ++count.alarms;
      alarms += truth_.weight(row);
    }
    if (total > 0) count.share = alarms / total;
    return count;
  }

  const Outcomes& outcomes_;
  Truth truth_;
};

void score_classes(const Outcomes& outcomes, const Truth& truth, const Tally& tally, Scorecard& card) {
  for (const ClassWeights& own : tally.classes()) card.classes.push_back({0, own});
  std::map<std::pair<std::uint32_t, std::uint32_t>, double> cells;
  for (std::uint32_t row = 0; row < truth.rows(); ++row) {
    ++card.classes[truth.label(row)].rows;
    if (truth.weight(row) > 0) cells[{truth.label(row), outcomes.labels[row]}] += truth.weight(row);
  }
  if (card.classes.back().rows == 0) card.classes.pop_back();
  const ScaledWeights weights(outcomes.truth().weights);
  const double mean = truth.total_weight() / truth.rows();
  for (const auto& [place, sum] : cells) {
    card.confusion.push_back({place.first, place.second, weights.unscaled(sum), sum / mean});
  }
}

void score_groups(const Groups& groups, const Scorer& scorer, Scorecard& card) {
  std::vector<RowNumbers> members(groups.names.size());
  for (std::uint32_t row = 0; row < groups.numbers.size(); ++row) members.at(groups.numbers[row]).push_back(row);
  for (std::size_t group = 0; group < members.size(); ++group) {
    if (std::ranges::none_of(members[group], [&](std::uint32_t row) { return scorer.truth().weight(row) > 0; }))
      continue;
    card.groups.push_back(scorer.scores(members[group], card.positive));
    card.groups.back().name = groups.names[group];
  }
}

}  // namespace

Scorecard scorecard_of(const Outcomes& outcomes) {
  const Scorer scorer(outcomes);
  const RowNumbers all = rows_between(0, outcomes.rows());
  Scorecard card;
  card.positive = positive_class(outcomes.classes, outcomes.truth(), outcomes.normal);
  card.all = scorer.scores(all, card.positive);
  card.baseline = baseline_of(outcomes.truth(), card.positive);
  if (outcomes.task == Task::classify) score_classes(outcomes, scorer.truth(), scorer.tally(all), card);
  score_groups(outcomes.groups, scorer, card);
  if (outcomes.fold_ends.size() == 1) return card;
  std::uint32_t first = 0;
  for (const std::uint32_t end : outcomes.fold_ends) {
    card.folds.push_back(scorer.scores(rows_between(first, end), card.positive));
    first = end;
  }
  return card;
}

std::vector<SweepPoint> sweep_alarms(const Outcomes& outcomes, std::uint32_t normal) {
  return Scorer(outcomes).sweep(rows_between(0, outcomes.rows()), normal);
}

}  // namespace sapwood
