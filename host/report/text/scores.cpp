#include "host/report/text/scores.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace sapwood::report {

std::string percent(double share) {
  if (share <= 0) return "0%";
  if (share >= 1) return "100%";
  if (share < 0.001) return fmt::format("{:.2g}%", 100 * share);
  int places = share < 0.01 ? 2 : 1;
  while (places < 12 && fmt::format("{:.{}f}", 100 * share, places).starts_with("100")) ++places;
  return fmt::format("{:.{}f}%", 100 * share, places);
}

std::string score_text(double score) {
  const double size = std::abs(score);
  if (size >= 100) return fmt::format("{:.6g}", score);
  if (size != 0 && size < 0.001) return fmt::format("{:.3g}", score);
  int places = 4;
  while (score < 1 && fmt::format("{:.{}f}", score, places).starts_with('1')) ++places;
  return fmt::format("{:.{}f}", score, places);
}

bool is_a_loss(std::string_view metric) { return metric.ends_with("log_loss") || metric.ends_with("mae"); }

bool is_a_share(std::string_view metric) {
  return metric.ends_with("accuracy") || metric.starts_with("recall") || metric == "false_alarms";
}

std::string title_of(std::string_view metric) {
  if (metric == "r2") return "R²";
  if (metric == "d2") return "D²";
  if (metric == "mae") return "Mean absolute error";
  std::string text(metric);
  std::ranges::replace(text, '_', ' ');
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

std::string baseline_text(std::string_view metric, double score, std::string_view label) {
  if (metric == "recall") return fmt::format("raising alarms at random at the allowed rate finds {}", percent(score));
  if (is_a_share(metric)) return fmt::format("always saying {} gets {}", label, percent(score));
  std::string answer = fmt::format("saying {}", label);
  if (label.empty()) answer = metric == "d2" ? "giving one value" : "saying the mean";
  if (metric.ends_with("log_loss")) answer = "giving the classes' shares as probabilities";
  return fmt::format("always {} gets {} {}", answer, metric, score_text(score));
}

}  // namespace sapwood::report
