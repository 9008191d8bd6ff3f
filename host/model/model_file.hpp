// A model with its names and the record of its training, as it is saved. docs/model-description.md has the format.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/model/alarm_record.hpp"
#include "host/model/budget_record.hpp"
#include "host/model/description.hpp"
#include "host/model/kinds.hpp"
#include "sapwood/model.hpp"

namespace sapwood {

using ModelBytes = std::vector<unsigned char>;

/// A view of `bytes`. `name` is for messages. Throws Error.
Model open_model(const ModelBytes& bytes, const std::string& name = "the model");

/// So many trees in a row, grown under one seed.
struct SeedRun {
  std::uint64_t seed = 0;
  std::uint32_t trees = 0;
};

/// How a model was trained. Each part is empty where that is not known.
struct Provenance {
  Settings parameters;
  /// Covers all trees, in order.
  std::vector<SeedRun> seeds;
  std::optional<BudgetRecord> budget{};
  std::optional<AlarmRecord> alarms{};

  void add_trees(std::uint64_t seed, std::uint32_t trees);
};

/// Immutable. Copies share the bytes.
class ModelFile {
 public:
  /// Checks the model, and its description against it. `name` is for messages. Throws Error.
  explicit ModelFile(std::vector<unsigned char> bytes, std::string name = "the model");
  /// `model` with a description in place of any that it has.
  ModelFile(const Model& model, const Description& description, const Provenance& provenance);
  /// `-` is standard input.
  static ModelFile load(const std::string& path);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] const Provenance& provenance() const { return provenance_; }
  /// False for a model with no description, as from a device: it has default_description().
  [[nodiscard]] bool is_described() const { return model_.section(format::description_section).data != nullptr; }
  /// Whether it has a fingerprint in place of the names that it was made for.
  [[nodiscard]] bool is_stripped() const { return !is_described() && model_.fingerprint() != 0; }
  /// 0 for a model that has neither a fingerprint nor names to work one out from.
  [[nodiscard]] std::uint64_t fingerprint() const;
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view bytes() const {
    return {static_cast<const char*>(model_.bytes().data), model_.bytes().size};
  }

 private:
  std::shared_ptr<const std::vector<unsigned char>> bytes_;
  std::string name_;
  Model model_;
  Description description_;
  Provenance provenance_;
};

/// `model` with this fingerprint, unless it is 0, and with no other optional section: all that a device needs.
ModelFile stripped(const Model& model, std::uint64_t fingerprint);

/// Features x0, x1 and so on; the target y, or y0, y1 and so on; classes 0, 1 and so on.
Description default_description(std::uint32_t features, Task task, std::uint32_t outputs);

}  // namespace sapwood
