// What the text of one cell means: a number, an amount, a date, a missing value or a word.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sapwood::tables {

struct NumberFormat {
  char decimal = '.';
  char thousands = 0;
};

/// A number, and what stands around it: -1,200.5 kg has the unit "#kg", and $12 has "$#". A bare number has none.
struct Amount {
  std::string_view number;
  std::string unit;
  /// Whether that is not a unit but a sign in an odd place, as in (300) or 5-.
  bool is_odd = false;
  /// -1 where a minus stands before a currency, and so is no part of `number`.
  int sign = 1;
};

/// The unit of a column of dates or times of day that are read as seconds.
inline constexpr std::string_view time_unit = "time";

enum class CellKind : std::uint8_t { missing, number, amount, date, word };

/// In bytes. A longer cell is a word, or a plain number.
inline constexpr std::size_t longest_date = 64;

inline constexpr std::string_view digits = "0123456789";
/// A unit of only these has no letters.
inline constexpr std::string_view signs = "#+-()%$' €£¥₹\u2013\u2212";

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
/// Without the spaces, no-break spaces and NULs at its ends. The functions below take trimmed cells.
std::string_view trim(std::string_view cell);
/// Trimmed, composed, and with plain spaces for no-break ones.
std::string tidy(std::string_view cell);

/// In any case. `words` are in lower case.
bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words);
/// Whether it is empty, or one of the words for a missing number.
bool is_missing(std::string_view cell);
/// One with no grouped digits and no typographic minus. This is quicker than parse_number(), for loops over rows.
bool read_plain_number(std::string_view cell, char decimal, double& value);
/// Never NaN.
std::optional<double> parse_number(std::string_view cell, NumberFormat format);
/// With either decimal mark.
inline std::optional<double> parse_number(std::string_view cell) {
  return parse_number(cell, {cell.find(',') == cell.npos ? '.' : ','});
}
/// With any decimal mark and any thousands separator.
std::optional<Amount> parse_amount(std::string_view cell);
/// What would have to group the thousands of `number` for it to be one, or 0.
char thousands_in(std::string_view number, char decimal);
/// Whether its one mark may be a decimal mark or a thousands separator, as in 1,234 but not in 0,234 or 1,23.
bool is_doubtful(std::string_view number);
/// The seconds in a cell like 2024-05-01T12:00:00.5Z, 1:02:03 PM or 59:58.2. A date that does not start with the year
/// can be read in two ways, and is not counted; nor is a time zone.
std::optional<double> parse_time(std::string_view cell);
/// Whether it is a date or a time of day, in any usual spelling.
bool is_date(std::string_view cell);
/// What a terminal has put before the `line`: "12:00:01.020 ->", "[2024-03-01 12:00:01]", "12:00:01" or ESP-IDF's
/// "I (300) main:", and then white space. It may as well be a cell, unless it has an arrow.
std::string_view stamp_of(std::string_view line);
CellKind kind_of(std::string_view cell);

/// In quotes, cut short if long, and safe to print on a terminal.
std::string quote(std::string_view text);

}  // namespace sapwood::tables
