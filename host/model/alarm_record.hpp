// What a model remembers of how its threshold for alarms was chosen. docs/alarms.md has the method.
#pragma once

#include <cstdint>
#include <optional>

namespace sapwood {

struct AlarmRecord {
  /// The part of new normal rows that the user allowed to raise an alarm.
  double rate = 0;
  /// The held-out normal rows, and the part of them that raises one.
  std::uint32_t normal_rows = 0;
  double false_alarms = 0;
  /// The part of the other held-out rows that raises one. An isolation forest has seen none.
  std::optional<double> recall{};
};

}  // namespace sapwood
