// Reads a cell that holds a date or a time of day.
#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <vector>

#include "host/table/cell.hpp"
#include "host/table/names.hpp"

namespace sapwood::tables {
namespace {

/// Takes the digits at the start of `text`.
std::optional<double> take_digits(std::string_view& text) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return static_cast<double>(value);
}

/// Takes one of `marks`, and the digits after it.
std::optional<double> take_field(std::string_view& text, std::string_view marks) {
  if (text.size() < 2 || marks.find(text[0]) == marks.npos || !is_digit(text[1])) return std::nullopt;
  text.remove_prefix(1);
  return take_digits(text);
}

/// Takes a date like 2024-05-01, and gives its seconds since 1970.
std::optional<double> take_date(std::string_view& text) {
  const auto year = take_digits(text);
  const auto month = take_field(text, "-/.");
  const auto day = take_field(text, "-/.");
  if (!year || !month || !day || *year < 1900 || *year > 9999 || *month > 12 || *day > 31) return std::nullopt;
  const std::chrono::sys_days date =
      std::chrono::year(static_cast<int>(*year)) / static_cast<int>(*month) / static_cast<int>(*day);
  return 86400.0 * static_cast<double>(date.time_since_epoch().count());
}

/// Whether a word of `text` is an English month, or its first three letters or more.
bool has_month(const std::string& text) {
  constexpr std::string_view months =
      " january february march april may june july august september october november december";
  constexpr std::string_view between = "0123456789 ,./-_:'";
  for (std::size_t at = 0, end = 0; (at = text.find_first_not_of(between, end)) != text.npos;) {
    end = std::min(text.find_first_of(between, at), text.size());
    if (end - at >= 3 && months.find(" " + text.substr(at, end - at)) != months.npos) return true;
  }
  return false;
}

/// Whether `text` starts with a day or a month: 2024-05-01, 1.5.2024, 5/1/24, 2024年5月, 1 May or 20240501T1200.
bool is_day(std::string_view text) {
  std::vector<std::string_view> fields;
  std::string marks;
  for (std::size_t at = 0, end = 0; fields.size() < 4 && (at = text.find_first_of(digits, end)) != text.npos;) {
    end = std::min(text.find_first_not_of(digits, at), text.size());
    fields.push_back(text.substr(at, end - at));
    marks += end < text.size() ? text[end] : ' ';
  }
  if (fields.empty()) return false;
  const auto is_year = [](std::string_view field) { return field.size() == 4 && field >= "1900" && field < "2100"; };
  const auto is_up_to = [](std::string_view field, std::string_view most) {
    return field.size() == 1 || (field.size() == 2 && field <= most);
  };
  if (has_month(folded(text))) return fields[0].size() <= 4;
  // In any language, a word between a day and a year is a month: 3. März 2024, or 03-Okt-24.
  if (fields.size() > 1 && is_up_to(fields[0], "31")) {
    const std::string_view between(fields[0].data() + fields[0].size(), fields[1].data());
    const bool has_dashes = is_digit(text[0]) && between.starts_with('-') && between.ends_with('-');
    if (between.size() >= 5 && (is_year(fields[1]) || (has_dashes && fields[1].size() == 2))) return true;
  }
  if (fields.size() < 2 || !is_digit(text[0])) return false;
  if (fields[0].size() == 8)
    return is_year(fields[0].substr(0, 4)) && std::string_view("T_- ").find(marks[0]) != text.npos &&
           fields[1].size() % 2 == 0;
  const bool is_parted =
      marks[0] == '-' || marks[0] == '/' || (marks[0] == '.' && fields.size() > 2) || (marks[0] & 0x80) != 0;
  if (!is_parted || fields.size() == 2) {
    return is_parted &&
           ((is_year(fields[0]) && is_up_to(fields[1], "12")) || (is_up_to(fields[0], "12") && is_year(fields[1])));
  }
  if (is_year(fields[0])) return is_up_to(fields[1], "12") && is_up_to(fields[2], "31");
  // 1.2.10 is a version.
  const bool ends_in_year = is_year(fields[2]) || (fields.size() == 3 && fields[2].size() == 2 &&
                                                   (marks[0] != '.' || fields[0].size() + fields[1].size() == 4));
  return ends_in_year && marks[0] == marks[1] && is_up_to(fields[0], "31") && is_up_to(fields[1], "31");
}

}  // namespace

bool is_date(std::string_view cell) {
  if (cell.size() < 4 || cell.size() > longest_date) return false;
  const std::size_t colon = cell.find(':');
  if (colon == cell.npos || colon == 0 || !is_digit(cell[colon - 1])) return is_day(cell);
  const std::size_t hour = cell.find_last_not_of(digits, colon - 1) + 1;
  const std::string_view minutes = cell.substr(colon + 1, cell.find_first_not_of(digits, colon + 1) - colon - 1);
  const bool is_clock =
      colon - hour <= 2 && minutes.size() == 2 && minutes < "60" && std::ranges::count(cell, ':') <= 3;
  return hour == 0 || (hour == 1 && cell[0] == '[') ? is_clock : is_day(cell.substr(0, hour));
}

std::string_view stamp_of(std::string_view line) {
  const std::size_t colon = line.substr(0, 40).find(':');
  if (colon == line.npos) return {};
  const std::size_t end = line.find_first_not_of("0123456789:.]", colon);
  if (end == line.npos || (line[end] != ' ' && line[end] != '\t')) return {};
  const std::size_t first = line[0] == '[' ? 1 : 0;
  const std::string_view start = line.substr(first, end - first);
  const bool is_time = line.find_first_not_of("0123456789-/.T ", first) == colon &&
                       std::ranges::count(start, ':') >= 2 && is_date(start);
  const bool is_tag = end == colon + 1 && line.substr(1).starts_with(" (") && is_digit(line[3]);
  if (!is_time && !is_tag) return {};
  const std::string_view next = line.substr(end + 1, line.find(' ', end + 1) - end - 1);
  return line.substr(0, next == "->" || next == ">" ? end + 1 + next.size() : end);
}

std::optional<double> parse_time(std::string_view cell) {
  std::string_view rest = cell;
  const std::optional<double> date = take_date(rest);
  const std::size_t colon = cell.find(':');
  if (colon == cell.npos || colon == 0) return rest.empty() ? date : std::nullopt;
  rest = cell.substr(cell.find_last_not_of(digits, colon - 1) + 1);
  const auto first = take_digits(rest);
  const auto second = take_field(rest, ":");
  if (!first || !second) return std::nullopt;
  const auto third = take_field(rest, ":");
  const std::size_t before = rest.size();
  const auto fraction = take_field(rest, ".,:");
  const double part = fraction ? *fraction / std::pow(10.0, static_cast<double>(before - rest.size() - 1)) : 0;
  if (!third && fraction) return *first * 60 + *second + part;
  double hours = *first;
  if (is_one_of(trim(rest), {"am", "pm"})) hours = std::fmod(hours, 12) + (is_one_of(trim(rest), {"pm"}) ? 12 : 0);
  return date.value_or(0) + (hours * 3600 + *second * 60 + third.value_or(0) + part);
}

}  // namespace sapwood::tables
