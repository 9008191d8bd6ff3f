// Holds finished trees, end to end in a few chunks of memory, until they are put together as a model.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "host/core/memory.hpp"
#include "sapwood/trainer.hpp"

namespace sapwood {

class TreeCollection {
 public:
  /// Copies out the one tree that the trainer holds, as tree `index`, and drains it. Any thread may call this.
  void take(Trainer& trainer, std::uint32_t index);

  /// A model with the header and base values of `like`, the trees of `resumed` if that is not null, and then the first
  /// `count` of these. It has statistics if all its trees have. `amend` may then change its base values.
  /// Unless `window` is empty or `like` has one already, it is the payload of the model's window section.
  std::vector<unsigned char> assemble(const Model& like, ConstBytes window, const Model* resumed, std::uint32_t count,
                                      bool statistics, const std::function<void(ModelWriter&)>& amend);

 private:
  struct Held {
    Bytes block;
    Bytes statistics;
  };

  void add_chunk(std::size_t least_bytes);
  Bytes take_room(std::size_t bytes);

  std::mutex mutex_;
  std::map<std::uint32_t, Held> trees_;
  std::uint64_t bytes_ = 0;
  std::vector<Memory> chunks_;
  /// What is left of the last chunk.
  Bytes room_;
};

}  // namespace sapwood
