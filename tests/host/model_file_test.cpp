// The model file's description, and merging by it.
#include "host/model/model_file.hpp"

#include <cmath>

#include "host/fit/trained_model.hpp"
#include "host/model/describe.hpp"
#include "host/model/merge.hpp"
#include "support/model_builder.hpp"
#include "support/refusal.hpp"

using namespace sapwood;
using namespace sapwood::testing;

namespace {

const Description names{
    {{"größe", {}, FeatureRange{-0.1F, 3e38F, false, true}}, {"mode", {"off", "on"}, {}}}, {"y"}, {"a", "b"}};

OwnedModel stump(float threshold = 1, std::uint32_t weight = 1) {
  return ModelBuilder(Link::share, 2, 2).add(split(0, threshold, label(0), label(1)), weight).build();
}

/// A stump's file, with `json` as its description if there is any.
ModelFile file_with(std::string_view json, float threshold = 1) {
  const OwnedModel model = stump(threshold);
  const auto* start = static_cast<const unsigned char*>(model->bytes().data);
  std::vector<unsigned char> bytes(start, start + model->bytes().size);
  bytes.resize(bytes.size() + json.size() + 16);
  ModelWriter writer;
  REQUIRE(writer.reopen({bytes.data(), bytes.size()}).ok());
  if (!json.empty()) REQUIRE(writer.add_section(format::description_section, {json.data(), json.size()}).ok());
  return ModelFile(bytes);
}

ModelFile part(std::uint64_t seed, const Description& description = names, std::uint32_t weight = 1) {
  return {stump(1, weight), description, {{{"seed", std::to_string(seed)}, {"max_depth", "1"}}, {{seed, 1}}}};
}

ModelFile merged(const std::vector<ModelFile>& parts) { return merge(parts); }

}  // namespace

TEST_CASE("a description comes back from the file") {
  const ModelFile saved = part(UINT64_MAX);
  const ModelFile file({saved.bytes().begin(), saved.bytes().end()});
  CHECK(file.description().features[0].name == "größe");
  CHECK(file.description().features[0].range == names.features[0].range);
  CHECK(file.description().features[1].categories == names.features[1].categories);
  CHECK(file.description().classes == names.classes);
  CHECK(file.provenance().parameters.at("max_depth") == "1");
  CHECK(file.provenance().seeds.at(0).seed == UINT64_MAX);
}

TEST_CASE("a model from a device gets default names") {
  const ModelFile file = file_with("");
  CHECK(!file.is_described());
  CHECK(file.description().features[1].name == "x1");
  CHECK(file.description().classes == std::vector<std::string>{"0", "1"});
}

TEST_CASE("a description that does not fit its model is refused") {
  const auto refuses = [](const std::string& features, const std::string& rest, const std::string& cause) {
    check_refused([&] { file_with(R"({"features":[{"name":"p"})" + features + R"(],"targets":["y"],)" + rest + "}"); },
                  cause);
  };
  const std::string second = R"(,{"name":"q"})";
  const std::string classes = R"("classes":["a","b"])";
  refuses("", classes, "number of features");
  refuses(R"(,{"name":"p"})", classes, "same name");
  refuses(R"(,{"name":7})", classes, "does not fit");
  refuses(R"(,{"name":"q","categories":["z","a"]})", classes, "out of order");
  refuses(second, R"("classes":["a"])", "number of classes");
  refuses(second, classes + R"(,"seeds":[{"seed":0,"trees":2}])", "number of trees");
  refuses(second, R"("classes":)" + std::string(100000, '[') + std::string(100000, ']'), "does not fit");
}

TEST_CASE("feature ranges") {
  const float values[] = {-0.0F, 2.5F, NAN, 7, NAN, NAN, 3e9F, -1, NAN};
  Description description = default_description(3, Task::none, 1);
  measure_ranges(description, row_major(values, 3, 3));
  CHECK(description.features[0].range == FeatureRange{0, 3e9F, true, false});
  CHECK(description.features[1].range == FeatureRange{-1, 2.5F, false, true});
  CHECK(description.features[2].range == FeatureRange{0, 0, true, true});
}

TEST_CASE("merging keeps each tree's seed") {
  Description wider = names;
  wider.features[0].range->least = -5;
  const ModelFile both = merged({part(2), part(1, wider)});
  CHECK(both.bytes() == merged({part(1, wider), part(2)}).bytes());
  CHECK(both.provenance().parameters == Settings{{"first_tree", "0"}, {"max_depth", "1"}, {"n_estimators", "2"}});
  CHECK(both.description().features[0].range->least == -5);
  CHECK(merged({both, part(3)}).model().n_trees() == 3);
  check_refused([&] { merged({both, part(2)}); }, "both hold tree 0");

  CHECK(merged({file_with("", 1), file_with("", 2)}).model().n_trees() == 2);
  check_refused([&] { merged({file_with(""), file_with("")}); }, "both hold tree 0");
}

TEST_CASE("a calibration is kept in the file, and its model is neither merged nor continued") {
  ModelBuilder builder(Link::share, 2, 2);
  builder.calibration = {9000, 0, 100, 200};
  const ModelFile file(builder.add(label(0)).build(), names, {});
  CHECK(ModelFile({file.bytes().begin(), file.bytes().end()}).model().calibration()->scale(1) == 200);
  check_refused([&] { merged({part(1), file}); }, "calibration");
  check_refused([&] { check_continuation(file, names, defaults(Kind::forest)); }, "calibration");
}

TEST_CASE("unlike models are neither merged nor continued") {
  const auto refuses = [](auto change, const std::string& cause) {
    Description other = names;
    change(other);
    check_refused([&] { merged({part(1), part(2, other)}); }, cause);
    check_refused([&] { check_continuation(part(1), other, defaults(Kind::forest)); }, cause);
  };
  refuses([](Description& d) { std::swap(d.features[0], d.features[1]); }, "features are in another order");
  refuses([](Description& d) { d.classes[1] = "c"; }, "classes differ: only the first has 'b'");
  refuses([](Description& d) { d.features[1].categories.emplace_back("turbo"); }, "only the second has 'turbo'");
  check_refused([] { merged({part(1), part(2, names, 65535)}); }, "voting or leaf_bits");
  const ModelFile adaboost(ModelBuilder(Link::samme, 2, 2).add(label(0)).build(), names, {});
  check_refused([&] { merged({adaboost}); }, "of the kind adaboost");
  check_refused([&] { continued_settings(adaboost, {}); }, "of the kind adaboost");
  check_refused([&] { check_continuation(adaboost, adaboost.description(), defaults(Kind::adaboost)); },
                "only forest, extra-trees, boost, embedding and isolation models can be continued");
}
