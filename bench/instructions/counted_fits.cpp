// The fits whose instructions scripts/check_speed counts. With no argument it lists their names; with one, it runs
// that.
#include <cstdio>
#include <string_view>

#include "../workload.hpp"

namespace sapwood::bench {
namespace {

struct CountedFit {
  const char* name;
  Kind kind;
  Objective objective;
  Variant variant = Variant::plain;
  Cap cap = Cap::none;
  void (*adjust)(Parameters&) = [](Parameters&) {};
};

void with_larger_leaves(Parameters& p) { p.min_samples_leaf = Amount::count(5); }

void with_bins(Parameters& p) {
  p.max_bins = 255;
  p.max_leaf_nodes = 31;
  p.max_depth = 30;
  p.min_samples_leaf = Amount::count(20);
}

constexpr CountedFit counted_fits[] = {
    {"forest/classes", Kind::forest, eight_classes},
    {"forest/classes/few_values", Kind::forest, eight_classes, Variant::few_values},
    {"forest/classes/binary", Kind::forest, two_classes, Variant::binary},
    {"forest/classes/entropy", Kind::forest, two_class_entropy, Variant::few_values},
    {"forest/classes/missing", Kind::forest, eight_classes, Variant::missing},
    {"forest/classes/weights", Kind::forest, eight_classes, Variant::weights},
    {"forest/classes/small", Kind::forest, eight_classes, Variant::few_values, Cap::small},
    {"forest/classes/table", Kind::forest, eight_classes, Variant::few_values, Cap::table},
    {"forest/values", Kind::forest, squared_error},
    {"forest/values/few_values", Kind::forest, squared_error, Variant::few_values},
    {"forest/values/poisson", Kind::forest, poisson},
    {"forest/values/categories", Kind::forest, squared_error, Variant::categories},
    {"forest/values/larger_leaves", Kind::forest, squared_error, Variant::plain, Cap::none, with_larger_leaves},
    {"forest/values/small", Kind::forest, squared_error, Variant::plain, Cap::small},
    {"forest/values/table", Kind::forest, squared_error, Variant::plain, Cap::table},
    {"extra_trees/classes", Kind::extra_trees, eight_classes},
    {"extra_trees/values", Kind::extra_trees, squared_error},
    {"extra_trees/values/small", Kind::extra_trees, squared_error, Variant::plain, Cap::small},
    {"boost/values", Kind::boost, squared_error},
    {"boost/values/binned", Kind::boost, squared_error, Variant::plain, Cap::none, with_bins},
    {"boost/classes/binned", Kind::boost, two_classes, Variant::plain, Cap::none, with_bins},
};

}  // namespace

/// Callgrind counts only within the function of this name.
extern "C" [[gnu::noinline]] Code counted_part(Training& training) { return training.run(Kernel::avx2).code; }

}  // namespace sapwood::bench

int main(int argc, char** argv) {
  using namespace sapwood;
  using namespace sapwood::bench;
  for (const CountedFit& fit : counted_fits) {
    if (argc == 1) std::puts(fit.name);
    if (argc == 1 || std::string_view(argv[1]) != fit.name) continue;
    const Workload work(8000, fit.objective.classes, fit.variant);
    Parameters parameters = fit.objective.parameters(fit.kind);
    parameters.n_estimators = fit.kind == Kind::boost ? 20 : (fit.objective.classes != 0 ? 5 : 2);
    fit.adjust(parameters);
    Training training(work, parameters, within(fit.cap, work));
    const Code code = counted_part(training);
    std::puts(describe(code));
    return code == Code::ok ? 0 : 1;
  }
  return argc == 1 ? 0 : 2;
}
