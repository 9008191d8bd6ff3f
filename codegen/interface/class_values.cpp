#include "codegen/interface/class_values.hpp"

#include <charconv>
#include <numeric>
#include <set>

namespace sapwood {
namespace {

/// Reads "7", "+7", "-7" and "7.0".
std::optional<std::int32_t> whole_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  std::int32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const std::string_view rest = text.substr(static_cast<std::size_t>(end - text.data()));
  const bool whole = rest.empty() || (rest[0] == '.' && rest.find_first_not_of('0', 1) == std::string_view::npos);
  return error == std::errc() && whole ? std::optional(value) : std::nullopt;
}

}  // namespace

std::vector<std::int32_t> class_values(const Description& description) {
  std::vector<std::int32_t> values;
  for (const std::string& label : description.classes) {
    if (const std::optional<std::int32_t> value = whole_number(label)) values.push_back(*value);
  }
  if (std::set(values.begin(), values.end()).size() != description.classes.size()) {
    values.resize(description.classes.size());
    std::iota(values.begin(), values.end(), 0);
  }
  return values;
}

}  // namespace sapwood
