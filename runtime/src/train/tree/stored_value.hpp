// The word that a regression leaf keeps for a value.
#pragma once

#include "base/math.hpp"
#include "sapwood/train/tree/task.hpp"

namespace sapwood::detail {

inline u32 stored_value(const LeafFormat& format, double value, u32 output) {
  if (format.offsets.is_open()) value -= format.offsets.offset(output);
  if (format.grid > 0) value = nearest(value / format.grid) * format.grid;
  // Adding 0 turns -0.0 into 0.0.
  return bit_cast<u32>(static_cast<float>(value) + 0.0F);
}

}  // namespace sapwood::detail
