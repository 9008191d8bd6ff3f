#include "sapwood/learner.hpp"

static sapwood::BalancedStore<std::uint8_t, 600, 36, 6> store;  // 600 readings of 36 bytes, in 6 classes
constexpr sapwood::Plan plan = [] {
  sapwood::Parameters forest = sapwood::defaults(sapwood::Kind::forest);
  forest.n_estimators = 10;
  forest.max_depth = 6;
  return sapwood::device_plan(decltype(store)::shape, forest);
}();
static sapwood::Learner<plan> learner;  // the workspace and the model, sized at compile time

bool collect(const std::uint8_t* reading, int label) { return store.add(reading, label).ok(); }
bool learn() { return learner.train(store).ok(); }  // or start(store), then step() from the main loop
std::int32_t classify(const std::uint8_t* reading) { return learner.classify(reading); }
