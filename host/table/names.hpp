// Compares names that differ in their bytes and not in their meaning.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sapwood::tables {

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);
/// Throws unless `text`, which was found at `place`, is UTF-8.
void require_utf8(std::string_view text, const std::string& place);
/// NFC, so that an accent is the same as macOS and as Windows store it. Both of these leave invalid text as it is.
std::string composed(std::string_view text);
/// NFKC with case folding, which also makes full-width letters ordinary ones.
std::string folded(std::string_view text);

/// Finds a name as people retype it: exactly, else in another case, else with other spaces and punctuation.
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
