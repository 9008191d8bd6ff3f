// Chooses the place of each new row in a store.
#include "sapwood/device/sample_store.hpp"

#include "base/float_order.hpp"
#include "sapwood/base/random.hpp"
#include "sapwood/model/model.hpp"

namespace sapwood {

using namespace detail;

namespace {

constexpr u32 passed_over = UINT32_MAX;

/// The place of row number `nth`, from 0, among those with a label.
u32 find_row(const u8* labels, u32 label, u32 nth) {
  for (u32 row = 0;; ++row) {
    if (labels[row] == label && nth-- == 0) return row;
  }
}

}  // namespace

// The comparisons are of bits, which holds under any compiler flags and needs no floating-point library.
Status StoreView::check(const void* row, float target) const {
  const u32 key = key_of(target);
  if (shape_.classes != 0) {
    if (Tree::category_of(bit_cast<u32>(target)) >= shape_.classes) return Code::bad_label;
  } else if (key <= key_of(-1e30F) || key >= key_of(1e30F)) {
    return Code::bad_target;
  }
  // The two doubles are the least that rounds to an infinite float32, and infinity itself.
  if (is_float(shape_.element)) {
    for (u32 i = 0; i < shape_.features; ++i) {
      if (shape_.element == Element::float32) {
        if (is_infinite_key(key_of(static_cast<const float*>(row)[i]))) return {Code::infinite_feature, i};
      } else if (const u64 size = bit_cast<u64>(static_cast<const double*>(row)[i]) << 1 >> 1;
                 size >= 0x47EFFFFFF0000000 && size <= 0x7FF0000000000000) {
        return {Code::infinite_feature, i};
      }
    }
  }
  return Code::ok;
}

u32 StoreView::next_in_ring() const {
  StoreState& now = state();
  if (now.size < shape_.rows) return now.size++;
  const u32 place = now.oldest;
  now.oldest = place + 1 < shape_.rows ? place + 1 : 0;
  return place;
}

// A class takes rows from the largest until it has about as many. From then on it is a reservoir of its own. Since the
// largest never grows again, a class that has given up a row or passed one over never takes any, and stays uniform.
u32 StoreView::next_balanced(u32 label) const {
  StoreState& now = state();
  auto* counts = reinterpret_cast<ClassCounts*>(&now + 1);
  ClassCounts& own = counts[label];
  if (own.offered < UINT32_MAX) ++own.offered;
  Random random(now.offered++);
  if (now.size < shape_.rows) {
    ++own.kept;
    return now.size++;
  }
  const u8* labels = memory_ + shape_.targets_offset();
  u32 largest = 0;
  for (u32 other = 1; other < shape_.classes; ++other) {
    if (counts[other].kept > counts[largest].kept) largest = other;
  }
  if (counts[largest].kept > own.kept + 1) {
    ++own.kept;
    return find_row(labels, largest, random.below(counts[largest].kept--));
  }
  const u32 nth = random.below(own.offered);
  return nth < own.kept ? find_row(labels, label, nth) : passed_over;
}

Status StoreView::add(const void* row, float target) const {
  if (lock() != 0) return Code::running;
  if (shape_.rows == 0) return Code::no_rows;
  if (const Status status = check(row, target); !status.ok()) return status;
  const u32 label = Tree::category_of(bit_cast<u32>(target));
  const u32 place = shape_.keep == Keep::newest ? next_in_ring() : next_balanced(label);
  if (place == passed_over) return Code::ok;
  __builtin_memmove(memory_ + shape_.features_offset() + place * shape_.row_bytes(), row, shape_.row_bytes());
  unsigned char* targets = memory_ + shape_.targets_offset();
  if (shape_.classes != 0) {
    targets[place] = static_cast<u8>(label);
  } else {
    __builtin_memcpy(targets + place * sizeof(float), &target, sizeof(float));
  }
  return Code::ok;
}

Status StoreView::clear() const {
  if (lock() != 0) return Code::running;
  __builtin_memset(memory_, 0, shape_.features_offset());
  return Code::ok;
}

Dataset StoreView::dataset() const {
  const Element target = shape_.classes != 0 ? Element::uint8 : Element::float32;
  return {{memory_ + shape_.features_offset(), shape_.element, size(), shape_.features, shape_.features, 1},
          {memory_ + shape_.targets_offset(), target, size(), 1, 1, 1},
          shape_.classes};
}

}  // namespace sapwood
