// Quickselect on weights.
#include "base/quantile.hpp"

#include "sapwood/base/random.hpp"

namespace sapwood::detail {
namespace {

/// Moves the rows that `belongs` accepts to the front of [begin, end), and returns where they end.
template <class Belongs>
u32 bring_forward(const WeightedValues& of, u32 begin, u32 end, double& weight, Belongs belongs) {
  u32 middle = begin;
  for (u32 i = begin; i < end; ++i) {
    const bool taken = belongs(of.values[of.rows[i]]);
    exchange(of.rows[i], of.rows[middle]);
    middle += taken ? 1 : 0;
  }
  if (of.weights == nullptr) weight += middle - begin;
  for (u32 i = begin; of.weights != nullptr && i < middle; ++i) weight += of.weight(i);
  return middle;
}

double select(const WeightedValues& of, double target) {
  Random random(of.count);
  double before = 0;
  for (u32 begin = 0, end = of.count;;) {
    const double pivot = of.values[of.rows[begin + random.below(end - begin)]];
    double running = before;
    const u32 below = bring_forward(of, begin, end, running, [=](double x) { return x < pivot; });
    if (below > begin && running >= target) {
      end = below;
      continue;
    }
    begin = bring_forward(of, below, end, running, [=](double x) { return x == pivot; });
    if (running >= target || begin == end) return pivot;
    before = running;
  }
}

}  // namespace

double weighted_quantile(const WeightedValues& of, double part) {
  double total = of.weights == nullptr ? of.count : 0;
  for (u32 i = 0; of.weights != nullptr && i < of.count; ++i) total += of.weight(i);
  return select(of, part * total);
}

double interpolated_quantile(const WeightedValues& of, double part) {
  const WeightedValues plain{of.values, nullptr, of.rows, of.count};
  const double place = part * (of.count - 1);
  const auto before = static_cast<u32>(place);
  const double low = select(plain, before + 1);
  return low + (select(plain, minimum(before + 2, of.count)) - low) * (place - before);
}

}  // namespace sapwood::detail
