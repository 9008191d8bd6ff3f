#include "host/budget/refusal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace sapwood::budget {
namespace {

constexpr unsigned most_tried_budgets = 8;
/// If a model of this many splits can raise no alarm, its size is not the reason.
constexpr std::uint32_t ample_splits = 64;

/// `enough` is the least budget, or else only one that was tried.
std::string refusal_text(const Budget& asked, const Budget& enough, bool is_least, const SearchOptions& options) {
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
  return fmt::format("no model{}{} fits in {} on {}; {} that would work is {}", narrowed ? " with these options" : "",
                     is_least ? "" : " that can raise an alarm", fmt::join(limits, " and "), name_of(asked.cpu),
                     is_least ? "the least" : "a budget", fmt::join(needs, " and "));
}

/// `budget` with a quarter more of the limit that seems to have kept the candidates small.
std::optional<Budget> raised(Budget budget, const std::vector<Candidate>& candidates) {
  if (candidates.empty()) return std::nullopt;
  const Candidate largest = std::ranges::max(candidates, {}, &Candidate::flash_bytes);
  if (largest.splits >= ample_splits) return std::nullopt;
  const bool has_spare_flash = largest.flash_bytes < budget.flash_bytes / 4 * 3;
  if (budget.max_instructions != 0 && has_spare_flash) {
    budget.max_instructions += budget.max_instructions / 4;
  } else {
    budget.flash_bytes += budget.flash_bytes / 4;
  }
  return budget;
}

}  // namespace

BudgetTooSmall::BudgetTooSmall(const Budget& asked, const Budget& enough, const SearchOptions& options)
    : Error(refusal_text(asked, enough, true, options)), asked_budget(asked), enough_budget(enough) {}

NoAlarmPossible::NoAlarmPossible(const Budget& asked, const std::vector<Candidate>& candidates)
    : Error(
          "no model that fits can raise an alarm at so low a rate of false ones; allow a larger budget, or a higher "
          "rate"),
      asked_budget(asked),
      next_budget(raised(asked, candidates)) {}

void refuse_with_tried_budget(const Budget& asked, std::optional<Budget> next, const SearchOptions& options,
                              const std::function<void(const Budget&)>& search) {
  for (unsigned tries = 0; next && tries < most_tried_budgets; ++tries) {
    if (next->flash_bytes > asked.cpu.most_flash_bytes || next->ram_bytes > asked.cpu.most_ram_bytes) break;
    try {
      search(*next);
    } catch (const BudgetTooSmall& again) {
      next = again.enough_budget;
      continue;
    } catch (const NoAlarmPossible& again) {
      next = again.next_budget;
      continue;
    }
    throw Error(refusal_text(asked, *next, false, options));
  }
  throw NoAlarmPossible(asked, {});
}

}  // namespace sapwood::budget
