#include "host/report/text/class_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/report/text/columns.hpp"
#include "host/report/text/scores.hpp"

namespace sapwood::report {
namespace {

/// The characters of a matrix, without its labels, beyond which a terminal would wrap it.
constexpr std::size_t widest_matrix = 120;
/// The same, where the columns are headed by labels rather than numbers.
constexpr std::size_t widest_matrix_with_labels = 80;
/// The matrix of more classes would take more than a million numbers, nearly all 0.
constexpr std::size_t most_classes_in_json_matrix = 1000;

std::string label_of(const Outcomes& outcomes, std::size_t number) {
  return number < outcomes.classes.size() ? outcomes.classes[number] : "(labels that the model lacks)";
}

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }
std::string ratio_text(double part, double whole) { return whole > 0 ? percent(part / whole) : "-"; }

std::string cell_text(const ConfusionCell& cell) {
  return cell.rows >= 100 ? fmt::format("{:.0f}", cell.rows) : fmt::format("{:.3g}", cell.rows);
}

std::vector<ConfusionCell> commonest_mistakes(const Scorecard& card) {
  std::vector<ConfusionCell> mistakes = card.confusion;
  std::erase_if(mistakes, [](const ConfusionCell& cell) { return cell.actual == cell.predicted; });
  std::ranges::stable_sort(mistakes, std::greater(), &ConfusionCell::rows);
  return mistakes;
}

/// With `numbered`, the classes' numbers head the columns and start the lines.
std::string matrix_text(const Outcomes& outcomes, const Scorecard& card, bool numbered) {
  const std::size_t columns = outcomes.classes.size();
  std::vector<TextRow> rows(1 + card.classes.size(), TextRow(columns + 1, "."));
  rows[0].back() = "";
  for (std::size_t k = 0; k < columns; ++k) rows[0][k] = numbered ? std::to_string(k) : outcomes.classes[k];
  for (std::size_t k = 0; k < card.classes.size(); ++k) rows[1 + k].back() = label_of(outcomes, k);
  for (const ConfusionCell& cell : card.confusion) rows[1 + cell.actual][cell.predicted] = cell_text(cell);
  if (!numbered) return table_text(rows);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    rows[at].insert(rows[at].begin(), at == 0 || at > columns ? "" : fmt::format("{}:", at - 1));
  }
  return table_text(rows);
}

/// Empty if it is too wide.
std::string fitting_matrix(const Outcomes& outcomes, const Scorecard& card) {
  if (card.classes.size() > most_table_lines) return "";
  const auto is_plain = [](const std::string& label) {
    return std::ranges::all_of(label, [](char c) { return c >= ' ' && c <= '~'; });
  };
  const std::string numbered = matrix_text(outcomes, card, true);
  const std::size_t width = numbered.find('\n');
  if (std::ranges::all_of(outcomes.classes, is_plain)) {
    const std::string labelled = matrix_text(outcomes, card, false);
    if (labelled.find('\n') <= std::clamp(width, widest_matrix_with_labels, widest_matrix)) return labelled;
  }
  return width <= widest_matrix ? numbered : "";
}

std::string mistakes_text(const Outcomes& outcomes, const Scorecard& card, const std::string& noun) {
  std::vector<ConfusionCell> mistakes = commonest_mistakes(card);
  if (mistakes.empty()) return fmt::format("\nconfusion: none; every {} has its own label\n", noun);
  const std::size_t all = mistakes.size();
  mistakes.resize(std::min(all, worst_table_lines));
  std::vector<TextRow> rows = {{outcomes.weights.empty() ? noun + "s" : "weight", "actual -> predicted"}};
  for (const ConfusionCell& cell : mistakes) {
    rows.push_back({cell_text(cell), label_of(outcomes, cell.actual) + " -> " + label_of(outcomes, cell.predicted)});
  }
  return fmt::format("\nconfusion: the commonest {} of {} kinds of mistake\n{}", mistakes.size(), all,
                     table_text(rows));
}

}  // namespace

std::string classes_text(const Outcomes& outcomes, const Scorecard& card, const std::string& noun) {
  std::vector<std::size_t> shown(card.classes.size());
  std::iota(shown.begin(), shown.end(), std::size_t{0});
  std::string heading = "\n";
  if (shown.size() > most_table_lines) {
    std::ranges::stable_sort(shown, {}, [&](std::size_t k) { return card.classes[k].weights.f1(); });
    shown.resize(worst_table_lines);
    heading += fmt::format("the {} of {} classes with the lowest F1\n", shown.size(), outcomes.classes.size());
  }
  std::vector<TextRow> rows = {{noun + "s", "recall", "precision", "f1", "class"}};
  for (const std::size_t k : shown) {
    const ClassWeights& weights = card.classes[k].weights;
    rows.push_back({std::to_string(card.classes[k].rows), ratio_text(weights.right, weights.actual),
                    ratio_text(weights.right, weights.predicted),
                    ratio_text(2 * weights.right, weights.actual + weights.predicted), label_of(outcomes, k)});
  }
  return heading + table_text(rows);
}

std::string confusion_text(const Outcomes& outcomes, const Scorecard& card, const std::string& noun) {
  const std::string matrix = fitting_matrix(outcomes, card);
  if (matrix.empty()) return mistakes_text(outcomes, card, noun);
  return fmt::format("\nconfusion{}: a line for each actual class, a column for each predicted one\n{}",
                     outcomes.weights.empty() ? "" : ", by weight", matrix);
}

Json classes_json(const Outcomes& outcomes, const Scorecard& card) {
  const auto label = [&](std::size_t k) { return k < outcomes.classes.size() ? Json(outcomes.classes[k]) : Json(); };
  const auto amount = [&](double weight) {
    return outcomes.weights.empty() ? Json(static_cast<std::uint32_t>(weight)) : Json(weight);
  };
  const std::size_t count = card.classes.size();
  Json per_class = Json::array();
  for (std::size_t k = 0; k < count; ++k) {
    const ClassWeights& weights = card.classes[k].weights;
    per_class.push_back({{"label", label(k)},
                         {"rows", card.classes[k].rows},
                         {"recall", ratio(weights.right, weights.actual)},
                         {"precision", ratio(weights.right, weights.predicted)},
                         {"f1", weights.f1()}});
  }
  Json matrix;
  if (count <= most_classes_in_json_matrix) {
    matrix = Json::array_t(count, Json::array_t(count, amount(0)));
    for (const ConfusionCell& cell : card.confusion) matrix[cell.actual][cell.predicted] = amount(cell.weight);
  }
  Json mistakes = Json::array();
  for (const ConfusionCell& cell : commonest_mistakes(card)) {
    mistakes.push_back(
        {{"actual", label(cell.actual)}, {"predicted", label(cell.predicted)}, {"rows", amount(cell.weight)}});
  }
  return {{"per_class", std::move(per_class)}, {"confusion", std::move(matrix)}, {"mistakes", std::move(mistakes)}};
}

}  // namespace sapwood::report
