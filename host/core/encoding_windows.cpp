// Windows converts only whole texts, and knows encodings by number. So this finds each character's end, and the number.
#ifdef _WIN32
#include <fmt/format.h>
#include <windows.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "host/core/encoding.hpp"
#include "host/core/error.hpp"
#include "host/core/text.hpp"

namespace sapwood {
namespace {

/// Numbers that Windows keeps for these, but does not convert from. Big-endian is little-endian's plus 1.
constexpr unsigned utf16_little = 1200, utf16_big = 1201, utf32_little = 12000, utf32_big = 12001;
/// The same, until a byte order mark or its absence has told which.
constexpr unsigned utf16 = 16, utf32 = 32;

/// 0 if there is none.
unsigned code_page_named(const std::string& encoding) {
  std::string name;
  for (const unsigned char c : encoding) {
    if (std::isalnum(c) != 0) name += static_cast<char>(std::tolower(c));
  }
  const std::map<std::string, unsigned> pages = {
      {"utf8", CP_UTF8}, {"utf16", utf16},          {"utf16le", utf16_little}, {"utf16be", utf16_big},
      {"utf32", utf32},  {"utf32le", utf32_little}, {"utf32be", utf32_big},    {"latin1", 28591},
      {"latin2", 28592}, {"latin9", 28605},         {"shiftjis", 932},         {"sjis", 932},
      {"gbk", 936},      {"gb2312", 936},           {"gb18030", 54936},        {"euckr", 949},
      {"big5", 950},     {"koi8r", 20866},          {"koi8u", 21866},          {"macintosh", 10000}};
  if (pages.contains(name)) return pages.at(name);
  for (const auto& [prefix, first] :
       {std::pair<std::string_view, unsigned>{"windows", 0}, {"cp", 0}, {"iso8859", 28590}}) {
    unsigned number = 0;
    if (!name.starts_with(prefix) || *read_number(name.data() + prefix.size(), number).ptr != '\0') continue;
    if (IsValidCodePage(first + number) != 0) return first + number;
  }
  return 0;
}

char32_t unit_in(std::string_view bytes, bool big_endian) {
  char32_t unit = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    unit = unit << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return unit;
}

/// The UTF-16 of up to four bytes, which is empty unless they are whole units or characters.
std::wstring widened(unsigned page, std::string_view bytes) {
  std::wstring wide;
  if (page == utf16_little || page == utf16_big) {
    for (; !bytes.empty() && bytes.size() % 2 == 0; bytes.remove_prefix(2)) {
      wide += static_cast<wchar_t>(unit_in(bytes.substr(0, 2), page == utf16_big));
    }
  } else if (page == utf32_little || page == utf32_big) {
    const char32_t code = unit_in(bytes, page == utf32_big);
    if (bytes.size() != 4 || code > 0x10FFFF) return {};
    if (code < 0x10000) return {static_cast<wchar_t>(code)};
    wide = {static_cast<wchar_t>(0xD800 + (code - 0x10000) / 1024), static_cast<wchar_t>(0xDC00 + code % 1024)};
  } else {
    const auto size = static_cast<int>(bytes.size());
    wide.resize(bytes.size());
    const int length = MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes.data(), size, wide.data(), size);
    wide.resize(static_cast<std::size_t>(length));
  }
  return wide;
}

/// The UTF-8 of `bytes`, which is empty unless they are whole characters.
std::string converted(unsigned page, std::string_view bytes) {
  const std::wstring wide = widened(page, bytes);
  std::string text(3 * wide.size(), '\0');
  const int length = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide.data(), static_cast<int>(wide.size()),
                                         text.data(), static_cast<int>(text.size()), nullptr, nullptr);
  return text.erase(static_cast<std::size_t>(length));
}

bool convert(unsigned& page, std::string_view& from, char*& into, std::size_t& room) {
  constexpr std::size_t longest_character = 4;
  if (page == utf16 || page == utf32) {
    const std::string_view mark = from.substr(0, page / 8);
    if (mark.size() < page / 8) return true;
    const bool big_endian = unit_in(mark, true) == 0xFEFF;
    if (unit_in(mark, big_endian) == 0xFEFF) from.remove_prefix(mark.size());
    page = (page == utf16 ? utf16_little : utf32_little) + (big_endian ? 1 : 0);
  }
  for (std::size_t size = 1; size <= from.size(); ++size) {
    const std::string character = converted(page, from.substr(0, size));
    if (character.empty() && size == longest_character) return false;
    if (character.empty()) continue;
    if (character.size() > room) break;
    into = std::copy(character.begin(), character.end(), into);
    room -= character.size();
    from.remove_prefix(size);
    size = 0;
  }
  return true;
}

}  // namespace

ToUtf8 converter_from(const std::string& encoding) {
  unsigned page = code_page_named(encoding);
  if (page == 0) {
    throw Error(fmt::format("there is no encoding named '{}'; give utf-16, or a code page such as cp1252", encoding));
  }
  return [page](std::string_view& from, char*& into, std::size_t& room) mutable {
    return convert(page, from, into, room);
  };
}

}  // namespace sapwood
#endif
