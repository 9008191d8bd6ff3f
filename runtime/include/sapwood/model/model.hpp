// Read-only views of a model that stays where it is, in RAM or in flash.
#pragma once

#include "sapwood/base/bytes.hpp"
#include "sapwood/base/status.hpp"
#include "sapwood/model/format.hpp"

namespace sapwood {

/// Where a row ends up in a tree.
struct Leaf {
  std::uint32_t node;
  std::uint32_t word;  // see LeafType
};

/// A number that rises with the float32 whose bits it is given. -0.0 comes just before 0.0.
constexpr std::uint32_t order_of(std::uint32_t bits) { return bits ^ ((0 - (bits >> 31)) | 1U << 31); }

class Tree {
 public:
  explicit Tree(const void* block) : header_(static_cast<const format::TreeHeader*>(block)) {}

  [[nodiscard]] const format::TreeHeader& header() const { return *header_; }
  [[nodiscard]] std::uint32_t n_splits() const { return header_->n_splits; }
  [[nodiscard]] std::uint32_t n_leaves() const { return n_splits() + 1; }
  [[nodiscard]] std::uint32_t n_nodes() const { return 2 * n_splits() + 1; }
  [[nodiscard]] const format::Split* splits() const { return reinterpret_cast<const format::Split*>(header_ + 1); }
  [[nodiscard]] const format::Word* pool() const {
    return reinterpret_cast<const format::Word*>(splits() + n_splits());
  }
  [[nodiscard]] ConstBytes block() const {
    return {header_, sizeof(format::TreeHeader) + sizeof(format::Split) * n_splits() +
                         sizeof(format::Word) * header_->pool_words};
  }

  /// The side, 0 for left and 1 for right, to which `split` sends the value `x`. Working on the bits keeps this right
  /// under the caller's -ffast-math, and quick without an FPU.
  [[nodiscard]] unsigned side(const format::Split& split, float x) const {
    const unsigned missing_side = split.has(format::Split::missing_left) ? 0 : 1;
    const auto bits = bit_cast<std::uint32_t>(x);
    if (split.has(format::Split::categorical)) {
      const std::uint32_t category = category_of(bits);
      if (category >= format::max_categories) return missing_side;
      return (~pool()[split.threshold + category / 32] >> category % 32) & 1;
    }
    if ((bits & 0x7FFFFFFF) > 0x7F800000) return missing_side;
    return order_of(bits) > order_of(split.threshold) ? 1 : 0;
  }

  /// Walks the tree. `row[feature]` gives a feature's value, so `row` may be a pointer.
  template <class Row>
  [[nodiscard]] Leaf find_leaf(const Row& row) const {
    if (n_splits() == 0) return {0, header_->root_leaf};
    for (std::uint32_t at = 0;;) {
      const format::Split& split = splits()[at];
      const unsigned to = side(split, static_cast<float>(row[split.feature()]));
      if (split.is_leaf(to)) return {2 * at + 1 + to, split.child[to]};
      at = split.child[to];
    }
  }

  /// The whole number, 0 to 255, that a float32's bits stand for; otherwise max_categories.
  static constexpr std::uint32_t category_of(std::uint32_t bits) {
    if (bits << 1 == 0) return 0;
    const std::uint32_t exponent = (bits >> 23) - 127;
    if (exponent > 7 || bits << (9 + exponent) != 0) return format::max_categories;
    return (bits << 8 | 1U << 31) >> (31 - exponent);
  }

 private:
  const format::TreeHeader* header_;
};

/// The trees of a model, in order, for a range-based `for`.
class Trees {
 public:
  Trees(const void* first, std::uint32_t count) : at_(static_cast<const unsigned char*>(first)), left_(count) {}

  [[nodiscard]] Trees begin() const { return *this; }
  [[nodiscard]] static Trees end() { return {nullptr, 0}; }
  bool operator!=(const Trees& other) const { return left_ != other.left_; }
  Tree operator*() const { return Tree(at_); }
  Trees& operator++() {
    at_ += Tree(at_).block().size;
    --left_;
    return *this;
  }

 private:
  const unsigned char* at_;
  std::uint32_t left_;
};

/// A fingerprint's high half stands for a model's features, and its low half for its classes or targets.
/// In the one that firmware expects, these lift the check of one half: `fingerprint | any_outputs`.
inline constexpr std::uint64_t any_features = 0xFFFFFFFF00000000;
inline constexpr std::uint64_t any_outputs = 0x00000000FFFFFFFF;

/// What a fingerprint adds to a model's size.
inline constexpr std::size_t fingerprint_bytes = sizeof(format::SectionHeader) + sizeof(std::uint64_t);

class Model {
 public:
  /// Checks the checksums and every size, offset and index, so that prediction need check nothing.
  /// `bytes` is 4-byte aligned, may be longer than the model, and must outlive this view.
  Status open(ConstBytes bytes);
  /// The same for firmware whose rows are fixed: it also refuses a model that has other features or outputs.
  Status open(ConstBytes bytes, std::uint32_t features, std::uint64_t expected_fingerprint);

  [[nodiscard]] bool is_open() const { return preamble_ != nullptr; }
  [[nodiscard]] const format::Header& header() const { return *reinterpret_cast<const format::Header*>(preamble_ + 1); }
  [[nodiscard]] std::uint32_t n_features() const { return header().n_features; }
  [[nodiscard]] std::uint32_t n_outputs() const { return header().n_outputs; }
  [[nodiscard]] std::uint32_t n_trees() const { return header().n_trees; }
  [[nodiscard]] std::uint32_t trees_per_stage() const { return header().link == Link::softmax ? n_outputs() : 1; }

  /// One word for each sum: a float32 for `value` and `values` leaves, an int32 for `score` leaves, otherwise 0.
  [[nodiscard]] const format::Word* base() const { return reinterpret_cast<const format::Word*>(&header() + 1); }
  /// What is added, in double and last of all, to a regression output. 0 unless the header has offsets.
  [[nodiscard]] double offset(std::uint32_t output) const;

  /// The bytes from the start of the core to the first tree.
  [[nodiscard]] std::uint32_t bytes_before_trees() const;
  [[nodiscard]] Trees trees() const {
    return {static_cast<const unsigned char*>(core().data) + bytes_before_trees(), n_trees()};
  }

  /// All that decides an answer. It is the same wherever the model was trained.
  [[nodiscard]] ConstBytes core() const { return {preamble_ + 1, preamble_->core_bytes}; }
  /// The whole model, as it would be saved.
  [[nodiscard]] ConstBytes bytes() const {
    return {preamble_, sizeof(format::Preamble) + preamble_->core_bytes + preamble_->section_bytes};
  }
  /// The payload of an optional section; its `data` is null if the model has none with that tag.
  [[nodiscard]] ConstBytes section(std::uint32_t tag) const;
  /// The same for a required section: one that changes answers, and so lies in the core.
  [[nodiscard]] ConstBytes required_section(std::uint32_t tag) const;
  /// Tells apart models whose rows or answers mean different things. 0 if the model has none.
  [[nodiscard]] std::uint64_t fingerprint() const;
  /// Null unless the model's probabilities are calibrated.
  [[nodiscard]] const format::Calibration* calibration() const {
    return static_cast<const format::Calibration*>(required_section(format::calibration_section).data);
  }
  /// Null if the label is simply the most probable class.
  [[nodiscard]] const format::OperatingPoint* operating_point() const {
    return static_cast<const format::OperatingPoint*>(required_section(format::operating_point_section).data);
  }

 private:
  friend class ModelWriter;

  const format::Preamble* preamble_ = nullptr;
};

/// The size of a tree's part of the statistics section.
constexpr std::size_t statistics_bytes(std::uint32_t n_nodes) {
  return sizeof(format::TreeUnits) + sizeof(format::NodeStatistics) * n_nodes;
}

}  // namespace sapwood
