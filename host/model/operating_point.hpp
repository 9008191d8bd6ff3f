// Sets how readily a classifier raises an alarm. format::OperatingPoint says how a model applies that.
#pragma once

#include <optional>
#include <vector>

#include "host/model/model_file.hpp"
#include "sapwood/data.hpp"

namespace sapwood {

// All throw Error unless the model is a classifier of two classes or more, among which is the class given.

/// For each row, what an operating point for `normal` would compare with its threshold. Higher is more alarming.
std::vector<std::int64_t> alarm_scores(const Model& model, const Matrix& rows, std::uint32_t normal);

/// The alarm score that means the same in models of other sizes: all votes, or a boosted score of 1.
double alarm_score_unit(const Model& model);

/// `model` with this operating point, or with none, in place of any that it has. Its other sections stay.
/// A threshold beyond all alarm scores is brought nearer, which changes no label.
ModelBytes with_operating_point(const Model& model, std::optional<format::OperatingPoint> point);
ModelFile with_operating_point(const ModelFile& file, std::optional<format::OperatingPoint> point);

/// For two classes, the point whose label is `positive` where that class's probability is at least this.
format::OperatingPoint point_at_probability(const Model& model, std::uint32_t positive, double probability);
/// The same for the decision score of a boosted or AdaBoost model, which is negated if `positive` is class 0.
format::OperatingPoint point_at_score(const Model& model, std::uint32_t positive, double score);

}  // namespace sapwood
