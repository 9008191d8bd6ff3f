// Deals rows into folds, and says how many of those to hold out in turn.
#pragma once

#include "host/budget/sample.hpp"

namespace sapwood::budget {

/// For each row, the fold that it is held out with, from 0 to at most `folds` - 1. All folds get about the same number
/// of rows of each class, as far as `groups` allow; rare classes come first. The folds that get rows come first too.
std::vector<std::uint32_t> deal_rows(const Sample& sample, std::span<const std::uint32_t> groups, std::uint32_t folds,
                                     std::uint64_t seed);

/// The parts that the rows are dealt into.
inline constexpr std::uint32_t most_folds = 5;

/// How many folds to hold out in turn, from the first on. `held_out` has each fold's rows of `data`.
std::size_t folds_to_use(const Dataset& data, std::span<const std::vector<std::uint32_t>> held_out, bool grouped);

}  // namespace sapwood::budget
