// The micro:bit's flash controller and reset. A port to another chip replaces this file.
#pragma once

#include <cstdint>

#include "sapwood/bytes.hpp"

namespace nrf51 {

inline constexpr std::uintptr_t flash_end = 256 * 1024;
inline constexpr std::size_t page_bytes = 1024;

inline volatile std::uint32_t& word_at(std::uintptr_t address) {
  return *reinterpret_cast<volatile std::uint32_t*>(address);
}

/// Erases the pages from `address` on that `bytes` needs, and writes it there. Its size is a multiple of 4.
inline void write_flash(std::uintptr_t address, sapwood::ConstBytes bytes) {
  enum Register : std::uintptr_t { ready = 0x4001E400, config = 0x4001E504, erase_page = 0x4001E508 };
  enum Mode : std::uint32_t { reading, writing, erasing };
  const auto perform = [](Mode mode, std::uintptr_t at, std::uint32_t value) {
    word_at(config) = mode;
    word_at(at) = value;
    while (word_at(ready) == 0) {
    }
  };
  for (std::size_t done = 0; done < bytes.size; done += 4) {
    if (done % page_bytes == 0) perform(erasing, erase_page, address + done);
    perform(writing, address + done, static_cast<const std::uint32_t*>(bytes.data)[done / 4]);
  }
  word_at(config) = reading;
}

[[noreturn]] inline void reset() {
  word_at(0xE000ED0C) = 0x05FA0004;  // AIRCR: the key, and SYSRESETREQ
  for (;;) __asm__ volatile("dsb");
}

}  // namespace nrf51
