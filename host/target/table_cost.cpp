// Prices the parts of a table predictor. A CPU's prices cover what GCC 12 makes of each part with verify()'s flags, and
// its libgcc's routines; `entry` carries a margin for the luck of register allocation.
#include "host/target/table_cost.hpp"

#include <iterator>

namespace sapwood {
namespace {

/// The keys of `table_prices` in a CPU's description.
constexpr std::pair<Part, const char*> part_names[] = {
    {Part::walk, "walk"},
    {Part::test_byte, "test_byte"},
    {Part::long_skip, "long_skip"},
    {Part::scaled_key, "scaled_key"},
    {Part::key_dictionary, "key_dictionary"},
    {Part::test_dictionary, "test_dictionary"},
    {Part::float_input, "float_input"},
    {Part::negative_keys, "negative_keys"},
    {Part::missing_flag, "missing_flag"},
    {Part::category, "category"},
    {Part::float_category, "float_category"},
    {Part::leaf, "leaf"},
    {Part::leaf_byte, "leaf_byte"},
    {Part::scaled_leaf, "scaled_leaf"},
    {Part::leaf_dictionary, "leaf_dictionary"},
    {Part::tree_loop, "tree_loop"},
    {Part::tree_weight, "tree_weight"},
    {Part::tree_output, "tree_output"},
    {Part::vote, "vote"},
    {Part::leader, "leader"},
    {Part::run_of_votes, "run_of_votes"},
    {Part::row_of_reals, "row_of_reals"},
    {Part::compensation, "compensation"},
    {Part::wide_sum, "wide_sum"},
    {Part::checkpoint, "checkpoint"},
    {Part::class_checkpoint, "class_checkpoint"},
    {Part::entry, "entry"},
    {Part::array, "array"},
    {Part::start_store, "start_store"},
    {Part::start_loop, "start_loop"},
    {Part::best_class, "best_class"},
    {Part::output_loop, "output_loop"},
    {Part::median, "median"},
    {Part::float_add, "float_add"},
    {Part::float_multiply, "float_multiply"},
    {Part::float_divide, "float_divide"},
    {Part::integer_to_float, "integer_to_float"},
    {Part::double_add, "double_add"},
};
static_assert(std::size(part_names) == static_cast<std::size_t>(Part::count));

}  // namespace

TableCost table_cost(const Model& model, const Description& description, Element input, const Cpu& cpu) {
  const TableInventory inventory = table_inventory(model, description, input);
  TableCost cost{inventory.data_bytes, inventory.data_bytes, inventory.n_splits, std::nullopt};
  std::uint64_t instructions = 0;
  for (const auto& [part, name] : part_names) {
    const TableInventory::Use& use = inventory.parts[static_cast<std::size_t>(part)];
    const Price price = cpu.table_prices.at(name);
    cost.flash_bytes += use.copies * price.bytes;
    instructions += use.runs * price.instructions;
  }
  if (cpu.bare_metal) cost.instructions = instructions;
  return cost;
}

}  // namespace sapwood
