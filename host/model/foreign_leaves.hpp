// Chooses how another library's leaf values are stored, and turns them into leaf words.
#pragma once

#include <span>

#include "host/model/assemble.hpp"

namespace sapwood {

class ForeignLeaves {
 public:
  ForeignLeaves(const ForeignModel& foreign, const Description& description);

  [[nodiscard]] const format::Header& header() const { return header_; }
  [[nodiscard]] std::uint32_t base_word(std::uint32_t sum) const;
  [[nodiscard]] double offset(std::uint32_t output) const { return offsets_[output]; }
  [[nodiscard]] std::uint32_t tree_weight(std::size_t tree) const;
  /// The word of each leaf of the tree, by node. What does not fit a word goes into `pool`.
  [[nodiscard]] std::vector<std::uint32_t> words(const TreeArrays& tree, std::vector<std::uint32_t>& pool) const;

 private:
  [[nodiscard]] double base(std::uint32_t sum) const { return foreign_.base.empty() ? 0 : foreign_.base.at(sum); }
  [[nodiscard]] std::uint32_t score_word(double score) const;
  [[nodiscard]] std::uint32_t word(std::span<const double> value, std::vector<std::uint32_t>& pool) const;
  void choose_score_bits();
  void choose_offsets();

  const ForeignModel& foreign_;
  format::Header header_{};
  std::vector<double> offsets_;
};

}  // namespace sapwood
