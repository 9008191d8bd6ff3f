// Gini impurity. A cut scores sum(left^2) / left weight + sum(right^2) / right weight, over the classes' weights.
#include "criterion/formulas.hpp"
#include "sapwood/detail/parts.hpp"

namespace sapwood::detail {
namespace {

double squares(const NodeSums& node, const Quad* record) {
  u64 sum = 0;
  for (u32 k = 0; k < node.values; ++k) sum += u64{words(record)[k]} * words(record)[k];
  return static_cast<double>(static_cast<i64>(sum));
}

// One division, of terms that are exact up to a weight of 300,000: cuts that tie in fact also tie here.
double score(const NodeSums& node, const Quad* left, u32 left_weight) {
  i64 left_squares = 0;
  i64 right_squares = 0;
  for (u32 k = 0; k < node.values; ++k) {
    const auto l = static_cast<i32>(words(left)[k]);
    const auto r = static_cast<i32>(words(node.total)[k]) - l;
    left_squares += i64{l} * l;
    right_squares += i64{r} * r;
  }
  const double wl = left_weight;
  const double wr = node.weight - left_weight;
  return (static_cast<double>(left_squares) * wr + static_cast<double>(right_squares) * wl) / (wl * wr);
}

double gain(const NodeSums& node, double cut_score) {
  const double difference = cut_score - squares(node, node.total) / node.weight;
  return difference > 0 ? difference : 0;
}

// A bound adds up positive terms, so each class and each of a dozen other steps costs it at most one rounding.
float bar(const NodeSums& node, double cut_score) {
  return static_cast<float>(cut_score) * (1 - static_cast<float>(node.values + 16) * 0x1p-23F);
}

float bound(const NodeSums& node, const Quad* left, u32 count, float* bounds) {
  float highest = no_bound;
  for (u32 i = 0; i < count; ++i, left += node.quads) {
    u32 weight = 0;
    float left_squares = 0;
    float right_squares = 0;
    for (u32 k = 0; k < node.values; ++k) {
      const u32 part = words(left)[k];
      const auto l = static_cast<float>(static_cast<i32>(part));
      const auto r = static_cast<float>(static_cast<i32>(words(node.total)[k] - part));
      weight += part;
      left_squares += l * l;
      right_squares += r * r;
    }
    const auto wl = static_cast<float>(static_cast<i32>(weight));
    const auto wr = static_cast<float>(static_cast<i32>(node.weight - weight));
    bounds[i] = weight == 0 || weight == node.weight ? no_bound : (left_squares * wr + right_squares * wl) / (wl * wr);
    highest = bounds[i] > highest ? bounds[i] : highest;
  }
  return highest;
}

double impurity(const NodeSums& node, const Quad* record) {
  const double weight = weight_of(node, record);
  return (weight * weight - squares(node, record)) / (weight * weight);
}

}  // namespace

const Formulas gini_formulas{Impurity::gini, score, gain, bar, bound, impurity};

}  // namespace sapwood::detail
