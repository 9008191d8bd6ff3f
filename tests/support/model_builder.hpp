// Builds models by hand, for tests that should not depend on the trainer.
//
//   const OwnedModel model = ModelBuilder(Link::share, 1, 2).add(split(0, 2.5F, label(0), label(1))).build();
#pragma once

#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "sapwood/model_writer.hpp"

namespace sapwood::testing {

/// A subtree. Make one with the functions below.
struct Sketch {
  std::uint32_t word = 0;           // a leaf's word or a split's threshold; a pool index is added to it
  std::vector<std::uint32_t> pool;  // what that index points to
  std::uint32_t feature_and_flags = 0;
  std::vector<Sketch> children;  // none, or left and right
  bool right_first = false;      // the order in which the children are stored
};

inline Sketch leaf(std::uint32_t word, std::vector<std::uint32_t> pool = {}) { return {word, std::move(pool), 0, {}}; }
inline Sketch value(float number) { return leaf(bit_cast<std::uint32_t>(number)); }
inline Sketch label(std::uint32_t number) { return leaf(number); }
inline Sketch score(std::int32_t fixed_point) { return leaf(static_cast<std::uint32_t>(fixed_point)); }
/// An embedding's leaf, which the builder numbers.
inline Sketch numbered() { return leaf(0); }

inline Sketch values(const std::vector<float>& numbers) {
  Sketch result;
  for (const float number : numbers) result.pool.push_back(bit_cast<std::uint32_t>(number));
  return result;
}

inline Sketch mixed(const std::vector<format::Vote>& votes) {
  Sketch result = leaf(format::mixed_leaf, {static_cast<std::uint32_t>(votes.size())});
  for (const format::Vote vote : votes) result.pool.push_back(bit_cast<std::uint32_t>(vote));
  return result;
}

inline Sketch split(std::uint32_t feature, float threshold, Sketch left, Sketch right, bool missing_left = false) {
  Sketch result = value(threshold);
  result.feature_and_flags = feature | (missing_left ? format::Split::missing_left : 0);
  result.children.push_back(std::move(left));
  result.children.push_back(std::move(right));
  return result;
}

inline Sketch category_split(std::uint32_t feature, const std::vector<std::uint32_t>& go_left, Sketch left,
                             Sketch right, bool missing_left = false) {
  Sketch result = split(feature | format::Split::categorical, 0, std::move(left), std::move(right), missing_left);
  result.pool.resize(format::category_words);
  for (const std::uint32_t category : go_left) result.pool[category / 32] |= 1U << category % 32;
  return result;
}

/// A model with its bytes. It converts to `const Model&`.
class OwnedModel {
 public:
  explicit OwnedModel(std::vector<std::uint32_t> words) : words_(std::move(words)) {
    if (!model_.open({words_.data(), 4 * words_.size()}).ok()) throw std::logic_error("the model is not valid");
  }
  OwnedModel(const OwnedModel& other) : OwnedModel(other.words_) {}
  OwnedModel(OwnedModel&&) = default;
  OwnedModel& operator=(const OwnedModel& other) { return *this = OwnedModel(other); }
  OwnedModel& operator=(OwnedModel&&) = default;
  ~OwnedModel() = default;

  operator const Model&() const { return model_; }
  const Model& operator*() const { return model_; }
  const Model* operator->() const { return &model_; }

 private:
  std::vector<std::uint32_t> words_;
  Model model_;
};

/// The header that goes with a link. `n_outputs` counts classes or regression outputs.
inline format::Header header_for(Link link, std::uint32_t n_features, std::uint16_t n_outputs) {
  const auto header = [&](Kind kind, Task task, LeafType leaves) {
    return format::Header{kind, task, leaves, link, 16, 0, n_outputs, n_features, 0, 1};
  };
  switch (link) {
    case Link::identity:
    case Link::exp:
    case Link::logistic: return header(Kind::boost, Task::regress, LeafType::value);
    case Link::mean: return header(Kind::forest, Task::regress, n_outputs > 1 ? LeafType::values : LeafType::value);
    case Link::median: return header(Kind::adaboost, Task::regress, LeafType::value);
    case Link::share: return header(Kind::forest, Task::classify, LeafType::votes);
    case Link::samme: return header(Kind::adaboost, Task::classify, LeafType::votes);
    case Link::anomaly: return header(Kind::isolation, Task::none, LeafType::score);
    case Link::one_hot: return header(Kind::embedding, Task::none, LeafType::index);
    default: return header(Kind::boost, Task::classify, LeafType::score);
  }
}

class ModelBuilder {
 public:
  ModelBuilder(Link link, std::uint32_t n_features, std::uint16_t n_outputs = 1)
      : header(header_for(link, n_features, n_outputs)), base(header.n_sums()) {}

  /// Softmax trees take the outputs in turn.
  ModelBuilder& add(const Sketch& root, std::uint32_t weight = 1) {
    const std::uint32_t per_stage = header.link == Link::softmax ? header.n_outputs : 1;
    Block block;
    const std::uint32_t root_word = block.store(root);
    if (header.leaf_type == LeafType::index) block.number_leaves();
    const auto n_splits = static_cast<std::uint32_t>(block.splits.size());
    std::vector<std::uint32_t> words = {n_splits,
                                        static_cast<std::uint32_t>(block.pool.size()),
                                        n_splits == 0 ? root_word : 0,
                                        static_cast<std::uint32_t>(trees_.size() % per_stage),
                                        weight,
                                        static_cast<std::uint32_t>(trees_.size() / per_stage)};
    for (const format::Split& s : block.splits) {
      words.insert(words.end(), {s.threshold, s.feature_and_flags, s.child[0], s.child[1]});
    }
    words.insert(words.end(), block.pool.begin(), block.pool.end());
    trees_.push_back(std::move(words));
    return *this;
  }

  [[nodiscard]] OwnedModel build() const {
    format::Header final_header = header;
    if (!offsets.empty()) final_header.flags |= format::Header::offsets;
    std::size_t size = (sizeof(format::Preamble) + final_header.bytes()) / 4;
    for (const auto& tree : trees_) size += tree.size();
    if (!calibration.empty()) size += 1 + sizeof(format::SectionHeader) / 4 + (calibration.size() + 1) / 2;
    if (operating_point) size += 1 + (sizeof(format::SectionHeader) + sizeof(format::OperatingPoint)) / 4;
    std::vector<std::uint32_t> words(size);
    ModelWriter writer;
    require(writer.start({words.data(), 4 * size}, final_header));
    for (std::uint32_t i = 0; i < base.size(); ++i) writer.set_base(i, base[i]);
    for (std::uint32_t i = 0; i < offsets.size(); ++i) writer.set_offset(i, offsets[i]);
    for (const auto& tree : trees_) require(writer.append(Tree(tree.data())));
    if (compensated_sums) writer.set_compensated_sums(true);
    if (!calibration.empty()) {
      require(writer.add_required_section(format::calibration_section, {calibration.data(), 2 * calibration.size()}));
    }
    if (operating_point) {
      require(
          writer.add_required_section(format::operating_point_section, {&*operating_point, sizeof(*operating_point)}));
    }
    return OwnedModel(std::move(words));
  }

  format::Header header;
  /// A word for each sum.
  std::vector<std::uint32_t> base;
  /// Empty, or one for each regression output.
  std::vector<double> offsets;
  /// For the identity and mean links.
  bool compensated_sums = false;
  std::optional<format::OperatingPoint> operating_point;
  /// Empty, or the ceiling, the shift and a scale for each class.
  std::vector<std::uint16_t> calibration;

 private:
  struct Block {
    std::vector<format::Split> splits;
    std::vector<std::uint32_t> pool;

    /// Returns a split's index or a leaf's word.
    std::uint32_t store(const Sketch& node) {
      const std::uint32_t word = node.word + (node.pool.empty() ? 0 : static_cast<std::uint32_t>(pool.size()));
      pool.insert(pool.end(), node.pool.begin(), node.pool.end());
      if (node.children.empty()) return word;
      const auto at = static_cast<std::uint32_t>(splits.size());
      splits.push_back({word, node.feature_and_flags, {}});
      for (const unsigned turn : {0U, 1U}) {
        const unsigned side = node.right_first ? 1 - turn : turn;
        const std::uint32_t child = store(node.children[side]);
        splits[at].child[side] = child;
        if (node.children[side].children.empty()) splits[at].feature_and_flags |= format::Split::left_is_leaf << side;
      }
      return at;
    }

    void number_leaves() {
      std::uint32_t next = 0;
      for (format::Split& split : splits) {
        for (const unsigned side : {0U, 1U}) {
          if (split.is_leaf(side)) split.child[side] = next++;
        }
      }
    }
  };

  static void require(Status status) {
    if (!status.ok()) throw std::logic_error("the model could not be written");
  }

  std::vector<std::vector<std::uint32_t>> trees_;
};

}  // namespace sapwood::testing
