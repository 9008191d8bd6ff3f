// Floats are compared by their bits. For a threshold t >= 0, x <= t is bits(x) <= bits(t) as signed integers, since
// negative floats and -0.0 are negative integers. For t < 0 it is bits(x) >= bits(t) as unsigned integers. In both,
// 0x7FFFFFFF goes right and 0xFFFFFFFF goes left, so a NaN is replaced by the one of these that a split wants.
#include "codegen/layouts/if_else/comparisons.hpp"

#include <algorithm>
#include <cmath>

#include "codegen/layouts/if_else/comparisons.c.hpp"

namespace sapwood::codegen {
namespace {

/// The scan keeps two copies of the row on the stack, and reads every used feature. Wider rows are not worth that.
constexpr std::uint32_t widest_scanned_row = 64;

}  // namespace

Comparisons::Comparisons(const Job& job) : job_(job) {
  if (!job.model.has_float_input()) return;
  numeric_ = job.model.features_tested(false);
  mode_ = !numeric_.empty() && job.model.header.n_features <= widest_scanned_row ? Mode::scanned : Mode::checked;
}

std::string Comparisons::definitions() const {
  if (numeric_.empty()) return "";
  std::string tests;
  for (const std::uint64_t feature : numeric_) {
    tests += job_.print("any |= @_huge(x[${feature}].word);\n",
                        {{"feature", job_.identifiers.features.items[feature].in_c}});
  }
  return job_.print(is_missing_text) +
         job_.print(mode_ == Mode::scanned ? scanned_text : checked_text, {{"tests", tests}});
}

std::string Comparisons::prologue() const {
  if (job_.model.n_splits() == 0) return "(void)x;\n";
  if (mode_ == Mode::integers) return "";
  return job_.print(mode_ == Mode::scanned ? scanned_prologue_text : "const @_cell_t *row = (const @_cell_t *)x;\n");
}

std::string Comparisons::parameters() const {
  if (mode_ == Mode::integers) return job_.print("const @_input_t *x");
  return job_.print(mode_ == Mode::scanned ? "const @_cell_t *high, const @_cell_t *low" : "const @_cell_t *row");
}

std::string Comparisons::arguments() const {
  return mode_ == Mode::integers ? "x" : mode_ == Mode::scanned ? "high, low" : "row";
}

std::string Comparisons::unused_parameters(const std::vector<const Node*>& splits) const {
  if (mode_ != Mode::scanned) return "";
  const auto reads_low = [](const Node* node) { return node->missing_left && !node->is_categorical(); };
  if (std::ranges::all_of(splits, reads_low)) return "(void)high;\n";
  return std::ranges::none_of(splits, reads_low) ? "(void)low;\n" : "";
}

std::string Comparisons::float_condition(const Node& node, unsigned side) const {
  const bool negative = node.threshold < 0;
  const std::string_view signed_value =
      mode_ == Mode::scanned ? "${row}[${feature}].bits" : "@_${row}(row, ${feature})";
  const std::string_view unsigned_value =
      mode_ == Mode::scanned ? "${row}[${feature}].word" : "(uint32_t)@_${row}(row, ${feature})";
  const std::string value = job_.print(
      negative ? unsigned_value : signed_value,
      {{"row", node.missing_left ? "low" : "high"}, {"feature", job_.identifiers.features.items[node.feature].in_c}});
  std::string bits = hex_literal(bit_cast<std::uint32_t>(static_cast<float>(node.threshold)));
  if (negative) return value + (side == 0 ? " >= " : " < ") + bits;
  bits.pop_back();  // the suffix of an unsigned literal
  return value + (side == 0 ? " <= " : " > ") + bits;
}

std::string Comparisons::condition(const Node& node, unsigned side) const {
  const std::string& feature = job_.identifiers.features.items[node.feature].in_c;
  if (node.is_categorical()) {
    const std::string value = mode_ == Mode::integers  ? "x[" + feature + "]"
                              : mode_ == Mode::scanned ? "high[" + feature + "].word"
                                                       : "row[" + feature + "].word";
    return job_.print("${not}@_in_set(${value}, ${set})",
                      {{"not", side == node.missing_side() ? "!" : ""}, {"value", value}, {"set", node.set}});
  }
  if (mode_ != Mode::integers) return float_condition(node, side);
  return "x[" + feature + (side == 0 ? "] <= " : "] > ") + signed_literal(static_cast<std::int64_t>(node.threshold));
}

std::string Comparisons::remark(const Node& node, unsigned side) const {
  if (node.is_categorical()) {
    constexpr std::size_t longest = 60;
    const std::vector<Enumerator>& names = job_.identifiers.categories[node.feature].items;
    std::string list;
    for (std::size_t category = 0; category < format::max_categories && !list.ends_with("..."); ++category) {
      if (!job_.model.sets[node.set][category]) continue;
      if (!list.empty()) list += ", ";
      list += list.size() > longest     ? "..."
              : category < names.size() ? comment_text(names[category].text)
                                        : std::to_string(category);
    }
    return (side == node.missing_side() ? " /* not in {" : " /* in {") + list + "} */";
  }
  if (mode_ == Mode::integers) return "";
  const auto threshold = static_cast<float>(node.threshold);
  const std::string number =
      std::isinf(threshold) ? (threshold < 0 ? "-infinity" : "infinity") : float_literal(threshold);
  return (side == 0 ? " /* <= " : " /* > ") + number + (side == node.missing_side() ? " or missing */" : " */");
}

}  // namespace sapwood::codegen
