// The C API's windows.
#include "sapwood/device/c_window.h"

#include "device/c_handles.hpp"
#include "sapwood/device/window.hpp"

using namespace sapwood;
using namespace sapwood::detail;

namespace {

struct [[gnu::may_alias]] CWindow {
  WindowCore core;
};

struct [[gnu::may_alias]] CSmoother {
  Smoother smoother;
};

static_assert(sizeof(CWindow) <= sizeof(sapwood_window));
static_assert(sizeof(CSmoother) <= sizeof(sapwood_smoother));

constexpr bool macros_are_enough() {
  for (std::uint32_t channels = 1; channels <= 36; ++channels) {
    if (SAPWOOD_WINDOW_BYTES(100, channels) < WindowCore::bytes_for(100, channels)) return false;
    if (SAPWOOD_WINDOW_FEATURES(channels) < standard_features(100, channels, nullptr)) return false;
  }
  return true;
}
static_assert(macros_are_enough());

WindowCore& core_of(sapwood_window* window) { return reinterpret_cast<CWindow*>(window)->core; }
const WindowCore& core_of(const sapwood_window* window) { return reinterpret_cast<const CWindow*>(window)->core; }

}  // namespace

sapwood_status sapwood_window_init(sapwood_window* window, const sapwood_window_shape* shape, void* memory,
                                   size_t bytes) {
  WindowCore& core = (new (window) CWindow)->core;
  if (shape->shifts == nullptr && shape->sample_type != SAPWOOD_INT16) return to_c(Code::bad_element_type);
  return to_c(core.start({memory, bytes}, shape->length, shape->hop, shape->channels,
                         static_cast<Element>(shape->sample_type), shape->shifts));
}

sapwood_status sapwood_window_open(sapwood_window* window, const void* model, size_t model_bytes, uint32_t channels,
                                   uint8_t sample_type, void* memory, size_t bytes) {
  Model opened;
  if (const Status status = opened.open({model, model_bytes}); !status.ok()) return to_c(status);
  return to_c(core_of(window).open({memory, bytes}, opened, channels, static_cast<Element>(sample_type)));
}

void sapwood_window_reset(sapwood_window* window) { core_of(window).reset(); }

bool sapwood_window_push(sapwood_window* window, const void* sample) {
  WindowCore& core = core_of(window);
  if (core.section() == nullptr) return false;
  switch (core.section()->sample_type) {
    case Element::int16: return core.push(static_cast<const std::int16_t*>(sample));
    case Element::int32: return core.push(static_cast<const std::int32_t*>(sample));
    default: return core.push(static_cast<const float*>(sample));
  }
}

uint32_t sapwood_window_n_features(const sapwood_window* window) { return core_of(window).n_features(); }

size_t sapwood_window_features(const sapwood_window* window, int16_t* out, size_t capacity) {
  const WindowCore& core = core_of(window);
  if (core.n_features() > capacity) return 0;
  core.features(out);
  return core.n_features();
}

sapwood_status sapwood_add_window(sapwood_learner* learner, const sapwood_window* window) {
  return to_c(inside(learner).core.add_window(core_of(window).section()));
}

void sapwood_smoother_init(sapwood_smoother* smoother, uint32_t length) { new (smoother) CSmoother{Smoother(length)}; }

int32_t sapwood_smooth(sapwood_smoother* smoother, int32_t label) {
  return reinterpret_cast<CSmoother*>(smoother)->smoother.smooth(label);
}
