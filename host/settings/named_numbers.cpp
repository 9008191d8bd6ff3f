// A name may itself look like a list: "k=1,m=2=5" gives 5 to the label "k=1,m=2". So the known names decide where an
// item ends.
#include "host/settings/named_numbers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

#include "host/core/error.hpp"
#include "host/settings/values.hpp"

namespace sapwood::values {
namespace {

/// An "=NUMBER" that a comma or the text's end follows: a place where an item may end.
struct Ending {
  std::size_t equals;
  /// Where the next item would start.
  std::size_t next;
  double number;
};

std::vector<Ending> endings_in(std::string_view text) {
  std::vector<Ending> endings;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    const std::string_view piece = text.substr(start, end - start);
    const std::size_t equals = piece.rfind('=');
    if (equals == std::string_view::npos) continue;
    if (const auto number = number_in<double>(piece.substr(equals + 1))) {
      endings.push_back({start + equals, end + 1, *number});
    }
  }
  return endings;
}

/// The form in which a model records its class weights: every name, in order. It can be read in only one way.
std::optional<std::vector<NamedNumber>> read_all_in_order(std::string_view text,
                                                          const std::vector<std::string>& names) {
  std::vector<NamedNumber> items;
  for (const std::string& name : names) {
    const std::string opening = (items.empty() ? "" : ",") + name + "=";
    if (!text.starts_with(opening)) return std::nullopt;
    text.remove_prefix(opening.size());
    const std::string_view digits = text.substr(0, text.find(','));
    const auto number = number_in<double>(digits);
    if (!number) return std::nullopt;
    items.push_back({items.size(), *number});
    text.remove_prefix(digits.size());
  }
  return text.empty() ? std::optional(items) : std::nullopt;
}

std::string_view without_leading_spaces(std::string_view name) {
  return name.substr(std::min(name.find_first_not_of(' '), name.size()));
}

/// The one name that is the same number, or differs only in case or leading spaces.
std::size_t position_of_similar(std::string_view given, const std::vector<std::string>& names, std::string_view what) {
  const std::string_view name = without_leading_spaces(given);
  const auto similar = [&](std::string_view known) {
    const std::string_view other = without_leading_spaces(known);
    if (const auto number = number_in<double>(name)) return number == number_in<double>(other);
    return std::ranges::equal(name, other, [](unsigned char a, unsigned char b) { return tolower(a) == tolower(b); });
  };
  if (std::ranges::count_if(names, similar) == 1) {
    return static_cast<std::size_t>(std::ranges::find_if(names, similar) - names.begin());
  }
  const std::span shown(names.data(), std::min<std::size_t>(names.size(), 30));
  throw Error(fmt::format("'{}' is not one of the {}: {}{}", name, what, fmt::join(shown, ", "),
                          shown.size() < names.size() ? ", ..." : ""));
}

class KnownNames {
 public:
  explicit KnownNames(const std::vector<std::string>& names) {
    for (std::size_t position = 0; position < names.size(); ++position) {
      positions_.emplace(names[position], position);
      most_commas_ = std::max(most_commas_, static_cast<std::size_t>(std::ranges::count(names[position], ',')));
    }
  }

  /// Spaces after a comma belong to the name only if there is such a name.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
    auto found = positions_.find(name);
    if (found == positions_.end()) found = positions_.find(without_leading_spaces(name));
    return found != positions_.end() ? std::optional(found->second) : std::nullopt;
  }

  /// So also the most endings that lie inside a name.
  [[nodiscard]] std::size_t most_commas() const { return most_commas_; }

 private:
  std::unordered_map<std::string_view, std::size_t> positions_;
  std::size_t most_commas_ = 0;
};

}  // namespace

void check_named_numbers(std::string_view text, std::string_view expected) {
  const std::vector<Ending> endings = endings_in(text);
  if (endings.empty() || endings.back().next <= text.size()) throw Error(fmt::format("'{}' is not {}", text, expected));
}

std::vector<NamedNumber> read_named_numbers(std::string_view text, const std::vector<std::string>& names,
                                            std::string_view what) {
  if (auto items = read_all_in_order(text, names)) return *std::move(items);
  const KnownNames known(names);
  const std::vector<Ending> endings = endings_in(text);
  std::vector<NamedNumber> items;
  for (std::size_t first = 0, start = 0; first < endings.size();) {
    const auto name_before = [&](std::size_t ending) { return text.substr(start, endings[ending].equals - start); };
    // The longest known name wins. If there is none, the item stops at the first ending.
    std::size_t last = std::min(first + known.most_commas(), endings.size() - 1);
    while (last > first && !known.find(name_before(last))) --last;
    const std::optional<std::size_t> exact = known.find(name_before(last));
    items.push_back({exact ? *exact : position_of_similar(name_before(last), names, what), endings[last].number});
    start = endings[last].next;
    first = last + 1;
  }
  return items;
}

}  // namespace sapwood::values
