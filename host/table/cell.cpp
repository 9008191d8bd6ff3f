#include "host/table/cell.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/table/unicode.hpp"

namespace sapwood::tables {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view no_break_space = "\u00A0";
constexpr std::string_view narrow_space = "\u202F";
constexpr std::string_view minus_sign = "\u2212";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  if (text.find(from) == std::string::npos) return;
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(from, done)) != std::string::npos; done = at + from.size()) {
    result.append(text, done, at - done).append(to);
  }
  text = result.append(text, done);
}

/// Takes out each mark that follows a digit and comes before exactly three, up to the decimal mark.
std::string ungroup(std::string_view text, NumberFormat format) {
  std::string plain;
  const std::size_t whole = std::min(text.find(format.decimal), text.size());
  const auto digit_at = [&](std::size_t i) { return i < whole && is_digit(text[i]); };
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool groups = text[i] == format.thousands && digit_at(i - 1) && digit_at(i + 1) && digit_at(i + 2) &&
                        digit_at(i + 3) && !digit_at(i + 4);
    if (!groups) plain += text[i];
  }
  return plain;
}

std::optional<double> parse_plain(std::string_view text, char decimal) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars_advanced(
      text.data(), end, value, fast_float::parse_options(fast_float::chars_format::general, decimal));
  if (result.ec == std::errc::invalid_argument || result.ptr != end || std::isnan(value)) return std::nullopt;
  return value;
}

}  // namespace

std::string_view trim(std::string_view cell) {
  const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' ' && c != '\x1B'; };
  for (std::size_t before = 0; before != cell.size();) {
    before = cell.size();
    while (!cell.empty() && is_blank(cell.front())) cell.remove_prefix(1);
    while (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
    if (cell.starts_with(no_break_space)) cell.remove_prefix(no_break_space.size());
    if (cell.ends_with(no_break_space)) cell.remove_suffix(no_break_space.size());
  }
  return cell;
}

std::string tidy(std::string_view cell) {
  std::string text = composed(trim(cell));
  replace_all(text, no_break_space, " ");
  replace_all(text, narrow_space, " ");
  return text;
}

bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  const auto same = [](char a, char lower) { return (a >= 'A' && a <= 'Z' ? a - 'A' + 'a' : a) == lower; };
  return std::ranges::any_of(words, [&](std::string_view word) { return std::ranges::equal(cell, word, same); });
}

bool is_missing(std::string_view cell) {
  return is_one_of(cell, {"", "na", "n/a", "nan", "-nan", "null", "?", "#n/a", "<na>", "none", "\\n"});
}

std::optional<double> parse_number(std::string_view cell, NumberFormat format) {
  if (const auto value = parse_plain(cell, format.decimal)) return value;
  if (format.thousands == 0 && !cell.starts_with(minus_sign)) return std::nullopt;
  std::string text = tidy(cell);
  replace_all(text, minus_sign, "-");
  return parse_plain(format.thousands == 0 ? text : ungroup(text, format), format.decimal);
}

bool is_dressed_number(std::string_view cell) {
  std::string text = tidy(cell);
  for (const std::string_view sign : {minus_sign, "\u2013"sv, "€"sv, "£"sv, "¥"sv, "₹"sv}) replace_all(text, sign, "$");
  constexpr std::string_view dress = "+-()%$' ";
  const std::size_t first = text.find_first_not_of(dress);
  if (first == std::string::npos) return false;
  text = text.substr(first, text.find_last_not_of(dress) + 1 - first);
  const auto parses = [&](NumberFormat format) { return parse_number(text, format).has_value(); };
  return std::ranges::any_of(text, is_digit) &&
         std::ranges::any_of(std::array<NumberFormat, 5>{{{'.', ','}, {',', '.'}, {'.', ' '}, {',', ' '}, {'.', '\''}}},
                             parses);
}

bool is_number_with_unit(std::string_view cell) {
  const std::size_t end = cell.find_last_of("0123456789") + 1;
  return end != 0 && cell.size() - end <= 8 && is_dressed_number(cell.substr(0, end));
}

std::string number_advice(std::string_view cell, NumberFormat format) {
  const char other = format.decimal == '.' ? ',' : '.';
  const bool other_decimal = parse_number(cell, {other, 0}).has_value();
  for (const char decimal : {format.decimal, other}) {
    for (const char mark : {decimal == '.' ? ',' : '.', ' ', '\''}) {
      if (cell.empty() || !parse_number(cell, {decimal, mark}) || (decimal == other && other_decimal)) continue;
      return fmt::format("If it has thousands separators, use --thousands \"{}\"{}{}", mark,
                         decimal == other ? fmt::format(" --decimal \"{}\"", other) : "",
                         other_decimal ? fmt::format("; if that is a decimal mark, --decimal \"{}\"", other) : "");
    }
  }
  if (other_decimal)
    return fmt::format("If '{0}' is the decimal mark of the whole table, use --decimal \"{0}\"", other);
  if (is_number_with_unit(cell))
    return "Save it as a plain number, with no unit, currency or brackets, and any sign first";
  return {};
}

std::string quote(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length < text.size() && length < 64 && (text[length] & 0xC0) == 0x80) ++length;
  const bool valid = is_utf8(text.substr(0, length));
  std::string shown = "'";
  for (const char c : text.substr(0, length)) {
    const auto byte = static_cast<unsigned char>(c);
    shown += byte < ' ' || byte == 0x7F || (byte > 0x7F && !valid) ? fmt::format("\\x{:02X}", byte) : std::string(1, c);
  }
  return shown + (length < text.size() ? "...'" : "'");
}

}  // namespace sapwood::tables
