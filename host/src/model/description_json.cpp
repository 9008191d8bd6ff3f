#include "model/description_json.hpp"

#include <nlohmann/json.hpp>

#include "sapwood/codegen/error.hpp"

namespace sapwood {
namespace {

using Json = nlohmann::json;
using Texts = std::vector<std::string>;

Json write_feature(const FeatureDescription& feature) {
  Json json;
  json["name"] = feature.name;
  if (!feature.categories.empty()) json["categories"] = feature.categories;
  if (feature.range) {
    Json& range = json["range"];
    range["least"] = static_cast<double>(feature.range->least);
    range["greatest"] = static_cast<double>(feature.range->greatest);
    range["whole_numbers"] = feature.range->whole_numbers;
    range["has_missing"] = feature.range->has_missing;
  }
  return json;
}

FeatureDescription read_feature(const Json& json) {
  FeatureDescription feature;
  feature.name = json.at("name").get<std::string>();
  if (json.contains("categories")) feature.categories = json.at("categories").get<Texts>();
  if (json.contains("range")) {
    const Json& range = json.at("range");
    feature.range = {range.at("least").get<float>(), range.at("greatest").get<float>(),
                     range.at("whole_numbers").get<bool>(), range.at("has_missing").get<bool>()};
  }
  return feature;
}

std::uint64_t read_count(const Json& json, std::uint64_t most) {
  if (!json.is_number_unsigned() || json.get<std::uint64_t>() > most) throw Error("a seed or a count is out of range");
  return json.get<std::uint64_t>();
}

}  // namespace

std::string write_description(const Description& description, const Provenance& provenance) {
  Json json;
  for (const FeatureDescription& feature : description.features) json["features"].push_back(write_feature(feature));
  json["targets"] = description.targets;
  json["classes"] = description.classes;
  json["parameters"] = provenance.parameters;
  for (const SeedRun& run : provenance.seeds) {
    Json& entry = json["seeds"].emplace_back();
    entry["seed"] = run.seed;
    entry["trees"] = std::uint64_t{run.trees};
  }
  try {
    return json.dump();
  } catch (const Json::type_error&) {
    throw Error("the name of a feature, target, class or category is not UTF-8");
  }
}

void read_description(std::string_view text, Description& description, Provenance& provenance) {
  try {
    const Json json = Json::parse(text.begin(), text.end());
    for (const Json& feature : json.at("features")) description.features.push_back(read_feature(feature));
    description.targets = json.at("targets").get<Texts>();
    description.classes = json.at("classes").get<Texts>();
    if (json.contains("parameters")) provenance.parameters = json.at("parameters").get<Settings>();
    if (!json.contains("seeds")) return;
    for (const Json& run : json.at("seeds")) {
      provenance.seeds.push_back({read_count(run.at("seed"), UINT64_MAX),
                                  static_cast<std::uint32_t>(read_count(run.at("trees"), UINT32_MAX))});
    }
  } catch (const Json::exception& error) {
    throw Error(error.what());
  }
}

}  // namespace sapwood
