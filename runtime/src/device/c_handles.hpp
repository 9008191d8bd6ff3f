// What the C API's opaque structures hold.
#pragma once

#include "sapwood/device/c_api.h"
#include "sapwood/device/learner.hpp"

namespace sapwood::detail {

struct [[gnu::may_alias]] CLearner {
  Plan plan;
  LearnerCore core;
  /// The prediction's sums take the start of the caller's workspace, and the trainer the rest.
  void* sums = nullptr;
  Buffers buffers;
  const std::uint8_t* categorical = nullptr;
  Element feature_type = Element::float32;
  Element target_type = Element::float32;
};

static_assert(sizeof(CLearner) <= sizeof(sapwood_learner));

inline CLearner& inside(sapwood_learner* learner) { return *reinterpret_cast<CLearner*>(learner); }
inline const CLearner& inside(const sapwood_learner* learner) { return *reinterpret_cast<const CLearner*>(learner); }
inline const StoreView& inside(const sapwood_store* store) { return *reinterpret_cast<const StoreView*>(store); }

/// C has no type to keep the number in range.
inline bool is_element(u8 number) { return size_of(static_cast<Element>(number)) != 0; }

inline sapwood_status to_c(Status status) { return {static_cast<int>(status.code), status.detail}; }

/// Works a default Plan out.
void fill_in(Plan& plan, const sapwood_shape& shape, const sapwood_parameters& parameters);

}  // namespace sapwood::detail
