#include "host/table/option_values.hpp"

#include "host/core/choice.hpp"

namespace sapwood::tables {

char parse_separator(const std::string& text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "space") return ' ';
  if (text.size() == 1 && text.find_first_of("\"\r\n") == std::string::npos) return text[0];
  throw Error("it takes one character other than a quote, or the word tab or space");
}

char parse_decimal(const std::string& text) {
  constexpr Choice<char> marks[] = {{'.', "."}, {',', ","}};
  return choose_exactly(text, marks).value;
}

char parse_thousands(const std::string& text, char decimal) {
  constexpr Choice<char> marks[] = {{',', ","}, {'.', "."}, {'\'', "'"}, {' ', " "}, {' ', "space"}};
  const char mark = choose_exactly(text, marks).value;
  if (mark == decimal) throw Error("it cannot be the decimal mark as well");
  return mark;
}

}  // namespace sapwood::tables
