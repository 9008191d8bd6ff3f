// Prices the parts of a table predictor. The prices cover what GCC 12 makes of each part with verify()'s flags, and
// its libgcc's routines; `entry` carries a margin for the luck of register allocation.
#include "host/target/table_cost.hpp"

#include <iterator>

namespace sapwood {
namespace {

struct Price {
  /// For each copy, and for each run.
  unsigned bytes;
  unsigned instructions;
};

struct PartPrices {
  Part part;
  Price cortex_m0;
  /// Cortex-M4, M7 and M55.
  Price thumb2;
  /// x86-64 and Cortex-A, where -O2 aligns and duplicates code.
  unsigned other_bytes;
};

constexpr PartPrices prices[] = {
    {Part::walk, {56, 19}, {52, 15}, 90},
    {Part::test_byte, {6, 3}, {4, 1}, 8},
    {Part::long_skip, {10, 2}, {7, 1}, 12},
    {Part::scaled_key, {10, 3}, {8, 2}, 12},
    {Part::key_dictionary, {6, 4}, {6, 2}, 12},
    {Part::test_dictionary, {16, 4}, {12, 3}, 24},
    {Part::float_input, {28, 8}, {20, 5}, 32},
    {Part::negative_keys, {12, 5}, {8, 3}, 16},
    {Part::missing_flag, {14, 6}, {16, 5}, 24},
    {Part::category, {60, 24}, {60, 18}, 96},
    {Part::float_category, {108, 42}, {100, 32}, 160},
    {Part::leaf, {4, 6}, {4, 4}, 8},
    {Part::leaf_byte, {7, 2}, {5, 2}, 8},
    {Part::scaled_leaf, {10, 4}, {8, 2}, 12},
    {Part::leaf_dictionary, {6, 4}, {6, 2}, 12},
    {Part::tree_loop, {20, 10}, {18, 7}, 48},
    {Part::tree_weight, {6, 5}, {6, 3}, 12},
    {Part::tree_output, {16, 7}, {12, 4}, 24},
    {Part::vote, {18, 9}, {18, 7}, 32},
    {Part::leader, {20, 7}, {18, 4}, 32},
    {Part::run_of_votes, {40, 15}, {36, 11}, 64},
    {Part::row_of_reals, {96, 14}, {72, 8}, 160},
    {Part::compensation, {72, 24}, {40, 8}, 64},
    {Part::wide_sum, {40, 12}, {32, 8}, 48},
    {Part::checkpoint, {44, 8}, {40, 6}, 80},
    {Part::class_checkpoint, {84, 30}, {76, 22}, 160},
    {Part::entry, {68, 24}, {64, 16}, 160},
    {Part::array, {8, 2}, {8, 2}, 40},
    {Part::start_store, {4, 2}, {3, 1}, 12},
    {Part::start_loop, {20, 8}, {18, 6}, 40},
    {Part::best_class, {28, 10}, {28, 9}, 64},
    {Part::output_loop, {24, 12}, {24, 8}, 160},
    {Part::median, {64, 14}, {60, 11}, 160},
    {Part::float_add, {800, 110}, {4, 2}, 16},
    {Part::float_multiply, {620, 190}, {12, 3}, 24},
    {Part::float_divide, {700, 560}, {20, 5}, 32},
    {Part::integer_to_float, {220, 60}, {16, 4}, 24},
    {Part::double_add, {1900, 260}, {880, 110}, 32},
};
static_assert(std::size(prices) == static_cast<std::size_t>(Part::count));

Price price_of(const PartPrices& part, Cpu cpu) {
  if (!is_cortex_m(cpu)) return {part.other_bytes, 0};
  if (cpu == Cpu::cortex_m0) return part.cortex_m0;
  const bool has_double_unit = cpu != Cpu::cortex_m4;
  return part.part == Part::double_add && has_double_unit ? Price{24, 6} : part.thumb2;
}

}  // namespace

TableCost table_cost(const Model& model, const Description& description, Element input, Cpu cpu) {
  const TableInventory inventory = table_inventory(model, description, input);
  TableCost cost{inventory.data_bytes, inventory.data_bytes, inventory.n_splits, std::nullopt};
  std::uint64_t instructions = 0;
  for (const PartPrices& part : prices) {
    const TableInventory::Use& use = inventory.parts[static_cast<std::size_t>(part.part)];
    const Price price = price_of(part, cpu);
    cost.flash_bytes += use.copies * price.bytes;
    instructions += use.runs * price.instructions;
  }
  if (is_cortex_m(cpu)) cost.instructions = instructions;
  return cost;
}

}  // namespace sapwood
