// A classifier's confusion matrix, with each class's recall and precision.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/report/page/sections.hpp"

namespace sapwood::report {
namespace {

constexpr std::size_t most_classes = 30;

/// The classes that get a row and a column: all, or those in the most mistakes.
std::vector<std::size_t> classes_shown(const TestSet& test_set, const std::vector<std::uint32_t>& labels,
                                       std::size_t count) {
  std::vector<double> mistakes(count + 1);
  for (std::uint32_t row = 0; row < test_set.rows(); ++row) {
    const auto actual = test_set.data.targets.at<std::size_t>(row);
    const std::size_t predicted = labels[row];
    if (actual == predicted) continue;
    mistakes[actual] += test_set.weight(row);
    mistakes[predicted] += test_set.weight(row);
  }
  std::vector<std::size_t> shown(count);
  std::iota(shown.begin(), shown.end(), 0);
  std::ranges::stable_sort(shown, {}, [&](std::size_t label) { return -mistakes[label]; });
  shown.resize(std::min(count, most_classes));
  std::ranges::sort(shown);
  return shown;
}

/// Weights by actual and predicted class. A last row and column take the classes not shown, and unknown labels.
class Confusion {
 public:
  Confusion(const Outcomes& outcomes, const TestSet& test_set) : weights_(test_set.weights) {
    const std::vector<std::string>& classes = outcomes.classes;
    const std::vector<std::uint32_t>& labels = outcomes.labels;
    const std::vector<std::size_t> shown = classes_shown(test_set, labels, classes.size());
    rest_ = shown.size();
    std::vector<std::size_t> places(classes.size() + 1, rest_);
    for (const std::size_t label : shown) {
      places[label] = names_.size();
      names_.push_back(classes[label]);
    }
    names_.emplace_back(rest_ < classes.size() ? "(others)" : "(unknown)");
    cells_.assign(rest_ + 1, std::vector<double>(rest_ + 1));
    actual_ = predicted_ = cells_[0];
    for (std::uint32_t row = 0; row < test_set.rows(); ++row) {
      const std::size_t actual = places[test_set.data.targets.at<std::size_t>(row)];
      const std::size_t predicted = places[labels[row]];
      cells_[actual][predicted] += test_set.weight(row);
      actual_[actual] += test_set.weight(row);
      predicted_[predicted] += test_set.weight(row);
    }
  }

  [[nodiscard]] View matrix() const {
    List columns;
    std::size_t longest = 0;
    for (std::size_t column = 0; column < rest_ + (predicted_[rest_] > 0 ? 1 : 0); ++column) {
      columns.emplace_back(name(names_[column], 24));
      longest = std::max(longest, names_[column].size());
    }
    List rows;
    for (std::size_t row = 0; row < rest_ + (actual_[rest_] > 0 ? 1 : 0); ++row) {
      List cells;
      for (std::size_t column = 0; column < columns.size(); ++column) cells.emplace_back(cell(row, column));
      rows.emplace_back(View{{"actual", name(names_[row], 32)},
                             {"cells", cells},
                             {"recall", rate(row, actual_)},
                             {"precision", rate(row, predicted_)}});
    }
    return {{"columns", columns},
            {"rows", rows},
            {"dense", columns.size() > 10},
            {"long_names", longest > 3},
            {"mistake", commonest_mistake()}};
  }

 private:
  [[nodiscard]] Value commonest_mistake() const {
    std::pair<std::size_t, std::size_t> worst;
    double most = 0;
    for (std::size_t row = 0; row < rest_; ++row) {
      for (std::size_t column = 0; column < rest_; ++column) {
        if (row == column || cells_[row][column] <= most) continue;
        most = cells_[row][column];
        worst = {row, column};
      }
    }
    if (most == 0) return false;
    return View{{"share", percent(most / actual_[worst.first])},
                {"actual", name(names_[worst.first])},
                {"predicted", name(names_[worst.second])}};
  }

  [[nodiscard]] View cell(std::size_t row, std::size_t column) const {
    const double weight = cells_[row][column];
    if (weight == 0) return {{"count", false}};
    const double share = weight / actual_[row];
    const char* style = row != column ? "wrong" : row != rest_ ? "right" : "";
    const double sum = weights_.unscaled(weight);
    return {{"count", std::isinf(sum) ? "over 1e308" : number(sum, 3)},
            {"style", style},
            {"share", fmt::format("{:.2f}", share)},
            {"percent", percent(share)}};
  }

  [[nodiscard]] std::string rate(std::size_t label, const std::vector<double>& totals) const {
    return label != rest_ && totals[label] > 0 ? percent(cells_[label][label] / totals[label]) : "–";
  }

  ScaledWeights weights_;
  std::size_t rest_ = 0;
  std::vector<std::string> names_;
  std::vector<std::vector<double>> cells_;
  std::vector<double> actual_;
  std::vector<double> predicted_;
};

}  // namespace

View confusion_section(const Outcomes& outcomes, const TestSet& test_set) {
  const auto classes = static_cast<std::uint32_t>(outcomes.classes.size());
  View view = Confusion(outcomes, test_set).matrix();
  view.insert({{"weighted", test_set.is_weighted()},
               {"out_of", only_if(classes > most_classes, number(classes))},
               {"n_shown", number(most_classes)}});
  return view;
}

}  // namespace sapwood::report
