// Which rows a forest's tree sees.
#pragma once

#include "ensemble/session.hpp"

namespace sapwood::detail {

/// Writes each row's count, by bootstrap or all ones, and then any real weights. Some row always has weight.
void draw_bag(Session& session, u64 tree_seed, u32* counts);

}  // namespace sapwood::detail
