#include "host/table/names.hpp"

#include <algorithm>
#include <numeric>

#include "host/table/unicode.hpp"

namespace sapwood::tables {
namespace {

std::array<std::string, 3> keys_of(std::string_view name) {
  std::array<std::string, 3> keys = {composed(name), folded(name)};
  std::string& loose = keys[2] = keys[1];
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
