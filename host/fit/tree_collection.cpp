// Collects trees and assembles their model.
#include "host/fit/tree_collection.hpp"

#include <algorithm>

#include "host/core/require.hpp"
#include "model/summation.hpp"
#include "sapwood/model_writer.hpp"

namespace sapwood {
namespace {

std::vector<unsigned char> copy_of(ConstBytes bytes) {
  const auto* first = static_cast<const unsigned char*>(bytes.data);
  return {first, first + bytes.size};
}

}  // namespace

void TreeCollection::take(Trainer& trainer, std::uint32_t index) {
  Held held{copy_of((*trainer.model().trees()).block()), copy_of(trainer.statistics())};
  require(trainer.take_trees());
  const std::lock_guard lock(mutex_);
  bytes_ += held.block.size() + held.statistics.size();
  if (bytes_ > UINT32_MAX) throw Error("the model would be larger than 4 GiB; train fewer or smaller trees");
  trees_.emplace(index, std::move(held));
}

std::vector<unsigned char> TreeCollection::assemble(const Model& like, const Model* resumed, std::uint32_t count,
                                                    bool statistics, const std::function<void(ModelWriter&)>& amend) {
  trees_.erase(trees_.lower_bound(count), trees_.end());
  const ConstBytes old_statistics = resumed != nullptr ? resumed->section(format::statistics_section) : ConstBytes();
  std::vector<unsigned char> bytes((resumed != nullptr ? *resumed : like).bytes().size + sizeof(format::SectionHeader) +
                                   bytes_);
  ModelWriter writer;
  require(writer.start_like({bytes.data(), bytes.size()}, like));
  if (resumed != nullptr) {
    for (const Tree tree : resumed->trees()) require(writer.append(tree));
  }
  for (const auto& [index, held] : trees_) require(writer.append(Tree(held.block.data())));
  detail::choose_forest_sums(writer);
  amend(writer);

  if (statistics && (resumed == nullptr || old_statistics.data != nullptr)) {
    // The payload is gathered where the section will hold it.
    unsigned char* payload = static_cast<unsigned char*>(writer.free_space().data) + sizeof(format::SectionHeader);
    unsigned char* end =
        std::copy_n(static_cast<const unsigned char*>(old_statistics.data), old_statistics.size, payload);
    for (const auto& [index, held] : trees_) end = std::copy(held.statistics.begin(), held.statistics.end(), end);
    require(writer.add_section(format::statistics_section, {payload, static_cast<std::size_t>(end - payload)}));
  }
  bytes.resize(writer.model().bytes().size);
  return bytes;
}

}  // namespace sapwood
