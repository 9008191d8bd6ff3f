#include "host/model/model_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "host/core/error.hpp"
#include "host/core/input_file.hpp"
#include "host/core/memory.hpp"
#include "host/core/require.hpp"
#include "host/model/description_json.hpp"
#include "host/model/fingerprint.hpp"
#include "host/model/foreign_file.hpp"
#include "host/model/front_end.hpp"
#include "sapwood/model_writer.hpp"

namespace sapwood {
namespace {

bool has_duplicates(std::vector<std::string> names) {
  std::ranges::sort(names);
  return std::ranges::adjacent_find(names) != names.end();
}

void check_features(const Model& model, const Description& description) {
  if (description.features.size() != model.n_features()) throw Error("the number of features is wrong");
  for (const FeatureDescription& feature : description.features) {
    const auto& categories = feature.categories;
    if (categories.size() > format::max_categories ||
        std::ranges::adjacent_find(categories, std::greater_equal<>()) != categories.end()) {
      throw Error(fmt::format("the categories of '{}' are too many, or out of order", feature.name));
    }
    const FeatureRange range = feature.range.value_or(FeatureRange{});
    if (!std::isfinite(range.least) || !std::isfinite(range.greatest) || range.least > range.greatest) {
      throw Error(fmt::format("the range of '{}' is not valid", feature.name));
    }
  }
  if (has_duplicates(description.feature_names())) throw Error("two features have the same name");
}

void check_channels(const Model& model, const Description& description) {
  const format::Window* window = format::window_in(model);
  if (window == nullptr && !description.recordings) return;
  if (window == nullptr || !description.recordings || description.recordings->channels.size() != window->n_channels) {
    throw Error("the number of channels is wrong");
  }
  if (has_duplicates(description.recordings->channels)) throw Error("two channels have the same name");
  if (!(description.recordings->rate >= 0)) throw Error("the rate is negative");
}

void check(const Model& model, const Description& description, const Provenance& provenance) {
  check_features(model, description);
  check_channels(model, description);
  const Task task = model.header().task;
  const std::size_t targets = task == Task::none ? 0 : task == Task::classify ? 1 : model.n_outputs();
  if (description.targets.size() != targets) throw Error("the number of targets is wrong");
  if (description.classes.size() != (task == Task::classify ? model.n_outputs() : 0)) {
    throw Error("the number of classes is wrong");
  }
  if (has_duplicates(description.classes)) throw Error("two classes have the same label");
  std::uint64_t trees = 0;
  for (const SeedRun& run : provenance.seeds) trees += run.trees;
  if (!provenance.seeds.empty() && trees != model.n_trees()) throw Error("the number of trees is wrong");
}

std::vector<unsigned char> with_description(const Model& model, const Description& description,
                                            const Provenance& provenance) {
  const std::string json = write_description(description, provenance);
  const std::uint64_t fingerprint = fingerprint_of_names(model.header(), description);
  std::vector<unsigned char> bytes =
      zeros(model.bytes().size + fingerprint_bytes + sizeof(format::SectionHeader) + json.size() + 4);
  std::memcpy(bytes.data(), model.bytes().data, model.bytes().size);
  ModelWriter writer;
  require(writer.take_over({bytes.data(), bytes.size()}));
  require(writer.add_section(format::fingerprint_section, {&fingerprint, sizeof(fingerprint)}));
  const ConstBytes statistics = model.section(format::statistics_section);
  if (statistics.data != nullptr) require(writer.add_section(format::statistics_section, statistics));
  require(writer.add_section(format::description_section, {json.data(), json.size()}));
  return bytes;
}

}  // namespace

Model open_model(const ModelBytes& bytes, const std::string& name) {
  Model model;
  const Status status = model.open({bytes.data(), bytes.size()});
  if (status.ok()) return model;
  const std::string advice = advice_on_foreign({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  throw Error(
      fmt::format("{}: {}", name, advice.empty() ? describe(status.code) : "this is not a sapwood model: " + advice));
}

void Provenance::add_trees(std::uint64_t seed, std::uint32_t trees) {
  if (trees == 0) return;
  if (seeds.empty() || seeds.back().seed != seed) seeds.push_back({seed, 0});
  seeds.back().trees += trees;
}

ModelFile::ModelFile(std::vector<unsigned char> bytes, std::string name)
    : bytes_(std::make_shared<const std::vector<unsigned char>>(std::move(bytes))),
      name_(std::move(name)),
      model_(open_model(*bytes_, name_)) {
  const ConstBytes json = model_.section(format::description_section);
  if (json.data == nullptr) {
    description_ = default_description(model_.n_features(), model_.header().task, model_.n_outputs());
    if (const format::Window* window = format::window_in(model_)) {
      RecordingColumns& columns = description_.recordings.emplace();
      for (unsigned c = 0; c < window->n_channels; ++c) columns.channels.push_back(fmt::format("c{}", c));
      name_features(description_, FrontEnd(*window).features);
    }
    return;
  }
  try {
    read_description({static_cast<const char*>(json.data), json.size}, description_, provenance_);
    check(model_, description_, provenance_);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: the description does not fit the model: {}", name_, error.what()));
  }
}

ModelFile::ModelFile(const Model& model, const Description& description, const Provenance& provenance)
    : ModelFile(with_description(model, description, provenance)) {}

std::uint64_t ModelFile::fingerprint() const { return fingerprint_of(model_, description_); }

ModelFile ModelFile::load(const std::string& path) {
  const std::string name = input_name(path);
  const auto close = [](std::FILE* file) { return std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(open_input_stream(path), close);
  std::vector<unsigned char> bytes;
  // The preamble gives the size, so a large file that is no model is not read. A false size is not allocated either.
  format::Preamble preamble{};
  for (std::size_t size = sizeof(preamble); file && bytes.size() < size && std::feof(file.get()) == 0;) {
    const std::size_t old = bytes.size();
    bytes.resize(std::min(size, std::max(8 * old, std::size_t{1} << 24)));
    bytes.resize(old + std::fread(bytes.data() + old, 1, bytes.size() - old, file.get()));
    if (std::ferror(file.get()) != 0 || bytes.size() < sizeof(preamble)) break;
    std::memcpy(&preamble, bytes.data(), sizeof(preamble));
    if (preamble.magic == format::magic) size = sizeof(preamble) + preamble.core_bytes + preamble.section_bytes;
  }
  if (!file || std::ferror(file.get()) != 0) throw Error(fmt::format("cannot read {}: {}", name, std::strerror(errno)));
  return ModelFile(std::move(bytes), name);
}

ModelFile stripped(const Model& model, std::uint64_t fingerprint) {
  const std::size_t kept = sizeof(format::Preamble) + model.core().size;
  ModelBytes bytes(kept + (fingerprint != 0 ? fingerprint_bytes : 0));
  std::memcpy(bytes.data(), model.bytes().data, kept);
  ModelWriter writer;
  require(writer.take_over({bytes.data(), bytes.size()}));
  if (fingerprint != 0) require(writer.add_section(format::fingerprint_section, {&fingerprint, sizeof(fingerprint)}));
  return ModelFile(std::move(bytes));
}

Description default_description(std::uint32_t features, Task task, std::uint32_t outputs) {
  Description description;
  description.features.resize(features);
  for (std::uint32_t f = 0; f < features; ++f) description.features[f].name = fmt::format("x{}", f);
  if (task == Task::none) return description;
  if (task == Task::classify || outputs == 1) description.targets = {"y"};
  for (std::uint32_t k = 0; k < outputs; ++k) {
    if (task == Task::classify) description.classes.push_back(std::to_string(k));
    if (task == Task::regress && outputs > 1) description.targets.push_back(fmt::format("y{}", k));
  }
  return description;
}

}  // namespace sapwood
