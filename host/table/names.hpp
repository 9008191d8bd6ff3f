// Finds a name as people retype it: exactly, else in another case, else with other spaces and punctuation.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sapwood::tables {

class NameIndex {
 public:
  explicit NameIndex(std::vector<std::string> names);

  /// Nothing if no name matches, or if two match equally well.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// The name that takes the fewest edits to reach.
  [[nodiscard]] std::string nearest(std::string_view name) const;
  /// The positions of the first two names that only an exact match tells apart.
  [[nodiscard]] auto look_alikes() const { return look_alikes_; }

 private:
  std::vector<std::string> names_;
  /// One for each degree of likeness. A key that two names share has no position.
  std::array<std::unordered_map<std::string, std::optional<std::size_t>>, 3> positions_;
  std::optional<std::pair<std::size_t, std::size_t>> look_alikes_;
};

}  // namespace sapwood::tables
