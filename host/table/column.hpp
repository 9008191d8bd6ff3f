// One column's values, gathered batch by batch: numbers, or texts that are each stored once.
#pragma once

#include <memory>
#include <set>
#include <unordered_map>

#include "host/table/cell.hpp"
#include "host/table/float_buffer.hpp"
#include "host/table/options.hpp"
#include "host/table/parser.hpp"
#include "host/table/trend.hpp"

namespace sapwood::tables {

inline constexpr std::size_t batch_rows = 256;

/// Up to `batch_rows` rows of cells. They are read column by column, since the cells of a column look alike.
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

enum class Reading : std::uint8_t {
  skip,
  feature,  // float32 numbers or texts, whichever its cells show
  floats,
  doubles,
  times,  // dates or times of day, as doubles that count seconds
  texts,
  target,  // texts, until there are too many or they prove to be amounts; then doubles
};

/// What the columns of one table share.
struct TableContext {
  std::string file;
  NumberFormat format{};
  bool skips_bad_rows = false;
  std::size_t width = 1;
  /// The line of the first row if that may hold units, and of the last if that has no line end.
  std::size_t units_line = 0;
  std::size_t cut_line = 0;
  /// The rows with a cell that could not be read, and what was wrong in the first.
  std::set<std::size_t> bad_rows{};
  std::string first_fault{};
};

struct Text {
  std::string text;
  std::size_t count = 0;
  std::size_t first_line = 0;
};

class Column {
 public:
  /// `unit` is that of its numbers, unless the reading leaves open whether it has any.
  Column(std::shared_ptr<TableContext> context, std::string name, Reading reading, const std::string& unit = {});

  void append(const Batch& batch, std::size_t index);
  /// After the last batch: finds whether texts that were left open are numbers, and refuses the words among those.
  void settle();
  /// Keeps the rows that `keep` marks. Rows past its end go too.
  void keep_rows(const std::vector<bool>& keep);
  /// Reads the texts as numbers: floats for a feature, else doubles. Refuses one that is none.
  void to_numbers();
  /// Tells `form` what the numbers carry, under the model's `name` for the column; and, unless that `is_known`, the
  /// user.
  void report(const std::string& name, bool is_known, TableForm& form, std::vector<std::string>& notes) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] NumberFormat format() const {
    return {context_->format.decimal, thousands_ != 0 ? thousands_ : context_->format.thousands};
  }
  [[nodiscard]] bool is_text() const {
    return reading_ != Reading::floats && reading_ != Reading::doubles && reading_ != Reading::times;
  }
  /// Whether a feature had more texts than are kept, so that its values are lost.
  [[nodiscard]] bool overflowed() const { return overflowed_; }
  /// The different texts that are not empty, in order of appearance.
  [[nodiscard]] const std::vector<Text>& texts() const { return texts_; }
  /// Float32 numbers, or indices into texts(). NaN is a missing number or an empty text.
  [[nodiscard]] FloatBuffer& floats() { return floats_; }
  [[nodiscard]] std::vector<double>& doubles() { return doubles_; }
  /// A copy of its numbers, however they are held. NaN for a text that is none.
  [[nodiscard]] std::vector<double> numbers() const;
  /// Of a feature's numbers.
  [[nodiscard]] const Trend& trend() const { return trend_; }
  /// "FILE, line N, column 'NAME'".
  [[nodiscard]] std::string place(std::size_t line) const;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  void decide(const Batch& batch, std::size_t index);
  void append_numbers(const Batch& batch, std::size_t index);
  void store(std::span<const double> values, bool are_long);
  void append_texts(const Batch& batch, std::size_t index);
  /// Whether the texts are mostly numbers or amounts. If so, it takes their unit and what groups their thousands.
  bool holds_numbers();
  /// One for each text. Refuses the rows of those that are none.
  std::vector<double> numbers_of_texts();
  /// NaN for a missing one, and nothing for a word.
  std::optional<double> number(std::string_view cell);
  /// Throws, or marks the row as bad and returns NaN.
  double refuse(std::string_view word, std::size_t row, std::size_t line);

  std::shared_ptr<TableContext> context_;
  std::string name_;
  Reading reading_;
  bool is_feature_;
  bool overflowed_ = false;
  std::string unit_;
  char thousands_ = 0;
  /// Whether it read a number like 1,234, which does not show by itself what its mark means.
  bool had_doubt_ = false;
  FloatBuffer floats_;
  std::vector<double> doubles_;
  Trend trend_;
  std::vector<Text> texts_;
  std::unordered_map<std::string, std::uint32_t, Hash, std::equal_to<>> codes_;
};

}  // namespace sapwood::tables
