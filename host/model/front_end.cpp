#include "host/model/front_end.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <set>

#include "host/core/require.hpp"
#include "host/model/editable_tree.hpp"
#include "sapwood/model_writer.hpp"

namespace sapwood {
namespace {

using format::Family;

/// All that `model` has before its trees, but with this front end.
std::vector<unsigned char> head_with(const Model& model, const FrontEnd& front_end) {
  const std::vector<unsigned char> section = section_of(front_end);
  std::vector<unsigned char> bytes(sizeof(format::Preamble) + model.bytes_before_trees() + 4 +
                                   sizeof(format::SectionHeader) + section.size());
  format::Header header = model.header();
  header.n_features = static_cast<std::uint32_t>(front_end.features.size());
  ModelWriter writer;
  require(writer.start({bytes.data(), bytes.size()}, header));
  for (std::uint32_t k = 0; k < header.n_sums(); ++k) writer.set_base(k, model.base()[k]);
  for (std::uint32_t k = 0; header.has_offsets() && k < header.n_outputs; ++k) writer.set_offset(k, model.offset(k));
  require(writer.add_required_section(format::window_section, {section.data(), section.size()}));
  for (const std::uint32_t tag : {format::calibration_section, format::operating_point_section}) {
    const ConstBytes payload = model.required_section(tag);
    if (payload.data != nullptr) require(writer.add_required_section(tag, payload));
  }
  return bytes;
}

std::string signal_name(format::Signal signal, const std::vector<std::string>& channels) {
  const std::string& first = channels.at(signal.channel);
  const std::string& last = channels.at(signal.last_channel());
  if (signal.is_pair()) return first + "_" + last;
  if (signal.source == format::Signal::alone) return first;
  return fmt::format("{}_{}_{}_magnitude", first, channels[signal.channel + 1], last);
}

std::string argument_name(Family family, std::uint32_t argument) {
  if (family == Family::spectrum || family == Family::relative_spectrum) return fmt::format("_bin{}", argument);
  if (argument == 1) return "";
  if (family == Family::change || family == Family::relative_change) return fmt::format("_lag{}", argument);
  const std::uint32_t parts = std::bit_floor(argument);
  return fmt::format("_part{}of{}", argument - parts + 1, parts);
}

}  // namespace

FrontEnd::FrontEnd(const format::Window& window)
    : length(window.length),
      hop(window.hop),
      sample_type(window.sample_type),
      scales(window.scales(), window.scales() + window.n_channels),
      features(window.features(), window.features() + window.n_features) {}

std::vector<unsigned char> section_of(const FrontEnd& front_end) {
  const format::Window window{static_cast<std::uint16_t>(front_end.length), static_cast<std::uint16_t>(front_end.hop),
                              static_cast<std::uint16_t>(front_end.features.size()),
                              static_cast<std::uint8_t>(front_end.scales.size()), front_end.sample_type};
  std::vector<unsigned char> bytes(window.bytes().size);
  std::memcpy(bytes.data(), &window, sizeof(window));
  const std::size_t scale_bytes = std::span(front_end.scales).size_bytes();
  std::memcpy(bytes.data() + sizeof(window), front_end.scales.data(), scale_bytes);
  std::memcpy(bytes.data() + sizeof(window) + scale_bytes, front_end.features.data(),
              std::span(front_end.features).size_bytes());
  return bytes;
}

std::optional<FrontEnd> front_end_of(const Model& model) {
  const format::Window* window = format::window_in(model);
  return window != nullptr ? std::optional(FrontEnd(*window)) : std::nullopt;
}

std::vector<unsigned char> with_front_end(const Model& model, const FrontEnd& front_end,
                                          std::span<const std::uint32_t> positions) {
  const std::vector<unsigned char> head_bytes = head_with(model, front_end);
  Model head;
  require(head.open({head_bytes.data(), head_bytes.size()}));
  ModelComposer composer(head);
  for (const AnnotatedTree& annotated : annotated_trees(model)) {
    EditableTree tree(annotated);
    for (EditableTree::Node& node : tree.nodes) {
      if (!node.is_leaf() && !positions.empty()) node.feature = positions[node.feature];
    }
    composer.add(tree);
  }
  return std::move(composer).finish();
}

std::vector<unsigned char> without_unread_features(const Model& model) {
  const FrontEnd whole(*format::window_in(model));
  const std::vector<bool> is_read = used_features(model);
  FrontEnd kept = whole;
  kept.features.clear();
  std::vector<std::uint32_t> positions(is_read.size());
  for (std::size_t f = 0; f < is_read.size(); ++f) {
    positions[f] = static_cast<std::uint32_t>(kept.features.size());
    if (is_read[f]) kept.features.push_back(whole.features[f]);
  }
  if (kept.features.empty()) kept.features = {whole.features[0]};
  return with_front_end(model, kept, positions);
}

const char* name_of(Family family) {
#define SAPWOOD_NAME(name, most) #name,
  static constexpr const char* names[] = {SAPWOOD_FAMILIES(SAPWOOD_NAME)};
#undef SAPWOOD_NAME
  return names[static_cast<std::size_t>(family)];
}

void name_features(Description& description, std::span<const format::Feature> features) {
  description.features.clear();
  std::set<std::string> taken;
  for (const format::Feature feature : features) {
    std::string name = fmt::format("{}_{}{}", signal_name(feature.signal(), description.recordings.value().channels),
                                   name_of(feature.family()), argument_name(feature.family(), feature.argument()));
    if (feature.halvings() != 0) name += fmt::format("_avg{}", 1U << feature.halvings());
    // The channels "a" and "a_relative" could spell the same name.
    while (!taken.insert(name).second) name += fmt::format("_{}", description.features.size());
    description.features.push_back({name, {}, {}});
  }
}

}  // namespace sapwood
