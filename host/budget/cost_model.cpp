#include "host/budget/cost_model.hpp"

#include <algorithm>

#include "codegen/generate.hpp"
#include "codegen/layouts/choice/choice.hpp"
#include "codegen/layouts/table/table_cost.hpp"
#include "host/core/error.hpp"
#include "host/target/verify.hpp"

namespace sapwood::budget {

CostModel::CostModel(const Budget& budget, const Description& description)
    : budget_(budget), description_(description) {
  if (budget.confidence && description.classes.empty()) throw Error("only a classifier has a confidence to budget for");
}

double CostModel::if_else_split_bytes() const { return codegen::if_else_split_bytes(budget_.cpu, budget_.input); }

Size CostModel::estimate(const ModelBytes& model) const {
  const TableCost cost = table_cost(open_model(model), description_, budget_.input, budget_.cpu, budget_.confidence);
  if (budget_.layout == Layout::table)
    return {cost.flash_bytes, cost.instructions.value_or(0), cost.n_splits, cost.window};
  const double bytes = static_cast<double>(cost.flash_bytes - cost.window.flash_bytes - cost.data_bytes) / 2 +
                       if_else_split_bytes() * static_cast<double>(cost.n_splits);
  return {static_cast<std::size_t>(correction_ * bytes) + 1 + cost.window.flash_bytes, 0, cost.n_splits, cost.window};
}

Size CostModel::confirm(const ModelBytes& model) const {
  Size size = estimate(model);
  if (budget_.layout == Layout::table) return size;
  GenerateOptions options{"model", budget_.layout, budget_.input, CompiledCode::header_name};
  options.measures_confidence = budget_.confidence;
  const GeneratedCode code = generate(open_model(model), description_, options);
  const CompiledCode compiled(budget_.cpu, code.header, code.source);
  size.flash_bytes = compiled.footprint_of(budgeted_functions(open_model(model), options)).flash_bytes;
  if (budget_.confidence && open_model(model).calibration() == nullptr) {
    // The calibration that the model is yet to get.
    const auto& prices = budget_.cpu.table_prices;
    const format::Header header = open_model(model).header();
    const std::size_t scales = gets_class_scales(header) ? header.n_outputs : most_class_scales;
    size.flash_bytes += prices.at("class_percent").bytes + prices.at("array").bytes + 2 * scales;
  }
  // A window's own figure is a bound, and may be more than the whole.
  size.flash_bytes = std::max(size.flash_bytes, size.window.flash_bytes + 1);
  return size;
}

void CostModel::correct(const Size& guessed, const Size& confirmed, double margin) {
  correction_ *= margin * static_cast<double>(confirmed.flash_bytes - confirmed.window.flash_bytes) /
                 static_cast<double>(guessed.flash_bytes - guessed.window.flash_bytes);
}

void CostModel::set_aside(const Size& searched, const Size& final_size) {
  const auto lower = [](auto& limit, auto before, auto after) {
    // 0 would be no limit.
    if (limit != 0 && after > before) limit -= std::min(after - before, limit - 1);
  };
  lower(budget_.flash_bytes, searched.flash_bytes, final_size.flash_bytes);
  lower(budget_.max_instructions, searched.instructions, final_size.instructions);
  lower(budget_.ram_bytes, searched.window.ram_bytes, final_size.window.ram_bytes);
}

double CostModel::load(const Size& size, double flash_scale) const {
  const auto part = [](std::uint64_t taken, std::uint64_t limit, std::uint64_t window) {
    return static_cast<double>(taken - window) / (limit > window ? static_cast<double>(limit - window) : 1e-3);
  };
  double load = part(size.flash_bytes, budget_.flash_bytes, size.window.flash_bytes) / flash_scale;
  if (budget_.max_instructions != 0) {
    load = std::max(load, part(size.instructions, budget_.max_instructions, size.window.instructions));
  }
  // Fewer trees save little RAM, but they do read fewer features.
  return budget_.ram_bytes != 0 && size.window.ram_bytes > budget_.ram_bytes ? std::max(load, 2.0) : load;
}

double CostModel::room(unsigned test_bits, unsigned leaf_bits) const {
  const auto bytes = [&](unsigned payload_bits) { return (test_bits + 2 + payload_bits + 7) / 8; };
  // About a third of all splits have no leaf, a third have one, and a third have two.
  const double table = (bytes(4) + bytes(leaf_bits) + bytes(2 * leaf_bits)) / 3.0;
  return static_cast<double>(budget_.flash_bytes) /
         (budget_.layout == Layout::table ? table : correction_ * if_else_split_bytes());
}

}  // namespace sapwood::budget
