#include "host/model/description_json.hpp"

#include <nlohmann/json.hpp>

#include "host/core/error.hpp"

namespace sapwood {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FeatureRange, least, greatest, whole_numbers, has_missing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RecordingColumns, channels, recording, time, group, rate, time_step, ignored)

namespace {

using Json = nlohmann::json;
using Texts = std::vector<std::string>;

Json write_feature(const FeatureDescription& feature) {
  Json json = {{"name", feature.name}};
  if (!feature.categories.empty()) json["categories"] = feature.categories;
  if (feature.range) json["range"] = *feature.range;
  return json;
}

FeatureDescription read_feature(const Json& json) {
  FeatureDescription feature;
  feature.name = json.at("name").get<std::string>();
  if (json.contains("categories")) feature.categories = json.at("categories").get<Texts>();
  if (json.contains("range")) feature.range = json.at("range").get<FeatureRange>();
  return feature;
}

std::uint64_t read_count(const Json& json, std::uint64_t most) {
  if (!json.is_number_unsigned() || json.get<std::uint64_t>() > most) throw Error("a seed or a count is out of range");
  return json.get<std::uint64_t>();
}

/// Null if all is as usual, so that the usual forms of a table give the same bytes.
Json write_form(const TableForm& form) {
  Json json;
  if (form.header) json["header"] = *form.header;
  if (form.separator != 0) json["separator"] = std::string(1, form.separator);
  if (form.decimal != 0) json["decimal"] = std::string(1, form.decimal);
  if (form.thousands != 0) json["thousands"] = std::string(1, form.thousands);
  if (form.skip_rows != 0) json["skip_rows"] = form.skip_rows;
  if (!form.encoding.empty()) json["encoding"] = form.encoding;
  if (!form.missing.empty()) json["missing"] = form.missing;
  if (!form.units.empty()) json["units"] = form.units;
  if (!form.units_row.empty()) json["units_row"] = form.units_row;
  if (form.columns != 0) json["columns"] = form.columns;
  return json;
}

TableForm read_form(const Json& json) {
  TableForm form;
  if (json.contains("header")) form.header = json.at("header").get<bool>();
  form.separator = json.value("separator", "")[0];
  form.decimal = json.value("decimal", "")[0];
  form.thousands = json.value("thousands", "")[0];
  form.skip_rows = read_count(json.value("skip_rows", Json(0U)), SIZE_MAX);
  form.encoding = json.value("encoding", "");
  form.missing = json.value("missing", Texts());
  form.units = json.value("units", form.units);
  form.units_row = json.value("units_row", form.units_row);
  form.columns = read_count(json.value("columns", Json(0U)), SIZE_MAX);
  return form;
}

Json write_budget(const BudgetRecord& record) {
  Json json = {{"max_flash_bytes", record.budget.flash_bytes},
               {"max_instructions", record.budget.max_instructions},
               {"cpu", name_of(record.budget.cpu)},
               {"input", name_of(record.budget.input)},
               {"layout", name_of(record.budget.layout)},
               {"flash_bytes", record.flash_bytes},
               {"instructions", record.instructions},
               {"metric", record.metric},
               {"validation", record.validation},
               {"chosen", record.chosen}};
  if (record.budget.ram_bytes != 0) json["max_ram_bytes"] = record.budget.ram_bytes;
  if (record.budget.confidence) json["confidence"] = true;
  if (record.ram_bytes != 0) json["ram_bytes"] = record.ram_bytes;
  if (record.baseline) json["baseline"] = *record.baseline;
  if (!record.baseline_class.empty()) json["baseline_class"] = record.baseline_class;
  for (const Candidate& candidate : record.candidates) {
    json["candidates"].push_back({{"kind", name_of(candidate.kind)},
                                  {"method", candidate.method},
                                  {"trees", candidate.trees},
                                  {"splits", candidate.splits},
                                  {"flash_bytes", candidate.flash_bytes},
                                  {"score", candidate.score}});
  }
  return json;
}

template <class Value>
Value read_choice(const Json& json, std::initializer_list<Value> choices) {
  for (const Value choice : choices) {
    if (json.get<std::string>() == name_of(choice)) return choice;
  }
  throw Error("the budget's input type or layout is unknown");
}

Candidate read_candidate(const Json& json) {
  return {kind_named(json.at("kind").get<std::string>()),
          json.at("method").get<std::string>(),
          static_cast<std::uint32_t>(read_count(json.at("trees"), UINT32_MAX)),
          static_cast<std::uint32_t>(read_count(json.at("splits"), UINT32_MAX)),
          read_count(json.at("flash_bytes"), SIZE_MAX),
          json.at("score").get<double>()};
}

BudgetRecord read_budget(const Json& json) {
  using enum Element;
  BudgetRecord record;
  record.budget = {read_count(json.at("max_flash_bytes"), SIZE_MAX), recorded_cpu(json.at("cpu").get<std::string>()),
                   read_choice(json.at("input"), {uint8, int8, uint16, int16, int32, float32}),
                   read_choice(json.at("layout"), {Layout::table, Layout::if_else}),
                   read_count(json.at("max_instructions"), UINT64_MAX)};
  record.flash_bytes = read_count(json.at("flash_bytes"), SIZE_MAX);
  record.instructions = read_count(json.at("instructions"), UINT64_MAX);
  record.budget.confidence = json.value("confidence", false);
  if (json.contains("max_ram_bytes")) record.budget.ram_bytes = read_count(json.at("max_ram_bytes"), SIZE_MAX);
  if (json.contains("ram_bytes")) record.ram_bytes = read_count(json.at("ram_bytes"), SIZE_MAX);
  record.metric = json.at("metric").get<std::string>();
  if (json.contains("baseline")) record.baseline = json.at("baseline").get<double>();
  record.baseline_class = json.value("baseline_class", "");
  record.validation = json.at("validation").get<std::string>();
  for (const Json& candidate : json.at("candidates")) record.candidates.push_back(read_candidate(candidate));
  if (record.candidates.empty()) throw Error("the budget has no candidates");
  record.chosen = read_count(json.at("chosen"), record.candidates.size() - 1);
  return record;
}

Json write_alarms(const AlarmRecord& record) {
  Json json = {{"rate", record.rate}, {"normal_rows", record.normal_rows}, {"false_alarms", record.false_alarms}};
  if (record.recall) json["recall"] = *record.recall;
  return json;
}

AlarmRecord read_alarms(const Json& json) {
  AlarmRecord record{json.at("rate").get<double>(),
                     static_cast<std::uint32_t>(read_count(json.at("normal_rows"), UINT32_MAX)),
                     json.at("false_alarms").get<double>()};
  if (json.contains("recall")) record.recall = json.at("recall").get<double>();
  return record;
}

}  // namespace

std::string write_description(const Description& description, const Provenance& provenance) {
  Json json;
  for (const FeatureDescription& feature : description.features) json["features"].push_back(write_feature(feature));
  json["targets"] = description.targets;
  json["classes"] = description.classes;
  if (description.classes_are_text) json["classes_are_text"] = true;
  if (description.recordings) json["recordings"] = *description.recordings;
  if (Json form = write_form(description.form); !form.is_null()) json["form"] = std::move(form);
  json["parameters"] = provenance.parameters;
  for (const SeedRun& run : provenance.seeds) json["seeds"].push_back(Json{{"seed", run.seed}, {"trees", run.trees}});
  if (provenance.budget) json["budget"] = write_budget(*provenance.budget);
  if (provenance.alarms) json["alarms"] = write_alarms(*provenance.alarms);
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
    description.classes_are_text = json.value("classes_are_text", false);
    if (json.contains("recordings")) description.recordings = json.at("recordings").get<RecordingColumns>();
    if (json.contains("form")) description.form = read_form(json.at("form"));
    if (json.contains("parameters")) provenance.parameters = json.at("parameters").get<Settings>();
    if (json.contains("budget")) provenance.budget = read_budget(json.at("budget"));
    if (json.contains("alarms")) provenance.alarms = read_alarms(json.at("alarms"));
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
