// A soil sensor on a micro:bit, with 16 KiB of RAM. It boots three times: to learn from labelled readings, to follow
// a drift in them, and to hand its model over. All that it knows across a reset is the model in its flash.
#include "board.h"
#include "nrf51.hpp"
#include "sapwood/learner.hpp"
#include "satellite.h"

namespace {

constexpr std::uint32_t bands = 4;
constexpr std::uint32_t trees = 10;
constexpr std::uint8_t drift = 12;

sapwood::RingStore<std::uint8_t, 600, bands, SATELLITE_SOILS> store;

constexpr sapwood::Plan plan = [] {
  sapwood::Parameters forest = sapwood::defaults(sapwood::Kind::forest);
  forest.n_estimators = trees;
  forest.max_depth = 5;
  forest.voting = sapwood::Voting::hard;
  return sapwood::device_plan(decltype(store)::shape, forest);
}();

sapwood::Learner<plan> learner;

/// What the sensor reads of an image's central pixel, once it has drifted by `offset`.
struct Reading {
  Reading(const std::uint8_t* image, std::uint8_t offset) {
    for (std::uint32_t band = 0; band < bands; ++band)
      values[band] = static_cast<std::uint8_t>(image[16 + band] + offset);
  }
  std::uint8_t values[bands];
};

void report(const char* before, std::uint32_t number, const char* after) {
  board_print(before);
  board_print_number(number);
  board_print(after);
}

void require(sapwood::Status status) {
  if (status.ok()) return;
  board_print(sapwood::describe(status.code));
  board_exit(1);
}

void collect(std::uint8_t offset) {
  for (std::uint32_t i = 0; i < SATELLITE_ROWS; ++i) {
    const std::uint32_t row = i * 617 % SATELLITE_ROWS;  // since the file is ordered
    require(store.add(Reading(satellite_bands[row], offset).values, satellite_soils[row]));
  }
}

void finish_training() {
  sapwood::Status status;
  std::uint32_t steps = 0;
  do {
    status = learner.step();
    ++steps;  // a main loop would feed its watchdog here
  } while (status.running());
  require(status);
  report("  trained on ", store.size(), " readings");
  report(" in ", steps, " steps\n");
}

/// Returns the percentage of the test readings that the model gets right.
std::uint32_t score(const char* which, std::uint8_t offset) {
  std::uint32_t right = 0;
  for (std::uint32_t row = 0; row < SATELLITE_TEST_ROWS; ++row) {
    const Reading reading(satellite_test_bands[row], offset);
    if (learner.classify(reading.values) == satellite_test_soils[row]) ++right;
  }
  const std::uint32_t percent = 100 * right / SATELLITE_TEST_ROWS;
  report(which, percent, "% right\n");
  return percent;
}

// Two slots take turns, so that losing power in mid-write leaves the model before it.
constexpr std::size_t slot_bytes = 8 * nrf51::page_bytes;
static_assert(plan.max_model_bytes <= slot_bytes);

std::uintptr_t slot_address(int slot) { return nrf51::flash_end - (slot == 0 ? 2 : 1) * slot_bytes; }

/// Opens the intact model with the newest trees, and returns its slot; -1 if there is none.
int open_newest() {
  int newest = -1;
  for (int slot = 0; slot < 2; ++slot) {
    sapwood::Model saved;
    if (!saved.open({reinterpret_cast<const void*>(slot_address(slot)), slot_bytes}).ok()) continue;
    if (learner.has_model() && next_tree_number(saved) <= next_tree_number(learner.model())) continue;
    if (learner.open(saved.bytes()).ok()) newest = slot;
  }
  return newest;
}

[[noreturn]] void save_and_reset(int slot) {
  nrf51::write_flash(slot_address(slot), learner.bytes());
  report("  saved ", learner.bytes().size, " bytes to flash, and resetting\n");
  nrf51::reset();
}

}  // namespace

int main() {
  const int slot = open_newest();
  if (slot < 0) {
    board_print("boot: there is no model in flash\n");
    collect(0);
    require(learner.start(store));
    finish_training();
    save_and_reset(0);
  }

  report("boot: using the model in slot ", static_cast<std::uint32_t>(slot), "\n");
  if (next_tree_number(learner.model()) == trees) {
    score("  test readings: ", 0);
    score("  after the sensor drifts: ", drift);
    collect(drift);
    require(learner.start_refresh(store, 7));
    finish_training();
    save_and_reset(1 - slot);
  }

  if (score("  drifted readings, with 7 of 10 trees replaced: ", drift) < 75) return 1;
  const sapwood::ConstBytes model = learner.bytes();
  const int file = board_create("soil.sapwood");
  if (file < 0 || board_write(file, model.data, model.size) != model.size) return 1;
  board_close(file);
  board_print("  wrote soil.sapwood\n");
  return 0;
}
