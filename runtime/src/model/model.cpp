// Opens a model: nothing that passes these checks can make prediction read out of bounds or loop.
#include "sapwood/model/model.hpp"

#include "model/sections.hpp"
#include "sapwood/model/kinds.hpp"
#include "sapwood/model/window_section.hpp"

namespace sapwood {
namespace {

using format::Header;
using format::Split;
using format::Word;

bool is_finite(std::uint32_t float_bits) { return (float_bits & 0x7F800000) != 0x7F800000; }

bool all_finite(const Word* words, std::uint32_t count) {
  for (std::uint32_t i = 0; i < count; ++i) {
    if (!is_finite(words[i])) return false;
  }
  return true;
}

constexpr std::uint8_t only(Kind kind) { return static_cast<std::uint8_t>(1U << static_cast<unsigned>(kind)); }

constexpr std::uint8_t averaging_kinds() {
  std::uint8_t kinds = 0;
  for (const KindTraits& traits : kind_traits) {
    if (traits.averages) kinds |= only(traits.kind);
  }
  return kinds;
}

/// A header that is valid: a row of the table in docs/model-format.md.
struct Combination {
  Link link;
  /// A bit for each.
  std::uint8_t kinds;
  Task task;
  LeafType leaf_type;
  /// 0 for any number.
  std::uint8_t n_outputs;
};

constexpr Combination combinations[] = {
    {Link::identity, only(Kind::boost), Task::regress, LeafType::value, 1},
    {Link::exp, only(Kind::boost), Task::regress, LeafType::value, 1},
    {Link::logistic, only(Kind::boost), Task::regress, LeafType::value, 1},
    {Link::mean, averaging_kinds(), Task::regress, LeafType::value, 1},
    {Link::mean, averaging_kinds(), Task::regress, LeafType::values, 0},
    {Link::median, only(Kind::adaboost), Task::regress, LeafType::value, 1},
    {Link::share, averaging_kinds(), Task::classify, LeafType::votes, 0},
    {Link::samme, only(Kind::adaboost), Task::classify, LeafType::votes, 0},
    {Link::sigmoid, only(Kind::boost), Task::classify, LeafType::score, 2},
    {Link::sigmoid_twice, only(Kind::boost), Task::classify, LeafType::score, 2},
    {Link::softmax, only(Kind::boost), Task::classify, LeafType::score, 0},
    {Link::anomaly, only(Kind::isolation), Task::none, LeafType::score, 1},
    {Link::one_hot, only(Kind::embedding), Task::none, LeafType::index, 1},
};

bool link_suits(const Header& h) {
  if (static_cast<unsigned>(h.kind) >= 8 || (h.leaf_type == LeafType::values && h.n_outputs == 1)) return false;
  for (const Combination& valid : combinations) {
    if (valid.link != h.link || valid.leaf_type != h.leaf_type) continue;
    return (valid.kinds & only(h.kind)) != 0 && valid.task == h.task &&
           (valid.n_outputs == 0 || valid.n_outputs == h.n_outputs);
  }
  return false;
}

bool flags_suit(const Header& h) {
  if (h.has_offsets() && (h.task != Task::regress || transforms_value(h.link))) return false;
  return !h.has_compensated_sums() || (h.task == Task::regress && h.link != Link::median);
}

bool valid_header(const Header& h) {
  return h.n_features >= 1 && h.n_features <= format::max_features && h.n_outputs >= 1 &&
         h.leaf_bits <= format::max_leaf_bits && flags_suit(h) && is_finite(bit_cast<std::uint32_t>(h.weight_unit)) &&
         link_suits(h);
}

bool valid_base(const Model& model) {
  const Header& h = model.header();
  for (std::uint32_t i = 0; i < h.n_sums(); ++i) {
    const std::uint32_t word = model.base()[i];
    if (h.task == Task::regress ? !is_finite(word) : h.leaf_type != LeafType::score && word != 0) return false;
    if (h.has_offsets() && (model.base()[h.n_sums() + 2 * i + 1] & 0x7FF00000) == 0x7FF00000) return false;
  }
  return true;
}

bool in_pool(Tree tree, std::uint32_t index, std::uint32_t words) {
  return index <= tree.header().pool_words && words <= tree.header().pool_words - index;
}

bool valid_votes(const Header& h, Tree tree, std::uint32_t word) {
  if ((word & format::mixed_leaf) == 0) return word < h.n_outputs;
  const std::uint32_t index = word & ~format::mixed_leaf;
  if (h.link != Link::share || !in_pool(tree, index, 1)) return false;
  const std::uint32_t count = tree.pool()[index];
  if (count == 0 || !in_pool(tree, index + 1, count)) return false;
  const auto* votes = reinterpret_cast<const format::Vote*>(tree.pool() + index + 1);
  for (std::uint32_t i = 0; i < count; ++i) {
    if (votes[i].label >= h.n_outputs || votes[i].amount == 0) return false;
    if (i > 0 && votes[i].label <= votes[i - 1].label) return false;
  }
  return true;
}

bool valid_leaf(const Header& h, Tree tree, std::uint32_t word) {
  switch (h.leaf_type) {
    case LeafType::value: return is_finite(word);
    case LeafType::values: return in_pool(tree, word, h.n_outputs) && all_finite(tree.pool() + word, h.n_outputs);
    case LeafType::votes: return valid_votes(h, tree, word);
    case LeafType::score: return h.link != Link::anomaly || word < 1U << 31;
    case LeafType::index: return word < tree.n_leaves();
  }
  return false;
}

bool valid_splits(const Header& h, Tree tree) {
  for (std::uint32_t at = 0; at < tree.n_splits(); ++at) {
    const Split& split = tree.splits()[at];
    if (split.feature() >= h.n_features || split.feature_and_flags >= 2 * Split::categorical) return false;
    const bool nan_or_minus_zero = (split.threshold & 0x7FFFFFFF) > 0x7F800000 || split.threshold == 0x80000000;
    if (split.has(Split::categorical) ? !in_pool(tree, split.threshold, format::category_words) : nan_or_minus_zero) {
      return false;
    }
    for (unsigned side = 0; side < 2; ++side) {
      const std::uint32_t child = split.child[side];
      if (split.is_leaf(side) ? !valid_leaf(h, tree, child) : child <= at || child >= tree.n_splits()) {
        return false;
      }
    }
  }
  return true;
}

/// A split's children that are splits, in storage order. 0 stands for none, as the root is nobody's child.
struct Below {
  std::uint32_t first;
  std::uint32_t last;
};

Below below(const Split& split) {
  const std::uint32_t left = split.is_leaf(0) ? 0 : split.child[0];
  const std::uint32_t right = split.is_leaf(1) ? 0 : split.child[1];
  if (left == 0 || right == 0) return {left | right, left | right};
  return left < right ? Below{left, right} : Below{right, left};
}

/// Whether each subtree is one run of splits, which proves without any memory that the splits form a tree.
/// In a tree, the walks to the ends of the runs visit each split once, so `budget` keeps the check linear.
bool is_depth_first(Tree tree) {
  std::uint32_t budget = tree.n_splits();
  const auto ends_before = [&](std::uint32_t at, std::uint32_t next) {
    for (; budget > 0; --budget) {
      const std::uint32_t last = below(tree.splits()[at]).last;
      if (last == 0) return at + 1 == next;
      at = last;
    }
    return false;
  };
  for (std::uint32_t at = 0; at < tree.n_splits(); ++at) {
    const Split& split = tree.splits()[at];
    const Below children = below(split);
    if (children.first != 0 && children.first != at + 1) return false;
    if (!split.is_leaf(0) && !split.is_leaf(1) && !ends_before(children.first, children.last)) return false;
  }
  return ends_before(0, tree.n_splits());
}

bool valid_trees(const Model& model) {
  const Header& h = model.header();
  std::size_t room = model.core().size - model.bytes_before_trees();
  std::uint32_t index = 0;
  for (const Tree tree : model.trees()) {
    if (room < sizeof(format::TreeHeader)) return false;
    const format::TreeHeader& t = tree.header();
    const std::uint64_t bytes = sizeof(t) + std::uint64_t{t.n_splits} * sizeof(Split) + std::uint64_t{t.pool_words} * 4;
    if (bytes > room || t.weight == 0 || t.output != index++ % model.trees_per_stage()) return false;
    if (t.n_splits == 0 ? !valid_leaf(h, tree, t.root_leaf) : !valid_splits(h, tree) || !is_depth_first(tree)) {
      return false;
    }
    room -= static_cast<std::size_t>(bytes);
  }
  return room == 0;
}

/// Whether all that the header puts before the trees lies within the core.
bool head_fits(const Model& model) {
  const Header& h = model.header();
  if (h.bytes() > model.core().size) return false;
  if (!h.has_required_sections()) return true;
  const std::size_t room = model.core().size - h.bytes();
  if (room == 0) return false;
  const std::uint32_t bytes = static_cast<const Word*>(model.core().data)[h.bytes() / 4];
  return bytes != 0 && bytes % 4 == 0 && bytes < room && detail::required_sections(model).is_whole();
}

bool valid_calibration(const Header& h, ConstBytes payload) {
  const auto* calibration = static_cast<const format::Calibration*>(payload.data);
  return h.task == Task::classify && payload.size == sizeof(*calibration) + sizeof(std::uint16_t) * h.n_outputs &&
         calibration->ceiling != 0 && calibration->shift <= format::Calibration::max_shift;
}

bool valid_operating_point(const Header& h, ConstBytes payload) {
  const auto* point = static_cast<const format::OperatingPoint*>(payload.data);
  return h.task == Task::classify && h.n_outputs >= 2 && payload.size == sizeof(*point) && point->normal < h.n_outputs;
}

bool valid_window(const Header& h, ConstBytes payload) {
  return format::is_valid_window(payload) &&
         static_cast<const format::Window*>(payload.data)->n_features == h.n_features;
}

Code check_required_sections(const Model& model) {
  bool valid = true;
  for (detail::Sections rest = detail::required_sections(model); !rest.empty(); rest.drop_first()) {
    switch (rest.first_tag()) {
      case format::calibration_section: valid &= valid_calibration(model.header(), rest.first_payload()); break;
      case format::operating_point_section: valid &= valid_operating_point(model.header(), rest.first_payload()); break;
      case format::window_section: valid &= valid_window(model.header(), rest.first_payload()); break;
      default: return Code::newer_version;
    }
  }
  return valid ? Code::ok : Code::corrupt_model;
}

bool valid_optional_sections(const Model& model) {
  if (!detail::optional_sections(model).is_whole()) return false;
  const ConstBytes statistics = model.section(format::statistics_section);
  if (statistics.data == nullptr) return true;
  std::uint64_t expected = 0;
  for (const Tree tree : model.trees()) expected += statistics_bytes(tree.n_nodes());
  return statistics.size == expected;
}

Status check_envelope(ConstBytes bytes) {
  if (reinterpret_cast<std::uintptr_t>(bytes.data) % 4 != 0) return Code::misaligned_buffer;
  const auto* preamble = static_cast<const format::Preamble*>(bytes.data);
  if (bytes.size < 4 || *static_cast<const Word*>(bytes.data) != format::magic) return Code::not_a_model;
  if (bytes.size < sizeof(*preamble)) return Code::truncated_model;
  if (preamble->version == 0) return Code::corrupt_model;
  if (preamble->version > format::newest_version) return Code::newer_version;
  if (std::uint64_t{preamble->core_bytes} + preamble->section_bytes > bytes.size - sizeof(*preamble)) {
    return Code::truncated_model;
  }
  if ((preamble->core_bytes | preamble->section_bytes) % 4 != 0 || preamble->core_bytes < sizeof(Header)) {
    return Code::corrupt_model;
  }
  const auto* core = reinterpret_cast<const Word*>(preamble + 1);
  const std::size_t core_words = preamble->core_bytes / 4;
  const bool intact = format::checksum(core, core_words) == preamble->core_checksum &&
                      format::checksum(core + core_words, preamble->section_bytes / 4) == preamble->section_checksum;
  return intact ? Code::ok : Code::bad_checksum;
}

/// What a later release adds may change any rule, so it is looked for before the rules are applied.
Code check_contents(const Model& model, std::uint32_t version) {
  const Header& h = model.header();
  if (version != h.version()) return Code::corrupt_model;
  if (h.flags > Header::known_flags) return Code::newer_version;
  if (!head_fits(model)) return Code::corrupt_model;
  if (const Code code = check_required_sections(model); code != Code::ok) return code;
  const bool valid = valid_header(h) && valid_base(model) && valid_trees(model) && valid_optional_sections(model);
  return valid ? Code::ok : Code::corrupt_model;
}

}  // namespace

Status Model::open(ConstBytes bytes) {
  preamble_ = nullptr;
  if (const Status status = check_envelope(bytes); !status.ok()) return status;
  preamble_ = static_cast<const format::Preamble*>(bytes.data);
  const Code code = check_contents(*this, preamble_->version);
  if (code != Code::ok) preamble_ = nullptr;
  return code;
}

double Model::offset(std::uint32_t output) const {
  double value = 0;
  if (header().has_offsets()) __builtin_memcpy(&value, base() + header().n_sums() + std::size_t{2} * output, 8);
  return value;
}

std::uint32_t Model::bytes_before_trees() const {
  const std::uint32_t fixed = header().bytes();
  if (!header().has_required_sections()) return fixed;
  return fixed + 4 + static_cast<const Word*>(core().data)[fixed / 4];
}

ConstBytes Model::section(std::uint32_t tag) const { return detail::optional_sections(*this).find(tag); }

ConstBytes Model::required_section(std::uint32_t tag) const { return detail::required_sections(*this).find(tag); }

}  // namespace sapwood
