// The pinned models, on whichever CPU runs these tests.
#include <memory>
#include <sstream>

#include "pinned/models.hpp"
#include "support/training.hpp"

namespace sapwood::testing {
namespace {

template <std::uint32_t Rows, std::size_t Count>
void check_pins(const pinned::Pin (&pins)[Count], const std::vector<Setup>& setups) {
  const auto tables = std::make_unique<pinned::Tables<Rows>>();
  tables->fill();
  for (std::size_t i = 0; i < Count; ++i) {
    const pinned::Pin& pin = pins[i];
    const Dataset data = tables->view(pin.features, pin.targets, pin.weighted);
    for (const Setup& setup : setups) {
      const Trained trained = try_to_train(data, pin.parameters(data), setup);
      REQUIRE(trained.status.ok());
      REQUIRE(trained.tree().n_splits() > 0);
      const std::uint32_t core = pinned::checksum_of(trained.model().core());
      const std::uint32_t statistics = pinned::checksum_of({trained.statistics.data(), 4 * trained.statistics.size()});
      std::ostringstream found;
      found << Rows << " rows, model " << i << ": 0x" << std::hex << core << ", 0x" << statistics;
      INFO(doctest::String(found.str().c_str()));
      CHECK((core == pin.core_checksum && statistics == pin.statistics_checksum));
    }
  }
}

TEST_CASE("pinned models, with the best kernel" * doctest::test_suite("kernels")) {
  check_pins<pinned::small_rows>(pinned::small_models, {{best_kernel()}});
}

TEST_CASE("pinned models, with every other kernel and in the least workspace") {
  std::vector<Setup> setups{{Kernel::automatic, Strategy::automatic, 0}};
  for (const Kernel kernel : all_kernels) {
    if (is_available(kernel) && kernel != best_kernel()) setups.push_back({kernel});
  }
  check_pins<pinned::small_rows>(pinned::small_models, setups);
}

TEST_CASE("pinned models of a large table") { check_pins<pinned::large_rows>(pinned::large_models, {Setup{}}); }

}  // namespace
}  // namespace sapwood::testing
