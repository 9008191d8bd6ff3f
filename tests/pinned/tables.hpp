// Tables that every CPU makes alike, from integers, for the pinned models. They need no library.
#pragma once

#include "sapwood/data.hpp"

namespace sapwood::pinned {

/// A fixed number below `count` for each row and purpose.
constexpr std::uint32_t noise(std::uint32_t row, std::uint32_t purpose, std::uint32_t count) {
  std::uint32_t x = (row + 1) * 2654435761U + purpose * 40503U;
  x = (x ^ x >> 16) * 73244475U;
  x = (x ^ x >> 16) * 73244475U;
  return (x ^ x >> 16) % count;
}

enum class Features : std::uint8_t { bytes, shorts, floats, missing, categories };
enum class Targets : std::uint8_t { none, two_classes, five_classes, twelve_classes, value, far_value, three_values };

template <std::uint32_t Rows>
class Tables {
 public:
  static constexpr std::uint32_t columns = 6;

  void fill() {
    constexpr std::uint32_t distinct[columns] = {200, 13, 60000, 2, 3000, 40};
    for (std::uint32_t row = 0; row < Rows; ++row) {
      std::uint32_t signal = 0;
      for (std::uint32_t column = 0; column < columns; ++column) {
        const std::uint32_t x = noise(row, column, distinct[column]);
        bytes_[row][column] = static_cast<std::uint8_t>(x * 256 / distinct[column]);
        shorts_[row][column] = static_cast<std::int16_t>(static_cast<std::int32_t>(x) - 30000);
        floats_[row][column] =
            column != 2 ? static_cast<float>(x) : (static_cast<float>(x * 64 + row % 64) - 1000000) / 7;
        const bool is_missing = column < 3 && noise(row, 10 + column, 9) == 0;
        gappy_[row][column] = is_missing ? __builtin_nanf("") : floats_[row][column];
        signal += column == 1 ? x * 5 % 13 * 12 : bytes_[row][column] / (1 + column);
      }
      signal += noise(row, 20, 80);
      labels_[row][0] = static_cast<std::uint8_t>(signal / 150 % 2);
      labels_[row][1] = static_cast<std::uint8_t>(signal / 70 % 5);
      labels_[row][2] = static_cast<std::uint8_t>(signal / 30 % 12);
      values_[row][0] = signal / 9.0;
      values_[row][1] = signal * signal % 97;
      values_[row][2] = 101300 + signal / 64.0;
      weights_[row] = static_cast<float>(noise(row, 21, 30)) / 7;
    }
  }

  [[nodiscard]] Dataset view(Features features, Targets targets, bool weighted) const {
    Dataset data{features_of(features)};
    if (features == Features::categories) data.categorical = second_is_categorical;
    if (weighted) data.weights = column(weights_, Rows);
    const auto classes = [&](std::uint32_t index, std::uint32_t count) {
      data.targets = {&labels_[0][index], Element::uint8, Rows, 1, 3, 1};
      data.n_classes = count;
    };
    if (targets == Targets::two_classes) classes(0, 2);
    if (targets == Targets::five_classes) classes(1, 5);
    if (targets == Targets::twelve_classes) classes(2, 12);
    if (targets == Targets::value) data.targets = {&values_[0][0], Element::float64, Rows, 1, 3, 1};
    if (targets == Targets::far_value) data.targets = {&values_[0][2], Element::float64, Rows, 1, 3, 1};
    if (targets == Targets::three_values) data.targets = row_major(&values_[0][0], Rows, 3);
    return data;
  }

 private:
  static constexpr std::uint8_t second_is_categorical[columns] = {0, 1};

  [[nodiscard]] Matrix features_of(Features features) const {
    if (features == Features::bytes) return row_major(&bytes_[0][0], Rows, columns);
    if (features == Features::shorts) return row_major(&shorts_[0][0], Rows, columns);
    return row_major(features == Features::floats ? &floats_[0][0] : &gappy_[0][0], Rows, columns);
  }

  std::uint8_t bytes_[Rows][columns];
  std::int16_t shorts_[Rows][columns];
  float floats_[Rows][columns];
  float gappy_[Rows][columns];
  std::uint8_t labels_[Rows][3];
  double values_[Rows][3];
  float weights_[Rows];
};

}  // namespace sapwood::pinned
