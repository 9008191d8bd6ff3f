#include "host/window/channels.hpp"

#include <algorithm>
#include <cmath>

namespace sapwood {
namespace {

/// Whether the names are equal but for one place, where they have x, y and z in any order and either case.
bool are_axes(const std::string& a, const std::string& b, const std::string& c) {
  if (a.size() != b.size() || a.size() != c.size()) return false;
  std::string letters;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i] || a[i] != c[i]) letters += {a[i], b[i], c[i]};
  }
  std::ranges::sort(letters);
  return letters == "xyz" || letters == "XYZ";
}

struct Extent {
  /// The least and the greatest reading.
  double least = 0;
  double greatest = 0;
  /// The same without wild readings, which would otherwise cost all others their precision.
  double low = 0;
  double high = 0;
  bool whole_numbers = true;

  [[nodiscard]] bool fits(double most) const { return whole_numbers && least >= -most - 1 && greatest <= most; }
};

/// A reading is wild if it lies beyond the middle 99.8% by more than 16 times their span.
Extent extent_of(const Matrix& samples, std::uint32_t channel) {
  const std::uint32_t stride = samples.rows / 20000 | 1;
  Extent extent{INFINITY, -INFINITY};
  std::vector<double> some;
  for (std::uint32_t row = 0; row < samples.rows; ++row) {
    const auto reading = samples.at<double>(row, channel);
    if (!std::isfinite(reading)) continue;
    extent.least = std::min(extent.least, reading);
    extent.greatest = std::max(extent.greatest, reading);
    if (extent.whole_numbers) extent.whole_numbers = reading == std::floor(reading);
    if (row % stride == 0) some.push_back(reading);
  }
  if (some.empty()) return {};
  std::ranges::sort(some);
  const double low = some[some.size() / 1000];
  const double high = some[some.size() - 1 - some.size() / 1000];
  const double reach = high > low ? 16 * (high - low) : INFINITY;
  extent.low = std::max(extent.least, low - reach);
  extent.high = std::min(extent.greatest, high + reach);
  return extent;
}

/// The greatest shift with which an int16 holds all magnitudes below `range`.
int shift_for(double range) { return range > 0 ? 14 - std::ilogb(range) : 0; }

format::Scale scale_for(const Extent& extent, Element type, bool may_have_offset) {
  const double peak = std::max(std::abs(extent.low), std::abs(extent.high));
  const bool floats = type == Element::float32;
  if (!floats && extent.fits(INT16_MAX)) {
    // Means of a few counts would round to nothing.
    const double greatest = std::max(-extent.least, extent.greatest);
    return {greatest < 256 ? shift_for(32 * greatest) : 0, 0};
  }
  const auto held = [&](int shift) { return floats ? std::clamp(shift, -128, 127) : std::clamp(shift, -16, 0); };
  const int plain = held(shift_for(4 * peak));
  // Air pressure, say, varies little about a large value. The weather may still move that by an eighth.
  const double centre = extent.low / 2 + extent.high / 2;
  const int centred = held(shift_for(std::max(8 * (extent.high - extent.low), std::abs(centre) / 8)));
  const double offset = std::round(std::ldexp(centre, centred));
  if (!may_have_offset || centred < plain + 2 || std::abs(offset) > format::Scale::max_offset) return {plain, 0};
  return {centred, static_cast<std::int32_t>(offset)};
}

Element type_for(const std::vector<Extent>& extents) {
  const auto all_fit = [&](double most) {
    return std::ranges::all_of(extents, [&](const Extent& extent) { return extent.fits(most); });
  };
  return all_fit(INT16_MAX) ? Element::int16 : all_fit(INT32_MAX) ? Element::int32 : Element::float32;
}

format::Scale shared_scale(std::span<const Extent> axes, Element type) {
  std::int32_t shift = INT32_MAX;
  for (const Extent& axis : axes) {
    if (axis.least != 0 || axis.greatest != 0) shift = std::min(shift, scale_for(axis, type, false).shift);
  }
  return {shift != INT32_MAX ? shift : 0, 0};
}

/// Whether one scale would leave each of the channels fine enough: with so many steps, or as many as it has alone.
bool can_share_scale(std::span<const Extent> channels, Element type, double steps) {
  const std::int32_t shift = shared_scale(channels, type).shift;
  return std::ranges::all_of(channels, [&](const Extent& channel) {
    return channel.high == channel.low || std::ldexp(channel.high - channel.low, shift) >= steps ||
           shift >= scale_for(channel, type, true).shift;
  });
}

/// By their names; or where no names tell, three, six or nine channels go by threes.
std::vector<std::uint32_t> find_axes(const std::vector<std::string>& names, std::span<const Extent> extents,
                                     Element type) {
  std::vector<std::uint32_t> axes;
  for (std::uint32_t c = 0; c + 2 < names.size(); ++c) {
    if (!are_axes(names[c], names[c + 1], names[c + 2])) continue;
    // Small movements about a large value, as from a converter whose zero is 2^23, need offsets of their own.
    if (can_share_scale(extents.subspan(c, 3), type, 32)) axes.push_back(c);
    c += 2;
  }
  if (!axes.empty() || names.size() % 3 != 0 || names.size() > 9) return axes;
  for (std::uint32_t c = 0; c < names.size(); c += 3) {
    if (can_share_scale(extents.subspan(c, 3), type, 256)) axes.push_back(c);
  }
  return axes;
}

}  // namespace

Channels fit_channels(const Matrix& samples, const std::vector<std::string>& names, const WindowOptions& window) {
  std::vector<Extent> extents(samples.columns);
  for (std::uint32_t c = 0; c < samples.columns; ++c) extents[c] = extent_of(samples, c);
  Channels channels;
  FrontEnd& front_end = channels.front_end;
  front_end.length = window.length;
  front_end.hop = window.with_hop().hop;
  front_end.sample_type = type_for(extents);
  for (const Extent& extent : extents) front_end.scales.push_back(scale_for(extent, front_end.sample_type, true));
  channels.axes = find_axes(names, extents, front_end.sample_type);
  for (const std::uint32_t first : channels.axes) {
    std::fill_n(&front_end.scales[first], 3, shared_scale(std::span(extents).subspan(first, 3), front_end.sample_type));
  }
  return channels;
}

}  // namespace sapwood
