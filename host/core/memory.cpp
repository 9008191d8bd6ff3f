// Allocates training's memory.
#include "host/core/memory.hpp"

#include <uv.h>
#ifndef _WIN32
#include <sys/mman.h>
#endif

#include <algorithm>
#include <string>

#include "host/core/error.hpp"

namespace sapwood {

namespace {

/// Memory that will all be used is faster in huge pages: one fault brings what would take 512, and a search that jumps
/// about in it spends less time on addresses. It is only advice, so a refusal changes nothing.
void advise_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
  if (std::align(huge_page_bytes, huge_page_bytes, data, size) != nullptr)
    madvise(data, size / huge_page_bytes * huge_page_bytes, MADV_HUGEPAGE);
#endif
}

void* allocate(std::size_t size, [[maybe_unused]] Memory::Use use) {
#ifdef MADV_HUGEPAGE
  if (use == Memory::Use::throughout && size >= huge_page_bytes) {
    void* data = std::aligned_alloc(huge_page_bytes, (size + huge_page_bytes - 1) / huge_page_bytes * huge_page_bytes);
    if (data != nullptr) advise_huge_pages(data, size);
    return data;
  }
#endif
  return std::malloc(size + 1);
}

}  // namespace

std::vector<unsigned char> zeros(std::size_t size) {
  std::vector<unsigned char> bytes;
  bytes.reserve(size);
  advise_huge_pages(bytes.data(), size);
  bytes.resize(size);
  return bytes;
}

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
#ifdef _WIN32
  // Windows promises no more than its memory and page file hold, whether or not the pages get used.
  void* trial = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  return trial != nullptr && VirtualFree(trial, 0, MEM_RELEASE) != 0;
#else
  void* trial = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
#endif
}

}  // namespace sapwood
