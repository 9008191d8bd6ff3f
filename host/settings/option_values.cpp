#include "host/settings/option_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cstdlib>

#include "host/core/error.hpp"
#include "host/core/text.hpp"

namespace sapwood {

std::size_t parse_size(std::string_view text) {
  double value = 0;
  const char* end = read_number(text, value, std::chars_format::fixed).ptr;
  std::string unit(end, text.data() + text.size());
  for (char& c : unit) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  const std::size_t power = unit.empty() ? std::string::npos : std::string_view("KMGT").find(unit[0]);
  if (power != std::string::npos) {
    value *= static_cast<double>(std::uint64_t{1024} << 10 * power);
    unit.erase(0, unit.substr(1) == "IB" ? 2 : 1);
  }
  if ((unit.empty() || unit == "B") && value >= 1 && value < static_cast<double>(SIZE_MAX)) {
    return static_cast<std::size_t>(value);
  }
  throw Error(fmt::format("'{}' is not a size like 4096, 32K or 2M", text));
}

double parse_part(std::string_view text) {
  const bool is_percent = text.ends_with('%');
  const std::string_view number = text.substr(0, text.size() - (is_percent ? 1 : 0));
  double value = 0;
  const auto [end, error] = read_number(number, value);
  if (error == std::errc() && end == number.data() + number.size()) return is_percent ? value / 100 : value;
  throw Error(fmt::format("'{}' is not a part like 0.01 or 1%", text));
}

Kernel kernel_from_environment() {
  const char* asked = std::getenv("SAPWOOD_KERNEL");
  if (asked == nullptr || *asked == '\0') return Kernel::automatic;
  std::vector<std::string_view> available;
  for (const Kernel kernel : all_kernels) {
    if (!is_available(kernel)) continue;
    if (available.emplace_back(name_of(kernel)) == asked) return kernel;
  }
  throw Error(
      fmt::format("SAPWOOD_KERNEL is '{}', but this CPU and build have only {}", asked, fmt::join(available, ", ")));
}

}  // namespace sapwood
