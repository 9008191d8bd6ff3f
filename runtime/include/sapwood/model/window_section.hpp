// The required section of a model that takes windows of raw samples: the window, each channel's scale, and the
// features that the trees read. docs/window-features.md defines the features.
#pragma once

#include "sapwood/base/data.hpp"
#include "sapwood/model/model.hpp"

// Every family of features, in the order of their numbers: its name, and the greatest argument that it takes.
// clang-format off
#define SAPWOOD_FAMILIES(X) \
  X(mean, 15) X(offset, 15) X(deviation, 15) /* of a part */ \
  X(min, 1) X(max, 1) X(crossings, 1) \
  X(rise, 1) X(fall, 1) X(relative_rise, 1) X(relative_fall, 1) \
  X(change, 32) X(relative_change, 32) /* over a lag */ \
  X(spectrum, 15) X(relative_spectrum, 15) /* in a bin */ \
  X(correlation, 1) X(rotation, 1) /* of a pair of channels */
// clang-format on

namespace sapwood::format {

inline constexpr std::uint32_t window_section = tag("WIND");

enum class Family : std::uint8_t {
#define SAPWOOD_ENUMERATOR(name, most) name,
  SAPWOOD_FAMILIES(SAPWOOD_ENUMERATOR)
#undef SAPWOOD_ENUMERATOR
};

/// What a feature is computed from.
struct Signal {
  static constexpr std::uint32_t alone = 0;
  /// Of the channel and the next two.
  static constexpr std::uint32_t magnitude = 1;
  /// The channel, and the one `distance` after it: at most 14.
  static constexpr std::uint32_t pair(std::uint32_t distance) { return 1 + distance; }

  std::uint32_t channel = 0;
  std::uint32_t source = alone;

  [[nodiscard]] constexpr bool is_pair() const { return source > magnitude; }
  [[nodiscard]] constexpr std::uint32_t last_channel() const { return channel + (is_pair() ? source - 1 : 2 * source); }
};

/// In hexadecimal, the word reads CCSHFFAA: channel, source, halvings, family, argument. So in rising order, the
/// features that share work lie together.
struct Feature {
  static constexpr std::uint32_t max_halvings = 4;

  std::uint32_t word;

  static constexpr Feature of(Signal signal, std::uint32_t halvings, Family family, std::uint32_t argument = 1) {
    return {signal.channel << 24 | signal.source << 20 | halvings << 16 | static_cast<std::uint32_t>(family) << 8 |
            argument};
  }

  [[nodiscard]] constexpr Signal signal() const { return {word >> 24, word >> 20 & 15}; }
  /// How often neighbouring values are averaged first.
  [[nodiscard]] constexpr std::uint32_t halvings() const { return word >> 16 & 15; }
  [[nodiscard]] constexpr Family family() const { return static_cast<Family>(word >> 8 & 255); }
  [[nodiscard]] constexpr std::uint32_t argument() const { return word & 255; }

  constexpr bool operator==(Feature other) const { return word == other.word; }
  constexpr bool operator<(Feature other) const { return word < other.word; }
};

/// A reading becomes reading * 2^shift - offset, limited to what an int16 holds.
struct Scale {
  static constexpr std::int32_t max_offset = 1 << 30;

  std::int32_t shift;
  std::int32_t offset;

  constexpr bool operator==(Scale other) const { return shift == other.shift && offset == other.offset; }
};

/// The section: this, a Scale for each channel, and the features.
struct [[gnu::may_alias, gnu::aligned(4)]] Window {
  static constexpr std::uint32_t max_length = 16384;
  static constexpr std::uint32_t max_hop = 65535;
  static constexpr std::uint32_t max_channels = 255;

  std::uint16_t length;
  std::uint16_t hop;
  std::uint16_t n_features;
  std::uint8_t n_channels;
  /// int16, int32 or float32.
  Element sample_type;

  static constexpr std::size_t bytes_for(std::uint32_t channels, std::uint32_t features) {
    return sizeof(Window) + sizeof(Scale) * channels + sizeof(Feature) * features;
  }

  [[nodiscard]] const Scale* scales() const { return reinterpret_cast<const Scale*>(this + 1); }
  [[nodiscard]] const Feature* features() const { return reinterpret_cast<const Feature*>(scales() + n_channels); }
  [[nodiscard]] ConstBytes bytes() const { return {this, bytes_for(n_channels, n_features)}; }
};

/// Whether `payload` is a whole section whose features can be computed without reading out of bounds.
bool is_valid_window(ConstBytes payload);

/// Null for a model that takes rows.
inline const Window* window_in(const Model& model) {
  return static_cast<const Window*>(model.required_section(window_section).data);
}

}  // namespace sapwood::format
