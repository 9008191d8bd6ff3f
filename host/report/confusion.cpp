// A classifier's confusion matrix, with each class's recall and precision.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/report/sections.hpp"

namespace sapwood::cli::report {
namespace {

constexpr std::size_t most_classes = 30;

/// The classes that get a row and a column: all, or those in the most mistakes.
std::vector<std::size_t> classes_shown(const Trial& trial, const std::vector<std::int32_t>& labels, std::size_t count) {
  std::vector<double> mistakes(count + 1);
  for (std::uint32_t row = 0; row < trial.rows(); ++row) {
    const auto actual = trial.data.targets.at<std::size_t>(row);
    const auto predicted = static_cast<std::size_t>(labels[row]);
    if (actual == predicted) continue;
    mistakes[actual] += trial.weight(row);
    mistakes[predicted] += trial.weight(row);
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
  Confusion(const ModelFile& file, const Trial& trial) : weights_(trial.weights) {
    const std::vector<std::string>& classes = file.description().classes;
    std::vector<std::int32_t> labels(trial.rows());
    predict(file.model(), trial.data.features, {.labels = labels.data()}, trial.options);
    const std::vector<std::size_t> shown = classes_shown(trial, labels, classes.size());
    rest_ = shown.size();
    std::vector<std::size_t> places(classes.size() + 1, rest_);
    for (const std::size_t label : shown) {
      places[label] = names_.size();
      names_.push_back(classes[label]);
    }
    names_.emplace_back(rest_ < classes.size() ? "(others)" : "(unknown)");
    cells_.assign(rest_ + 1, std::vector<double>(rest_ + 1));
    actual_ = predicted_ = cells_[0];
    for (std::uint32_t row = 0; row < trial.rows(); ++row) {
      const std::size_t actual = places[trial.data.targets.at<std::size_t>(row)];
      const std::size_t predicted = places[static_cast<std::size_t>(labels[row])];
      cells_[actual][predicted] += trial.weight(row);
      actual_[actual] += trial.weight(row);
      predicted_[predicted] += trial.weight(row);
    }
  }

  [[nodiscard]] Html matrix() const {
    const std::size_t columns = rest_ + (predicted_[rest_] > 0 ? 1 : 0);
    Html head = "<th>Predicted&nbsp;→<br>Actual&nbsp;↓";
    std::size_t longest = 0;
    for (std::size_t column = 0; column < columns; ++column) {
      head += "<th scope=\"col\">" + name(names_[column], 24);
      longest = std::max(longest, names_[column].size());
    }
    Html rows;
    for (std::size_t row = 0; row < rest_ + (actual_[rest_] > 0 ? 1 : 0); ++row) {
      rows += "<tr><th scope=\"row\">" + name(names_[row], 32);
      for (std::size_t column = 0; column < columns; ++column) rows += cell(row, column);
      rows += fmt::format("<td>{}<td>{}</tr>\n", rate(row, actual_), rate(row, predicted_));
    }
    return table(fmt::format("matrix{}{}", columns > 10 ? " dense" : "", longest > 3 ? " long" : ""),
                 head + "<th>Recall<th>Precision", rows);
  }

  [[nodiscard]] Html commonest_mistake() const {
    std::pair<std::size_t, std::size_t> worst;
    double most = 0;
    for (std::size_t row = 0; row < rest_; ++row) {
      for (std::size_t column = 0; column < rest_; ++column) {
        if (row == column || cells_[row][column] <= most) continue;
        most = cells_[row][column];
        worst = {row, column};
      }
    }
    if (most == 0) return "";
    return fmt::format(" The commonest mistake here: {} of <b>{}</b> is taken for <b>{}</b>.",
                       percent(most / actual_[worst.first]), name(names_[worst.first]), name(names_[worst.second]));
  }

 private:
  [[nodiscard]] Html cell(std::size_t row, std::size_t column) const {
    const double weight = cells_[row][column];
    if (weight == 0) return "<td>";
    const double share = weight / actual_[row];
    const char* style = row != column ? "wrong" : row != rest_ ? "right" : "";
    const double sum = weights_.unscaled(weight);
    return fmt::format(R"(<td class="{}" style="--share:{:.2f}" title="{} of its row">{})", style, share,
                       percent(share), std::isinf(sum) ? "over 1e308" : number(sum, 3));
  }

  [[nodiscard]] Html rate(std::size_t label, const std::vector<double>& totals) const {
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

Html confusion_section(const ModelFile& file, const Trial& trial) {
  const Confusion confusion(file, trial);
  const std::uint32_t classes = file.model().n_outputs();
  Html lead = trial.is_weighted() ? "Weights of rows" : "Rows";
  lead += ", shaded by their share of the actual class.";
  if (classes > most_classes) {
    lead += fmt::format(" Of {} classes, these {} are in the most mistakes.", number(classes), most_classes);
  }
  return section("confusion", "Confusion matrix", lead + confusion.commonest_mistake(), confusion.matrix());
}

}  // namespace sapwood::cli::report
