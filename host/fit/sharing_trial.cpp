#include "host/fit/sharing_trial.hpp"

#include <algorithm>

namespace sapwood {
namespace {

// The first stage after a change moves data between the caches, so each way needs more than one.
constexpr std::uint32_t shared_stages = 4;
constexpr std::uint32_t trial_stages = shared_stages + 2;
constexpr std::uint32_t round_stages = 128;

}  // namespace

bool SharingTrial::shares() const { return stage_ < trial_stages ? stage_ < shared_stages : shared_ < alone_; }

void SharingTrial::add_stage(Duration time) {
  if (stage_ < trial_stages) {
    Duration& least = shares() ? shared_ : alone_;
    least = std::min(least, time);
  }
  if (++stage_ == round_stages) *this = {};
}

}  // namespace sapwood
