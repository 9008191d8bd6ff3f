// Trees as arrays, in both directions: out of a model, and from another library into one.

#include <cmath>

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

/// Those at the positions from `first` up to `end`.
nb::list trees_of(const ModelFile& file, std::size_t first, std::size_t end) {
  nb::list trees;
  const std::vector<AnnotatedTree> all = annotated_trees(file.model());
  for (std::size_t position = first; position < std::min(end, all.size()); ++position) {
    const AnnotatedTree& annotated = all[position];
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

/// For each tree of votes, what each of its leaves adds to all classes together, in the order of their nodes.
nb::list vote_totals_of(const ModelFile& file) {
  nb::list trees;
  for (const AnnotatedTree& annotated : annotated_trees(file.model())) {
    const EditableTree tree(annotated);
    std::vector<double> totals;
    for (const EditableTree::Node& node : tree.nodes) {
      if (!node.is_leaf()) continue;
      totals.push_back(tree.mixed_votes(node).empty() ? tree.weight : 0);
      for (const format::Vote& vote : tree.mixed_votes(node)) totals.back() += vote.amount;
    }
    trees.append(array_of(std::move(totals)));
  }
  return trees;
}

/// What each of a boosted model's sums starts from, with its offset.
std::vector<double> base_of_boosting(const ModelFile& file) {
  const Model& model = file.model();
  if (model.header().task == Task::regress) return {bit_cast<float>(model.base()[0]) + model.offset(0)};
  std::vector<double> base;
  base.reserve(model.header().n_sums());
  for (std::uint32_t sum = 0; sum < model.header().n_sums(); ++sum) {
    base.push_back(std::ldexp(bit_cast<std::int32_t>(model.base()[sum]), -model.header().leaf_bits));
  }
  return base;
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
  module.def("trees", trees_of, nb::arg("file"), nb::arg("first") = 0, nb::arg("end") = SIZE_MAX);
  module.def("link_of", [](const ModelFile& file) { return file.model().header().link; });
  module.def("vote_totals", vote_totals_of);
  module.def("base_of", base_of_boosting);
  module.def("is_calibrated", [](const ModelFile& file) { return file.model().calibration() != nullptr; });
  module.def("has_operating_point", [](const ModelFile& file) { return file.model().operating_point() != nullptr; });
  module.def("first_tree_depth",
             [](const ModelFile& file) { return file.model().n_trees() == 0 ? 0 : depth_of(*file.model().trees()); });
  module.def("tree_weights", weights_of);
  module.def("feature_importances", importances_of);
  module.def("assemble", assemble_trees);
  module.def("with_tests", with_tests);
}

}  // namespace sapwood::python
