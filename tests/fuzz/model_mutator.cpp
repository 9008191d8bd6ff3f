// Changes a model so that it mostly stays one: the version, sizes and checksums are put right afterwards.
#include <algorithm>
#include <cstring>
#include <string_view>

#include "codegen/varied_models.hpp"
#include "host/model/front_end.hpp"
#include "host/model/model_file.hpp"
#include "sapwood/model_writer.hpp"
#include "support/windows.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerMutate(unsigned char* data, std::size_t size, std::size_t room);

namespace sapwood::testing {
namespace {

using format::Preamble;

/// The bytes being changed, and the room that they may grow into.
struct Input {
  unsigned char* data;
  std::size_t size;
  std::size_t room;

  [[nodiscard]] Preamble& preamble() const { return *reinterpret_cast<Preamble*>(data); }
  [[nodiscard]] format::Word* core() const { return reinterpret_cast<format::Word*>(data + sizeof(Preamble)); }
};

void seal(const Input& input) {
  if (input.size < sizeof(Preamble)) return;
  Preamble& preamble = input.preamble();
  const auto body = static_cast<std::uint32_t>(input.size - sizeof(Preamble)) / 4 * 4;
  preamble.core_bytes = std::min(preamble.core_bytes, body);
  preamble.section_bytes = body - preamble.core_bytes;
  if (preamble.core_bytes >= sizeof(format::Header)) {
    preamble.version = reinterpret_cast<const format::Header*>(input.core())->version();
  }
  preamble.core_checksum = format::checksum(input.core(), preamble.core_bytes / 4);
  preamble.section_checksum = format::checksum(input.core() + preamble.core_bytes / 4, preamble.section_bytes / 4);
}

/// Gives `model` statistics, and `description` unless that is empty. What does not fit is left out.
void rewrite(Input& input, const Model& model, std::string_view description) {
  std::size_t bytes = 0;
  for (const Tree tree : model.trees()) bytes += statistics_bytes(tree.n_nodes());
  std::vector<float> statistics(bytes / 4 + 1, 1.5F);
  if (const ConstBytes old = model.section(format::statistics_section); old.data != nullptr) {
    std::memcpy(statistics.data(), old.data, bytes);
  }
  if (model.bytes().size > input.room) return;
  std::memmove(input.data, model.bytes().data, model.bytes().size);
  ModelWriter writer;
  if (!writer.reopen({input.data, input.room}).ok()) return;
  if (!description.empty()) {
    (void)writer.add_section(format::statistics_section, {statistics.data(), bytes});
    (void)writer.add_section(format::description_section, {description.data(), description.size()});
  }
  input.size = writer.model().bytes().size;
}

void start_with_window(Input& input, const Model& trees, Dice& dice) {
  FrontEnd front_end;
  front_end.length = 2 + dice.below(200);
  front_end.hop = 1 + dice.below(200);
  front_end.sample_type = dice.percent(50) ? Element::int16 : Element::float32;
  front_end.scales.assign(3, {dice.between(-2, 2), dice.between(-9, 9)});
  for (std::uint32_t f = 0; f < trees.n_features(); ++f) {
    front_end.features.push_back(random_feature(dice.below(n_families), front_end.length, 3, dice));
  }
  const ModelFile bare(with_front_end(trees, front_end));
  const ModelFile file(bare.model(), bare.description(), {});
  const ConstBytes json = file.model().section(format::description_section);
  rewrite(input, bare.model(), {static_cast<const char*>(json.data), dice.percent(50) ? json.size : 0});
}

void start_afresh(Input& input, Dice& dice) {
  ModelRecipe recipe = varied_recipe(dice.below(UINT32_MAX), 5);
  recipe.compensated_sums = dice.percent(30);
  recipe.calibrated = dice.percent(30);
  recipe.alarms = dice.percent(30);
  const OwnedModel model = random_model(recipe);
  if (dice.percent(25)) return start_with_window(input, *model, dice);
  Description description = default_description(model->n_features(), model->header().task, model->n_outputs());
  description.features[0].range = {0, 9, true, false};
  description.features.back().categories = {"a", "b"};
  const ModelFile file(*model, description, {});
  const ConstBytes json = file.model().section(format::description_section);
  rewrite(input, *model, {static_cast<const char*>(json.data), dice.percent(50) ? json.size : 0});
}

void change_description(Input& input, const Model& model) {
  const ConstBytes json = model.section(format::description_section);
  std::string text(static_cast<const char*>(json.data), json.size);
  text.resize(json.size + 32);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<unsigned char*>(text.data()), json.size, text.size()));
  rewrite(input, model, text);
}

/// Sets one word, or all that equal it, to a value at the edge of some range.
void change_words(const Input& input, Dice& dice) {
  constexpr std::uint32_t edges[] = {0,          1,          2,          255,        65535,
                                     1U << 24,   0x7FFFFFFF, 0x80000000, 0x80000001, 0xFFFFFFFF,
                                     0x7F7FFFFF, 0xFF7FFFFF, 0x4F000000, 0xFFFF0000};
  const std::uint32_t count = input.preamble().core_bytes / 4;
  format::Word* core = input.core();
  format::Word& word = core[dice.below(count)];
  const std::uint32_t values[] = {one_of(dice, edges), core[dice.below(count)], word + 1, word - 1,
                                  word ^ 1U << dice.below(32)};
  const std::uint32_t old = word;
  word = one_of(dice, values);
  if (dice.percent(20)) std::replace(core, core + count, old, std::uint32_t{word});
}

/// Adds a required section: mostly a calibration of about the right size; or an operating point, or a later release's.
void add_required_section(Input& input, const Model& model, Dice& dice) {
  std::vector<std::uint16_t> payload(model.n_outputs() + (dice.percent(90) ? 2 : dice.below(4)));
  for (std::uint16_t& number : payload) number = static_cast<std::uint16_t>(dice.below(dice.percent(50) ? 50 : 65536));
  ModelWriter writer;
  if (!writer.reopen({input.data, input.room}).ok()) return;
  std::uint32_t tag = dice.percent(90) ? format::calibration_section : format::tag("NEXT");
  if (dice.percent(30)) {
    tag = format::operating_point_section;
    payload.resize(sizeof(format::OperatingPoint) / 2 - 2);
    payload.insert(payload.end(), {static_cast<std::uint16_t>(dice.below(model.n_outputs() + 1)), 0});
  }
  (void)writer.add_required_section(tag, {payload.data(), 2 * payload.size()});
  input.size = writer.model().bytes().size;
}

void mutate(Input& input, Dice dice) {
  Model model;
  const bool opens = model.open({input.data, input.size}).ok();
  if (dice.percent(opens ? 1 : 20)) {
    start_afresh(input, dice);
  } else if (opens && dice.percent(2)) {
    add_required_section(input, model, dice);
  } else if (opens && model.section(format::description_section).size != 0 && dice.percent(40)) {
    change_description(input, model);
  } else if (opens && dice.percent(60)) {
    change_words(input, dice);
  } else {
    input.size = LLVMFuzzerMutate(input.data, input.size, dice.percent(70) && opens ? input.size : input.room);
  }
  if (dice.percent(97)) seal(input);
}

}  // namespace
}  // namespace sapwood::testing

// NOLINTNEXTLINE(readability-identifier-naming,readability-non-const-parameter): libFuzzer's signature
extern "C" std::size_t LLVMFuzzerCustomMutator(unsigned char* data, std::size_t size, std::size_t room, unsigned seed) {
  sapwood::testing::Input input{data, size, room};
  sapwood::testing::mutate(input, sapwood::testing::Dice(seed));
  return input.size;
}
