// Allocates training's memory.
#include "fit/memory.hpp"

#include <unistd.h>

#include <string>

#include "sapwood/codegen/error.hpp"

namespace sapwood {

Memory::Memory(std::size_t size) : data_(std::malloc(size + 1), std::free), size_(size) {
  if (data_ != nullptr) return;
  throw Error("not enough memory: training wants " + std::to_string(size) +
              " more bytes; cap the workspace with --memory, or use fewer threads");
}

std::size_t physical_memory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace sapwood
