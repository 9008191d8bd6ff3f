#include "host/table/header.hpp"

#include <algorithm>
#include <set>

namespace sapwood::tables {
namespace {

using Lines = std::span<const SampleRow>;
using Names = std::vector<std::string>;

/// R and pandas give the rows' names no cell in the header. R quotes them, and pandas numbers the rows.
bool lacks_row_name(Lines lines, const Shape& shape) {
  if (lines.size() < 3 || lines[0].cells.size() + 1 != shape.filled || !shape.fits(lines[1])) return false;
  std::set<std::string> seen;
  std::size_t number = lines[1].cells[0] == "0" ? 0 : 1;
  return std::ranges::all_of(lines.subspan(1), [&](const SampleRow& row) {
    const bool counts = row.cells[0] == std::to_string(number++) && shape.filled > 2;
    return !shape.fits(row) || counts || (row.starts_quoted && seen.insert(row.cells[0]).second);
  });
}

/// Numbers make a header only as pandas' 0, 1, 2 do, or as a long rising run like a spectrum's wavelengths. Samples
/// may do either by chance, so there the rows below must show fractions, or row numbers that the header lacks.
bool are_numbered_names(Lines lines, bool among_samples) {
  std::vector<double> numbers;
  for (const std::string& cell : lines[0].cells) {
    if (const auto number = parse_number(cell)) numbers.push_back(*number);
  }
  if (std::ranges::adjacent_find(numbers, std::greater_equal<>()) != numbers.end()) return false;
  const bool count = numbers.size() > 1 && numbers[0] == 0 && numbers.back() == static_cast<double>(numbers.size() - 1);
  const auto has_fraction = [](const SampleRow& row) {
    return std::ranges::any_of(row.cells, [](const std::string& cell) { return cell.find('.') != cell.npos; });
  };
  if (!among_samples) return count || numbers.size() >= 8;
  return count && (lines[0].cells[0].empty() || (!has_fraction(lines[0]) && has_fraction(lines.back())));
}

/// The first of `lines` as a header, if it has the width for one.
std::optional<Header> as_header(Lines lines, const Shape& shape, const NameIndex& expected) {
  SampleRow line = lines[0];
  if (line.cells[0] == "%" && line.cells.size() == shape.columns.size()) line.is_comment = false;
  if (line.is_comment) line.cells[0] = trim(std::string_view(line.cells[0]).substr(1));
  if (line.is_comment && line.cells[0].empty() && line.cells.size() > shape.columns.size()) {
    line.cells.erase(line.cells.begin());
  }
  if (!line.is_comment && lacks_row_name(lines, shape)) line.cells.insert(line.cells.begin(), "");
  if (line.cells.size() > line.kinds.size()) line.kinds.insert(line.kinds.begin(), CellKind::missing);
  if (line.cells.size() < line.kinds.size()) line.kinds.erase(line.kinds.begin());
  if (line.is_comment) line.kinds[0] = kind_of(line.cells[0]);
  // A spreadsheet pads a title to the table's width.
  if (!shape.fits(line) || line.filled() < std::clamp<std::size_t>(shape.filled, 1, 2)) return std::nullopt;
  Header header{0, line.cells, 0, shape.compare(line)};
  for (std::size_t i = 0; i < line.cells.size(); ++i) {
    if (line.kinds[i] != CellKind::number && expected.find(line.cells[i])) ++header.expected;
  }
  return header;
}

/// Joins a header of two lines, in which the upper has groups, and the names that the lower lacks: "accel,,gyro,,label"
/// over "x,y,x,y," gives accel_x, accel_y, gyro_x, gyro_y and label. A name that stands alone needs no group.
Names joined(const SampleRow& upper, Names lower) {
  if (upper.is_comment || upper.cells.size() != lower.size() || upper.filled() < 2) return lower;
  const std::multiset<std::string> all(lower.begin(), lower.end());
  std::string group;
  for (std::size_t i = 0; i < lower.size(); ++i) {
    if (!upper.cells[i].empty()) group = upper.cells[i];
    if (!lower[i].empty() && !group.empty() && all.count(lower[i]) > 1) lower[i] = group + "_" + lower[i];
    if (lower[i].empty() && i != 0) lower[i] = upper.cells[i];
  }
  return lower;
}

bool is_unit(const std::string& cell) {
  return cell.find_first_of("([") == 0 || cell.find("\u00B0") == 0 ||
         is_one_of(cell,
                   {"-", "%", "s", "ms", "us", "g", "mg", "m/s^2", "m/s2", "dps", "deg/s", "rad/s", "v", "mv", "ma"});
}

}  // namespace

bool holds_units(const SampleRow& line) {
  return 2 * std::ranges::count_if(line.cells, is_unit) > std::ssize(line.cells);
}

bool is_failed_reading(const SampleRow& line) {
  const auto tells = [](const std::string& cell) {
    return cell.starts_with('#') || cell.ends_with('!') ||
           is_one_of(cell, {"ovf", "err", "error", "fail", "failed", "timeout"});
  };
  const std::size_t given = line.cells.size() - line.count(CellKind::missing);
  if (2 * static_cast<std::size_t>(std::ranges::count_if(line.cells, tells)) > given) return true;
  // Units repeat too. These may as well be columns' names, so they do not count in the choice of the header.
  const std::string& word = line.cells[0];
  return given > 1 && std::ranges::count(line.cells, word) == std::ssize(line.cells) && !is_unit(word) &&
         word.size() > 1 && word.find_first_of("/^") == word.npos &&
         !is_one_of(word, {"mm",  "cm",  "km",   "kg",  "nm",  "kw",  "kwh",  "hz",    "khz",    "pa",  "hpa",
                           "kpa", "bar", "mbar", "psi", "rpm", "deg", "degc", "rad",   "db",     "lux", "ppm",
                           "ohm", "ut",  "µt",   "sec", "min", "%rh", "volt", "volts", "counts", "avg"});
}

void remember_units(const SampleRow& line, const Names& names, TableForm& form) {
  for (std::size_t i = 0; i < std::min(names.size(), line.cells.size()); ++i)
    form.units_row[names[i]] = quote(line.cells[i]);
}

bool repeats_units(const SampleRow& line, const Names& names, const std::optional<TableForm>& form) {
  bool has_one = false;
  for (std::size_t i = 0; form && i < std::min(names.size(), line.cells.size()); ++i) {
    const auto unit = form->units_row.find(names[i]);
    if (unit == form->units_row.end()) continue;
    if (unit->second != quote(line.cells[i])) return false;
    has_one = has_one || !line.cells[i].empty();
  }
  return has_one;
}

std::optional<Header> find_header(Lines lines, const Shape& shape, const NameIndex& expected, bool must_have_words) {
  std::optional<Header> best;
  std::size_t most = 0;
  bool is_among_rows = false;
  for (std::size_t at = 0; at < lines.size() && !(is_among_rows && best && best->expected != 0); ++at) {
    // NumPy puts the names in the last comment.
    if (lines[at].is_comment && (is_among_rows || at + 1 == lines.size() || lines[at + 1].is_comment)) continue;
    if (is_among_rows && shape.compare(lines[at]).words == 0) continue;
    std::optional<Header> header = as_header(lines.subspan(at), shape, expected);
    if (!header) continue;
    const Likeness like = header->likeness;
    // A class may be called what a column is.
    if (like.known != 0 && (best || like.numbers != 0)) header->expected = 0;
    const bool has_names = like.numbers + like.known < like.words + like.novel + (like.numbers == 0 ? 1 : 0) &&
                           (like.words != 0 || !(best || must_have_words));
    const bool is_numbered = !best && like.numbers != 0 && are_numbered_names(lines.subspan(at), must_have_words);
    if (header->expected == 0 && (is_among_rows || !(has_names || is_numbered))) {
      is_among_rows = is_among_rows || (like.is_surely_row() && !lines[at].is_comment);
      continue;
    }
    // The best line has the most different names. Of equal ones, it is the nearest to the rows.
    const std::size_t different = std::set(header->names.begin(), header->names.end()).size() -
                                  (std::ranges::count(header->names, "") != 0 ? 1 : 0);
    const std::size_t merit = 2 * different + 3 * header->expected + (holds_units(lines[at]) ? 0 : 2);
    if (lines[at].is_comment && header->expected == 0 && !shape.compare(lines[at + 1]).is_surely_row()) continue;
    if (merit < most || (merit == most && like.words == 0 && !lines[best->at].is_comment)) continue;
    header->at = at;
    best = std::move(header);
    most = merit;
  }
  if (!best) return best;
  const SampleRow& line = lines[best->at];
  const SampleRow& next = lines[std::min(best->at + 1, lines.size() - 1)];
  const bool has_holes =
      line.cells.size() - line.count(CellKind::missing) + (line.cells[0].empty() ? 1 : 0) < shape.filled;
  if (has_holes && next.cells.size() == line.cells.size() && shape.compare(next).is_surely_no_row() &&
      !holds_units(next)) {
    best->names = joined(line, next.cells);
  } else if (best->at != 0) {
    best->names = joined(lines[best->at - 1], best->names);
  }
  return best;
}

}  // namespace sapwood::tables
