// Tells a decimal point from a decimal comma, in a table whose separator allows both.
#include <fmt/format.h>

#include "host/core/error.hpp"
#include "host/table/cell.hpp"
#include "host/table/layout.hpp"

namespace sapwood::tables {
namespace {

/// What the cells say for one mark.
struct Evidence {
  char mark;
  std::size_t certain = 0;
  /// A cell like 1,234, and its line.
  std::string_view doubtful{};
  std::size_t line = 0;
  /// Whether a column holds both such a cell and a number with no mark, as it would if the mark grouped thousands.
  bool beside_whole = false;

  void weigh(const Batch& batch, std::size_t column) {
    bool has_whole = false;
    bool has_doubtful = false;
    for (std::size_t row = 0; row < batch.rows(); ++row) {
      const std::string_view cell = trim(batch.cell(row, column));
      const std::size_t at = cell.find(mark);
      if (at == std::string_view::npos) {
        has_whole = has_whole || parse_number(cell, {mark});
      } else if (parse_number(cell, {mark, mark == ',' ? '.' : ','})) {
        const std::size_t lead = cell.find_first_not_of("+-");
        if (at - lead < 1 || at - lead > 3 || cell[lead] == '0' || cell.size() != at + 4) {
          ++certain;
        } else {
          has_doubtful = true;
          doubtful = cell;
          line = batch.lines[row];
        }
      }
    }
    beside_whole = beside_whole || (has_whole && has_doubtful);
  }
};

}  // namespace

char find_decimal_mark(const Batch& batch, const std::vector<std::size_t>& columns, char separator,
                       const std::string& file) {
  const std::string_view text = batch.text;
  if (text.find('.') == std::string_view::npos && text.find(',') == std::string_view::npos) return 0;
  Evidence point{'.'};
  Evidence comma{','};
  for (const std::size_t column : columns) {
    point.weigh(batch, column);
    comma.weigh(batch, column);
  }
  if (point.certain + comma.certain != 0) return comma.certain > point.certain ? ',' : '.';
  const Evidence& only = comma.line != 0 ? comma : point;
  if (only.line == 0) return 0;
  if (separator == ';' ? !only.beside_whole : only.mark == '.') return only.mark;
  throw Error(
      fmt::format("{0}, line {1}: the '{2}' in {3} may be a decimal mark or a thousands separator. Say which, with "
                  "--decimal \"{2}\" "
                  "or --thousands \"{2}\"",
                  file, only.line, only.mark, quote(only.doubtful)));
}

}  // namespace sapwood::tables
