// Cuts text into lines, and lines into cells.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/table/source.hpp"

struct csv_parser;

namespace sapwood::tables {

/// A piece of the text that Lines holds. Unlike a pointer, it outlasts the reading of more.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

/// Lines end with LF, CR LF or CR. They stay in memory until release().
class Lines {
 public:
  explicit Lines(Source source) : source_(std::move(source)) {}

  /// False at the end of the text.
  bool next(Span& line);
  /// The number of the line that next() gave last, from 1.
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] const std::string& name() const { return source_.name; }
  [[nodiscard]] char* data() { return text_.data(); }
  [[nodiscard]] std::string_view view(Span span) const { return {text_.data() + span.begin, span.end - span.begin}; }

  /// The text from the next line on: `size` bytes, or all that there is.
  std::string_view peek(std::size_t size);
  void skip_bytes(std::size_t count) { at_ += count; }
  /// The bytes that release() would give up.
  [[nodiscard]] std::size_t held() const { return at_ - released_; }
  /// Ends the life of every Span so far.
  void release();

 private:
  bool fill();
  [[nodiscard]] std::size_t advance(std::size_t from, char wanted) const;

  Source source_;
  std::string text_;
  std::size_t block_ = 32;
  std::size_t size_ = 0;
  std::size_t at_ = 0;
  std::size_t released_ = 0;
  // No LF and no CR lies between at_ and these, so that no byte is searched twice.
  std::size_t lf_ = 0;
  std::size_t cr_ = 0;
  std::size_t number_ = 0;
  bool ended_ = false;
};

struct Separator {
  char mark = ',';
  /// With a space for a mark: the fewest in a row that part two cells.
  unsigned gap = 1;
};

/// Reads rows of cells. Lines that hold quotes go through libcsv, and are unquoted in place.
class Records {
 public:
  Records(Lines& lines, Separator separator);

  /// Appends the cells of the next row that is not a blank line. Returns the line on which it starts, or 0 at the end.
  std::size_t next(std::vector<Span>& cells);

 private:
  void split_marked(Span line, std::vector<Span>& cells);
  void split_aligned(Span line, std::vector<Span>& cells) const;
  void split_quoted(Span line, std::vector<Span>& cells);

  Lines& lines_;
  Separator separator_;
  std::vector<std::uint32_t> ends_;
  std::shared_ptr<csv_parser> parser_;
};

/// A few hundred rows of cells. They are read column by column, since the cells of a column look alike.
struct Batch {
  /// A copy of the text from the first cell to the last. The spans still count from where it was.
  std::string text;
  std::size_t width = 0;
  /// Row after row.
  std::vector<Span> cells;
  /// The line on which each row starts.
  std::vector<std::size_t> lines;

  [[nodiscard]] std::size_t rows() const { return lines.size(); }
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const {
    const Span span = cells[row * width + column];
    return {text.data() + (span.begin - cells[0].begin), span.end - span.begin};
  }
};

}  // namespace sapwood::tables
