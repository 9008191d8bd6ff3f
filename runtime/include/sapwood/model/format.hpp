// The records of a model, as they lie in a file or in flash. docs/model-format.md is the specification.
//
//   Preamble | core: Header, base values, offsets, required sections, tree blocks | optional sections
//   tree block: TreeHeader, Split[n_splits], pool words
#pragma once

#include "sapwood/base/numbers.hpp"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "models are used in place, and are little-endian");

namespace sapwood {

enum class Kind : std::uint8_t { tree, forest, extra_trees, boost, adaboost, embedding, isolation };
enum class Task : std::uint8_t { classify, regress, none };

/// What the 32-bit word of a leaf means.
enum class LeafType : std::uint8_t {
  value,   // a float32, added to sum 0
  values,  // the pool index of n_outputs float32s, one for each sum
  votes,   // a class, which gains the tree's weight; or `mixed_leaf` | the pool index of a count and that many Votes
  score,   // an int32 with leaf_bits fraction bits, added to the sum that the tree's `output` names
  index,   // the leaf's number within its tree, below the count of its leaves
};

/// How the sums become an answer. Sums start at the base values.
enum class Link : std::uint8_t {
  identity,       // value: sum (+ offset)
  mean,           // value, values: sum / n_trees (+ offset)
  median,         // value: the first sorted leaf whose running tree weight reaches half the total (+ offset)
  share,          // votes: p = sum / the total of the sums; the first largest sum is the label
  samme,          // votes: AdaBoost's scores and their softmax; the first largest sum is the label
  sigmoid,        // score, one sum: p(class 1) = sigmoid(sum); class 1 when sum >= 0
  sigmoid_twice,  // score, one sum: p(class 1) = sigmoid(2 sum); class 1 when sum >= 0
  softmax,        // score, a sum for each class; the first largest is the label
  anomaly,        // score: 2^-(sum / n_trees). The sum starts at 0, and a row is an outlier when sum < base * n_trees
  one_hot,        // index: a column for each leaf, tree after tree
  exp,            // value: e^sum
  logistic,       // value: 1 / (1 + e^-sum)
};

/// Whether the answer is a function of a float sum, which is then on another scale than the targets.
constexpr bool transforms_value(Link link) { return link == Link::exp || link == Link::logistic; }

namespace format {

using Word [[gnu::may_alias]] = std::uint32_t;

constexpr std::uint32_t tag(const char (&name)[5]) {
  return static_cast<std::uint32_t>(name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24);
}

inline constexpr std::uint32_t magic = tag("SAPW");
inline constexpr std::uint32_t newest_version = 2;
inline constexpr std::uint32_t statistics_section = tag("STAT");
inline constexpr std::uint32_t description_section = tag("DESC");
inline constexpr std::uint32_t fingerprint_section = tag("FPRT");
inline constexpr std::uint32_t calibration_section = tag("CALI");      // required
inline constexpr std::uint32_t operating_point_section = tag("OPER");  // required

inline constexpr std::uint32_t max_features = 1U << 24;
inline constexpr std::uint32_t max_outputs = 65535;
inline constexpr std::uint32_t max_categories = 256;
inline constexpr std::uint32_t category_words = max_categories / 32;
inline constexpr std::uint32_t max_leaf_bits = 24;
inline constexpr std::uint32_t mixed_leaf = 1U << 31;

struct [[gnu::may_alias]] Preamble {
  std::uint32_t magic;
  std::uint32_t version;
  std::uint32_t core_bytes;
  std::uint32_t core_checksum;
  std::uint32_t section_bytes;
  std::uint32_t section_checksum;
};

struct [[gnu::may_alias]] Header {
  static constexpr std::uint8_t offsets = 1;            // a double for each output follows the base values
  static constexpr std::uint8_t compensated_sums = 2;   // regression sums are Kahan's
  static constexpr std::uint8_t required_sections = 4;  // their size in bytes, and then they, follow the offsets
  static constexpr std::uint8_t known_flags = offsets | compensated_sums | required_sections;

  Kind kind;
  Task task;
  LeafType leaf_type;
  Link link;
  std::uint8_t leaf_bits;  // the fraction bits of scores; for other leaves, a record of how they were rounded
  std::uint8_t flags;
  std::uint16_t n_outputs;  // classes or regression outputs; 1 for Task::none
  std::uint32_t n_features;
  std::uint32_t n_trees;
  float weight_unit;  // what a tree weight of 1 stands for; no prediction depends on it

  [[nodiscard]] constexpr bool has_offsets() const { return (flags & offsets) != 0; }
  [[nodiscard]] constexpr bool has_compensated_sums() const { return (flags & compensated_sums) != 0; }
  [[nodiscard]] constexpr bool has_required_sections() const { return (flags & required_sections) != 0; }
  /// A model is written in the oldest version that can hold it, so that as much firmware as possible can open it.
  [[nodiscard]] constexpr std::uint32_t version() const { return flags > offsets || transforms_value(link) ? 2 : 1; }

  /// The number of running sums, and so of base values.
  [[nodiscard]] constexpr std::uint32_t n_sums() const {
    return link == Link::sigmoid || link == Link::sigmoid_twice ? 1 : n_outputs;
  }
  /// The bytes of the header, the base values and the offsets.
  [[nodiscard]] constexpr std::uint32_t bytes() const {
    return static_cast<std::uint32_t>(sizeof(Header)) + 4 * n_sums() + (has_offsets() ? 8U * n_outputs : 0);
  }
};

struct [[gnu::may_alias]] TreeHeader {
  std::uint32_t n_splits;
  std::uint32_t pool_words;
  std::uint32_t root_leaf;  // the only leaf of a tree with no splits; otherwise 0
  std::uint32_t output;     // the sum that `score` leaves add to; otherwise 0
  std::uint32_t weight;     // of a `votes` leaf that holds one class, or of the tree in a median; otherwise 1
  std::uint32_t number;     // the tree's (or its boosting stage's) number, which keyed its random draws
};

/// Split 0 is the root, and node 0. The children of split s are nodes 2s + 1 and 2s + 2.
/// Splits lie in depth-first order, with either child first.
struct [[gnu::may_alias]] Split {
  static constexpr std::uint32_t left_is_leaf = 1U << 24;
  static constexpr std::uint32_t right_is_leaf = 1U << 25;
  static constexpr std::uint32_t missing_left = 1U << 26;
  static constexpr std::uint32_t categorical = 1U << 27;

  /// A float32 that is not NaN or -0.0; x <= it goes left. For a categorical split, the pool index of a set of 256
  /// bits: the whole numbers whose bit is set go left, and anything but 0, 1, ... 255 counts as missing.
  std::uint32_t threshold;
  std::uint32_t feature_and_flags;
  std::uint32_t child[2];  // left, right: a split's index, or a leaf's word

  [[nodiscard]] constexpr std::uint32_t feature() const { return feature_and_flags & (max_features - 1); }
  [[nodiscard]] constexpr bool has(std::uint32_t flag) const { return (feature_and_flags & flag) != 0; }
  [[nodiscard]] constexpr bool is_leaf(unsigned side) const { return has(left_is_leaf << side); }
};

/// One class's part of a mixed leaf. A leaf lists its classes in rising order.
struct [[gnu::may_alias]] Vote {
  std::uint16_t label;
  std::uint16_t amount;
};

struct [[gnu::may_alias]] SectionHeader {
  std::uint32_t tag;
  std::uint32_t bytes;  // of the payload, which zeros then pad to a multiple of 4
};

/// The calibration section: this, and then a scale for each class. A class that trails the label's sum by `gap` is
/// e^-x times as probable, where x is gap * scale(label) >> shift, or the ceiling if that is less.
struct [[gnu::may_alias]] Calibration {
  /// Of x, and of the ceiling.
  static constexpr int fraction_bits = 12;
  static constexpr std::uint16_t max_shift = 47;

  std::uint16_t ceiling;
  std::uint16_t shift;

  [[nodiscard]] std::uint16_t scale(std::uint32_t label) const {
    using Scale [[gnu::may_alias]] = std::uint16_t;
    return reinterpret_cast<const Scale*>(this + 1)[label];
  }
};

/// The section that sets how readily a classifier raises an alarm. A row's alarm score is the largest sum of the other
/// classes, less that of the normal class. Below the threshold the label is `normal`, and otherwise that other class.
struct [[gnu::may_alias, gnu::packed, gnu::aligned(4)]] OperatingPoint {
  std::int64_t threshold;
  std::uint32_t normal;
};

/// The statistics section holds, for each tree, TreeUnits and then a NodeStatistics for each node by number.
struct [[gnu::may_alias, gnu::packed, gnu::aligned(4)]] TreeUnits {
  double weight;
  double impurity;
};

/// Weight and impurity are multiples of the tree's units, so that any scale fits a float.
struct [[gnu::may_alias]] NodeStatistics {
  std::uint32_t rows;
  float weight;
  float impurity;
};

/// The checksum of `count` words, the first of which is word number `first` of its part of the file.
/// The checksum of a part is the wrapping sum of those of its pieces.
std::uint32_t checksum(const Word* words, std::size_t count, std::uint32_t first = 0);

}  // namespace format

}  // namespace sapwood
