// Puts a model together in a caller's buffer. After every call the buffer holds a whole, valid model.
#pragma once

#include "sapwood/model/model.hpp"

namespace sapwood {

class ModelWriter {
 public:
  /// Starts a model with no trees, no sections, and zeros for base values and offsets. `header.n_trees` is ignored.
  Status start(Bytes buffer, const format::Header& header);
  /// Starts a model in `buffer` with all that `other` has before its trees, required sections included.
  Status start_like(Bytes buffer, const Model& other);
  /// Takes over the model that `buffer` holds, without its optional sections.
  Status reopen(Bytes buffer);
  /// The same, for a model that has been opened there, and so needs no checking.
  Status take_over(Bytes buffer);

  void set_n_features(std::uint32_t count);
  void set_base(std::uint32_t sum, std::uint32_t word);
  void set_offset(std::uint32_t output, double offset);
  void set_compensated_sums(bool compensated);

  /// The unused end of the buffer. A tree block written at its start joins the model with commit_tree().
  [[nodiscard]] Bytes free_space() const;
  void commit_tree();
  /// Copies a tree in. All trees come before the first optional section.
  Status append(Tree tree);
  /// Keeps `count` trees, from tree `first` on, and drops the others and the optional sections.
  void keep_trees(std::uint32_t first, std::uint32_t count);

  Status add_section(std::uint32_t tag, ConstBytes payload);
  /// Adds a section that changes answers. The trees move up to make room, so `payload` lies outside the buffer.
  Status add_required_section(std::uint32_t tag, ConstBytes payload);

  [[nodiscard]] Model model() const;

 private:
  [[nodiscard]] format::Preamble& preamble() const { return *static_cast<format::Preamble*>(buffer_.data); }
  [[nodiscard]] format::Word* core() const { return reinterpret_cast<format::Word*>(&preamble() + 1); }
  [[nodiscard]] Status reserve(std::size_t bytes) const;
  void set_word(std::uint32_t index, std::uint32_t word);
  void set_flags(std::uint8_t flags);

  Bytes buffer_;
};

}  // namespace sapwood
