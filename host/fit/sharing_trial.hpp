// Finds out by trying whether a fit's stages are faster with their work shared among threads, or on one thread.
// That depends on the table, on how far apart the cores are and on what else they run. It changes no result.
#pragma once

#include <chrono>
#include <cstdint>

namespace sapwood {

/// Stages go in rounds. A round's first stages are shared and its next are not; the rest go the faster way.
class SharingTrial {
 public:
  using Duration = std::chrono::steady_clock::duration;

  /// Whether the next stage is to be shared.
  [[nodiscard]] bool shares() const;
  /// Notes how long it took.
  void add_stage(Duration time);

 private:
  /// Within its round.
  std::uint32_t stage_ = 0;
  /// The least times, since noise only ever adds.
  Duration shared_ = Duration::max();
  Duration alone_ = Duration::max();
};

}  // namespace sapwood
