#include "host/table/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "host/core/error.hpp"
#include "host/table/cell.hpp"
#include "host/table/options.hpp"

namespace sapwood::tables {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 18;

bool is_space(char c) { return c == ' ' || c == '\t'; }

}  // namespace

[[gnu::noinline]] bool Parser::read_up_to(std::size_t at) {
  while (at >= size_ && !ended_) {
    // Blocks start small, since a folder may hold thousands of short files.
    block_ = std::min(2 * block_, block_bytes);
    if (text_.size() < size_ + block_) text_.resize(size_ + block_);
    const std::size_t count = source_.read(text_.data() + size_, block_);
    size_ += count;
    ended_ = count == 0;
  }
  return at < size_;
}

[[gnu::noinline]] bool Parser::next_line(Span& line) {
  std::size_t end = 0;
  do {
    const std::string_view held(text_.data(), size_);
    lf_ = std::min(held.find('\n', std::max(lf_, at_)), size_);
    cr_ = std::min(held.find('\r', std::max(cr_, at_)), size_);
    end = std::min(lf_, cr_);
    if (end - at_ > max_row_bytes) {
      throw Error(fmt::format("{}, line {}: the line is longer than the limit of {} MiB", name(), lines_ + 1,
                              max_row_bytes >> 20));
    }
  } while (end + 1 >= size_ && holds(size_));
  if (at_ == size_) return false;
  if (end > UINT32_MAX) throw Error(fmt::format("{}, line {}: 4 GiB have gone by without a row", name(), lines_));
  line = {static_cast<std::uint32_t>(at_), static_cast<std::uint32_t>(end)};
  lacks_line_end_ = end == size_;
  at_ = std::min(end + (lf_ == cr_ + 1 ? 2 : 1), size_);
  ++lines_;
  return true;
}

std::string_view Parser::peek(std::size_t size) {
  holds(at_ + size);
  return {text_.data() + at_, std::min(size, size_ - at_)};
}

void Parser::release() {
  if (at_ < size_ - at_) return;
  std::memmove(text_.data(), text_.data() + at_, size_ - at_);
  size_ -= at_;
  lf_ -= std::min(lf_, at_);
  cr_ -= std::min(cr_, at_);
  at_ = 0;
}

Span Parser::unwrap(Span line, const Dialect& dialect) {
  // Each of several joined files may have its byte-order mark.
  if (view(line).starts_with("\xEF\xBB\xBF")) line.begin += 3;
  const bool may_have_stamp = dialect.has_stamps || (line.end - line.begin > 2 && text_[line.begin + 2] == ':');
  const std::string_view stamp = may_have_stamp ? stamp_of(view(line)) : "";
  if (!stamp.empty() && (dialect.has_stamps || stamp.back() == '>')) {
    line.begin = std::min(line.begin + static_cast<std::uint32_t>(stamp.size()) + 1, line.end);
    saw_stamps_ = true;
  }
  while (dialect.padding != 0 && view(line).ends_with(dialect.padding)) --line.end;
  const std::string_view text = view(line);
  const bool is_list = (text.starts_with('[') || text.starts_with('(')) && text.find(dialect.separator) != text.npos &&
                       text.find_first_of("[]()", 1) == text.size() - 1;
  return is_list ? Span{line.begin + 1, line.end - 1} : line;
}

std::size_t Parser::next_row(const Dialect& dialect, std::vector<Span>& cells) {
  for (Span line; next_line(line);) {
    line = unwrap(line, dialect);
    const std::string_view text = view(line);
    if (trim(text).empty() && (dialect.separator != '\t' || text.find('\t') == text.npos)) continue;
    const std::size_t number = lines_;
    const std::size_t first = cells.size();
    has_open_quote_ = false;
    if (dialect.separator == ' ' || text.find('"') != text.npos || text.find('\'') != text.npos) {
      split(line, dialect, cells);
    } else {
      split_plain(line, dialect.separator, cells);
    }
    const std::span<Span> row = std::span(cells).subspan(first);
    is_bare_ = std::ranges::all_of(row, [&](Span cell) { return trim(view(cell)).empty(); });
    for (const std::string& spelling : dialect.missing) {
      const std::optional<double> value = parse_number(trim(spelling));
      for (Span& cell : row) {
        if (value ? parse_number(trim(view(cell))) == value : trim(view(cell)) == trim(spelling)) cell.end = cell.begin;
      }
    }
    return number;
  }
  return 0;
}

void Parser::split_plain(Span line, char separator, std::vector<Span>& cells) {
  if (ends_.size() <= line.end - line.begin) ends_.resize(line.end - line.begin + 1);
  // Cells vary in length, so a branch at each separator would be mispredicted about once a cell.
  const char* text = text_.data();
  std::uint32_t* ends = ends_.data();
  std::size_t count = 0;
#pragma GCC unroll 4
  for (std::uint32_t at = line.begin; at < line.end; ++at) {
    ends[count] = at;
    count += text[at] == separator ? 1 : 0;
  }
  ends[count++] = line.end;

  cells.resize(cells.size() + count);
  Span* cell = &cells[cells.size() - count];
  for (std::size_t i = 0; i < count; ++i) {
    cell[i] = {line.begin, ends[i]};
    line.begin = ends[i] + 1;
  }
}

[[gnu::flatten]] void Parser::split(Span line, const Dialect& dialect, std::vector<Span>& cells) {
  const char separator = dialect.separator;
  const bool is_aligned = separator == ' ';
  const auto parts_cells = [&](std::size_t at) {
    if (!is_aligned) return text_[at] == separator;
    return text_[at] == '\t' || (text_[at] == ' ' && (!dialect.has_wide_gaps || is_space(text_[at + 1])));
  };
  for (std::uint32_t at = line.begin; at <= line.end; ++at) {
    while (at < line.end && is_space(text_[at]) && (is_aligned || text_[at] != separator)) ++at;
    if (is_aligned && at == line.end) return;
    const char first = at < line.end && text_[at] != separator ? text_[at] : '\0';
    const std::size_t close = first == '"' || first == '\'' ? closing_quote(at, line, separator) : 0;
    if (close != 0) {
      while (line.end < close) next_line(line);
      cells.push_back(unquote(at, close));
      for (at = static_cast<std::uint32_t>(close + 1); !is_aligned && at < line.end && !parts_cells(at);) ++at;
      continue;
    }
    has_open_quote_ = first == '"';
    const std::uint32_t begin = at;
    while (at < line.end && (has_open_quote_ || !parts_cells(at))) ++at;
    cells.push_back({begin, at});
  }
}

bool Parser::are_ditto_marks(Span line, std::size_t first, std::size_t second, char separator) const {
  const std::string_view text(text_.data(), size_);
  const auto is_edge = [&](std::size_t at) { return text[at] == separator || text[at] == '\n' || text[at] == '\r'; };
  const bool ends_line = text[first + 1] != separator;
  if (!is_edge(first + 1) || !is_edge(second - 1) || ends_line == text.substr(second + 1).starts_with(separator))
    return false;
  // From a cell to the one k rows below it, there are k rows' worth of separators.
  const std::string_view between = text.substr(first, second - first);
  const auto rows = std::max(std::ranges::count(between, '\n'), std::ranges::count(between, '\r'));
  const auto separators = std::ranges::count(between, separator);
  return separators != 0 && separators == rows * std::ranges::count(view(line), separator);
}

std::size_t Parser::closing_quote(std::size_t open, Span line, char separator) {
  const char mark = text_[open];
  // Neither an apostrophe nor a comment's quote runs on to the next line.
  const std::size_t limit =
      mark == '"' && (text_[line.begin] != '#' || text_[line.begin + 1] != ' ') ? open + max_row_bytes : line.end;
  for (std::size_t at = open + 1; at < limit && holds(at); ++at) {
    if (text_[at] != mark) continue;
    std::size_t next = at + 1;
    if (next < line.end && text_[next] == separator) return at;
    if (holds(next) && text_[next] == mark) {
      ++at;
      continue;
    }
    while (separator != ' ' && holds(next) && is_space(text_[next]) && text_[next] != separator) ++next;
    if (at > line.end && are_ditto_marks(line, open, at, separator)) break;
    if (next == line.end || !holds(next)) return at;
    if (text_[next] == separator || text_[next] == '\n' || text_[next] == '\r' || is_space(text_[next])) return at;
    // A stray quote, as in "5" pipe", is text. A cell that runs on must be well formed, or it could swallow rows.
    if (at > line.end || mark == '\'') break;
  }
  return 0;
}

Span Parser::unquote(std::uint32_t open, std::size_t close) {
  char* const text = text_.data();
  const char mark = text[open];
  Span cell{open + 1, open + 1};
  while (text[cell.end] != mark && text[cell.end] != '\r') ++cell.end;
  for (std::size_t at = cell.end; at < close; ++at) {
    if ((text[at] == mark && text[at + 1] == mark) || (text[at] == '\r' && text[at + 1] == '\n')) ++at;
    text[cell.end++] = text[at] == '\r' ? '\n' : text[at];
  }
  return cell;
}

}  // namespace sapwood::tables
