#include "host/table/column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "host/core/error.hpp"
#include "host/table/names.hpp"

namespace sapwood::tables {
namespace {

/// Float32 keeps numbers of up to 7 characters and a minus apart.
constexpr std::size_t short_number = 7;
/// Texts like "36 months" may be classes or categories as long as there are no more than this many.
constexpr std::size_t few_values = 20;
constexpr std::size_t few_grades = 5;

/// Reads the commonest cells, like -12.5, with no branch on the sign. Up to 15 digits and a power of ten are both exact
/// doubles, so their quotient is the nearest double, as fast_float's is.
[[gnu::always_inline]] inline bool read_short_decimal(std::string_view cell, char decimal, double& value) {
  static constexpr double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  static constexpr double factors[] = {1, -1};
  if (cell.empty() || cell.size() > std::size(powers)) return false;
  const std::size_t negative = cell[0] == '-' ? 1 : 0;
  const char* const first = cell.data() + negative;
  const char* const end = cell.data() + cell.size();
  const char* at = first;
  std::int64_t whole = 0;
  const auto read_digits = [&] {
    for (; at != end && *at >= '0' && *at <= '9'; ++at) whole = 10 * whole + (*at - '0');
  };
  read_digits();
  if (at == first || (at != end && *at++ != decimal)) return false;
  const double divisor = factors[negative] * powers[end - at];
  read_digits();
  value = static_cast<double>(whole) / divisor;
  return at == end;
}

template <class T>
std::size_t compact(std::span<T> values, const std::vector<bool>& keep) {
  std::size_t kept = 0;
  for (std::size_t row = 0; row < std::min(values.size(), keep.size()); ++row) {
    if (keep[row]) values[kept++] = values[row];
  }
  return kept;
}

/// What to do about a word that stands among numbers.
std::string advice_on(std::string_view word, char decimal) {
  const std::optional<Amount> amount = parse_amount(word);
  if (!amount) return "Correct the cell, or empty it; if it means that the value is missing, give it to --missing";
  const char other = decimal == '.' ? ',' : '.';
  const bool has_other = amount->number.find(other) != std::string_view::npos;
  if (has_other && is_doubtful(amount->number)) {
    return fmt::format(
        "If it has thousands separators, use --thousands \"{0}\"; if that is a decimal mark, --decimal \"{0}\"", other);
  }
  if (has_other && thousands_in(amount->number, decimal) == 0) {
    return fmt::format("If '{0}' is the decimal mark of the whole table, use --decimal \"{0}\"", other);
  }
  return "Save it as a plain number, with any sign first, and in the one unit that the column has in training";
}

}  // namespace

Column::Column(std::shared_ptr<TableContext> context, std::string name, Reading reading, const std::string& unit)
    : context_(std::move(context)),
      name_(std::move(name)),
      reading_(reading),
      is_feature_(reading == Reading::feature),
      unit_(reading == Reading::floats || reading == Reading::doubles ? unit : "") {}

void Column::append(const Batch& batch, std::size_t index) {
  if (reading_ == Reading::feature) decide(batch, index);
  if (!is_text()) return append_numbers(batch, index);
  if (!overflowed_) append_texts(batch, index);
}

/// Until a number or a word turns up, the cells are kept as texts, since NA may yet prove to be a category.
void Column::decide(const Batch& batch, std::size_t index) {
  bool has_number = false;
  for (std::size_t row = 0; row < batch.rows(); ++row) {
    const std::string_view cell = trim(batch.cell(row, index));
    if (double value = 0; read_short_decimal(cell, format().decimal, value) || parse_number(cell, format())) {
      has_number = true;
    } else if (!is_missing(cell)) {
      reading_ = Reading::texts;
      return;
    }
  }
  if (!has_number) return;
  reading_ = Reading::floats;
  std::ranges::fill(floats_.span(), NAN);
  texts_.clear();
}

std::optional<double> Column::number(std::string_view cell) {
  had_doubt_ =
      had_doubt_ || (format().thousands != 0 && cell.find(format().thousands) != cell.npos && is_doubtful(cell));
  if (const auto value = parse_number(cell, {context_->format.decimal, context_->format.thousands})) return value;
  if (is_missing(cell)) return NAN;
  if (reading_ == Reading::times || unit_ == time_unit) return parse_time(cell);
  // A model that was trained on a data frame takes a boolean column as numbers.
  if (!is_feature_ && reading_ == Reading::floats && is_one_of(cell, {"true", "false"})) {
    return is_one_of(cell, {"true"}) ? 1 : 0;
  }
  const std::optional<Amount> amount = parse_amount(cell);
  if (!amount || amount->is_odd || amount->unit != unit_) return std::nullopt;
  if (thousands_ == 0 && !is_doubtful(amount->number)) thousands_ = thousands_in(amount->number, format().decimal);
  const std::optional<double> value = parse_number(amount->number, format());
  return value ? std::optional(amount->sign * *value) : std::nullopt;
}

void Column::append_numbers(const Batch& batch, std::size_t index) {
  const char decimal = format().decimal;
  const std::size_t first = floats_.size() + doubles_.size();
  // Through double, so that a table gives the float32s that it would by way of pandas and NumPy.
  std::array<double, batch_rows> buffer;  // NOLINT(*-member-init): each is set before it is read
  const std::span values(buffer.data(), batch.rows());
  std::size_t longest = 0;
  std::size_t ahead = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    std::string_view cell = batch.cell(row, index);
    longest = std::max(longest, cell.size() - (cell.starts_with('-') ? 1 : 0));
    if (read_short_decimal(cell, decimal, values[row])) continue;
    const std::size_t untrimmed = cell.size();
    cell = trim(cell);
    if (cell.size() != untrimmed && read_short_decimal(cell, decimal, values[row])) continue;
    values[row] = NAN;
    if (cell.empty() || (read_plain_number(cell, decimal, values[row]) && std::isfinite(values[row]))) continue;
    std::optional<double> value = number(cell);
    // A later cell may show what the mark in one like 1,234 means.
    for (; !value && ahead < values.size() && format().thousands == 0; ++ahead) number(trim(batch.cell(ahead, index)));
    if (!value) value = number(cell);
    const bool is_bad =
        !value || (context_->skips_bad_rows && std::isinf(*value) && (is_feature_ || reading_ != Reading::floats));
    values[row] = is_bad ? refuse(cell, first + row, batch.lines[row]) : *value;
  }
  store(values, longest > short_number);
}

void Column::store(std::span<const double> values, bool are_long) {
  if (reading_ != Reading::floats)
    return static_cast<void>(doubles_.insert(doubles_.end(), values.begin(), values.end()));
  std::ranges::transform(values, floats_.extend(values.size()), [](double value) { return static_cast<float>(value); });
  if (!is_feature_ && unit_ != time_unit) return;
  trend_.add_steps(values);
  // All columns together take at most 16 MiB for it.
  if (are_long)
    trend_.add_long_numbers(values, std::bit_floor(std::min<std::size_t>((1 << 21) / context_->width, 1024)));
}

void Column::append_texts(const Batch& batch, std::size_t index) {
  const std::size_t first = floats_.size();
  float* out = floats_.extend(batch.rows());
  for (std::size_t row = 0; row < batch.rows(); ++row) {
    const std::string_view cell = trim(batch.cell(row, index));
    out[row] = NAN;
    if (cell.empty()) continue;
    auto entry = codes_.find(cell);
    if (entry == codes_.end()) {
      if (!is_utf8(cell) && std::isnan(refuse(cell, first + row, batch.lines[row]))) continue;
      entry = codes_.emplace(cell, static_cast<std::uint32_t>(texts_.size())).first;
      texts_.push_back({tidy(cell), 0, batch.lines[row]});
    }
    ++texts_[entry->second].count;
    out[row] = static_cast<float>(entry->second);
  }
  if (texts_.size() <= max_texts) return;
  if ((is_feature_ || reading_ == Reading::target) && holds_numbers()) return to_numbers();
  if (!is_feature_) {
    throw Error(fmt::format("{}: the column has more different texts than the limit of {}",
                            place(texts_[max_texts].first_line), max_texts));
  }
  overflowed_ = true;
  floats_ = {};
  codes_ = {};
}

bool Column::holds_numbers() {
  struct Share {
    std::size_t cells = 0;
    std::size_t values = 0;
  } numbers, words;
  std::map<std::string, Share> units;
  bool has_fractions = false;
  char thousands = 0;
  for (const Text& text : texts_) {
    if (is_missing(text.text)) continue;
    const std::optional<Amount> amount = kind_of(text.text) != CellKind::date ? parse_amount(text.text) : std::nullopt;
    if (amount && amount->unit.empty() && text.first_line == context_->cut_line && !units.contains("")) continue;
    Share& share = amount ? units[amount->unit] : words;
    share = {share.cells + text.count, share.values + 1};
    if (!amount) continue;
    has_fractions = has_fractions || amount->number.find(format().decimal) != std::string_view::npos;
    if (thousands == 0 && !is_doubtful(amount->number)) thousands = thousands_in(amount->number, format().decimal);
  }
  // Identifiers end in all sorts of letters, and names like 4G or 2nd are few.
  const bool is_uniform = is_feature_ && units.size() == 1 && words.values == 0;
  const bool are_many = texts_.size() > (!is_uniform     ? few_values
                                         : has_fractions ? 0
                                                         : few_grades) ||
                        (units.size() == 1 && (words.values == 0 || texts_.size() >= 10) && has_fractions &&
                         texts_.size() * 2 > floats_.size());
  for (const auto& [unit, share] : units) {
    const bool has_letters = unit.find_first_not_of(signs) != std::string::npos;
    Share& sum = !has_letters || (are_many && units.size() <= 3) ? numbers : words;
    sum = {sum.cells + share.cells, sum.values + share.values};
  }
  if (numbers.cells == 0 || (numbers.cells < words.cells && numbers.values <= 2 * words.values)) return false;
  const auto usual = std::ranges::max_element(units, {}, [](const auto& unit) { return unit.second.cells; });
  if (!units.contains("")) unit_ = usual->first;
  if (format().thousands == 0) thousands_ = thousands;
  return true;
}

void Column::settle() {
  if (!is_text() || overflowed_ || !(is_feature_ || reading_ == Reading::target) || !holds_numbers()) return;
  if (is_feature_ || !unit_.empty() || thousands_ != 0) return to_numbers();
  numbers_of_texts();  // only to refuse the words: plain numbers may be classes, which keep their spelling
}

std::vector<double> Column::numbers_of_texts() {
  std::vector<std::optional<double>> read;
  std::vector<double> values;
  values.reserve(texts_.size());
  for (const Text& text : texts_) values.push_back(read.emplace_back(number(text.text)).value_or(NAN));
  for (std::size_t row = 0; row < floats_.size(); ++row) {
    if (std::isnan(floats_.span()[row])) continue;
    const auto code = static_cast<std::size_t>(floats_.span()[row]);
    if (!read[code]) refuse(texts_[code].text, row, texts_[code].first_line);
  }
  return values;
}

std::vector<double> Column::numbers() const {
  std::vector<double> of_texts;
  of_texts.reserve(texts_.size());
  for (const Text& text : texts_) of_texts.push_back(parse_number(text.text, format()).value_or(NAN));
  if (!doubles_.empty()) return doubles_;
  std::vector<double> values(floats_.span().begin(), floats_.span().end());
  if (!is_text()) return values;
  for (double& value : values) value = std::isnan(value) ? value : of_texts[static_cast<std::size_t>(value)];
  return values;
}

void Column::to_numbers() {
  if (!is_text()) return;
  const std::vector<double> values = numbers_of_texts();
  const FloatBuffer codes = std::exchange(floats_, {});
  reading_ = is_feature_ ? Reading::floats : Reading::doubles;
  doubles_.reserve(is_feature_ ? 0 : codes.size());
  for (const float code : codes.span()) {
    const double value = std::isnan(code) ? NAN : values[static_cast<std::size_t>(code)];
    store({&value, 1}, true);
  }
  texts_.clear();
  codes_ = {};
}

void Column::keep_rows(const std::vector<bool>& keep) {
  if (is_text() && !overflowed_) {
    const std::span<float> codes = floats_.span();
    for (std::size_t row = 0; row < codes.size(); ++row) {
      if ((row >= keep.size() || !keep[row]) && !std::isnan(codes[row]))
        --texts_[static_cast<std::size_t>(codes[row])].count;
    }
  }
  floats_.resize(compact(floats_.span(), keep));
  doubles_.resize(compact(std::span(doubles_), keep));
}

void Column::report(const std::string& name, bool is_known, TableForm& form, std::vector<std::string>& notes) const {
  if (thousands_ != 0) form.thousands = thousands_;
  if (!unit_.empty()) form.units[name] = unit_;
  if (thousands_ != 0 || (had_doubt_ && is_known))
    notes.push_back(fmt::format("in {}, '{}' is taken to group thousands", quote(name_), format().thousands));
  if (unit_.empty() || is_known) return;
  notes.push_back(fmt::format(
      "{} is read as {}", quote(name_),
      unit_ == time_unit ? "seconds"
                         : "numbers, written like " + quote(std::string(unit_).replace(unit_.find('#'), 1, "1"))));
}

std::string Column::place(std::size_t line) const {
  return fmt::format("{}, line {}, column {}", context_->file, line, quote(name_));
}

double Column::refuse(std::string_view word, std::size_t row, std::size_t line) {
  if (context_->skips_bad_rows) {
    if (!context_->bad_rows.insert(row).second || row != *context_->bad_rows.begin()) return NAN;
    context_->first_fault =
        fmt::format("{} in {} is {}", quote(word), quote(name_), is_utf8(word) ? "not a number" : "not UTF-8 text");
    return NAN;
  }
  require_utf8(word, place(line));
  std::string advice = advice_on(word, format().decimal);
  if (line == context_->units_line) advice += ". If the line holds units, use --units-row";
  if (is_feature_) advice += ". If the column holds categories, use --categorical; to leave it out, --ignore";
  if (reading_ == Reading::target) advice += ". If the column holds class labels, use --task classify";
  throw Error(fmt::format("{}: {} is not a number. {}. --skip-bad-rows leaves such rows out", place(line), quote(word),
                          advice));
}

}  // namespace sapwood::tables
