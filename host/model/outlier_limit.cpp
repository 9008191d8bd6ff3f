#include "host/model/outlier_limit.hpp"

#include <algorithm>
#include <utility>

#include "host/core/require.hpp"
#include "host/model/editable_tree.hpp"
#include "sapwood/model/window_section.hpp"
#include "sapwood/model_writer.hpp"

namespace sapwood {
namespace {

std::vector<EditableTree> editable_trees(const Model& model) {
  std::vector<EditableTree> trees;
  for (const AnnotatedTree& tree : annotated_trees(model)) trees.emplace_back(tree);
  return trees;
}

/// A model holds its limit as a whole number for each tree, so the leaves rise until that fits. With 10 trees and the
/// limit 73, the base becomes 8, and 7 of the trees gain 1 in every leaf. `like` gives the features and any window.
ModelBytes compose_isolation(const Model& like, std::uint8_t leaf_bits, std::vector<EditableTree> trees,
                             std::int64_t limit, std::int64_t least_base) {
  const std::int64_t count = std::max<std::int64_t>(std::ssize(trees), 1);
  const std::int64_t base = std::max((limit + count - 1) / count, least_base);
  format::Header header = like.header();
  header.kind = Kind::isolation;
  header.task = Task::none;
  header.link = Link::anomaly;
  header.leaf_bits = leaf_bits;
  header.n_outputs = 1;
  ModelBytes head(sizeof(format::Preamble) + like.bytes_before_trees());
  ModelWriter writer;
  require(writer.start({head.data(), head.size()}, header));
  writer.set_base(0, static_cast<std::uint32_t>(base));
  if (const ConstBytes window = like.required_section(format::window_section); window.data != nullptr) {
    require(writer.add_required_section(format::window_section, window));
  }
  ModelComposer composer(writer.model());
  const std::int64_t rise = base * count - limit;
  for (std::size_t t = 0; t < trees.size(); ++t) {
    const auto own = static_cast<std::uint32_t>(rise / count + (std::cmp_less(t, rise % count) ? 1 : 0));
    for_each_leaf(trees[t], [own](std::uint32_t& leaf) { leaf += own; });
    composer.add(trees[t]);
  }
  return std::move(composer).finish();
}

}  // namespace

ModelBytes with_outlier_limit(const Model& isolation, std::int64_t limit) {
  return compose_isolation(isolation, isolation.header().leaf_bits, editable_trees(isolation), limit, 0);
}

ModelBytes as_isolation(const Model& boosted) {
  // Each leaf becomes its distance below its tree's greatest, so that a strange row has a small sum, as a short path
  // does.
  std::vector<EditableTree> trees = editable_trees(boosted);
  std::int64_t greatest_score = static_cast<std::int32_t>(boosted.base()[0]);
  for (EditableTree& tree : trees) {
    std::int32_t top = INT32_MIN;
    for_each_leaf(tree, [&](std::uint32_t leaf) { top = std::max(top, static_cast<std::int32_t>(leaf)); });
    for_each_leaf(tree, [&](std::uint32_t& leaf) { leaf = static_cast<std::uint32_t>(top) - leaf; });
    greatest_score += top;
  }
  const std::int64_t limit = greatest_score - boosted.operating_point()->threshold + 1;
  std::uint8_t bits = 1;
  while (bits < format::max_leaf_bits && std::ssize(trees) << bits < limit) ++bits;
  return compose_isolation(boosted, bits, std::move(trees), limit, std::int64_t{1} << bits);
}

}  // namespace sapwood
