// Instantiates every kernel template for one instruction set.
#pragma once

#include "kernels/add_records.hpp"
#include "kernels/bound_cuts.hpp"
#include "kernels/order_keys.hpp"
#include "kernels/partition.hpp"
#include "kernels/tiny_nodes.hpp"

namespace sapwood::detail {

template <class Isa>
constexpr Kernels make_kernels() {
  Kernels kernels{lanes_of<Isa>,
                  accumulate<Isa>,
                  bound_gini<Isa>,
                  bound_entropy<Isa>,
                  bound_squared_error<Isa>,
                  find_reaching<Isa>,
                  add_up<Isa>,
                  list_marked<Isa>,
                  count_smaller<Isa>,
                  score_tiny_classes<Isa>,
                  score_tiny_values<Isa>,
                  widen_rows<Isa>,
                  nullptr,
                  nullptr};
  if constexpr (Isa::shuffles_bytes) {
    kernels.partition_entries = partition_entries<Isa>;
    kernels.partition_list = partition_list<Isa>;
  }
  return kernels;
}

}  // namespace sapwood::detail
