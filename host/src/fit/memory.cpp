// Allocates training's memory.
#include "fit/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <string>

#include "sapwood/codegen/error.hpp"

namespace sapwood {

namespace {

/// A search of a large table jumps about in memory, and with small pages spends much of its time on their addresses.
void* allocate(std::size_t size, Memory::Use use) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (use != Memory::Use::throughout || size < 4 * huge_page) return std::malloc(size + 1);
  const std::size_t whole = (size + huge_page - 1) / huge_page * huge_page;
  void* data = std::aligned_alloc(huge_page, whole);
  if (data != nullptr) madvise(data, whole, MADV_HUGEPAGE);  // only advice, so a refusal changes nothing
  return data;
}

}  // namespace

Memory::Memory(std::size_t size, Use use) : data_(allocate(size, use), std::free), size_(size) {
  if (data_ != nullptr) return;
  throw Error("not enough memory: training wants " + std::to_string(size) +
              " more bytes; cap the workspace with --memory, or use fewer threads");
}

std::size_t physical_memory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace sapwood
