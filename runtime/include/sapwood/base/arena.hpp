// Hands out typed arrays from the caller's memory, one after the other. Without memory it only measures, so the same
// function sizes a part's arrays at compile time and places them at run time.
#pragma once

#include "sapwood/base/bytes.hpp"
#include "sapwood/base/numbers.hpp"

#if defined(SAPWOOD_POISON_GAPS)
#include <sanitizer/asan_interface.h>
#endif

namespace sapwood::detail {

inline constexpr u32 cache_line = 64;

#if defined(SAPWOOD_POISON_GAPS)
/// In the sanitized tests, AddressSanitizer reports any access to this many bytes after each array.
inline constexpr u32 gap_bytes = 16;
inline void poison(Bytes bytes) { ASAN_POISON_MEMORY_REGION(bytes.data, bytes.size); }
inline void unpoison(Bytes bytes) { ASAN_UNPOISON_MEMORY_REGION(bytes.data, bytes.size); }

/// A member of whatever borrows memory for an arena. It gives that memory back with no gaps left poisoned.
struct Loan {
  Bytes memory;

  void begin(Bytes lent) { memory = lent; }
  ~Loan() { unpoison(memory); }
};
#else
inline constexpr u32 gap_bytes = 0;
inline void poison(Bytes /*bytes*/) {}
inline void unpoison(Bytes /*bytes*/) {}

struct Loan {
  static void begin(Bytes /*lent*/) {}
};
#endif

class Arena {
 public:
  constexpr Arena() = default;
  /// `memory` is aligned to 8 bytes, and holds what measuring the same calls gave.
  explicit Arena(Bytes memory) : memory_(static_cast<u8*>(memory.data)) { unpoison(memory); }

  /// Null while measuring, and for a count of 0. The elements are not constructed.
  template <class T>
  constexpr T* take(u64 count, u32 alignment = alignof(T)) {
    void* array = take_bytes(count * sizeof(T), alignment > 8 ? alignment - 8 : 0);
    return array == nullptr ? nullptr : static_cast<T*>(array);
  }

  /// This cannot wrap: the limits on a Shape keep every array under 2^56 bytes.
  [[nodiscard]] constexpr u64 used() const { return used_; }

 private:
  /// Where the memory will lie is not known while measuring, so an array has `slack` for the worst case of aligning it.
  constexpr void* take_bytes(u64 bytes, u32 slack) {
    if (bytes == 0) return nullptr;
    const u64 start = used_;
    used_ += (bytes + 7) / 8 * 8 + slack + gap_bytes;
    return memory_ == nullptr ? nullptr : place(memory_ + start, bytes, slack);
  }

  void* place(u8* array, u64 bytes, u32 slack) const {
    array += (0 - reinterpret_cast<std::uintptr_t>(array)) & slack;
    poison({array + bytes, static_cast<std::size_t>(memory_ + used_ - (array + bytes))});
    return array;
  }

  u8* memory_ = nullptr;
  u64 used_ = 0;
};

/// The bytes that `lay_out(arena, arguments...)` takes.
template <class LayOut, class... Arguments>
constexpr u64 measure(const LayOut& lay_out, const Arguments&... arguments) {
  Arena arena;
  lay_out(arena, arguments...);
  return arena.used();
}

}  // namespace sapwood::detail
