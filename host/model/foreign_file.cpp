#include "host/model/foreign_file.hpp"

#include <algorithm>
#include <initializer_list>

namespace sapwood {

ForeignFile recognise_foreign(std::string_view start) {
  using std::string_view_literals::operator""sv;
  std::string packed(start.substr(0, 64));
  std::erase_if(packed, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  const auto opens = [](std::string_view text, std::initializer_list<std::string_view> openings) {
    return std::ranges::any_of(openings, [&](std::string_view opening) { return text.starts_with(opening); });
  };
  // UBJSON gives the length of the first key, "learner", in 8 bytes.
  if (opens(packed, {"{\"learn", "{L\0\0\0\0\0\0\0\7le"sv})) return ForeignFile::xgboost;
  if (opens(start, {"tree\n", "tree\r\n"})) return ForeignFile::lightgbm;
  if (opens(packed, {"{\"name\"", "[{\"nodeid", "booster[0]"})) return ForeignFile::dump;
  // Protocols 2 to 5 start with their number, and the two before them with the module that rebuilds an object.
  if (opens(start, {"\x80\2", "\x80\3", "\x80\4", "\x80\5", "ccopy_reg\n", "ccopyreg\n"})) return ForeignFile::pickle;
  // zlib at each level, gzip, bzip2, xz, lzma and LZ4. A table's header may start with x^ too.
  const bool is_text = std::ranges::all_of(packed, [](char c) { return c >= ' ' && c <= '~'; });
  if (!is_text &&
      opens(start, {"x\1", "x^", "x\x9C", "x\xDA", "\x1F\x8B", "BZh", "\xFD\x37zXZ", "]\0\0"sv, "\4\"M\x18"})) {
    return ForeignFile::compressed;
  }
  return ForeignFile::unknown;
}

std::string advice_on_foreign(std::string_view start) {
  const std::string command = "`sapwood convert FILE -o MODEL";
  switch (recognise_foreign(start)) {
    case ForeignFile::xgboost: return "it is XGBoost's; make one of it with " + command + "`";
    case ForeignFile::lightgbm: return "it is LightGBM's; make one of it with " + command + "`";
    case ForeignFile::dump:
      return "it is a dump of trees; write the model with its save_model(), and then use " + command + "`";
    case ForeignFile::pickle:
      return "it is a pickle, and loading one can run any code. If you trust it, use " + command + " --allow-pickle`";
    case ForeignFile::compressed:
      return "it is compressed. Unpack it; or, if it is joblib's and you trust it, use " + command + " --allow-pickle`";
    default: return {};
  }
}

}  // namespace sapwood
