#include "host/timeline/column_names.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace sapwood::timeline {
namespace {

using Words = std::vector<std::string>;

/// "TimeStamp (ms)" is time, stamp and ms.
Words words_of(std::string_view name) {
  Words words;
  char before = ' ';
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_lower = [](char c) { return (c >= 'a' && c <= 'z') || (c & 0x80) != 0; };
  for (const char c : name) {
    if (is_upper(c) || is_lower(c)) {
      if (!is_lower(before) && !is_upper(before)) words.emplace_back();
      if (is_lower(before) && is_upper(c)) words.emplace_back();
      words.back() += is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
    }
    before = c;
  }
  return words;
}

/// `list` has a space before and after each of its words.
bool is_in(const std::string& word, std::string_view list) { return list.find(' ' + word + ' ') != list.npos; }

bool has_any(const Words& words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_in(word, list); });
}

double unit_of(const std::string& word) {
  if (is_in(word, " s sec secs second seconds ")) return 1;
  if (is_in(word, " ms msec millis millisecond milliseconds ")) return 1e-3;
  if (is_in(word, " us \u00B5s \u03BCs usec micros microsecond microseconds ")) return 1e-6;
  return is_in(word, " ns nsec nanos nanosecond nanoseconds ") ? 1e-9 : 0;
}

/// Whether it says when something happened, like created_at, loggedOn, sent_at_ms or last_updated.
bool names_a_moment(Words words) {
  if (words.size() > 1 && (unit_of(words.back()) != 0 || is_in(words.back(), " utc unix epoch ts time date ")))
    words.pop_back();
  if (is_in(words.back(), " created updated modified logged createdat updatedat loggedat "))
    return words.size() == 1 || words[0] == "last";
  return words.size() > 1 &&
         (words.back() == "at" || (words.back() == "on" && words[words.size() - 2].ends_with("ed")));
}

}  // namespace

Hint hint_of(std::string_view name) {
  if (name.empty() || name == "#" || name == "...1") return Hint::counter;
  const Words words = words_of(name);
  if (words.empty()) return Hint::none;
  if (has_any(words, " time timestamp timestamps datetime date millis micros elapsed uptime ")) return Hint::time;
  if (has_any(words, " epoch clock tick ticks unix utc zeit ") || names_a_moment(words)) return Hint::perhaps_time;
  // s1 and T2 are sensors, and T (°C) is a temperature.
  if (name.find_first_of("0123456789") == name.npos && name.find("\u00B0") == name.npos) {
    if (words[0] == "t" && unit_in_name(name) == 0) return Hint::time_or_temperature;
    if (is_in(words[0], " t ts ") || (words[0] != "s" && unit_of(words[0]) != 0)) return Hint::perhaps_time;
  }
  const bool stands_alone = words.size() == 1 || (words.size() == 2 && is_in(words[1], " id no num number name "));
  if (stands_alone && is_in(words[0], " label labels class activity gesture target ")) return Hint::label;
  if (stands_alone && is_in(words[0], " recording trial session take series sequence ")) return Hint::recording;
  if (is_in(words.back(), " id ") ||
      (stands_alone && is_in(words[0], " subject user person participant device run experiment file "))) {
    return Hint::identifier;
  }
  const bool counts = has_any(words, " index idx sample seq counter count cnt packet frame row unnamed n no ");
  return counts ? Hint::counter : Hint::none;
}

bool names_the_order(std::string_view name) {
  if (name == "#" || name == "t" || name == "X_Value") return true;  // the last is LabVIEW's time
  const Words words = words_of(name);
  // NO and NO2 are gases.
  if (words.empty() || name == "NO" || name.find_first_of("0123456789") < name.find_first_of("([")) return false;
  if (is_in(words.back(), " id idx no nr timestamp millis micros uptime elapsed ") || names_a_moment(words))
    return true;
  constexpr std::string_view telling =
      " id no nr num number index ind row rownum rowid line entry record sample seq sequence serial sno counter obs "
      "observation instance instant packet frame time timestamp ts datetime date millis micros elapsed uptime epoch "
      "unix unixtime utc clock tick ticks nummer zeile zeit zeitstempel datum numero número numéro indice índice temps "
      "tiempo tempo hora fecha tijd czas tid № Номер номер Время время 序号 编号 番号 时间 時間 時刻 번호 시간 ";
  const auto tells = [&](const std::string& word) {
    return is_in(word, telling) || (word != "s" && unit_of(word) != 0);
  };
  const auto goes_with = [&](const std::string& word) {
    return tells(word) || is_in(word,
                                " t s m u min h minutes hours days up in of since start boot stamp count rel relative "
                                "local system device "
                                "sensor gps rtc log logging run fine txt lfd ");
  };
  return (std::ranges::any_of(words, tells) || words == Words{"t", "s"}) && std::ranges::all_of(words, goes_with);
}

double unit_in_name(std::string_view name) {
  double unit = 0;
  for (const std::string& word : words_of(name)) {
    if (unit_of(word) != 0) unit = unit_of(word);
  }
  // The words of "mS" and "uS" are parted at the capital.
  if (unit == 1 && name.find("mS") != name.npos) return 1e-3;
  return unit == 1 && name.find("uS") != name.npos ? 1e-6 : unit;
}

}  // namespace sapwood::timeline
