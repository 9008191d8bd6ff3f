#include "host/table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/core/error.hpp"
#include "host/core/text.hpp"

namespace sapwood::tables {
namespace {

/// A banner that runs into a cut label makes a rare one, like "resBooting". It may be a true class, so it is only
/// named.
void note_rare_labels(const Column& column, std::vector<std::string>& notes) {
  std::array<const Text*, 256> commonest{};  // by first byte
  std::size_t most = 0;
  for (const Text& label : column.texts()) {
    const Text*& usual = commonest[static_cast<unsigned char>(label.text[0])];
    if (usual == nullptr || label.count > usual->count) usual = &label;
    most = std::max(most, label.count);
  }
  std::vector<const Text*> rare;
  for (const Text& label : column.texts()) {
    if (label.count == 0 || label.count > 3 || parse_number(label.text)) continue;
    const Text& usual = *commonest[static_cast<unsigned char>(label.text[0])];
    if (10 * label.count <= most || (label.count < usual.count && label.text.size() > usual.text.size() + 2))
      rare.push_back(&label);
  }
  std::ranges::stable_sort(rare, std::greater(), [](const Text* label) { return label->text.size(); });
  for (const Text* label : std::span(rare).first(std::min<std::size_t>(rare.size(), 5))) {
    notes.push_back(fmt::format("the class {} has only {}, from line {}; if that line is damaged, correct or delete it",
                                quote(label->text), count_text(label->count, "row"), label->first_line));
  }
}

}  // namespace

void RowLines::add(std::size_t row, std::size_t line) {
  if (jumps_.empty() || line - row != jumps_.back().second - jumps_.back().first) jumps_.emplace_back(row, line);
}

std::size_t RowLines::line_of(std::size_t row) const {
  const auto jump = std::ranges::upper_bound(jumps_, row, {}, &std::pair<std::size_t, std::size_t>::first) - 1;
  return jump->second + row - jump->first;
}

void Table::keep_rows(const std::vector<bool>& keep) {
  if (static_cast<std::size_t>(std::count(keep.begin(), keep.end(), true)) == rows) return;
  for (Column& column : columns) column.keep_rows(keep);
  ends_abruptly = ends_abruptly && keep.size() == rows && keep.back();
  RowLines kept;
  rows = 0;
  for (std::size_t row = 0; row < keep.size(); ++row) {
    if (keep[row]) kept.add(rows++, lines.line_of(row));
  }
  lines = std::move(kept);
}

void Table::drop_cut_labels(std::size_t target, const std::vector<std::string>& classes) {
  const bool may_be_cut = target + 1 == columns.size() && (ends_abruptly || !left_out.empty());
  const std::vector<Text>& labels = columns[target].texts();
  std::vector<bool> keep(rows, true);
  for (std::size_t row = 0; row < rows && may_be_cut && !labels.empty(); ++row) {
    const float code = columns[target].floats().span()[row];
    if (std::isnan(code) || labels[static_cast<std::size_t>(code)].count != 1) continue;
    const std::string& label = labels[static_cast<std::size_t>(code)].text;
    const std::size_t line = lines.line_of(row);
    const bool breaks_off = (ends_abruptly && row + 1 == rows) || std::ranges::binary_search(left_out, line + 1);
    const auto is_longer = [&](const std::string& other) { return other != label && other.starts_with(label); };
    if (!breaks_off || std::ranges::count(classes, label) != 0) continue;
    keep[row] = std::ranges::none_of(labels, is_longer, &Text::text) && std::ranges::none_of(classes, is_longer);
    if (!keep[row])
      notes.push_back(fmt::format("left out line {}: its label {} is the start of another", line, quote(label)));
  }
  keep_rows(keep);
  if (classes.empty()) note_rare_labels(columns[target], notes);
}

void Table::drop_unlabelled(const std::vector<std::size_t>& targets) {
  std::vector<bool> keep(rows, true);
  for (const std::size_t index : targets) {
    Column& column = columns[index];
    for (std::size_t row = 0; row < rows; ++row) {
      const double value = column.is_text() ? column.floats().span()[row] : column.doubles()[row];
      if (std::isnan(value)) keep[row] = false;
      if (std::isinf(value)) throw Error(column.place(lines.line_of(row)) + ": a target cannot be infinite");
    }
  }
  if (const auto dropped = std::count(keep.begin(), keep.end(), false); dropped != 0) {
    const auto first = static_cast<std::size_t>(std::find(keep.begin(), keep.end(), false) - keep.begin());
    notes.push_back(fmt::format("left out {} with no target, the first on line {}",
                                count_text(static_cast<std::size_t>(dropped), "row"), lines.line_of(first)));
  }
  keep_rows(keep);
}

std::vector<double> Table::take_weights(std::size_t column) {
  std::vector<double> weights = std::move(columns[column].doubles());
  for (std::size_t row = 0; row < rows; ++row) {
    if (weights[row] >= 0 && std::isfinite(weights[row])) continue;
    throw Error(fmt::format("{}: the weight is {}; it must be a finite number, 0 or more",
                            columns[column].place(lines.line_of(row)),
                            std::isnan(weights[row]) ? "missing" : fmt::format("{}", weights[row])));
  }
  return weights;
}

}  // namespace sapwood::tables
