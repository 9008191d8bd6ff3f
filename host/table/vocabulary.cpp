#include "host/table/vocabulary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/table/names.hpp"

namespace sapwood::tables {
namespace {

bool all_numbers(const Column& column) {
  return std::ranges::all_of(column.texts(), [&](const Text& text) {
    return text.count == 0 || is_missing(text.text) || parse_number(text.text, column.format());
  });
}

/// A number's text as it would be with a decimal point and no thousands separator.
std::string plain_spelling(std::string text, NumberFormat format) {
  if (format.thousands != 0) std::erase(text, format.thousands);
  if (text.starts_with("\u2212")) text = fmt::format("-{}", text.substr(3));
  std::ranges::replace(text, format.decimal, '.');
  return text;
}

/// What tells two numeric labels apart: the value; and the digits where they say more, as in 007, in version 1.10, and
/// where doubles skip whole numbers.
using NumberKey = std::pair<double, std::string>;

std::optional<NumberKey> number_key(const std::string& text, NumberFormat format) {
  const std::optional<double> number = parse_number(text, format);
  if (!number) return std::nullopt;
  std::string spelling = plain_spelling(text, format);
  spelling.erase(0, spelling.find_first_not_of("+-"));
  if (spelling.find_first_of("eE") != std::string::npos) return NumberKey{*number, ""};
  const std::string whole = spelling.substr(0, spelling.find('.'));
  const bool whole_tells = (whole.size() > 1 && whole[0] == '0') || std::abs(*number) >= 0x1p53;
  const bool fraction_tells = *number != std::floor(*number) && spelling.ends_with('0');
  return NumberKey{*number, (whole_tells ? whole : "") + (fraction_tells ? spelling.substr(whole.size()) : "")};
}

}  // namespace

Vocabulary vocabulary_of(const Column& column) {
  Vocabulary result;
  const bool numeric = all_numbers(column);
  std::map<NumberKey, std::string> spellings;
  for (const Text& text : column.texts()) {
    if (text.count == 0 || (numeric && is_missing(text.text))) continue;
    result.cells += text.count;
    if (!numeric) {
      result.names.push_back(text.text);
      continue;
    }
    const std::string spelling = plain_spelling(text.text, column.format());
    std::string& best = spellings.try_emplace(*number_key(text.text, column.format()), spelling).first->second;
    if (std::pair(spelling.size(), spelling) < std::pair(best.size(), best)) best = spelling;
  }
  std::ranges::sort(result.names);
  result.names.erase(std::unique(result.names.begin(), result.names.end()), result.names.end());
  for (const auto& [key, spelling] : spellings) {
    result.numbers.push_back(key.first);
    result.names.push_back(spelling);
  }
  return result;
}

Unknown recode(Column& column, const std::vector<std::string>& names, float otherwise) {
  std::map<NumberKey, std::size_t> numbers;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto key = number_key(names[i], {})) numbers.emplace(*key, i);
  }
  const bool numeric = numbers.size() == names.size();
  const NameIndex index(names);
  Unknown unknown;
  std::vector<float> codes;
  for (const Text& text : column.texts()) {
    const auto key = numeric ? number_key(text.text, column.format()) : std::nullopt;
    const auto found = key && numbers.contains(*key) ? numbers[*key] : index.find(text.text);
    if (found || is_missing(text.text)) {
      codes.push_back(found ? static_cast<float>(*found) : NAN);
      continue;
    }
    codes.push_back(otherwise);
    unknown.cells += text.count;
    if (unknown.first == nullptr && text.count != 0) unknown.first = &text;
  }
  for (float& cell : column.floats().span()) {
    if (!std::isnan(cell)) cell = codes[static_cast<std::size_t>(cell)];
  }
  return unknown;
}

}  // namespace sapwood::tables
