// Prints @_answer, which turns a row's sums into what NAME_predict gives.
#include "codegen/prelude/answer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "codegen/prelude/answer.c.hpp"

namespace sapwood::codegen {
namespace {

/// Floats are at most 2^-23 of their size apart, so this part of an offset holds at least 64 of them.
constexpr double least_part_of_offset = 0x1p-17;

/// A bound on how far an output can lie from its offset.
double reach_of_output(const Lowered& model, std::size_t output) {
  double sum = 0;
  if (model.form == LeafForm::amount) {
    const auto bias = static_cast<double>(model.bias);
    sum = std::max(std::abs(bias), std::abs(bias + static_cast<double>(model.greatest_sum)));
  } else if (model.form == LeafForm::pick) {
    sum = std::max(std::abs(model.reals.front()), std::abs(model.reals.back()));
  } else {
    sum = std::abs(bit_cast<float>(static_cast<std::uint32_t>(model.start[output])));
    for (const EditableTree& tree : model.trees) {
      float largest = 0;
      for (const Node& node : tree.nodes) {
        if (!node.is_leaf()) continue;
        const float leaf = model.form == LeafForm::real ? bit_cast<float>(node.leaf) : model.reals[node.leaf + output];
        largest = std::max(largest, std::abs(leaf));
      }
      sum += largest;
    }
  }
  return sum / final_scaling(model).divisor;
}

std::string print_class_answer(const Job& job, const std::vector<std::int32_t>& values) {
  if (label_bytes(values) == 0) {
    return job.print(
        class_text,
        {{"table", ""}, {"label", "(int32_t)number" + (values[0] == 0 ? "" : " + " + signed_literal(values[0]))}});
  }

  const std::string table =
      job.print.array(signed_type(label_bytes(values)), "@_labels", literals(values, signed_literal));
  return job.print(class_text, {{"table", table + "\n"}, {"label", job.print("@@_READ(@_labels, number)")}});
}

std::string print_median(const Job& job) {
  std::vector<std::uint64_t> weights;
  std::uint64_t total = 0;
  for (const EditableTree& tree : job.model.trees) total += weights.emplace_back(tree.weight);
  return job.print(median_text,
                   {{"tables", job.print.array("float", "@_leaves", literals(job.model.reals, float_literal)) +
                                   job.print.array("@_median_weights", weights)},
                    {"last", job.model.reals.size() - 1},
                    {"wide", total > UINT32_MAX ? "uint64_t" : "uint32_t"},
                    {"n", weights.size()},
                    {"half", unsigned_literal((total + 1) / 2)}});
}

std::string print_value_answer(const Job& job) {
  const Lowered& model = job.model;
  std::string value = model.header.link == Link::median ? job.print("@_median(sums)") : "sums[k]";
  if (model.form == LeafForm::amount) value = "(float)((int32_t)sums[k] + " + signed_literal(model.bias) + ")";
  const auto [divisor, divides] = final_scaling(model);
  if (divisor == 1 && model.form == LeafForm::reals) {
    value = job.print("((const volatile @_sum_t *)sums)[k]");  // a plain copy would become a call of memcpy
  }
  if (divisor != 1) {
    value = job.print(divides ? "@_rounded(${value} / divisor)" : "@_rounded(${value} * @_rounded(${factor}))",
                      {{"value", value}, {"factor", float_literal(1 / divisor)}});
  }

  if (model.header.link == Link::exp) value = job.print("@_exponential(${value})", {{"value", value}});
  if (model.header.link == Link::logistic) value = job.print("@_logistic(${value})", {{"value", value}});

  const std::vector<std::string> offsets = literals(model.offsets, double_literal);
  if (!offsets.empty()) value = job.print("(double)${value} + @@_READ(@_offsets, k)", {{"value", value}});
  return job.print(value_text,
                   {{"offsets", offsets.empty() ? "" : job.print.array("double", "@_offsets", offsets) + "\n"},
                    {"divisor", divides ? job.print(divisor_text, {{"divisor", float_literal(divisor)}}) : ""},
                    {"value", value}});
}

}  // namespace

unsigned label_bytes(const std::vector<std::int32_t>& values) {
  const auto gap = std::ranges::adjacent_find(values, [](std::int64_t a, std::int64_t b) { return b != a + 1; });
  return gap == values.end() ? 0 : signed_bytes(std::ranges::min(values), std::ranges::max(values));
}

Scaling final_scaling(const Lowered& model) {
  // Scaling by a power of two is exact, so one operation applies the grid's step and takes the mean.
  const std::uint32_t count = model.header.link == Link::mean ? std::max(model.header.n_trees, 1U) : 1;
  return {std::ldexp(static_cast<float>(count), -model.exponent), !std::has_single_bit(count)};
}

bool float_holds_answers(const Lowered& model) {
  for (std::size_t k = 0; k < model.offsets.size(); ++k) {
    const double offset = std::abs(model.offsets[k]);
    const double reach = reach_of_output(model, k);
    const bool is_constant = reach == 0;
    if (offset > std::numeric_limits<float>::max()) return false;
    if (!is_constant && reach < least_part_of_offset * offset) return false;
  }
  return true;
}

std::vector<std::int32_t> predicted_values(const Model& model, const Description& description) {
  return model.header().link == Link::anomaly ? std::vector{-1, 1} : class_values(description);
}

std::string print_answer(const Job& job, const std::vector<std::int32_t>& class_values) {
  const Link link = job.model.header.link;
  if (link == Link::one_hot) return job.print(columns_text);
  if (job.model.has_classes()) return print_class_answer(job, class_values);
  return (link == Link::median ? print_median(job) : "") + print_value_answer(job);
}

}  // namespace sapwood::codegen
