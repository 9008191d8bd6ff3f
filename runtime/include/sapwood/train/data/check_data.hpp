// Checks training data against the plan, and its values against what training can take.
#pragma once

#include "sapwood/train/data/setup.hpp"

namespace sapwood::detail {

Status check_shapes(const Setup& setup, const Dataset& data, bool is_validation);

/// Checks labels, or regression targets.
Status check_targets(const Setup& setup, const Dataset& data);
/// For rows that are only judged by, whose counts may all be 0.
Status check_each_target(const Setup& setup, const Dataset& data);
/// The same in less code: for labels, and for those of a Shape of bytes.
Status check_labels(const Setup& setup, const Dataset& data);
Status check_byte_labels(const Setup& setup, const Dataset& data);

/// Of a feature's value, given as a float's key.
Code check_value(u32 key, bool categorical);
Status check_feature(const Dataset& data, u32 feature);

}  // namespace sapwood::detail
