// Trees as arrays, in both directions: out of a model, and from another library into one.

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

/// A copy of `file` for other features. `trees` are its own, with other features, thresholds and sides for missing
/// values. Leaves, sums and calibration keep their bits.
ModelFile with_tests(const ModelFile& file, const Description& description, const nb::list& trees) {
  ModelComposer composer(file.model(), static_cast<std::uint32_t>(description.features.size()));
  std::size_t position = 0;
  for (const AnnotatedTree& annotated : annotated_trees(file.model())) {
    EditableTree tree(annotated);
    const TreeArrays tests = arrays_of(trees[position++]);
    if (tests.feature.size() != tree.nodes.size()) throw Error(describe(Code::shape_mismatch));
    for (std::size_t at = 0; at < tree.nodes.size(); ++at) {
      if (tree.nodes[at].is_leaf()) continue;
      tree.nodes[at].feature = static_cast<std::uint32_t>(tests.feature[at]);
      tree.nodes[at].threshold = tests.threshold.at(at);
      tree.nodes[at].missing_left = tests.missing_go_to_left.at(at) != 0;
    }
    composer.add(tree);
  }
  return {open_model(std::move(composer).finish()), description, {}};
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
