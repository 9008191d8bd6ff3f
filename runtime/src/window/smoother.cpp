#include "sapwood/window/smoother.hpp"

#define WINDOW_INLINE static inline __attribute__((always_inline))
#include "window/smoothing.h"

namespace sapwood {

std::int32_t Smoother::smooth(std::int32_t label) { return window_commonest(recent_, &count_, length_, label); }

}  // namespace sapwood
