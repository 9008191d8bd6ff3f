#include "host/table/dialect.hpp"

#include <algorithm>
#include <tuple>

namespace sapwood::tables {
namespace {

constexpr std::size_t sample_lines = 256;

/// Whole lines: 64 KiB of them, or more until the lower half starts two that are no comments.
std::string_view sample_text(Parser& parser) {
  for (std::size_t size = std::size_t{1} << 16;; size *= 2) {
    const std::string_view text = parser.peek(size);
    if (text.size() < size || size > max_row_bytes) return text;
    std::size_t starts = 0;
    for (std::size_t at = size / 2; at < size; ++at) {
      if ((text[at - 1] == '\n' || text[at - 1] == '\r') && text[at] != '\n' && text[at] != '#') ++starts;
    }
    if (starts >= 2) return text.substr(0, text.find_last_of("\r\n"));
  }
}

/// The first lines of `text` that hold anything. `above` lines come before it.
std::vector<SampleRow> split_sample(std::string_view text, const Dialect& dialect, std::size_t above) {
  Parser parser(open_bytes(text));
  std::vector<SampleRow> lines;
  std::vector<Span> spans;
  for (std::size_t line = 0, rows = 0; rows < sample_lines && (line = parser.next_row(dialect, spans)) != 0;
       spans.clear()) {
    spans.resize(std::min(spans.size(), max_columns + 1));
    SampleRow row(parser, spans, above + line);
    if (parser.is_bare()) continue;
    if (!row.is_comment || lines.size() > 100 * sample_lines) ++rows;
    lines.push_back(std::move(row));
  }
  return lines;
}

/// Whether most first cells are a stamp and then more. What follows a bare time and a space may be its zone or its
/// milliseconds, unless the header has such a time too.
bool have_stamps(const std::vector<SampleRow>& lines) {
  std::size_t marked = 0;
  std::size_t bare = 0;
  bool header_has_one = false;
  for (const SampleRow& line : lines) {
    const std::string_view stamp = stamp_of(line.cells[0]);
    if (stamp.empty()) continue;
    const std::string_view rest = std::string_view(line.cells[0]).substr(stamp.size());
    if (!is_digit(stamp.back()) || rest.starts_with('\t')) {
      ++marked;
    } else if (parse_amount(trim(rest))) {
      ++bare;
    } else {
      header_has_one = true;
    }
  }
  return 2 * (marked + (header_has_one ? bare : 0)) > lines.size();
}

Attempt attempt(std::string_view text, const Dialect& dialect, std::size_t above, const NameIndex& expected,
                bool needs_words) {
  Attempt result{dialect, split_sample(text, dialect, above)};
  // Excel pads with commas a file of semicolons that it took for one column.
  const char other = dialect.separator == ';' ? ',' : ';';
  const auto padded =
      std::ranges::count_if(result.lines, [&](const auto& row) { return row.cells.back().ends_with(other); });
  if ((dialect.separator == ';' || dialect.separator == ',') && 4 * padded > std::ssize(result.lines) && padded > 1) {
    result.dialect.padding = other;
  }
  result.dialect.has_stamps = have_stamps(result.lines);
  if (result.dialect.padding != 0 || result.dialect.has_stamps)
    result.lines = split_sample(text, result.dialect, above);
  result.shape = Shape(result.lines);
  result.header = find_header(result.lines, result.shape, expected, needs_words);
  return result;
}

/// How well a dialect explains the lines, most telling first. `heaviest` is the greatest weight of any one's shape.
auto merit(const Attempt& attempt, std::size_t heaviest) {
  const Shape& shape = attempt.shape;
  const bool is_aligned = attempt.dialect.separator == ' ';
  const std::size_t expected = attempt.header ? attempt.header->expected : 0;
  const bool has_names = attempt.header && attempt.header->likeness.words != 0;
  const bool is_table = shape.columns.size() > 1 && (shape.rows > 1 || attempt.lines.size() == 1) &&
                        (has_names || shape.fits(attempt.lines[0]) || shape.numeric > (is_aligned ? 1U : 0U));
  if (!is_table) return std::tuple(expected, false, false, std::size_t{attempt.dialect.separator == ','}, shape.rows);
  // Texts like "lot 12" hold a space, so white space must find two more columns of numbers than another separator.
  return std::tuple(expected, 2 * shape.weight >= heaviest, has_names, 2 * shape.numeric + (is_aligned ? 2 : 5),
                    shape.rows);
}

/// Whether every line fits, below names that no other separator could cut. Trying those would only cost time.
bool is_beyond_doubt(const Attempt& attempt) {
  const auto can_be_cut = [](const std::string& name) { return name.find_first_of("\t;,| ") != std::string::npos; };
  return attempt.header && attempt.shape.columns.size() > 1 && attempt.shape.rows == attempt.lines.size() &&
         attempt.header->likeness.words + attempt.header->expected != 0 &&
         std::ranges::none_of(attempt.header->names, can_be_cut);
}

}  // namespace

Attempt best_attempt(Parser& parser, const TableOptions& options, const Expectation& expected, bool needs_words) {
  const char given = options.separator;
  const std::string_view text = sample_text(parser);
  const char trained = expected.trained && expected.trained->separator != 0 ? expected.trained->separator : '\t';
  std::vector<Dialect> dialects = {{trained}, {'\t'}, {';'}, {','}, {'|'}, {' '}, {' ', true}};
  if (trained == '\t') dialects.erase(dialects.begin());
  std::erase_if(dialects,
                [&](const Dialect& each) { return each.separator != ',' && text.find(each.separator) == text.npos; });
  // A model's lone feature has no separator, and may have decimal commas.
  if (expected.trained && expected.names.size() <= 2) dialects.push_back({';'});
  if (given != 0) dialects = {{given}};
  if (given == ' ') dialects.push_back({given, true});
  const NameIndex names(expected.names);
  std::vector<Attempt> attempts;
  std::size_t heaviest = 0;
  for (Dialect& dialect : dialects) {
    dialect.missing = expected.trained ? expected.trained->missing : std::vector<std::string>();
    dialect.missing.insert(dialect.missing.end(), options.missing.begin(), options.missing.end());
    attempts.push_back(attempt(text, dialect, parser.lines(), names, needs_words));
    if (heaviest == 0 && is_beyond_doubt(attempts.back())) return std::move(attempts.back());
    if (attempts.back().shape.columns.size() > 1) heaviest = std::max(heaviest, attempts.back().shape.weight);
  }
  return std::move(*std::ranges::max_element(attempts, {}, [&](const Attempt& each) { return merit(each, heaviest); }));
}

}  // namespace sapwood::tables
