// Names the training microbenchmarks, and reports their rates.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <string>
#include <vector>

#include "sapwood/kernel.hpp"

namespace sapwood::bench {

inline std::vector<Kernel> available_kernels() {
  std::vector<Kernel> kernels;
  std::ranges::copy_if(all_kernels, std::back_inserter(kernels), is_available);
  return kernels;
}

/// Registers `function(state, arguments...)` under a name made of `parts`.
template <class Function, class... Arguments>
benchmark::internal::Benchmark* add(std::initializer_list<const char*> parts, Function function,
                                    Arguments... arguments) {
  std::string name;
  for (const char* part : parts) name += (name.empty() ? "" : "/") + std::string(part);
  return benchmark::RegisterBenchmark(name.c_str(), function, arguments...);
}

/// Reports so many things an iteration as a rate.
inline benchmark::Counter rate_of(double count) { return {count, benchmark::Counter::kIsIterationInvariantRate}; }

}  // namespace sapwood::bench
