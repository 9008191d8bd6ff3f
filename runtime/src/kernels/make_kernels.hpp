// Instantiates every kernel template for one instruction set.
#pragma once

#include "kernels/add_records.hpp"
#include "kernels/bound_cuts.hpp"
#include "kernels/order_keys.hpp"
#include "kernels/tiny_nodes.hpp"

namespace sapwood::detail {

template <class Isa>
inline constexpr Kernels kernels_for{
    lanes_of<Isa>,         accumulate<Isa>, bound_gini<Isa>,  bound_entropy<Isa>, bound_squared_error<Isa>,
    find_reaching<Isa>,    add_up<Isa>,     list_marked<Isa>, count_smaller<Isa>, score_tiny_classes<Isa>,
    score_tiny_values<Isa>};

}  // namespace sapwood::detail
