// The newest raw samples on a device, and their features: the rows that a window model is trained on and predicts from.
#pragma once

#include "sapwood/window/features.hpp"
#include "sapwood/window/smoother.hpp"

namespace sapwood {

/// A Window without memory of its own. The C API is built on it.
class WindowCore {
 public:
  /// The bytes for windows of this size, with their standard features.
  static constexpr std::size_t bytes_for(std::uint32_t length, std::uint32_t channels) {
    return format::Window::bytes_for(channels, standard_features(length, channels, nullptr)) +
           ring_bytes(length, channels);
  }

  /// Starts with the standard features. `memory` is aligned to 4 bytes. `shifts` is null, or has one for each channel.
  Status start(Bytes memory, std::uint32_t length, std::uint32_t hop, std::uint32_t channels, Element sample_type,
               const std::int8_t* shifts);
  /// Starts with a model's window, scales and features, which are used where they lie. If it is refused, nothing
  /// changes.
  Status open(Bytes memory, const Model& model, std::uint32_t channels, Element sample_type);
  /// Forgets all samples.
  void reset();

  /// Whether a window is due. Before a start or an open has succeeded, none is. `Sample` is the sample type.
  template <class Sample>
  bool push(const Sample* sample) {
    if (section_ == nullptr) return false;
    // Volatile, so that the sample is whole before next_ moves on.
    volatile std::int16_t* place = rings_ + next_;
    for (std::uint32_t c = 0; c < section_->n_channels; ++c) {
      place[std::size_t{c} * capacity_] = scaled_sample(sample[c], section_->scales()[c]);
    }
    return advance();
  }
  /// Writes n_features() values, for the newest window.
  void features(std::int16_t* out) const;

  [[nodiscard]] std::uint32_t n_features() const { return section_ != nullptr ? section_->n_features : 0; }
  /// Null before a start or an open has succeeded.
  [[nodiscard]] const format::Window* section() const { return section_; }

 private:
  static constexpr std::size_t ring_bytes(std::uint32_t length, std::uint32_t channels) {
    return sizeof(std::int16_t) * channels * (length + spare_samples(channels));
  }
  void use(const format::Window& section, void* rings);
  bool advance();

  const format::Window* section_ = nullptr;
  std::int16_t* rings_ = nullptr;
  std::uint16_t capacity_ = 0;
  /// Where the next sample goes. An interrupt may change it.
  volatile std::uint16_t next_ = 0;
  /// It reaches the length when a window is due.
  std::uint16_t filled_ = 0;
};

/// Declare it `static`. `Sample` is int16_t, int32_t or float.
template <std::uint32_t Length, std::uint32_t Channels, class Sample = std::int16_t>
class Window {
  static constexpr Element sample_type = element_of(static_cast<const Sample*>(nullptr));
  static_assert(Length >= 2 && Length <= format::Window::max_length);
  static_assert(Channels >= 1 && Channels <= format::Window::max_channels);
  static_assert(sample_type >= Element::int16 && sample_type <= Element::float32);

 public:
  /// How many features there are after start().
  static constexpr std::uint32_t standard_count = standard_features(Length, Channels, nullptr);

  /// Starts with the standard features. A reading counts as reading * 2^shift, rounded, and limited to an int16.
  Status start(std::uint32_t hop, const std::int8_t (&shifts)[Channels]) {
    return core_.start(memory_, Length, hop, Channels, sample_type, shifts);
  }
  /// For int16 samples, which then count as they are.
  Status start(std::uint32_t hop) {
    static_assert(sample_type == Element::int16, "say by what power of two each channel fits an int16");
    return core_.start(memory_, Length, hop, Channels, sample_type, nullptr);
  }
  /// Starts with the window of a model, which must stay in place. It has these channels and samples, and fits.
  Status open(const Model& model) { return core_.open(memory_, model, Channels, sample_type); }
  void reset() { core_.reset(); }

  /// Takes a reading of each channel, and returns whether a window is due. An interrupt may call it.
  bool push(const Sample* sample) { return core_.push(sample); }
  /// Writes n_features() values, for the newest window.
  void features(std::int16_t* out) const { core_.features(out); }

  [[nodiscard]] std::uint32_t n_features() const { return core_.n_features(); }
  [[nodiscard]] const format::Window* section() const { return core_.section(); }

 private:
  WindowCore core_;
  Buffer<WindowCore::bytes_for(Length, Channels)> memory_{};
};

}  // namespace sapwood
