// A run of sections: the required ones in a model's core, or the optional ones after it.
#pragma once

#include "sapwood/model/model.hpp"

namespace sapwood::detail {

/// The sections from `begin` to `end`. Only is_whole() may be called on a run that has not been checked.
class Sections {
 public:
  Sections(const format::Word* begin, const format::Word* end) : at_(begin), end_(end) {}

  [[nodiscard]] bool empty() const { return at_ == end_; }
  [[nodiscard]] std::uint32_t first_tag() const { return first().tag; }
  [[nodiscard]] ConstBytes first_payload() const { return {at_ + header_words, first().bytes}; }
  void drop_first() { at_ += header_words + payload_words(); }

  /// Whether the sections fill the run exactly.
  [[nodiscard]] bool is_whole() const {
    for (Sections rest = *this; !rest.empty(); rest.drop_first()) {
      const auto room = static_cast<std::size_t>(end_ - rest.at_);
      if (room < header_words || rest.payload_words() > room - header_words) return false;
    }
    return true;
  }

  [[nodiscard]] ConstBytes find(std::uint32_t tag) const {
    for (Sections rest = *this; !rest.empty(); rest.drop_first()) {
      if (rest.first_tag() == tag) return rest.first_payload();
    }
    return {};
  }

 private:
  static constexpr std::size_t header_words = sizeof(format::SectionHeader) / 4;

  [[nodiscard]] const format::SectionHeader& first() const {
    return *reinterpret_cast<const format::SectionHeader*>(at_);
  }
  [[nodiscard]] std::size_t payload_words() const { return first().bytes / 4 + (first().bytes % 4 != 0 ? 1 : 0); }

  const format::Word* at_;
  const format::Word* end_;
};

inline Sections required_sections(const Model& model) {
  const auto* core = static_cast<const format::Word*>(model.core().data);
  const format::Word* end = core + model.bytes_before_trees() / 4;
  return {model.header().has_required_sections() ? core + model.header().bytes() / 4 + 1 : end, end};
}

inline Sections optional_sections(const Model& model) {
  const auto end_of = [](ConstBytes bytes) { return static_cast<const format::Word*>(bytes.data) + bytes.size / 4; };
  return {end_of(model.core()), end_of(model.bytes())};
}

}  // namespace sapwood::detail
