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

  /// Null while measuring, and for a count of 0. The elements are aligned to 8 bytes, and are not constructed.
  template <class T>
  constexpr T* take(u64 count) {
    void* array = take_bytes(sizeof(T), count);
    if (array == nullptr) return nullptr;  // a constant expression cannot cast from void*
    return static_cast<T*>(array);
  }

  /// Makes the next array start a cache line. Where that is, is not known while measuring, so that takes the worst
  /// case.
  constexpr void start_line() { used_ += memory_ == nullptr ? cache_line - 8 : bytes_to_line(); }

  template <class T>
  constexpr T* take_lines(u64 count) {
    start_line();
    return take<T>(count);
  }

  /// This cannot wrap: the limits on a Shape keep every array under 2^56 bytes.
  [[nodiscard]] constexpr u64 used() const { return used_; }

 private:
  constexpr void* take_bytes(u32 size, u64 count) {
    const u64 start = used_;
    const u64 bytes = size * count;
    if (bytes == 0) return nullptr;
    used_ += (bytes + 7) / 8 * 8 + gap_bytes;
    return memory_ == nullptr ? nullptr : with_gap(memory_ + start, bytes, used_ - start);
  }

  static void* with_gap(u8* array, u64 bytes, u64 room) {
    poison({array + bytes, static_cast<std::size_t>(room - bytes)});
    return array;
  }

  [[nodiscard]] u64 bytes_to_line() const {
    return (0 - reinterpret_cast<std::uintptr_t>(memory_ + used_)) % cache_line;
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
