#include "host/budget/refusal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sapwood::budget {
namespace {

constexpr unsigned most_tried_budgets = 8;

std::string refusal_text(const Budget& asked, const Budget& enough, const SearchOptions& options) {
  std::vector<std::string> limits;
  std::vector<std::string> needs;
  const auto add = [&](std::uint64_t limit, std::uint64_t need, const char* limit_unit, const char* need_unit) {
    if (need == limit) return;
    limits.push_back(fmt::format("{} {}", limit, limit_unit));
    needs.push_back(fmt::format("{} {}", need, need_unit));
  };
  add(asked.flash_bytes, enough.flash_bytes, "bytes of flash", "bytes");
  add(asked.max_instructions, enough.max_instructions, "instructions", "instructions");
  add(asked.ram_bytes, enough.ram_bytes, "bytes of RAM", "bytes of RAM");
  const bool narrowed = options.kind || options.settings.size() > options.settings.count("seed");
  return fmt::format("no model{} fits in {} on {}; the least that would work is {}",
                     narrowed ? " with these options" : "", fmt::join(limits, " and "), name_of(asked.cpu),
                     fmt::join(needs, " and "));
}

}  // namespace

BudgetTooSmall::BudgetTooSmall(const Budget& asked, const Budget& enough, const SearchOptions& options)
    : Error(refusal_text(asked, enough, options)), asked_budget(asked), enough_budget(enough) {}

NoAlarmPossible::NoAlarmPossible()
    : Error(
          "no model that fits can raise an alarm at so low a rate of false ones; allow a larger budget, or a higher "
          "rate") {}

void refuse_with_tried_budget(const BudgetTooSmall& refusal, const SearchOptions& options,
                              const std::function<void(const Budget&)>& search) {
  const Budget& asked = refusal.asked_budget;
  Budget budget = refusal.enough_budget;
  unsigned step = 16;
  for (unsigned tries = 0; tries < most_tried_budgets; ++tries) {
    if (budget.flash_bytes > budget.cpu.most_flash_bytes || budget.ram_bytes > budget.cpu.most_ram_bytes) break;
    try {
      search(budget);
    } catch (const BudgetTooSmall& again) {
      budget = again.enough_budget;
      continue;
    } catch (const NoAlarmPossible&) {
      const bool lacks_instructions = budget.max_instructions != asked.max_instructions;
      if (lacks_instructions) budget.max_instructions += step;
      if (!lacks_instructions || budget.flash_bytes != asked.flash_bytes) budget.flash_bytes += step;
      step *= 2;
      continue;
    }
    throw Error(refusal_text(asked, budget, options));
  }
  throw NoAlarmPossible();
}

}  // namespace sapwood::budget
