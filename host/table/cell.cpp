#include "host/table/cell.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/table/names.hpp"

namespace sapwood::tables {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view no_break_space = "\u00A0";
constexpr std::string_view narrow_space = "\u202F";
constexpr std::string_view minus_sign = "\u2212";
/// No number with grouped digits is longer. A row that was not cut into its cells often is.
constexpr std::size_t longest_grouped = 32;

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  if (text.find(from) == std::string::npos) return;
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(from, done)) != std::string::npos; done = at + from.size()) {
    result.append(text, done, at - done).append(to);
  }
  text = result.append(text, done);
}

/// Takes out each mark that follows one to three digits and comes before exactly three, up to the decimal mark. The
/// marks in 0.125 and 1250.500 stay.
std::string ungroup(std::string_view text, NumberFormat format) {
  std::string plain;
  const std::size_t whole = std::min(text.find(format.decimal), text.size());
  const auto digit_at = [&](std::size_t i) { return i < whole && is_digit(text[i]); };
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool groups = text[i] == format.thousands && digit_at(i - 1) && digit_at(i + 1) && digit_at(i + 2) &&
                        digit_at(i + 3) && !digit_at(i + 4);
    const bool is_led = groups && (digit_at(i - 2) ? !digit_at(i - 3) || !digit_at(i - 4) : text[i - 1] != '0');
    if (!is_led) plain += text[i];
  }
  return plain;
}

/// Whether it is a currency like $ or R$, or a name like "x:" or "ch1=", as serial plotters take them.
bool is_prefix(std::string_view text) {
  return is_one_of(text, {"", "€", "£", "¥", "₹"}) || (text.size() <= 3 && text.ends_with('$') && text[0] != '-') ||
         (text.size() > 1 && text[0] > '@' && text.find_first_of(":=") == text.size() - 1);
}

/// Whether it is short, starts with a letter or a sign like %, ° or *, and has no digit but a power, as in m/s2 or
/// m3/h.
bool is_suffix(std::string_view text) {
  if (text.empty()) return true;
  const auto first = static_cast<unsigned char>(text[0]);
  const bool starts_well = first == '%' || first == '$' || (first == '*' && text.size() > 1 && !is_digit(text[1])) ||
                           first > 0x7F || ((first | 0x20) >= 'a' && (first | 0x20) <= 'z');
  const std::size_t power = text.find_first_of(digits);
  return starts_well && text.size() <= 12 && (power >= text.size() - 1 || text[power + 1] == '/');
}

}  // namespace

std::string_view trim(std::string_view cell) {
  if (cell.empty() || (cell.front() > ' ' && cell.back() > ' ' && ((cell.front() | cell.back()) & 0x80) == 0))
    return cell;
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
  if (is_ascii(cell)) return std::string(trim(cell));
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

bool read_plain_number(std::string_view cell, char decimal, double& value) {
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  const char* end = cell.data() + cell.size();
  const auto result = fast_float::from_chars_advanced(
      cell.data(), end, value, fast_float::parse_options(fast_float::chars_format::general, decimal));
  return result.ec != std::errc::invalid_argument && result.ptr == end && !std::isnan(value);
}

std::optional<double> parse_number(std::string_view cell, NumberFormat format) {
  double value = 0;
  if (read_plain_number(cell, format.decimal, value)) return value;
  if (format.thousands == 0 && !cell.starts_with(minus_sign)) return std::nullopt;
  std::string text = tidy(cell);
  replace_all(text, minus_sign, "-");
  replace_all(text, "\u2019", "'");
  if (format.thousands != 0) text = ungroup(text, format);
  return read_plain_number(text, format.decimal, value) ? std::optional(value) : std::nullopt;
}

char thousands_in(std::string_view number, char decimal) {
  if (number.size() > longest_grouped || parse_number(number, {decimal})) return 0;
  for (const char mark : {decimal == '.' ? ',' : '.', ' ', '\''}) {
    if (parse_number(number, {decimal, mark})) return mark;
  }
  return 0;
}

bool is_doubtful(std::string_view number) {
  const std::size_t lead = number.find_first_of(digits);
  const std::size_t mark = number.find_first_not_of(digits, lead);
  return mark != number.npos && mark - lead <= 3 && number[lead] != '0' &&
         (number[mark] == '.' || number[mark] == ',') && number.size() == mark + 4 &&
         number.find_first_not_of(digits, mark + 1) == number.npos;
}

std::optional<Amount> parse_amount(std::string_view cell) {
  if (parse_number(cell)) return Amount{cell, ""};
  if (cell.starts_with("-$") || cell.starts_with("-€") || cell.starts_with("-£")) {
    std::optional<Amount> owed = parse_amount(cell.substr(1));
    if (owed) owed->sign = -1;
    return owed;
  }
  const std::size_t named = cell.find_last_of(":=") + 1;
  std::size_t begin = cell.find_first_of(digits, named);
  if (begin == cell.npos) return std::nullopt;
  // The number runs to the last digit before any letter but an exponent's.
  std::size_t end = cell.find_first_not_of("0123456789.,' eE+-\u00A0\u202F\u2019", begin);
  end = cell.find_last_of(digits, end) + 1;
  for (const std::string_view lead : {"."sv, "-"sv, "+"sv, minus_sign}) {
    if (cell.substr(0, begin).ends_with(lead)) begin -= lead.size();
  }
  const std::string_view number = cell.substr(begin, end - begin);
  const auto is_number = [&](char decimal) {
    return parse_number(number, {decimal}) || thousands_in(number, decimal) != 0;
  };
  if (!is_number('.') && !is_number(',')) return std::nullopt;
  const std::string_view prefix = trim(cell.substr(0, begin));
  const std::string_view suffix = trim(cell.substr(end));
  const std::string unit = prefix.empty() && suffix.empty() ? "" : tidy(prefix) + "#" + tidy(suffix);
  if (is_prefix(prefix) && is_suffix(suffix)) return Amount{number, unit};
  if (unit.find_first_not_of(signs) == unit.npos && cell[0] != '#') return Amount{number, unit, true};
  return std::nullopt;
}

CellKind kind_of(std::string_view cell) {
  if (parse_number(cell)) return CellKind::number;
  if (is_missing(cell)) return CellKind::missing;
  if (cell.size() > longest_date || std::ranges::none_of(cell, is_digit)) return CellKind::word;
  if (is_date(cell)) return CellKind::date;
  const std::optional<Amount> amount = parse_amount(cell);
  return !amount ? CellKind::word : amount->unit.empty() ? CellKind::number : CellKind::amount;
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
