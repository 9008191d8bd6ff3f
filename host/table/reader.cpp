#include "host/table/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>

#include "host/core/error.hpp"
#include "host/core/executor.hpp"
#include "host/core/text.hpp"
#include "host/table/header.hpp"

namespace sapwood::tables {
namespace {

/// Two threads meet after about so many cells: seldom enough that little time goes in waiting.
constexpr std::size_t round_cells = std::size_t{1} << 17;

/// What the cells say for one decimal mark.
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
      const std::optional<Amount> amount = parse_amount(trim(batch.cell(row, column)));
      if (!amount) continue;
      const std::size_t at = amount->number.find_last_of(".,");
      has_whole = has_whole || at == std::string_view::npos;
      if (at == std::string_view::npos) continue;
      if (!is_doubtful(amount->number)) {
        // A mark that comes twice groups thousands, and so the other is the decimal mark.
        if ((amount->number[at] == mark) == (amount->number.find(amount->number[at]) == at)) ++certain;
      } else if (amount->number[at] == mark) {
        has_doubtful = true;
        doubtful = amount->number;
        line = batch.lines[row];
      }
    }
    beside_whole = beside_whole || (has_whole && has_doubtful);
  }
};

/// The decimal mark that a form leaves no doubt about, or 0.
char decimal_mark_of(const TableForm& form) {
  if (form.decimal != 0 || (form.thousands != ',' && form.thousands != '.')) return form.decimal;
  return form.thousands == ',' ? '.' : ',';
}

/// Tells `table` of the row of units, and of the lines above the rows that stand in a row's place. With no header to go
/// by, the answers to a file are counted from its top.
void account_for_top(const TableLayout& layout, bool has_units_row, const std::optional<TableForm>& trained,
                     Table& table) {
  const std::size_t below = layout.title_lines + (layout.has_header ? 1 : 0);
  for (std::size_t i = layout.has_header ? below : 0; i < layout.above.size(); ++i) {
    const SampleRow& line = layout.above[i];
    if (i == below && has_units_row) {
      remember_units(line, layout.names, table.form);
    } else if (i < below || (is_failed_reading(line) && !repeats_units(line, layout.names, trained))) {
      table.left_out.push_back(line.line);
    }
  }
}

}  // namespace

TableReader::TableReader(Source source, TableOptions options, Expectation expected)
    : options_(std::move(options)),
      expected_(std::move(expected)),
      parser_(decode(std::move(source), options_.encoding, expected_.trained.value_or(TableForm()).encoding, notes_)),
      layout_(read_layout(parser_, options_, expected_)),
      index_(layout_.names) {
  notes_.insert(notes_.end(), layout_.notes.begin(), layout_.notes.end());
}

void TableReader::refuse_duplicate(std::string_view name) const {
  throw Error(
      fmt::format("{} has two columns named {}. Rename one; or, if that row is not the header, use --skip-rows "
                  "or --no-header",
                  file(), quote(name)));
}

std::size_t TableReader::require(std::string_view name, std::string_view purpose) const {
  if (const auto found = find(name)) return *found;
  if (std::ranges::count(layout_.names, name) > 1) refuse_duplicate(name);
  const std::string fault = fmt::format("{} has no column {} {}", file(), quote(name), purpose);
  if (!layout_.has_header) {
    throw Error(fmt::format("{}. With --no-header the columns are 1 to {}", fault, layout_.names.size()));
  }
  for (const SampleRow& line : std::span(layout_.above).first(layout_.title_lines)) {
    if (layout_.shape.fits(line) || std::ranges::count(line.cells, name) == 0) continue;
    throw Error(fmt::format("{}. Line {} has that name, among {}, but the rows have {}; give each column one name",
                            fault, line.line, count_text(line.filled(), "cell"), layout_.shape.filled));
  }
  std::string advice = fmt::format("The nearest name is {}", quote(index_.nearest(name)));
  if (layout_.names.size() == 1) advice += ", the only column; check --separator";
  if (parse_number(name, {})) advice += ". If the table has no header, use --no-header";
  throw Error(fmt::format("{}. {}", fault, advice));
}

void TableReader::read_batches(RowFilter& filter, const std::function<void(const Batch&)>& take) {
  const unsigned threads = std::min({threads_or_cores(options_.threads), available_cores(), 2U});
  const std::size_t size = threads == 1 ? 1 : std::max<std::size_t>(round_cells / batch_rows / layout_.names.size(), 1);
  std::vector<Batch> current;
  std::vector<Batch> next;
  // It waits until the rows before it are taken, since a fault among those comes first.
  std::exception_ptr fault;
  const auto cut_next = [&] {
    next.resize(size);
    std::size_t count = 0;
    try {
      while (count < size && filter.read_batch(next[count])) ++count;
    } catch (const Error&) {
      fault = std::current_exception();
    }
    next.resize(count);
  };
  cut_next();
  Executor executor(next.size() == size ? threads : 1);
  // In each round one thread reads the cells of the current batches, while the other cuts up the next.
  do {
    current.swap(next);
    executor.for_each(2, [&](std::size_t item, unsigned /*thread*/) {
      if (item == 0) std::ranges::for_each(current, std::cref(take));
      if (item == 1 && current.size() == size) cut_next();
    });
  } while (current.size() == size);
  if (fault) std::rethrow_exception(fault);
}

void TableReader::find_marks(const Batch& batch, const std::vector<std::size_t>& columns, NumberFormat& format,
                             TableForm& form) const {
  const char separator = layout_.dialect.separator;
  // A lone column shows no separator.
  const bool is_alike = expected_.trained && (expected_.trained->separator == separator || batch.width == 1);
  const TableForm trained = is_alike ? *expected_.trained : TableForm();
  format.decimal = decimal_mark_of(options_);
  if (format.decimal == 0 && separator == ',' && decimal_mark_of(trained) != ',') format.decimal = '.';
  if (format.decimal == 0 && (batch.text.find('.') != std::string::npos || batch.text.find(',') != std::string::npos)) {
    Evidence point{'.'};
    Evidence comma{','};
    for (const std::size_t column : columns) {
      point.weigh(batch, column);
      comma.weigh(batch, column);
    }
    const Evidence& doubt = comma.line != 0 ? comma : point;
    const bool is_usual = doubt.line == 0 || (separator == ';' ? !doubt.beside_whole : doubt.mark == '.');
    if (doubt.line != 0)
      format.decimal = decimal_mark_of(trained) != 0 || !is_usual ? decimal_mark_of(trained) : doubt.mark;
    if (point.certain + comma.certain != 0) format.decimal = comma.certain > point.certain ? ',' : '.';
    if (!is_usual) form.decimal = format.decimal;
    if (!is_usual && format.decimal == 0) {
      throw Error(
          fmt::format("{0}, line {1}: the '{2}' in {3} may be a decimal mark or a thousands separator. Say which, "
                      "with --decimal \"{2}\" or --thousands \"{2}\"",
                      file(), doubt.line, doubt.mark, quote(doubt.doubtful)));
    }
  }
  if (format.thousands == 0 && format.decimal != 0 && trained.thousands != format.decimal)
    format.thousands = trained.thousands;
}

Table TableReader::read(const std::vector<Reading>& readings, const std::vector<std::string>& names) {
  const auto context =
      std::make_shared<TableContext>(TableContext{file(), {'.', options_.thousands}, options_.skip_bad_rows});
  if (!layout_.sample.empty()) {
    const Likeness like = layout_.shape.compare(layout_.sample[0]);
    if (like.known == 0) context->units_line = layout_.sample[0].line;
  }
  context->width = readings.size();
  Table table;
  table.form = options_;
  table.notes = notes_;
  std::vector<std::size_t> wanted;
  table.columns.reserve(readings.size());
  for (std::size_t i = 0; i < readings.size(); ++i) {
    std::string unit = i < layout_.shape.columns.size() ? layout_.shape.columns[i].unit : "";
    if (expected_.trained) unit = expected_.trained->units.contains(names[i]) ? expected_.trained->units[names[i]] : "";
    table.columns.emplace_back(context, layout_.names[i], readings[i], unit);
    if (readings[i] != Reading::skip) wanted.push_back(i);
  }

  RowFilter filter(parser_, layout_, index_, options_, readings);
  NumberFormat found{0, options_.thousands};
  read_batches(filter, [&](const Batch& batch) {
    if (found.decimal == 0) find_marks(batch, wanted, found, table.form);
    if (found.decimal != 0) context->format = found;
    for (const std::size_t i : wanted) table.columns[i].append(batch, i);
    for (const std::size_t line : batch.lines) table.lines.add(table.rows++, line);
  });
  account_for_top(layout_, options_.units_row, expected_.trained, table);
  filter.finish(table, *context);
  for (const std::size_t i : wanted)
    table.columns[i].report(names[i], expected_.trained.has_value(), table.form, table.notes);
  // The marks belong with the separator: a file with another one was saved in another way.
  if (table.form.decimal != 0 || table.form.thousands != 0) table.form.separator = layout_.dialect.separator;
  return table;
}

}  // namespace sapwood::tables
