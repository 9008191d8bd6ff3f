// What a column's name suggests that it holds. The values have the last word.
#pragma once

#include <cstdint>
#include <string_view>

namespace sapwood::timeline {

enum class Hint : std::uint8_t {
  none,
  /// timestamp, time[us], millis, seconds_elapsed
  time,
  /// t_ms, seconds, ticks
  perhaps_time,
  /// t, T, t_rel
  time_or_temperature,
  /// index, sample, packet_counter, or no name
  counter,
  /// label, activity, gesture
  label,
  /// recording, trial, session_id
  recording,
  /// subject, user, device_id
  identifier,
};

Hint hint_of(std::string_view name);
inline bool hints_at_time(std::string_view name) {
  const Hint hint = hint_of(name);
  return hint == Hint::time || hint == Hint::perhaps_time || hint == Hint::time_or_temperature;
}

/// Whether the name says row number or clock, and nothing else: id, No., entry_id, Time (ms), but not cooking_time.
bool names_the_order(std::string_view name);

/// The unit that a time column's name gives, in seconds, or 0.
double unit_in_name(std::string_view name);

}  // namespace sapwood::timeline
