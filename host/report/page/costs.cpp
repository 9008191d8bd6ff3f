// What the generated predictor takes on a microcontroller, found without a compiler.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "codegen/layouts/table/table_cost.hpp"
#include "codegen/passes/passes.hpp"
#include "host/report/page/sections.hpp"

namespace sapwood::report {
namespace {

/// Pricing a larger model takes long, and it fits no microcontroller.
constexpr std::size_t most_bytes_priced = 8 << 20;

// Both are from `verify` on the tables of trees, forests and boosted models, for Cortex-M, RV32IMC and AVR.
/// The stack besides the sums was 12 to 58 bytes. In the if-else layout it was 84 to 372, which no constant fits.
constexpr std::size_t frame_bytes = 60;
/// An instruction took 1.3 to 1.6 cycles, or 1.0 on the M7, which starts any two at once.
double cycles_per_instruction(const Cpu& cpu) {
  return cpu.timings && cpu.timings->pairs == Timings::Pairs::any ? 1 : 1.5;
}

/// A predictor of rows keeps nothing between calls, so all its RAM is stack.
std::size_t estimated_stack(const Model& model, Element input) {
  const codegen::Lowered lowered = codegen::lower(model, input);
  return frame_bytes + (lowered.is_one_label_tree() ? 0 : std::size_t{lowered.n_sums()} * lowered.sum_bytes());
}

/// Like 6,500: more digits would claim too much.
double two_digits(double value) {
  const double unit = std::pow(10, std::max(std::floor(std::log10(value)) - 1, 0.0));
  return std::ceil(value / unit) * unit;
}

/// A `budget` of 0 bytes is none. So are 0 `instructions` or `ram_bytes`.
View cost_within(const Model& model, const Budget& budget, std::size_t flash_bytes, std::uint64_t instructions,
                 std::size_t ram_bytes) {
  const bool budgeted = budget.flash_bytes != 0;
  const auto flash = static_cast<double>(flash_bytes);
  const double used = flash / std::max(static_cast<double>(budget.flash_bytes), 1.0);
  const auto steps = static_cast<double>(instructions);
  // Only the table on a microcontroller has a bound on its instructions, and only its stack was measured.
  const bool estimates_stack = instructions != 0 && format::window_in(model) == nullptr;
  return {
      {"flash", bytes(flash_bytes)},
      {"bytes", budgeted ? number(flash) + " of " + counted(budget.flash_bytes, "byte") : counted(flash_bytes, "byte")},
      {"budget_used", only_if(budgeted, fmt::format("{:.1f}", 100 * used))},
      {"ram", only_if(ram_bytes != 0, bytes(ram_bytes))},
      {"ram_allowed", only_if(budget.ram_bytes != 0, counted(budget.ram_bytes, "byte"))},
      {"stack", estimates_stack ? Value(bytes(estimated_stack(model, budget.input))) : false},
      {"with_confidence", budget.confidence},
      {"cpu", name_of(budget.cpu)},
      {"input", name_of(budget.input)},
      {"layout", name_of(budget.layout)},
      {"instructions", only_if(instructions != 0, number(steps))},
      {"cycles", number(two_digits(std::max(steps, 1.0) * cycles_per_instruction(budget.cpu)))},
      {"allowed", only_if(budget.max_instructions != 0, number(static_cast<double>(budget.max_instructions)))}};
}

}  // namespace

Value cost_tiles(const ModelFile& file) {
  const Model& model = file.model();
  if (const auto& record = file.provenance().budget) {
    return cost_within(model, record->budget, record->flash_bytes, record->instructions, record->ram_bytes);
  }
  if (model.core().size > most_bytes_priced) return false;
  const Budget usual{.layout = Layout::table};
  const TableCost cost = table_cost(model, file.description(), usual.input, usual.cpu);
  return cost_within(model, usual, cost.flash_bytes, cost.instructions.value_or(0), cost.window.ram_bytes);
}

}  // namespace sapwood::report
