#include "host/model/outcomes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "host/core/error.hpp"
#include "host/core/text.hpp"

namespace sapwood {
namespace {

/// The probabilities that are held at one time.
constexpr std::uint32_t most_probabilities = 1U << 20;
constexpr std::uint32_t lacking = UINT32_MAX;

/// For each of `names`, its position in `among`, or `lacking`.
std::vector<std::uint32_t> positions_of(const std::vector<std::string>& names, const std::vector<std::string>& among) {
  std::map<std::string_view, std::uint32_t> index;
  for (std::uint32_t at = 0; at < among.size(); ++at) index.emplace(among[at], at);
  std::vector<std::uint32_t> positions;
  positions.reserve(names.size());
  for (const std::string& name : names) positions.push_back(index.contains(name) ? index[name] : lacking);
  return positions;
}

void add_classes(Outcomes& outcomes, const ModelFile& file, const Dataset& data, const PredictOptions& options) {
  const std::vector<std::uint32_t> class_of = positions_of(file.description().classes, outcomes.classes);
  const std::vector<std::uint32_t> column_of = positions_of(outcomes.classes, file.description().classes);
  if (std::ranges::count(class_of, lacking) != 0) throw Error("the model has a class that the rows' labels lack");
  const format::OperatingPoint* point = file.model().operating_point();
  if (!outcomes.normal && point != nullptr) outcomes.normal = class_of[point->normal];
  const std::uint32_t normal = outcomes.normal.value_or(0);
  const std::uint32_t width = file.model().n_outputs();
  const std::uint32_t chunk = std::min(most_probabilities / width, data.features.rows);
  std::vector<std::int32_t> labels(chunk);
  std::vector<float> probabilities(std::size_t{chunk} * width);
  for (std::uint32_t first = 0, count = 0; first < data.features.rows; first += count) {
    count = std::min(chunk, data.features.rows - first);
    predict(file.model(), slice_rows(data.features, first, count),
            {.labels = labels.data(), .probabilities = probabilities.data()}, options);
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto probability_of = [&](double number) {
        const bool is_class = number >= 0 && number < static_cast<double>(column_of.size());
        const std::uint32_t at = is_class ? column_of[static_cast<std::size_t>(number)] : lacking;
        return at != lacking ? probabilities[std::size_t{i} * width + at] : 0.0F;
      };
      const std::uint32_t label = class_of[static_cast<std::size_t>(labels[i])];
      outcomes.labels.push_back(label);
      outcomes.probabilities.push_back(probability_of(data.targets.at<double>(first + i)));
      outcomes.confidences.push_back(probability_of(label));
      // A float tells 1e-9 from 1e-10, but not 1 - 1e-9 from 1 - 1e-10.
      outcomes.alarm_scores.push_back(column_of.size() == 2 ? probability_of(1 - normal) : -probability_of(normal));
    }
  }
}

void add_anomalies(Outcomes& outcomes, const Model& model, const Matrix& rows, const PredictOptions& options) {
  std::vector<std::int32_t> signs(rows.rows);
  std::vector<float> scores(rows.rows);
  predict(model, rows, {.labels = signs.data(), .scores = scores.data()}, options);
  for (const std::int32_t sign : signs) outcomes.labels.push_back(sign < 0 ? 1 : 0);
  outcomes.alarm_scores.insert(outcomes.alarm_scores.end(), scores.begin(), scores.end());
}

void add_values(Outcomes& outcomes, const Model& model, const Matrix& rows, const PredictOptions& options) {
  const std::size_t before = outcomes.values.size();
  outcomes.values.resize(before + std::size_t{rows.rows} * model.n_outputs());
  predict(model, rows, {.values = outcomes.values.data() + before}, options);
}

void add_truth(Outcomes& outcomes, const Dataset& data) {
  const bool has_targets = data.targets.data != nullptr;
  for (std::uint32_t row = 0; row < data.features.rows; ++row) {
    for (std::uint32_t k = 0; k < outcomes.n_targets; ++k) {
      outcomes.targets.push_back(has_targets ? data.targets.at<double>(row, k) : 0);
    }
    if (data.weights.data != nullptr) outcomes.weights.push_back(data.weights.at<double>(row));
  }
}

}  // namespace

Outcomes::Outcomes(Task its_task, std::vector<std::string> its_classes, const std::optional<std::string>& normal_label)
    : task(its_task), classes(std::move(its_classes)) {
  if (task == Task::none) {
    classes = {normal_label.value_or("normal"), "(other)"};
    normal = 0;
    return;
  }
  if (!normal_label) return;
  if (task == Task::regress) throw Error("a regressor has no classes, so none can be the normal one");
  normal = positions_of({*normal_label}, classes)[0];
  if (normal != lacking) return;
  throw Error(fmt::format("the normal label '{}' is not one of the classes {}", *normal_label, list_text(classes)));
}

void Outcomes::add(const ModelFile& file, const Dataset& data, std::span<const std::uint32_t> row_groups,
                   const PredictOptions& options) {
  const Model& model = file.model();
  if (model.header().kind == Kind::embedding) throw Error("an embedding has no answers to be scored");
  const std::uint32_t count = data.features.rows;
  n_targets = task == Task::regress ? model.n_outputs() : 1;
  const bool needs_targets = task != Task::none || data.targets.data != nullptr;
  if (model.header().task != task || data.features.columns != model.n_features() ||
      (needs_targets && (data.targets.rows != count || data.targets.columns != n_targets)) ||
      (data.weights.data != nullptr && data.weights.rows != count) ||
      (!row_groups.empty() && row_groups.size() != count)) {
    throw Error(describe(Code::shape_mismatch));
  }
  if (task == Task::classify) add_classes(*this, file, data, options);
  if (task == Task::regress) add_values(*this, model, data.features, options);
  if (task == Task::none) add_anomalies(*this, model, data.features, options);
  add_truth(*this, data);
  if (task == Task::none && std::ranges::count(targets, 0.0) == 0) {
    throw Error(fmt::format("nothing has the label '{}', which is to be the normal one", classes[0]));
  }
  groups.numbers.insert(groups.numbers.end(), row_groups.begin(), row_groups.end());
  fold_ends.push_back(rows() + count);
}

void Outcomes::relabel(std::span<const std::int32_t> predicted) {
  labels.clear();
  for (const std::int32_t label : predicted) {
    const std::int32_t is_outlier = label < 0 ? 1 : 0;
    labels.push_back(static_cast<std::uint32_t>(task == Task::none ? is_outlier : label));
  }
}

Dataset Outcomes::truth() const {
  Dataset data{{}, row_major(targets.data(), rows(), n_targets), static_cast<std::uint32_t>(classes.size())};
  if (!weights.empty()) data.weights = column(weights.data(), rows());
  return data;
}

}  // namespace sapwood
