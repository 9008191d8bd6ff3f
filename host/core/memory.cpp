// Allocates training's memory.
#include "host/core/memory.hpp"

#include <sys/mman.h>
#include <uv.h>

#include <algorithm>
#include <string>

#include "host/core/error.hpp"

namespace sapwood {

namespace {

/// A search of a large table jumps about in memory, and with small pages spends much of its time on their addresses.
void* allocate(std::size_t size, Memory::Use use) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (use != Memory::Use::throughout || size < 4 * huge_page) return std::malloc(size + 1);
  const std::size_t whole = (size + huge_page - 1) / huge_page * huge_page;
  void* data = std::aligned_alloc(huge_page, whole);
#ifdef MADV_HUGEPAGE
  if (data != nullptr) madvise(data, whole, MADV_HUGEPAGE);  // only advice, so a refusal changes nothing
#endif
  return data;
}

}  // namespace

Memory::Memory(std::size_t size, Use use) : data_(allocate(size, use), std::free), size_(size) {
  if (data_ != nullptr) return;
  throw Error("not enough memory: training wants " + std::to_string(size) + " more bytes, which the system denies",
              ErrorCode::system);
}

std::size_t memory_limit() {
  // libuv gives 0 for a figure that it does not know.
  std::uint64_t limit = SIZE_MAX;
  for (const std::uint64_t bytes : {uv_get_total_memory(), uv_get_constrained_memory()}) {
    if (bytes != 0) limit = std::min(limit, bytes);
  }
  return static_cast<std::size_t>(limit);
}

std::size_t memory_held() {
  std::size_t bytes = 0;
  uv_resident_set_memory(&bytes);
  return bytes;
}

bool can_allocate(std::size_t bytes) {
  void* trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

}  // namespace sapwood
