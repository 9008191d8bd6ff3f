// Everything about a model as JSON, with scikit-learn's arrays for each tree.
#include <cmath>
#include <limits>

#include "host/model/fingerprint.hpp"
#include "host/model/node_values.hpp"
#include "host/report/report.hpp"
#include "host/report/text/alarms.hpp"
#include "host/report/text/json.hpp"
#include "sapwood/predict.hpp"

namespace sapwood::report {
namespace {

/// All but the nodes' values.
Json tree_json(const ModelFile& file, const AnnotatedTree& annotated) {
  const format::Header& header = file.model().header();
  TreeArrays arrays = tree_arrays_without_values(annotated);
  // JSON has no infinity. The greatest double parts the finite values from the missing ones just as well.
  for (double& threshold : arrays.threshold) {
    if (std::isinf(threshold)) threshold = std::copysign(std::numeric_limits<double>::max(), threshold);
  }
  Json json;
  json["number"] = annotated.tree.header().number;
  if (header.link == Link::softmax) json["output"] = annotated.tree.header().output;
  if (header.kind == Kind::adaboost) json["weight"] = annotated.tree.header().weight * double{header.weight_unit};
  json["children_left"] = arrays.children_left;
  json["children_right"] = arrays.children_right;
  json["feature"] = arrays.feature;
  json["threshold"] = arrays.threshold;
  json["missing_go_to_left"] = arrays.missing_go_to_left;
  if (!arrays.categories_left.empty()) json["categories_left"] = arrays.categories_left;
  if (annotated.units == nullptr) return json;
  json["impurity"] = arrays.impurity;
  json["n_node_samples"] = arrays.n_node_samples;
  json["weighted_n_node_samples"] = arrays.weighted_n_node_samples;
  return json;
}

/// An object's text without its closing brace, so that more members can follow.
std::string left_open(const Json& object) {
  std::string text = dump(object);
  text.pop_back();
  return text;
}

/// With many classes this text is far larger than the model, so it is written as it is made.
void write_node_values(const Model& model, const AnnotatedTree& annotated, OutputFile& out) {
  constexpr std::size_t bytes_a_write = 1 << 16;
  const NodeValues values(model, annotated);
  std::string text = "[";
  for (std::size_t node = 0; node < annotated.tree.n_nodes(); ++node) {
    text += node == 0 ? "" : ",";
    text += dump(values.of(node));
    if (text.size() < bytes_a_write) continue;
    out.write(text);
    text.clear();
  }
  out.write(text + "]");
}

/// What a boosted model's sums start from.
std::vector<double> base_values(const Model& model) {
  std::vector<double> base;
  for (std::uint32_t k = 0; k < model.header().n_sums(); ++k) {
    const std::uint32_t word = model.base()[k];
    base.push_back(model.header().task == Task::regress
                       ? bit_cast<float>(word) + model.offset(k)
                       : std::ldexp(bit_cast<std::int32_t>(word), -model.header().leaf_bits));
  }
  return base;
}

Json overview_json(const ModelFile& file) {
  const Model& model = file.model();
  Json json;
  json["kind"] = name_of(model.header().kind);
  json["task"] = name_of(model.header().task);
  json["features"] = file.description().feature_names();
  for (const FeatureDescription& feature : file.description().features)
    json["categories"].push_back(feature.categories);
  if (file.description().recordings) json.update(window_json(file));
  json["targets"] = file.description().targets;
  json["classes"] = file.description().classes;
  json["parameters"] = file.provenance().parameters;
  json["fingerprint"] = file.fingerprint() != 0 ? Json(fingerprint_text(file.fingerprint())) : Json();
  json["model_bytes"] = file.bytes().size();
  if (model.header().kind == Kind::boost) json["base"] = base_values(model);
  if (outputs_of(model.header()).anomaly_scores != 0) json["anomaly_threshold"] = anomaly_threshold(model);
  json.update(alarms_json(file));
  const auto importances = feature_importances(model);
  json["feature_importances"] = importances ? Json(importances->normalised) : Json();
  json["raw_feature_importances"] = importances ? Json(importances->raw) : Json();
  return json;
}

}  // namespace

void write_model_json(const ModelFile& file, OutputFile& out) {
  out.write(left_open(overview_json(file)) + ",\"trees\":[");
  const char* between = "\n";
  for (const AnnotatedTree& annotated : annotated_trees(file.model())) {
    out.write(between + left_open(tree_json(file, annotated)) + ",\"value\":");
    write_node_values(file.model(), annotated, out);
    out.write("}");
    between = ",\n";
  }
  out.write("\n]}\n");
}

}  // namespace sapwood::report
