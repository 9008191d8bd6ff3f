// Collects trees and assembles their model.
#include "host/fit/tree_collection.hpp"

#include <algorithm>

#include "host/core/require.hpp"
#include "model/summation.hpp"
#include "sapwood/model/window_section.hpp"
#include "sapwood/model_writer.hpp"

namespace sapwood {
namespace {

/// Returns the end of the copy.
void* copy(ConstBytes from, void* to) {
  return std::copy_n(static_cast<const char*>(from.data), from.size, static_cast<char*>(to));
}

}  // namespace

/// Each chunk is about as large as all before it, up to a limit that keeps the unused part small.
void TreeCollection::add_chunk(std::size_t least_bytes) try {
  constexpr std::size_t first_bytes = huge_page_bytes / 8;
  const std::size_t pages = std::min<std::uint64_t>(bytes_ / huge_page_bytes + 1, 16);
  const std::size_t bytes = bytes_ < first_bytes ? first_bytes : pages * huge_page_bytes;
  room_ = chunks_.emplace_back(std::max(least_bytes, bytes), Memory::Use::throughout);
} catch (const Error&) {
  throw std::bad_alloc();  // callers tell by this that the model is too large, and not the workspace
}

Bytes TreeCollection::take_room(std::size_t bytes) {
  if (bytes > room_.size) add_chunk(bytes);
  const Bytes taken{room_.data, bytes};
  room_ = {static_cast<char*>(room_.data) + bytes, room_.size - bytes};
  return taken;
}

void TreeCollection::take(Trainer& trainer, std::uint32_t index) {
  const ConstBytes block = (*trainer.model().trees()).block();
  const ConstBytes statistics = trainer.statistics();
  Held held;
  {
    const std::lock_guard lock(mutex_);
    bytes_ += block.size + statistics.size;
    if (bytes_ > UINT32_MAX) throw Error("the model would be larger than 4 GiB; train fewer or smaller trees");
    held = trees_[index] = {take_room(block.size), take_room(statistics.size)};
  }
  copy(block, held.block.data);
  copy(statistics, held.statistics.data);
  require(trainer.take_trees());
}

std::vector<unsigned char> TreeCollection::assemble(const Model& like, ConstBytes window, const Model* resumed,
                                                    std::uint32_t count, bool statistics,
                                                    const std::function<void(ModelWriter&)>& amend) {
  trees_.erase(trees_.lower_bound(count), trees_.end());
  const ConstBytes old_statistics = resumed != nullptr ? resumed->section(format::statistics_section) : ConstBytes();
  std::vector<unsigned char> bytes =
      zeros((resumed != nullptr ? *resumed : like).bytes().size + 2 * sizeof(format::SectionHeader) +
            sizeof(format::Word) + window.size + bytes_);
  ModelWriter writer;
  require(writer.start_like({bytes.data(), bytes.size()}, like));
  if (window.size != 0 && format::window_in(like) == nullptr) {
    require(writer.add_required_section(format::window_section, window));
  }
  if (resumed != nullptr) {
    for (const Tree tree : resumed->trees()) require(writer.append(tree));
  }
  for (const auto& [index, held] : trees_) require(writer.append(Tree(held.block.data)));
  detail::choose_forest_sums(writer);
  amend(writer);

  if (statistics && (resumed == nullptr || old_statistics.data != nullptr)) {
    // The payload is gathered where the section will hold it.
    char* payload = static_cast<char*>(writer.free_space().data) + sizeof(format::SectionHeader);
    void* end = copy(old_statistics, payload);
    for (const auto& [index, held] : trees_) end = copy(held.statistics, end);
    require(writer.add_section(format::statistics_section,
                               {payload, static_cast<std::size_t>(static_cast<char*>(end) - payload)}));
  }
  bytes.resize(writer.model().bytes().size);
  return bytes;
}

}  // namespace sapwood
