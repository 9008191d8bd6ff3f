#include "host/table/names.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

#include "host/core/error.hpp"
#include "host/table/cell.hpp"

namespace sapwood::tables {
namespace {

/// Nothing if `text` is not UTF-8.
std::optional<std::string> normalise(std::string_view text, unsigned options) {
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
                   &result, static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<void, void (*)(void*)> owner(result, std::free);
  if (size == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  if (size < 0) return std::nullopt;
  return std::string(result, result + size);
}

std::array<std::string, 3> keys_of(std::string_view name) {
  std::array<std::string, 3> keys = {composed(name), folded(name)};
  std::string& loose = keys[2] = keys[1];
  if (loose.size() > 2 && loose.starts_with('\'') && loose.ends_with('\'')) loose = loose.substr(1, loose.size() - 2);
  if (loose.ends_with('.')) loose.pop_back();
  // Punctuation is replaced and not dropped, and a hyphen at either end stays, lest "A-" or "-1" lose its meaning.
  for (std::size_t i = 1; i + 1 < loose.size(); ++i) {
    if (loose[i] == ' ' || loose[i] == '.' || loose[i] == '-') loose[i] = '_';
  }
  return keys;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (c == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

bool is_utf8(std::string_view text) { return is_ascii(text) || normalise(text, 0); }

std::string composed(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  return normalise(text, UTF8PROC_STABLE | UTF8PROC_COMPOSE).value_or(std::string(text));
}

std::string folded(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  if (is_ascii(text)) return lower;
  constexpr unsigned options =
      UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
  return normalise(text, options).value_or(std::string(text));
}

void require_utf8(std::string_view text, const std::string& place) {
  if (is_utf8(text)) return;
  throw Error(fmt::format("{}: {} is not UTF-8 text; name the file's encoding, as in --encoding windows-1252", place,
                          quote(text)));
}

NameIndex::NameIndex(std::vector<std::string> names) : names_(std::move(names)) {
  for (std::size_t i = 0; i < names_.size(); ++i) {
    if (names_[i].empty()) continue;
    const auto keys = keys_of(names_[i]);
    for (std::size_t degree = 0; degree < keys.size(); ++degree) {
      const auto [entry, fresh] = positions_[degree].emplace(keys[degree], i);
      if (fresh) continue;
      if (entry->second && !look_alikes_) look_alikes_.emplace(*entry->second, i);
      entry->second.reset();
    }
  }
}

std::optional<std::size_t> NameIndex::find(std::string_view name) const {
  const auto keys = keys_of(name);
  for (std::size_t degree = 0; degree < keys.size(); ++degree) {
    const auto entry = positions_[degree].find(keys[degree]);
    if (entry != positions_[degree].end()) return entry->second;
  }
  return std::nullopt;
}

std::string NameIndex::nearest(std::string_view name) const {
  constexpr std::size_t compared = 100;
  const std::string wanted = keys_of(name)[2].substr(0, compared);
  std::string best;
  std::size_t least = SIZE_MAX;
  for (const std::string& candidate : names_) {
    const std::size_t distance = edit_distance(wanted, keys_of(candidate)[2].substr(0, compared));
    if (candidate.empty() || distance >= least) continue;
    least = distance;
    best = candidate;
  }
  return best;
}

}  // namespace sapwood::tables
