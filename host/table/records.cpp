#include "host/table/records.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "host/core/error.hpp"
#include "host/table/options.hpp"

namespace sapwood::tables {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 18;

bool is_space(char c) { return c == ' ' || c == '\t'; }

/// Takes libcsv's cells, and writes them over the text that they came from, which is never shorter.
/// `cells` has room for them beforehand, so that nothing is thrown through C.
struct Unquoted {
  Lines& lines;
  std::vector<Span>& cells;
  std::uint32_t at;
  bool aligned;
  bool finished = false;

  static void on_cell(void* text, std::size_t size, void* context) {
    auto& self = *static_cast<Unquoted*>(context);
    if (text == nullptr && self.aligned) return;
    if (size != 0) std::memcpy(self.lines.data() + self.at, text, size);
    self.cells.push_back({self.at, static_cast<std::uint32_t>(self.at + size)});
    self.at = self.cells.back().end;
  }
  static void on_row(int /*line_end*/, void* context) { static_cast<Unquoted*>(context)->finished = true; }

  bool feed(csv_parser* parser, std::string_view text) {
    const std::size_t most = cells.size() + text.size();
    if (most > cells.capacity()) cells.reserve(2 * most);
    if (csv_parse(parser, text.data(), text.size(), on_cell, on_row, this) == text.size()) return true;
    if (csv_error(parser) != CSV_EPARSE) throw std::bad_alloc();
    return false;
  }
};

}  // namespace

bool Lines::fill() {
  if (ended_) return false;
  // Blocks start small, since finding the separator reads the sample several times.
  block_ = std::min(2 * block_, block_bytes);
  if (text_.size() < size_ + block_) text_.resize(size_ + block_);
  const std::size_t count = source_.read(text_.data() + size_, block_);
  size_ += count;
  ended_ = count == 0;
  return !ended_;
}

std::size_t Lines::advance(std::size_t from, char wanted) const {
  return std::min(std::string_view(text_.data(), size_).find(wanted, std::max(from, at_)), size_);
}

bool Lines::next(Span& line) {
  std::size_t end = 0;
  do {
    lf_ = advance(lf_, '\n');
    cr_ = advance(cr_, '\r');
    end = std::min(lf_, cr_);
    if (end - at_ > max_row_bytes) {
      throw Error(fmt::format("{}, line {}: the line is longer than the limit of {} MiB", name(), number_ + 1,
                              max_row_bytes >> 20));
    }
  } while (end + 1 >= size_ && fill());
  if (at_ == size_) return false;
  if (end > UINT32_MAX) throw Error(fmt::format("{}, line {}: 4 GiB have gone by without a row", name(), number_));
  line = {static_cast<std::uint32_t>(at_), static_cast<std::uint32_t>(end)};
  at_ = std::min(end + (lf_ == cr_ + 1 ? 2 : 1), size_);
  ++number_;
  return true;
}

std::string_view Lines::peek(std::size_t size) {
  while (size_ - at_ < size && fill()) {
  }
  return {text_.data() + at_, std::min(size, size_ - at_)};
}

void Lines::release() {
  if (at_ >= size_ - at_) {
    std::memmove(text_.data(), text_.data() + at_, size_ - at_);
    size_ -= at_;
    lf_ -= std::min(lf_, at_);
    cr_ -= std::min(cr_, at_);
    at_ = 0;
  }
  released_ = at_;
}

Records::Records(Lines& lines, Separator separator)
    : lines_(lines), separator_(separator), parser_(new csv_parser{}, [](csv_parser* parser) {
        csv_free(parser);
        delete parser;
      }) {
  csv_init(parser_.get(), 0);
  csv_set_delim(parser_.get(), static_cast<unsigned char>(separator.mark));
  csv_set_blk_size(parser_.get(), block_bytes);
}

std::size_t Records::next(std::vector<Span>& cells) {
  for (Span line; lines_.next(line);) {
    const std::string_view text = lines_.view(line);
    if (text.find_first_not_of(separator_.mark == '\t' ? " " : " \t") == std::string_view::npos) continue;
    if (text == "\x1A") continue;  // DOS programs end a file with it
    const std::size_t number = lines_.number();
    if (text.find('"') != std::string_view::npos) {
      split_quoted(line, cells);
    } else if (separator_.mark == ' ') {
      split_aligned(line, cells);
    } else {
      split_marked(line, cells);
    }
    return number;
  }
  return 0;
}

void Records::split_marked(Span line, std::vector<Span>& cells) {
  if (ends_.size() <= line.end - line.begin) ends_.resize(line.end - line.begin + 1);
  // Cells vary in length, so a branch at each mark would be mispredicted about once a cell.
  const char* text = lines_.data();
  const char mark = separator_.mark;
  std::uint32_t* ends = ends_.data();
  std::size_t count = 0;
#pragma GCC unroll 4
  for (std::uint32_t at = line.begin; at < line.end; ++at) {
    ends[count] = at;
    count += text[at] == mark ? 1 : 0;
  }
  ends[count++] = line.end;

  cells.resize(cells.size() + count);
  Span* cell = &cells[cells.size() - count];
  for (std::size_t i = 0; i < count; ++i) {
    cell[i] = {line.begin, ends[i]};
    line.begin = ends[i] + 1;
  }
}

void Records::split_aligned(Span line, std::vector<Span>& cells) const {
  const char* text = lines_.data();
  const std::size_t first = cells.size();
  for (std::uint32_t at = line.begin; at < line.end; ++at) {
    if (is_space(text[at])) continue;
    if (cells.size() == first || at - cells.back().end >= separator_.gap) cells.push_back({at, at});
    cells.back().end = at + 1;
  }
}

void Records::split_quoted(Span line, std::vector<Span>& cells) {
  Unquoted row{lines_, cells, line.begin, separator_.mark == ' '};
  const std::size_t number = lines_.number();
  const std::uint32_t start = line.begin;
  // A stray quote, as in 5" pipe, is text. A row that runs on must be well formed, or it could swallow the next.
  csv_set_opts(parser_.get(), CSV_EMPTY_IS_NULL);
  while (row.feed(parser_.get(), lines_.view(line)) && row.feed(parser_.get(), "\n")) {
    if (row.finished) return;
    if (!lines_.next(line) || line.end - start > max_row_bytes) break;
    csv_set_opts(parser_.get(), CSV_EMPTY_IS_NULL | CSV_STRICT);
  }
  throw Error(fmt::format("{}, line {}: a quote is opened and not closed", lines_.name(), number));
}

}  // namespace sapwood::tables
