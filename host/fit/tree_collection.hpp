// Holds finished trees, each in just the memory that it needs, until they are put together as a model.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "sapwood/trainer.hpp"

namespace sapwood {

class TreeCollection {
 public:
  /// Copies out the one tree that the trainer holds, as tree `index`, and drains it. Any thread may call this.
  void take(Trainer& trainer, std::uint32_t index);

  /// A model with the header and base values of `like`, the trees of `resumed` if that is not null, and then the first
  /// `count` of these. It has statistics if all its trees have. `amend` may then change its base values.
  std::vector<unsigned char> assemble(const Model& like, const Model* resumed, std::uint32_t count, bool statistics,
                                      const std::function<void(ModelWriter&)>& amend);

 private:
  struct Held {
    std::vector<unsigned char> block;
    std::vector<unsigned char> statistics;
  };

  std::mutex mutex_;
  std::map<std::uint32_t, Held> trees_;
  std::uint64_t bytes_ = 0;
};

}  // namespace sapwood
