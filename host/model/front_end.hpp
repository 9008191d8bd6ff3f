// A model's front end, which turns windows of raw samples into the features that its trees read, in a form to edit.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/model/description.hpp"
#include "sapwood/model/window_section.hpp"

namespace sapwood {

/// The fields are those of format::Window.
struct FrontEnd {
  FrontEnd() = default;
  explicit FrontEnd(const format::Window& window);

  bool operator==(const FrontEnd&) const = default;

  std::uint32_t length = 0;
  std::uint32_t hop = 0;
  Element sample_type = Element::int16;
  std::vector<format::Scale> scales;
  std::vector<format::Feature> features;
};

/// The payload of its window section.
std::vector<unsigned char> section_of(const FrontEnd& front_end);

/// Absent for a model that takes rows.
std::optional<FrontEnd> front_end_of(const Model& model);

/// `model`, whose feature f becomes the front end's feature `positions[f]`; with no positions, f. A front end that it
/// had is replaced, and of its optional sections only the statistics stay.
std::vector<unsigned char> with_front_end(const Model& model, const FrontEnd& front_end,
                                          std::span<const std::uint32_t> positions = {});

/// A window model with only the features that its trees read, and at least one.
std::vector<unsigned char> without_unread_features(const Model& model);

const char* name_of(format::Family family);

/// Gives the description these features, named after its channels, such as "ax_change_lag3_avg4". They have no ranges.
void name_features(Description& description, std::span<const format::Feature> features);

}  // namespace sapwood
