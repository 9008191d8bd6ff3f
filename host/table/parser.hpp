// Cuts text into lines, and lines into cells.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/table/source.hpp"

namespace sapwood::tables {

/// A piece of the text that the parser holds. Unlike a pointer, it outlasts the reading of more.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

struct Dialect {
  /// A space stands for any white space.
  char separator = ',';
  /// Whether a single space is text, as in "grey soil", so that it takes two, or a tab, to part cells.
  bool has_wide_gaps = false;
  /// Another separator, with which a program has padded the lines; 0 for none.
  char padding = 0;
  /// Whether a stamp at a line's start is no part of the first cell, even if it has no arrow.
  bool has_stamps = false;
  /// Cells that are spelled so, or are the same number, come out empty.
  std::vector<std::string> missing{};
};

/// Lines end with LF, CR LF or CR. They stay in memory until release(), and quoted cells are unquoted where they lie.
class Parser {
 public:
  explicit Parser(Source source) : source_(std::move(source)) {}

  /// False at the end of the text.
  bool next_line(Span& line);
  /// Appends the cells of the next line that is not blank, and of those that its quotes run on to. Returns its number,
  /// or 0 at the end.
  std::size_t next_row(const Dialect& dialect, std::vector<Span>& cells);
  /// The text from the next line on: `size` bytes, or all that there is.
  std::string_view peek(std::size_t size);
  /// Ends the life of every Span so far.
  void release();

  [[nodiscard]] const std::string& name() const { return source_.name; }
  [[nodiscard]] std::string_view view(Span span) const { return {text_.data() + span.begin, span.end - span.begin}; }
  /// The lines that were read.
  [[nodiscard]] std::size_t lines() const { return lines_; }
  /// These three are about the last row. The cell whose quote is left open takes the rest of its line.
  [[nodiscard]] bool is_bare() const { return is_bare_; }
  [[nodiscard]] bool has_open_quote() const { return has_open_quote_; }
  [[nodiscard]] bool lacks_line_end() const { return lacks_line_end_; }
  /// Whether a terminal's stamp was taken off any line.
  [[nodiscard]] bool saw_stamps() const { return saw_stamps_; }

 private:
  /// Reads on until the byte at `at` is held. False if the text ends before it.
  bool holds(std::size_t at) { return at < size_ || read_up_to(at); }
  bool read_up_to(std::size_t at);
  /// Without what surrounds its cells: a byte-order mark, a stamp, padding, and the brackets of a printed list.
  Span unwrap(Span line, const Dialect& dialect);
  void split_plain(Span line, char separator, std::vector<Span>& cells);
  void split(Span line, const Dialect& dialect, std::vector<Span>& cells);
  /// 0 if the quote at `open` starts no well-formed cell.
  std::size_t closing_quote(std::size_t open, Span line, char separator);
  /// Whether two quotes are whole cells of one column. As a pair they would swallow the rows between them.
  [[nodiscard]] bool are_ditto_marks(Span line, std::size_t first, std::size_t second, char separator) const;
  Span unquote(std::uint32_t open, std::size_t close);

  Source source_;
  std::string text_;
  std::vector<std::uint32_t> ends_;
  std::size_t block_ = 1024;
  std::size_t size_ = 0;
  std::size_t at_ = 0;
  // No LF and no CR lies between at_ and these, so that no byte is searched twice.
  std::size_t lf_ = 0;
  std::size_t cr_ = 0;
  std::size_t lines_ = 0;
  bool ended_ = false;
  /// Whether the row is nothing but separators.
  bool is_bare_ = false;
  bool has_open_quote_ = false;
  bool lacks_line_end_ = false;
  bool saw_stamps_ = false;
};

}  // namespace sapwood::tables
