#include "host/timeline/length.hpp"

#include <fmt/format.h>

#include <cmath>
#include <string>

#include "host/core/error.hpp"
#include "host/core/text.hpp"

namespace sapwood::timeline {
namespace {

struct Amount {
  /// 0 unless the text starts with a finite number above 0.
  double value = 0;
  /// In lower case.
  std::string unit;
};

Amount split_amount(std::string_view text) {
  Amount amount;
  const char* const end = text.data() + text.size();
  for (const char c : std::string_view(read_number(text, amount.value).ptr, end)) {
    if (c != ' ') amount.unit += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  if (!std::isfinite(amount.value) || amount.value < 0) amount.value = 0;
  return amount;
}

}  // namespace

std::uint32_t Length::samples(double rate) const {
  if (!in_seconds) return static_cast<std::uint32_t>(amount);
  const double count = std::round(amount * rate);
  if (count >= 1 && count <= UINT32_MAX) return static_cast<std::uint32_t>(count);
  throw Error(fmt::format("{:g} s at {:g} Hz is {:g} samples; check the duration and the rate", amount, rate, count));
}

Length parse_length(std::string_view text) {
  const auto [value, unit] = split_amount(text);
  if (value != 0) {
    if (unit.empty() && value == std::floor(value) && value <= UINT32_MAX) return {value, false};
    if (unit == "ms") return {value / 1000, true};
    if (unit == "s") return {value, true};
    if (unit == "min") return {value * 60, true};
  }
  throw Error(fmt::format("'{}' is neither a number of samples, like 128, nor a duration, like 2.5s or 500ms", text));
}

double parse_rate(std::string_view text) {
  const auto [value, unit] = split_amount(text);
  if (value != 0 && (unit.empty() || unit == "hz")) return value;
  if (value != 0 && unit == "khz" && value < 1e300) return value * 1000;
  throw Error(fmt::format("'{}' is not a number of samples a second, like 50 or 12kHz", text));
}

}  // namespace sapwood::timeline
