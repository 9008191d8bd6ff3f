// Trees as arrays, in both directions: out of a model, and from another library into one.
#include <span>

#include "bindings.hpp"
#include "host/model/assemble.hpp"

namespace sapwood::python {
namespace {

/// Calls `visit(name, member)` for each array that has one number a node.
template <class Visit>
void for_each_array(TreeArrays& tree, const Visit& visit) {
  visit("children_left", tree.children_left);
  visit("children_right", tree.children_right);
  visit("feature", tree.feature);
  visit("threshold", tree.threshold);
  visit("missing_go_to_left", tree.missing_go_to_left);
  visit("impurity", tree.impurity);
  visit("n_node_samples", tree.n_node_samples);
  visit("weighted_n_node_samples", tree.weighted_n_node_samples);
}

nb::list trees_of(const ModelFile& file) {
  nb::list trees;
  for (const AnnotatedTree& annotated : annotated_trees(file.model())) {
    TreeArrays arrays = tree_arrays(file.model(), annotated);
    nb::dict fields;
    fields["value"] = array_of(std::move(arrays.value), {annotated.tree.n_nodes(), arrays.value_width});
    fields["categories_left"] = arrays.categories_left;
    for_each_array(arrays, [&](const char* name, auto& values) { fields[name] = array_of(std::move(values)); });
    trees.append(fields);
  }
  return trees;
}

template <class T>
void copy_array(nb::handle from, std::vector<T>& into) {
  const auto array = nb::cast<nb::ndarray<const T, nb::c_contig, nb::device::cpu>>(from);
  into.assign(array.data(), array.data() + array.size());
}

TreeArrays arrays_of(nb::handle tree) {
  TreeArrays arrays;
  for_each_array(arrays, [&](const char* name, auto& values) { copy_array(tree.attr(name), values); });
  copy_array(tree.attr("value"), arrays.value);
  arrays.value_width = arrays.value.size() / std::max<std::size_t>(arrays.feature.size(), 1);
  arrays.categories_left = nb::cast<decltype(arrays.categories_left)>(tree.attr("categories_left"));
  return arrays;
}

ModelFile assemble_trees(const Description& description, const std::string& kind, Link link,
                         const std::vector<double>& base, const nb::list& trees, const std::vector<double>& weights,
                         bool adds_in_float32) {
  ForeignModel foreign{kind_named(kind), link, base, {}, weights, adds_in_float32};
  for (const nb::handle tree : trees) foreign.trees.push_back(arrays_of(tree));
  const nb::gil_scoped_release unlocked;
  return assemble(foreign, description);
}

void set_tests(std::span<format::Split> splits, const TreeArrays& tree) {
  using format::Split;
  if (tree.children_left.size() != 2 * splits.size() + 1) throw Error(describe(Code::shape_mismatch));
  for (std::size_t node = 0; node < tree.children_left.size(); ++node) {
    if (tree.children_left[node] < 0) continue;
    // The left child of split s is node 2s + 1.
    const auto index = static_cast<std::size_t>(tree.children_left[node]) / 2;
    if (index >= splits.size()) throw Error(describe(Code::shape_mismatch));
    Split& split = splits[index];
    split.feature_and_flags &= ~(Split::missing_left | (format::max_features - 1));
    split.feature_and_flags |= static_cast<std::uint32_t>(tree.feature.at(node));
    if (tree.missing_go_to_left.at(node) != 0) split.feature_and_flags |= Split::missing_left;
    if ((split.feature_and_flags & Split::categorical) != 0) continue;
    split.threshold = bit_cast<std::uint32_t>(static_cast<float>(tree.threshold.at(node)) + 0.0F);
  }
}

/// A copy of `file` for other features. `trees` are its own, with other features, thresholds and sides for missing
/// values. Leaves, sums and calibration keep their bits.
ModelFile with_tests(const ModelFile& file, const Description& description, const nb::list& trees) {
  std::vector<unsigned char> bytes(file.bytes().begin(), file.bytes().end());
  auto* preamble = reinterpret_cast<format::Preamble*>(bytes.data());
  reinterpret_cast<format::Header*>(preamble + 1)->n_features = static_cast<std::uint32_t>(description.features.size());
  std::size_t position = 0;
  for (const Tree tree : file.model().trees()) {
    const std::ptrdiff_t offset = reinterpret_cast<const char*>(tree.splits()) - file.bytes().data();
    set_tests({reinterpret_cast<format::Split*>(bytes.data() + offset), tree.n_splits()}, arrays_of(trees[position++]));
  }
  preamble->core_checksum =
      format::checksum(reinterpret_cast<const format::Word*>(preamble + 1), preamble->core_bytes / 4);
  Model model;
  if (const Status status = model.open({bytes.data(), bytes.size()}); !status.ok()) throw Error(describe(status.code));
  return {model, description, {}};
}

nb::object importances_of(const ModelFile& file) {
  std::optional<Importances> importances = feature_importances(file.model());
  return importances ? array_of(std::move(importances->normalised)) : nb::none();
}

nb::object weights_of(const ModelFile& file) {
  std::vector<double> weights;
  const double unit = file.model().header().weight_unit;
  for (const Tree tree : file.model().trees()) weights.push_back(tree.header().weight * unit);
  return array_of(std::move(weights));
}

}  // namespace

void bind_trees(nb::module_& module) {
  nb::enum_<Link>(module, "Link")
      .value("identity", Link::identity)
      .value("mean", Link::mean)
      .value("median", Link::median)
      .value("share", Link::share)
      .value("samme", Link::samme)
      .value("sigmoid", Link::sigmoid)
      .value("sigmoid_twice", Link::sigmoid_twice)
      .value("softmax", Link::softmax)
      .value("anomaly", Link::anomaly)
      .value("one_hot", Link::one_hot)
      .value("exp", Link::exp)
      .value("logistic", Link::logistic);
  module.def("trees", trees_of);
  module.def("first_tree_depth",
             [](const ModelFile& file) { return file.model().n_trees() == 0 ? 0 : depth_of(*file.model().trees()); });
  module.def("tree_weights", weights_of);
  module.def("feature_importances", importances_of);
  module.def("assemble", assemble_trees);
  module.def("with_tests", with_tests);
}

}  // namespace sapwood::python
