#include "host/model/operating_point.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/math.hpp"
#include "host/core/error.hpp"
#include "host/core/require.hpp"
#include "model/sections.hpp"
#include "sapwood/model_writer.hpp"
#include "sapwood/predict.hpp"

namespace sapwood {
namespace {

/// Sums stay below 2^60, and a sigmoid link may double them.
constexpr std::int64_t beyond_all_scores = std::int64_t{1} << 61;

void check_class(const Model& model, std::uint32_t number) {
  if (model.header().task != Task::classify || model.n_outputs() < 2) {
    throw Error("only a classifier of two classes or more can have an operating point");
  }
  if (number >= model.n_outputs()) throw Error(fmt::format("the model has no class number {}", number));
}

/// The most votes that all trees together cast for a row.
std::int64_t most_votes(const Model& model) {
  std::int64_t total = 0;
  for (const Tree tree : model.trees()) {
    std::int64_t most = 0;
    const auto include = [&](std::uint32_t word) {
      if ((word & format::mixed_leaf) == 0) {
        most = std::max<std::int64_t>(most, tree.header().weight);
        return;
      }
      const format::Word* list = tree.pool() + (word & ~format::mixed_leaf);
      std::int64_t cast = 0;
      for (std::uint32_t i = 1; i <= list[0]; ++i) cast += bit_cast<format::Vote, std::uint32_t>(list[i]).amount;
      most = std::max(most, cast);
    };
    if (tree.n_splits() == 0) include(tree.header().root_leaf);
    for (const format::Split& split : std::span(tree.splits(), tree.n_splits())) {
      if (split.is_leaf(0)) include(split.child[0]);
      if (split.is_leaf(1)) include(split.child[1]);
    }
    total += most;
  }
  return total;
}

/// The greatest magnitude that an alarm score could have.
std::int64_t score_bound(const Model& model) {
  return model.header().leaf_type == LeafType::votes ? most_votes(model) : beyond_all_scores;
}

/// The least alarm score at which the rising function `of_score` reaches `value`.
template <class Function>
format::OperatingPoint point_where(const Model& model, std::uint32_t positive, double value, const Function& of_score) {
  check_class(model, positive);
  if (model.n_outputs() != 2) throw Error("a threshold on a probability or a score needs exactly two classes");
  if (std::isnan(value)) throw Error("the threshold is not a number");
  std::int64_t low = -score_bound(model);
  for (std::int64_t high = 1 - low; low < high;) {
    const std::int64_t middle = low + (high - low) / 2;
    if (of_score(static_cast<double>(middle)) >= value) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return {low, 1 - positive};
}

/// The alarm score that stands for a decision score of 1.
double unit_of_scores(const Model& model) {
  const Link link = model.header().link;
  if (link == Link::samme) return static_cast<double>(std::max<std::int64_t>(most_votes(model), 1)) / 2;
  return std::ldexp(link == Link::sigmoid_twice ? 2.0 : 1.0, model.header().leaf_bits);
}

double sigmoid_of(double log_odds) { return 1 / (1 + detail::exp(-std::clamp(log_odds, -700.0, 700.0))); }

}  // namespace

std::vector<std::int64_t> alarm_scores(const Model& model, const Matrix& rows, std::uint32_t normal) {
  check_class(model, normal);
  if (rows.columns != model.n_features()) require(Code::shape_mismatch);
  std::vector<std::int64_t> scratch(model.n_outputs());
  std::vector<std::int64_t> scores(rows.rows);
  for (std::uint32_t row = 0; row < rows.rows; ++row) {
    scores[row] = predict_row(model, scratch.data(), MatrixRow{&rows, row}).alarm_score(normal);
  }
  return scores;
}

double alarm_score_unit(const Model& model) {
  if (model.header().leaf_type != LeafType::votes) return std::ldexp(1.0, model.header().leaf_bits);
  return static_cast<double>(std::max<std::int64_t>(most_votes(model), 1));
}

ModelBytes with_operating_point(const Model& model, std::optional<format::OperatingPoint> point) {
  ModelBytes bytes(model.bytes().size + 4 + sizeof(format::SectionHeader) + sizeof(format::OperatingPoint));
  ModelWriter writer;
  require(writer.start({bytes.data(), bytes.size()}, model.header()));
  for (std::uint32_t k = 0; k < model.header().n_sums(); ++k) writer.set_base(k, model.base()[k]);
  for (std::uint32_t k = 0; model.header().has_offsets() && k < model.n_outputs(); ++k) {
    writer.set_offset(k, model.offset(k));
  }
  for (detail::Sections rest = detail::required_sections(model); !rest.empty(); rest.drop_first()) {
    if (rest.first_tag() == format::operating_point_section) continue;
    require(writer.add_required_section(rest.first_tag(), rest.first_payload()));
  }
  if (point) {
    check_class(model, point->normal);
    const std::int64_t bound = score_bound(model);
    const format::OperatingPoint nearer{std::clamp(std::int64_t{point->threshold}, -bound, bound + 1), point->normal};
    require(writer.add_required_section(format::operating_point_section, {&nearer, sizeof(nearer)}));
  }
  for (const Tree tree : model.trees()) require(writer.append(tree));
  for (detail::Sections rest = detail::optional_sections(model); !rest.empty(); rest.drop_first()) {
    require(writer.add_section(rest.first_tag(), rest.first_payload()));
  }
  bytes.resize(writer.model().bytes().size);
  return bytes;
}

ModelFile with_operating_point(const ModelFile& file, std::optional<format::OperatingPoint> point) {
  return ModelFile(with_operating_point(file.model(), point), file.name());
}

format::OperatingPoint point_at_probability(const Model& model, std::uint32_t positive, double probability) {
  check_class(model, positive);
  if (const format::Calibration* calibration = model.calibration()) {
    return point_where(model, positive, probability, [&](double score) {
      const double ceiling = calibration->ceiling;
      const double gap =
          std::ldexp(score * calibration->scale(score > 0 ? positive : 1 - positive), -calibration->shift);
      return sigmoid_of(std::ldexp(std::clamp(gap, -ceiling, ceiling), -format::Calibration::fraction_bits));
    });
  }
  if (model.header().link == Link::share) {
    // Each tree casts all its votes, so of 10 in all, a score of 4 is 7 against 3.
    const auto total = static_cast<double>(std::max<std::int64_t>(most_votes(model), 1));
    return point_where(model, positive, probability, [&](double score) { return (total + score) / (2 * total); });
  }
  const double unit = unit_of_scores(model) / (model.header().link == Link::sigmoid_twice ? 2 : 1);
  return point_where(model, positive, probability, [&](double score) { return sigmoid_of(score / unit); });
}

format::OperatingPoint point_at_score(const Model& model, std::uint32_t positive, double score) {
  if (n_scores(model.header()) != 1) throw Error("the model does not have one decision score to set a threshold on");
  const double unit = unit_of_scores(model);
  return point_where(model, positive, score, [&](double alarm_score) { return alarm_score / unit; });
}

}  // namespace sapwood
