// Memory to lend to the runtime. It is not cleared, so the system commits only the pages that get used.
#pragma once

#include <cstdlib>
#include <memory>

#include "sapwood/bytes.hpp"

namespace sapwood {

class Memory {
 public:
  enum class Use { throughout, from_the_ends };

  /// Throws Error if the system refuses.
  explicit Memory(std::size_t size, Use use = Use::from_the_ends);

  operator Bytes() const { return {size_ != 0 ? data_.get() : nullptr, size_}; }

 private:
  std::unique_ptr<void, decltype(&std::free)> data_;
  std::size_t size_;
};

std::size_t physical_memory();

}  // namespace sapwood
