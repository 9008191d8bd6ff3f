// Opening refuses every damaged model, and the writer always leaves a valid one.
#include <doctest/doctest.h>

#include <cstring>

#include "sapwood/predict.hpp"
#include "support/random_model.hpp"

namespace sapwood::testing {
namespace {

using format::Split;
using Words = std::vector<std::uint32_t>;

constexpr std::size_t preamble_words = sizeof(format::Preamble) / 4;

Words words_of(const Model& model) {
  const auto* first = static_cast<const std::uint32_t*>(model.bytes().data);
  return {first, first + model.bytes().size / 4};
}

Bytes bytes_of(Words& words) { return {words.data(), 4 * words.size()}; }

Code open_with_fresh_checksum(Words& words, Model& model) {
  auto& preamble = *reinterpret_cast<format::Preamble*>(words.data());
  preamble.core_checksum = format::checksum(&words[preamble_words], preamble.core_bytes / 4);
  return model.open(bytes_of(words)).code;
}

/// What opening says once `edit` has changed the splits of the first tree.
template <class Edit>
Code open_edited(const Model& original, const Edit& edit) {
  Words words = words_of(original);
  edit(reinterpret_cast<Split*>(&words[preamble_words + (original.header().bytes() + sizeof(format::TreeHeader)) / 4]));
  Model model;
  return open_with_fresh_checksum(words, model);
}

Words with_a_section() {
  Words words = words_of(random_model({.seed = 1, .n_categorical = 1, .n_stages = 2, .max_depth = 2}));
  words.resize(words.size() + 4);
  ModelWriter writer;
  REQUIRE(writer.reopen(bytes_of(words)).ok());
  REQUIRE(writer.add_section(format::description_section, {"hello", 5}).ok());
  return words;
}

TEST_CASE("every truncation and every flipped bit is refused") {
  Words words = with_a_section();
  Model model;
  REQUIRE(model.open(bytes_of(words)).ok());
  for (std::size_t size = 0; size < 4 * words.size(); ++size) {
    CHECK(model.open({words.data(), size}).code == (size < 4 ? Code::not_a_model : Code::truncated_model));
  }
  int opened = 0;
  for (std::size_t bit = 0; bit < 32 * words.size(); ++bit) {
    words[bit / 32] ^= 1U << bit % 32;
    opened += model.open(bytes_of(words)).ok() || model.is_open() ? 1 : 0;
    words[bit / 32] ^= 1U << bit % 32;
  }
  CHECK(opened == 0);
}

TEST_CASE("opening names what is wrong") {
  Words words = with_a_section();
  Model model;
  CHECK(model.open({reinterpret_cast<const char*>(words.data()) + 1, 40}).code == Code::misaligned_buffer);
  ++words.back();
  CHECK(model.open(bytes_of(words)).code == Code::bad_checksum);
  words[1] = format::newest_version + 1;
  CHECK(model.open(bytes_of(words)).code == Code::newer_version);
  ++words[0];
  CHECK(model.open(bytes_of(words)).code == Code::not_a_model);
}

TEST_CASE("bad indices and graphs that are not trees are refused behind a valid checksum") {
  // Split 0 has the children 1 and 3, and split 1 has 2 on its left.
  const Sketch left = split(1, 1, category_split(0, {3}, label(0), mixed({{0, 1}, {1, 2}})), label(1));
  const OwnedModel model =
      ModelBuilder(Link::share, 2, 2).add(split(0, 5, left, split(1, 7, label(0), label(1)))).build();
  CHECK(open_edited(model, [](Split* s) { s[3].child[0] = 1; }) == Code::ok);
  void (*const edits[])(Split*) = {
      [](Split* s) { s[0].feature_and_flags += 2; },
      [](Split* s) { s[0].feature_and_flags |= 2 * Split::categorical; },
      [](Split* s) { s[0].threshold = 0x7FC00000; },
      [](Split* s) { s[0].threshold = 0x80000000; },
      [](Split* s) { s[2].threshold = 4; },  // a set that runs past the pool
      [](Split* s) { s[3].child[0] = 2; },   // no such class
      [](Split* s) { s[2].child[1] += 1; },  // a list that runs past the pool
      [](Split* s) { s[0].child[1] = 4; },   // no such split
      [](Split* s) { s[1].child[0] = 0; },   // a cycle
      [](Split* s) { s[0].child[1] = 1; },   // both children the same
      [](Split* s) { s[0].child[1] = 2; },   // two parents, and an orphan
      [](Split* s) { s[1].feature_and_flags |= Split::left_is_leaf, s[1].child[0] = 0; },    // an orphan
      [](Split* s) { s[1].feature_and_flags &= ~Split::right_is_leaf, s[1].child[1] = 3; },  // two parents
  };
  for (const auto& edit : edits) {
    CAPTURE(&edit - edits);
    CHECK(open_edited(model, edit) == Code::corrupt_model);
  }
}

TEST_CASE("whatever opens after random edits can be predicted") {
  Dice dice(5);
  int refused = 0;
  int wild = 0;
  for (const Link link : all_links) {
    const Words original =
        words_of(random_model({.link = link, .n_categorical = 1, .n_stages = 2, .max_depth = 3, .calibrated = true}));
    for (int trial = 0; trial < 500; ++trial) {
      Words words = original;
      const std::uint32_t at = dice.below(static_cast<std::uint32_t>(words.size() - preamble_words));
      words[preamble_words + at] ^= dice.percent(50) ? 1U << dice.below(32) : dice.below(8);
      Model model;
      if (open_with_fresh_checksum(words, model) != Code::ok || model.n_features() > 8) {
        ++refused;
        continue;
      }
      Words scratch(predictor_bytes(model.header()) / 4);
      std::vector<float> row(model.n_features(), dice.real(30));
      Predictor predictor;
      REQUIRE(predictor.start(model, bytes_of(scratch)).ok());
      const Prediction& prediction = predictor.run(row.data());
      if (model.header().task == Task::classify && prediction.label() >= model.n_outputs()) ++wild;
    }
  }
  CHECK(refused > 500);
  CHECK(refused < 5400);
  CHECK(wild == 0);
}

TEST_CASE("trees can be copied, and a run of them kept") {
  const OwnedModel source = random_model({.link = Link::identity, .n_stages = 5, .offsets = true});
  Words all(source->bytes().size / 4);
  Words some(all.size());
  ModelWriter whole;
  ModelWriter part;
  REQUIRE(whole.start_like(bytes_of(all), source).ok());
  REQUIRE(part.start_like(bytes_of(some), source).ok());
  for (const Tree tree : source->trees()) {
    CHECK(whole.append(tree).ok());
    CHECK(Model().open(bytes_of(all)).ok());
    if (tree.header().number == 2 || tree.header().number == 3) CHECK(part.append(tree).ok());
  }
  CHECK(all == words_of(source));

  const Status full = whole.append(*source->trees());
  CHECK(full.code == Code::model_full);
  CHECK(full.detail == 4 * all.size() + (*source->trees()).block().size);
  CHECK(all == words_of(source));

  whole.keep_trees(2, 2);
  CHECK(words_of(whole.model()) == words_of(part.model()));
  whole.keep_trees(2, 0);
  CHECK(OwnedModel(all)->n_trees() == 0);
}

TEST_CASE("a model has the oldest version that holds it") {
  const auto version_of = [](const Model& model) { return words_of(model)[1]; };
  CHECK(version_of(random_model({.link = Link::mean, .offsets = true})) == 1);
  CHECK(version_of(random_model({.calibrated = true})) == 2);
  Words words = words_of(random_model({.link = Link::mean, .compensated_sums = true}));
  CHECK(words[1] == 2);
  ModelWriter writer;
  REQUIRE(writer.reopen(bytes_of(words)).ok());
  writer.set_compensated_sums(false);
  CHECK(words == words_of(random_model({.link = Link::mean})));
}

TEST_CASE("an unknown flag or required section asks for a newer release") {
  const auto open_with_flags = [](std::uint32_t version, std::uint8_t flags) {
    Words words = words_of(random_model({}));
    words[1] = version;
    reinterpret_cast<format::Header*>(&words[preamble_words])->flags = flags;
    Model model;
    return open_with_fresh_checksum(words, model);
  };
  CHECK(open_with_flags(2, 8) == Code::newer_version);
  CHECK(open_with_flags(1, 8) == Code::corrupt_model);
  CHECK(open_with_flags(2, format::Header::compensated_sums) == Code::corrupt_model);  // of votes
  CHECK(open_with_flags(2, format::Header::required_sections) == Code::corrupt_model);

  const auto open_with_section = [](bool calibrated, std::uint32_t tag, const std::vector<std::uint16_t>& payload) {
    Words words = words_of(random_model({.calibrated = calibrated}));
    words.resize(words.size() + 8);
    ModelWriter writer;
    REQUIRE(writer.reopen(bytes_of(words)).ok());
    REQUIRE(writer.add_required_section(tag, {payload.data(), 2 * payload.size()}).ok());
    return Model().open(bytes_of(words)).code;
  };
  CHECK(open_with_section(false, format::tag("NEXT"), {}) == Code::newer_version);
  CHECK(open_with_section(true, format::tag("NEXT"), {7}) == Code::newer_version);
  CHECK(open_with_section(false, format::calibration_section, {9, 47, 1, 2, 3}) == Code::ok);
  CHECK(open_with_section(false, format::calibration_section, {9, 48, 1, 2, 3}) == Code::corrupt_model);
  CHECK(open_with_section(false, format::calibration_section, {9, 47, 1, 2}) == Code::corrupt_model);
}

TEST_CASE("required sections outlast copying, reopening and dropping trees") {
  const OwnedModel source = random_model({.calibrated = true});
  Words words(source->bytes().size / 4);
  ModelWriter writer;
  REQUIRE(writer.start_like(bytes_of(words), source).ok());
  for (const Tree tree : source->trees()) REQUIRE(writer.append(tree).ok());
  REQUIRE(writer.reopen(bytes_of(words)).ok());
  CHECK(words == words_of(source));
  writer.keep_trees(1, 2);
  const OwnedModel fewer(words);
  REQUIRE(fewer->calibration() != nullptr);
  CHECK(fewer->calibration()->scale(2) == source->calibration()->scale(2));
  CHECK((*fewer->trees()).header().number == 1);
}

TEST_CASE("sections are found by tag, and leave the core alone") {
  Words words = with_a_section();
  const OwnedModel model(words);
  const ConstBytes found = model->section(format::description_section);
  REQUIRE(found.size == 5);
  CHECK(std::memcmp(found.data, "hello\0\0", 8) == 0);
  CHECK(model->section(format::statistics_section).data == nullptr);

  ModelWriter writer;
  REQUIRE(writer.reopen(bytes_of(words)).ok());
  CHECK(OwnedModel(words)->bytes().size == sizeof(format::Preamble) + model->core().size);
  CHECK(writer.add_section(format::tag("LONG"), {"123456789", 9}).code == Code::model_full);
  REQUIRE(writer.add_section(format::statistics_section, {"wrong", 5}).ok());
  CHECK(Model().open(bytes_of(words)).code == Code::corrupt_model);
}

}  // namespace
}  // namespace sapwood::testing
