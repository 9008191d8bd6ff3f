// The whole job: check that the budget can be met, search, and make the best candidate again from all rows.
#include "host/budget/budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "codegen/generate.hpp"
#include "host/budget/moves.hpp"
#include "host/budget/search.hpp"
#include "host/core/error.hpp"
#include "sapwood/predict.hpp"

namespace sapwood {
namespace budget {
namespace {

struct Least {
  Configuration configuration;
  Size size;
};

[[noreturn]] void refuse(const Problem& problem, const Size& least) {
  const Budget& budget = problem.budget();
  std::string asked;
  std::string needed;
  if (least.flash_bytes > budget.flash_bytes) {
    asked = fmt::format("{} bytes of flash", budget.flash_bytes);
    needed = fmt::format("{} bytes", least.flash_bytes);
  }
  if (budget.max_instructions != 0 && least.instructions > budget.max_instructions) {
    asked += fmt::format("{}{} instructions", asked.empty() ? "" : " and ", budget.max_instructions);
    needed += fmt::format("{}{} instructions", needed.empty() ? "" : " and ", least.instructions);
  }
  if (budget.ram_bytes != 0 && least.window.ram_bytes > budget.ram_bytes) {
    asked += fmt::format("{}{} bytes of RAM", asked.empty() ? "" : " and ", budget.ram_bytes);
    needed += fmt::format("{}{} bytes of RAM", needed.empty() ? "" : " and ", least.window.ram_bytes);
  }
  const bool narrowed = problem.options.kind || problem.options.settings.size() > (problem.is_fixed("seed") ? 1U : 0U);
  throw Error(fmt::format("no model{} fits in {} on {}; the least that would work is {}",
                          narrowed ? " with these options" : "", asked, name_of(budget.cpu), needed));
}

/// Makes each configuration's smallest model, and leaves out the kinds that cannot learn from these rows.
/// Returns the one that is sure to fit, or throws Error.
Configuration find_least(Problem& problem, const Sample& all, std::vector<Configuration>& configurations) {
  std::vector<std::optional<Least>> found(configurations.size());
  problem.run(configurations.size(), 0.01, [&](std::size_t number, unsigned threads) {
    try {
      const Built built = Builder(problem, configurations[number], all, threads).smallest();
      found[number] = {configurations[number], problem.cost_model.confirm(built.model)};
    } catch (const Error& error) {
      if (configurations.size() == 1 || error.code() != ErrorCode::cannot_learn) throw;
    }
  });
  std::erase(found, std::nullopt);
  if (found.empty()) throw Error("no kind of model can be trained on these rows with these options");
  configurations.clear();
  for (const std::optional<Least>& least : found) configurations.push_back(least->configuration);
  const std::uint64_t limit = problem.budget().max_instructions;
  const Least best = **std::ranges::min_element(found, {}, [&](const std::optional<Least>& least) {
    return std::pair(limit != 0 ? std::max(least->size.instructions, limit) : 0, least->size.flash_bytes);
  });
  if (problem.cost_model.load(best.size) > 1) refuse(problem, best.size);
  return best.configuration;
}

/// Compiles a small if-else predictor, to learn what a split takes with this compiler and data.
void measure_compiler(Problem& problem, const Configuration& configuration, const Sample& all, unsigned threads) {
  Builder builder(problem, configuration, all, threads);
  for (unsigned halvings = 0;; ++halvings) {
    const std::optional<Built> built = Variant{Variant::Sizing::plain, halvings}.build(builder);
    if (!built) return;
    if (built->size.splits > 600) continue;
    problem.cost_model.correct(built->size, problem.cost_model.confirm(built->model), 1);
    return;
  }
}

struct Final {
  Built built;
  Fit fit;
};

/// The entry's model from all rows, with a size that is sure. Where sizes are guessed, it learns from each miss.
std::optional<Final> finish(Problem& problem, const Entry& entry, const Sample& all, unsigned threads) {
  std::optional<Final> best;
  for (unsigned attempt = 0; attempt < 6; ++attempt) {
    Builder builder(problem, entry.configuration, all, threads);
    std::optional<Built> built = entry.variant.build(builder);
    if (!built) break;
    const Size guessed = built->size;
    built->size = problem.cost_model.confirm(built->model);
    const bool fits = problem.cost_model.load(built->size) <= 1;
    const bool near = problem.cost_model.load(built->size) >= 0.96 * problem.cost_model.load(guessed);
    problem.cost_model.correct(guessed, built->size, 1.01 + 0.02 * attempt);
    if (fits) best = {*std::move(built), builder.last_fit()};
    if (best && (attempt > 0 || near)) break;
  }
  return best;
}

/// With fewer stages than this, one more changes what a gap between two classes means.
constexpr std::uint32_t few_stages = 5;

/// The entry's model for each fold. With separate validation rows, that is the final model itself.
std::vector<ModelBytes> fold_models(Problem& problem, const Validation& validation, const Entry& entry,
                                    const ModelBytes& final_model) {
  std::vector<ModelBytes> models(validation.folds().size());
  problem.run(models.size(), 1, [&](std::size_t number, unsigned threads) {
    const Sample& training = validation.folds()[number].training;
    if (&training == &validation.all()) {
      models[number] = final_model;
      return;
    }
    Builder builder(problem, entry.configuration, training, threads);
    std::optional<Built> built = entry.variant.build(builder);
    models[number] = built ? std::move(built->model) : builder.smallest().model;
  });
  return models;
}

/// The final model with its probabilities calibrated, by what the folds' models say about their held-out rows.
ModelBytes calibrate(const Validation& validation, FoldModels models, const ModelBytes& final_model) {
  const std::uint32_t stages = n_stages(open_model(final_model));
  return with_calibration(final_model, held_out_rows(validation, models, stages < few_stages ? stages : all_stages));
}

/// Makes the best entry again from all rows, or the next best if that fails. Sets `chosen` to its number.
Final finish_best(Problem& problem, const Scorer& scorer, const std::vector<Entry>& entries, const Sample& all,
                  std::size_t& chosen) {
  std::vector<const Entry*> left;
  left.reserve(entries.size());
  for (const Entry& entry : entries) left.push_back(&entry);
  std::optional<Final> result;
  problem.run(1, problem.data.n_classes > 1 ? 0.95 : 1, [&](std::size_t, unsigned threads) {
    while (!result && !left.empty()) {
      const Entry* best = best_of(left, scorer);
      chosen = static_cast<std::size_t>(best - entries.data());
      result = finish(problem, *best, all, threads);
      std::erase(left, best);
    }
  });
  if (!result) throw Error("no candidate could be scored on the validation rows");
  return *std::move(result);
}

BudgetedFit assemble(const Problem& problem, Final result, BudgetRecord record) {
  Description description = problem.description;
  if (problem.windows != nullptr) keep_read_features(result.built.model, description);
  const Model model = open_model(result.built.model);
  Parameters& parameters = result.built.parameters;
  if (!problem.is_fixed("n_estimators")) parameters.n_estimators = std::max(n_stages(model), 1U);
  record.flash_bytes = result.built.size.flash_bytes;
  record.instructions = result.built.size.instructions;
  if (problem.budget().cpu.bare_metal) record.ram_bytes = result.built.size.window.ram_bytes;
  Provenance provenance{settings_of(parameters, description), {}, std::move(record)};
  provenance.add_trees(parameters.seed, model.n_trees());
  const ModelFile file(model, description, provenance);
  result.fit.model = std::move(result.built.model);
  return {file, std::move(result.fit)};
}

}  // namespace

BudgetedFit solve(Problem& problem) {
  std::vector<Configuration> kinds;
  problem.run(1, 0, [&](std::size_t, unsigned) {
    check_rows(problem);
    kinds = least_configurations(problem);
  });
  const OwnedParameters given = parameters_of(problem, kinds[0], 1);
  const Validation validation(problem, given);
  const Scorer scorer(problem, validation, given);
  const Configuration least = find_least(problem, validation.all(), kinds);
  std::vector<Configuration> starts;
  problem.run(1, 0, [&](std::size_t, unsigned threads) {
    starts = first_configurations(problem, validation, kinds);
    if (problem.budget().layout != Layout::if_else) return;
    measure_compiler(problem, starts[0], validation.all(), threads);
    starts = first_configurations(problem, validation, kinds);  // the room for splits is now known better
  });
  const std::vector<Entry> entries = Search(problem, validation, scorer).run(least, starts);

  BudgetRecord record{problem.budget(), 0, 0, scorer.name(), validation.summary(), {}, 0};
  scorer.set_baseline(record);
  for (const Entry& entry : entries) record.candidates.push_back(entry.candidate);
  Final result = finish_best(problem, scorer, entries, validation.all(), record.chosen);
  if (problem.data.n_classes > 1) {
    ModelBytes& model = result.built.model;
    const std::vector<ModelBytes> models = fold_models(problem, validation, entries[record.chosen], model);
    model = calibrate(validation, models, model);
  }
  return assemble(problem, std::move(result), std::move(record));
}

}  // namespace budget

BudgetedFit fit_to_budget(const Dataset& data, const Description& description, const Budget& budget,
                          const SearchOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  check_search(budget, options);
  if (budget.ram_bytes != 0) throw Error("a limit on RAM is for models that take windows");
  check_input_type(description, budget.input);
  Budget settled = budget;
  if (settled.layout == Layout::automatic) settled.layout = Layout::table;
  budget::Problem problem{data, description, options, budget::CostModel(settled, description)};
  BudgetedFit result = budget::solve(problem);
  result.fit.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace sapwood
