// The whole job: check that the budget can be met, search, and make the best candidate again from all rows.
#include "host/budget/budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "codegen/generate.hpp"
#include "host/budget/anomalies.hpp"
#include "host/budget/moves.hpp"
#include "host/budget/refusal.hpp"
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
  Budget enough = problem.budget();
  enough.flash_bytes = std::max(enough.flash_bytes, least.flash_bytes);
  if (enough.max_instructions != 0) enough.max_instructions = std::max(enough.max_instructions, least.instructions);
  if (enough.ram_bytes != 0) enough.ram_bytes = std::max<std::size_t>(enough.ram_bytes, least.window.ram_bytes);
  throw BudgetTooSmall(problem.budget(), enough, problem.options);
}

/// Makes each configuration's smallest model, and leaves out the kinds that cannot learn from these rows.
/// Returns the one that is sure to fit, or throws Error.
Configuration find_least(Problem& problem, const Sample& all, std::vector<Configuration>& configurations) {
  std::vector<std::optional<Least>> found(configurations.size());
  problem.run(configurations.size(), 0.01, [&](std::size_t number, unsigned threads) {
    try {
      const Built built = Builder(problem, configurations[number], all, threads).smallest();
      found[number] = {configurations[number], problem.cost_model.confirm(problem.shipped(built.model))};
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

/// Gives an anomaly model a guard, which may take half of what the smallest model leaves, and raise a quarter of the
/// false alarms. Returns a note if it gets none.
std::optional<std::string> plan_guard(Problem& problem, const Validation& validation, const Configuration& least) {
  const ModelBytes smallest = Builder(problem, least, validation.all(), 1).smallest().model;
  const auto load = [&] { return problem.cost_model.load(problem.cost_model.confirm(problem.shipped(smallest))); };
  const double unguarded = load();
  problem.guard = RangeGuard::narrowest(validation, problem.description, problem.budget().input,
                                        problem.options.alarms.value().rate / 4);
  if (problem.guard && load() <= (1 + unguarded) / 2) return std::nullopt;
  const char* cause = problem.guard ? "the budget has no room to check each feature's range"
                                    : "normal readings stray too far for each feature's range to be checked";
  problem.guard.reset();
  return fmt::format("{}, so a reading far out of range may raise no alarm", cause);
}

/// Compiles a small if-else predictor, to learn what a split takes with this compiler and data.
void measure_compiler(Problem& problem, const Configuration& configuration, const Sample& all, unsigned threads) {
  Builder builder(problem, configuration, all, threads);
  for (unsigned halvings = 0;; ++halvings) {
    const std::optional<Built> built = Variant{Variant::Sizing::plain, halvings}.build(builder);
    if (!built) return;
    if (built->size.splits > 600) continue;
    problem.cost_model.correct(built->size, problem.cost_model.confirm(problem.shipped(built->model)), 1);
    return;
  }
}

struct Final {
  Built built;
  Fit fit;
  std::optional<AlarmRecord> alarms{};
};

/// The entry's model from all rows, with a size that is sure. Where sizes are guessed, it learns from each miss.
std::optional<Final> finish(Problem& problem, const Entry& entry, const Sample& all, unsigned threads) {
  std::optional<Final> best;
  for (unsigned attempt = 0; attempt < 6; ++attempt) {
    Builder builder(problem, entry.configuration, all, threads);
    std::optional<Built> built = entry.variant.build(builder);
    if (!built) break;
    const Size guessed = built->size;
    built->size = problem.cost_model.confirm(problem.shipped(built->model));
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
    if (!entry.models.empty()) {
      models[number] = entry.models[number];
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
  if (stages >= few_stages) return with_calibration(final_model, held_out_rows(validation, models));
  // A few trees are also sure of other classes than the folds' trees are, which only their own rows can show.
  const bool has_folds = &validation.folds()[0].training != &validation.all();
  return with_calibration(
      final_model, held_out_rows(validation, models, stages),
      has_folds ? predict_held_out(open_model(final_model), validation.all(), all_stages) : std::vector<HeldOutRow>());
}

/// Gives the final model its threshold, and the size that it then has. False if no threshold keeps to the rate.
bool set_threshold(const Problem& problem, const Validation& validation, FoldModels models, Final& result) {
  ThresholdFinder finder(problem.normal(), problem.options.alarms.value().rate, problem.options.threads);
  for (std::size_t number = 0; number < models.size(); ++number) {
    const Validation::Fold& fold = validation.folds()[number];
    ModelBytes model = models[number];
    if (problem.guard) {
      const RangeGuard own(fold.training, problem.description, problem.budget().input, problem.guard->margin());
      model = own.add_to(open_model(model));
    }
    if (&fold.training == &validation.all()) {
      finder.add_held_out(open_model(model), fold.held_out.data());
    } else {
      finder.add_fold(open_model(model), fold.training.data(), fold.held_out.data());
    }
  }
  if (problem.guard) result.built.model = problem.guard->add_to(open_model(result.built.model));
  auto found = std::move(finder).find(open_model(result.built.model), validation.all().data());
  if (!found) return false;
  result.built.model = std::move(found->model);
  result.built.size = problem.cost_model.confirm(problem.shipped(result.built.model));
  result.alarms = found->record;
  return true;
}

/// The entry's model from all rows, with any calibration and threshold. Absent if that fails.
std::optional<Final> complete(Problem& problem, const Validation& validation, const Entry& entry) {
  const CostModel asked = problem.cost_model;
  for (;;) {
    std::optional<Final> result;
    problem.run(1, problem.data.n_classes > 1 ? 0.95 : 1,
                [&](std::size_t, unsigned threads) { result = finish(problem, entry, validation.all(), threads); });
    if (!result || problem.data.n_classes < 2) return result;
    const std::vector<ModelBytes> models = fold_models(problem, validation, entry, result->built.model);
    result->built.model = calibrate(validation, models, result->built.model);
    if (!problem.options.alarms) return result;
    const Size searched = result->built.size;
    if (!set_threshold(problem, validation, models, *result)) return std::nullopt;
    if (asked.load(result->built.size) <= 1) return result;
    problem.cost_model.set_aside(searched, result->built.size);
  }
}

/// Completes the best entry, or the next best if that fails. Sets `record.chosen` to its number.
Final complete_best(Problem& problem, const Validation& validation, const Scorer& scorer,
                    const std::vector<Entry>& entries, BudgetRecord& record) {
  std::vector<const Entry*> left;
  left.reserve(entries.size());
  for (const Entry& entry : entries) left.push_back(&entry);
  const Budget asked = problem.budget();
  while (!left.empty()) {
    // A threshold needs finely graded scores, which even a slightly lower log loss stands for.
    const Entry* best = problem.options.alarms ? best_of(left, scorer) : winner_of(left, scorer);
    record.chosen = static_cast<std::size_t>(best - entries.data());
    std::optional<Final> result = complete(problem, validation, *best);
    problem.cost_model.restore(asked);
    if (result) return *std::move(result);
    std::erase(left, best);
  }
  if (problem.options.alarms) throw NoAlarmPossible(asked, record.candidates);
  throw Error("no candidate could be scored on the validation rows");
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
  Provenance provenance{settings_of(parameters, description), {}, std::move(record), result.alarms};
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
  std::optional<std::string> note;
  problem.run(1, 0, [&](std::size_t, unsigned threads) {
    if (problem.makes_isolation) note = plan_guard(problem, validation, least);
    starts = first_configurations(problem, validation, kinds);
    if (problem.budget().layout != Layout::if_else) return;
    measure_compiler(problem, starts[0], validation.all(), threads);
    starts = first_configurations(problem, validation, kinds);  // the room for splits is now known better
  });
  const std::vector<Entry> entries = Search(problem, validation, scorer).run(least, starts);

  BudgetRecord record{problem.budget(), 0, 0, scorer.name(), validation.summary(), {}, 0};
  scorer.set_baseline(record);
  for (const Entry& entry : entries) record.candidates.push_back(entry.candidate);
  Final result = complete_best(problem, validation, scorer, entries, record);
  BudgetedFit fitted = assemble(problem, std::move(result), std::move(record));
  if (note) fitted.notes.push_back(*note);
  return fitted;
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
  BudgetedFit result = options.kind == Kind::isolation ? budget::solve_anomalies(data, description, settled, options)
                                                       : budget::solve(problem);
  result.fit.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace sapwood
