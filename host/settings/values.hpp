// Reads and writes the value of a setting, by its type. Each read() throws Error with what it expected.
#pragma once

#include <cmath>
#include <utility>

#include "host/core/text.hpp"
#include "host/settings/settings.hpp"

namespace sapwood::values {

/// Nothing unless the whole text is a finite number.
template <class T>
std::optional<T> number_in(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const auto [end, error] = read_number(text, value);
  const bool valid = error == std::errc() && end == text.data() + text.size();
  return valid && std::isfinite(static_cast<double>(value)) ? std::optional(value) : std::nullopt;
}

void read(std::string_view text, std::uint32_t& into);
void read(std::string_view text, std::uint64_t& into);
void read(std::string_view text, double& into);
void read(std::string_view text, bool& into);
void read(std::string_view text, Amount& into);
void read(std::string_view text, Impurity& into);
void read(std::string_view text, Splitter& into);
void read(std::string_view text, Voting& into);
void read(std::string_view text, Loss& into);

std::string write(std::uint32_t value);
std::string write(std::uint64_t value);
std::string write(double value);
std::string write(bool value);
std::string write(Amount value);
std::string write(Impurity value);
std::string write(Splitter value);
std::string write(Voting value);
std::string write(Loss value);

std::string text_of(const SettingValue& value);
inline bool is_none(const SettingValue& value) {
  return value == SettingValue("none") || value == SettingValue("None");
}

/// Takes a value that `into` can hold as it is. Any other is read, or refused, as its text.
template <class T>
void assign(const SettingValue& value, T& into) {
  const auto* whole = std::get_if<std::uint64_t>(&value);
  const auto* real = std::get_if<double>(&value);
  std::optional<T> typed;
  if constexpr (std::is_same_v<T, bool>) {
    if (std::holds_alternative<bool>(value)) typed = std::get<bool>(value);
  } else if constexpr (std::is_integral_v<T>) {
    if (whole && std::in_range<T>(*whole)) typed = static_cast<T>(*whole);
  } else if constexpr (std::is_same_v<T, double>) {
    if (whole) typed = static_cast<double>(*whole);
    if (real && std::isfinite(*real)) typed = *real;
  } else if constexpr (std::is_same_v<T, Amount>) {
    if (whole && *whole <= UINT32_MAX) typed = Amount::count(static_cast<std::uint32_t>(*whole));
    if (real && std::isfinite(*real)) typed = Amount::fraction(*real);
  }
  if (!typed) return read(text_of(value), into);
  into = *typed;
}

/// "balanced", LABEL=WEIGHT,... or a weight for each class.
void read_class_weight(const SettingValue& value, const Description* names, OwnedParameters& into);
std::string write_class_weight(const Parameters& from, const Description& names);
/// FEATURE=DIRECTION,... or a direction for each feature.
void read_monotonic_cst(const SettingValue& value, const Description* names, OwnedParameters& into);
std::string write_monotonic_cst(const Parameters& from, const Description& names);

}  // namespace sapwood::values
