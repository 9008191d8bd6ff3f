// Reads keys, and surveys a column's.
#include "sapwood/train/search/coarse/key_column.hpp"

#include "simd/kernels.hpp"
#include "train/data/keys.hpp"

namespace sapwood::detail {
namespace {

void floats_to_keys_plainly(u32* floats, u32 count) {
  for (u32 i = 0; i < count; ++i) floats[i] = key_of(bit_cast<float>(floats[i]));
}

template <class Cell, class Convert>
void gather(const Cell* cells, std::size_t stride, const u32* entries, u32 mask, u32 count, u32* out, Convert convert) {
  const auto loop = [=](std::size_t step) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      u32 word = convert(cells[(entries[i] & mask) * step]);
      // Building vectors from single loads would be slower.
      __asm__("" : "+r"(word));
      out[i] = word;
    }
  };
  stride == 1 ? loop(1) : loop(stride);
}

/// Goes through a whole column, a chunk at a time.
class Surveyor {
 public:
  Surveyor(const Kernels& kernels, const KeyReader& reader, u32* scratch)
      : kernels_(kernels),
        reader_(reader),
        rows_(scratch),
        keys_(rows_ + room),
        bins_(keys_ + room),
        key_in_bin_(bins_ + room) {}

  [[nodiscard]] KeySurvey find_range() const {
    // With 1 taken off, the missing key 0 wraps round to the top.
    u32 least_less_one = UINT32_MAX;
    u32 greatest = 0;
    for (u32 first = 0; first < reader_.cells.rows; first += chunk) {
      for (u32 i = 0, count = load(first); i < count; ++i) {
        least_less_one = minimum(least_less_one, keys_[i] - 1);
        greatest = maximum(greatest, keys_[i]);
      }
    }
    return {maximum<u32>(least_less_one + 1, 1), greatest, 0};
  }

  [[nodiscard]] bool has_only(u32 key, u32 other_key) const {
    u32 others = 0;
    for (u32 first = 0; first < reader_.cells.rows && others == 0; first += chunk) {
      for (u32 i = 0, count = load(first); i < count; ++i) others |= u32{keys_[i] != key} & u32{keys_[i] != other_key};
    }
    return others == 0;
  }

  [[nodiscard]] bool has_no_fractions(const KeySurvey& survey) const {
    if (float_of(survey.least) <= -0x1p22F || float_of(survey.greatest) >= 0x1p22F) return false;
    u32 fractions = 0;
    for (u32 first = 0; first < reader_.cells.rows && fractions == 0; first += chunk) {
      for (u32 i = 0, count = load(first); i < count; ++i) {
        // Adding this pushes the fraction out. The missing key stands for 0 here.
        constexpr float rounder = 0x1.8p23F;
        const float value = float_of(keys_[i]);
        fractions |= u32{(value + rounder) - rounder != value};
      }
    }
    return fractions == 0;
  }

  /// Returns KeySurvey::steps.
  [[nodiscard]] u16 count_steps(KeySurvey survey) const {
    const float span = float_of(survey.greatest) - float_of(survey.least);
    if (!(span > 0x1p-100F && span < 0x1p100F)) return 0;
    if (survey.is_flag) return 1;
    survey.steps = KeySurvey::most_steps;
    const BinMap finest = map_steps(survey);
    if (!has_one_key_a_bin(finest)) return 0;

    u32 values = 0;
    for (u32 bin = 1; bin < finest.bins(); ++bin) {
      if (key_in_bin_[bin] != missing_key) key_in_bin_[values++] = key_in_bin_[bin];
    }
    float least_gap = span;
    for (u32 i = 1; i < values; ++i)
      least_gap = minimum(least_gap, float_of(key_in_bin_[i]) - float_of(key_in_bin_[i - 1]));
    if (least_gap * KeySurvey::most_steps <= span) return KeySurvey::most_steps;
    survey.steps = static_cast<u16>(span / least_gap + 0.75F);
    const BinMap coarser = map_steps(survey);
    for (u32 i = 1; i < values; ++i) {
      if (bin_of(coarser, key_in_bin_[i]) == bin_of(coarser, key_in_bin_[i - 1])) return KeySurvey::most_steps;
    }
    return survey.steps;
  }

 private:
  static constexpr u32 chunk = KeySurvey::survey_chunk;
  static constexpr u32 room = chunk + max_lanes;

  [[nodiscard]] u32 load(u32 first) const {
    const u32 count = minimum(chunk, reader_.cells.rows - first);
    for (u32 i = 0; i < count; ++i) rows_[i] = first + i;
    reader_.load(kernels_, rows_, UINT32_MAX, count, keys_);
    return count;
  }

  [[nodiscard]] bool has_one_key_a_bin(const BinMap& map) const {
    for (u32 bin = 0; bin < map.bins(); ++bin) key_in_bin_[bin] = missing_key;
    for (u32 first = 0; first < reader_.cells.rows; first += chunk) {
      const u32 count = load(first);
      bins_of(kernels_, map, keys_, count, bins_);
      for (u32 i = 0; i < count; ++i) {
        u32& known = key_in_bin_[bins_[i]];
        if (known == keys_[i]) continue;
        if (known != missing_key) return false;
        known = keys_[i];
      }
    }
    return true;
  }

  const Kernels& kernels_;
  const KeyReader& reader_;
  u32* rows_;
  u32* keys_;
  u32* bins_;
  u32* key_in_bin_;
};

}  // namespace

KeyReader KeyReader::of_table(const Matrix& features, u32 feature) {
  const u32 size = size_of(features.element);
  Matrix cells = features;
  cells.data = static_cast<const u8*>(features.data) + feature * features.column_stride * size;
  cells.columns = 1;
  return {cells, u32{small_bias}, size < 4};
}

KeyReader KeyReader::of_codes(const void* codes, u32 width, std::size_t stride, u32 key_of_first) {
  const Element element = width == 1 ? Element::uint8 : width == 2 ? Element::uint16 : Element::int32;
  return {{codes, element, 0, 1, stride, 0}, key_of_first, true};
}

void KeyReader::load(const Kernels& kernels, const u32* entries, u32 row_mask, u32 count, u32* keys) const {
  cells.visit([&](const auto* values) {
    if (is_whole) {
      gather(values, cells.row_stride, entries, row_mask, count, keys,
             [added = bias](auto cell) { return static_cast<u32>(static_cast<i32>(cell)) + added; });
    } else {
      gather(values, cells.row_stride, entries, row_mask, count, keys,
             [](auto cell) { return bit_cast<u32>(static_cast<float>(cell)); });
    }
  });
  if (!is_whole) or_scalar(kernels.floats_to_keys, floats_to_keys_plainly)(keys, count);
}

KeySurvey KeySurvey::of_table(const Kernels& kernels, const KeyReader& reader, u32* scratch) {
  const Surveyor surveyor(kernels, reader, scratch);
  KeySurvey survey = surveyor.find_range();
  if (survey.least >= survey.greatest) return survey;
  survey.is_flag = surveyor.has_only(survey.least, survey.greatest);
  if (reader.is_whole) return survey;
  survey.steps = surveyor.count_steps(survey);
  survey.has_no_fractions = survey.steps == 0 && surveyor.has_no_fractions(survey);
  return survey;
}

}  // namespace sapwood::detail
