#include "host/budget/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/budget/moves.hpp"
#include "host/core/error.hpp"

namespace sapwood::budget {
namespace {

using Sizing = Variant::Sizing;

/// Once each kind has had its turn, no configuration is tried that would pass either limit.
/// Windows get more work, since their search has features to weigh as well, and always several folds. So do many
/// classes, with which each configuration takes longer.
/// Made-up anomalies get less, since small gains on them say nothing of real ones.
double most_work(const Problem& problem) {
  if (problem.makes_isolation) return 2e9;
  return problem.windows != nullptr || problem.data.n_classes > many_classes ? 16e9 : 8e9;
}
constexpr double most_configurations = 36;
/// Log losses that differ by less than this part do so by chance.
constexpr double log_loss_noise = 0.02;
/// The configurations that are scored together. It is fixed, so that the path of the search does not depend on the
/// threads.
constexpr std::size_t batch_size = 4;

/// Pruning comes first, since its larger run of the trainer serves the others too. The halvings stop boosting early
/// where the budget is more than the data can use, and show what a smaller budget would cost.
const std::vector<Variant>& all_variants() {
  static const std::vector<Variant> variants = {{Sizing::pruned},   {Sizing::plain},    {Sizing::plain, 1},
                                                {Sizing::plain, 2}, {Sizing::plain, 3}, {Sizing::plain, 5}};
  return variants;
}

/// What one configuration gives on one fold: a model for each variant, or none.
struct FoldResult {
  std::vector<std::optional<Built>> built;
  double work = 0;
};

std::string method_of(const Problem& problem, Configuration configuration, Variant variant) {
  if (variant.sizing != Sizing::pruned) configuration.size_before_pruning = 1;
  const std::string method = method_of(problem, configuration);
  const std::string size = variant.sizing == Sizing::smallest ? "the smallest"
                           : variant.halvings != 0            ? fmt::format("1/{} of the size", 1U << variant.halvings)
                                                              : "";
  return method + (method.empty() || size.empty() ? "" : ", ") + size;
}

/// The mean sizes over the folds, which all have this variant's model.
Candidate mean_of(std::span<const FoldResult> folds, std::size_t variant) {
  std::size_t trees = 0;
  std::size_t splits = 0;
  std::size_t flash_bytes = 0;
  for (const FoldResult& fold : folds) {
    const Built& built = fold.built[variant].value();
    trees += open_model(built.model).n_trees();
    splits += built.size.splits;
    flash_bytes += built.size.flash_bytes;
  }
  const auto mean = [&](std::size_t sum) { return (sum + folds.size() / 2) / folds.size(); };
  return {.method = "",
          .trees = static_cast<std::uint32_t>(mean(trees)),
          .splits = static_cast<std::uint32_t>(mean(splits)),
          .flash_bytes = mean(flash_bytes)};
}

/// Those whose error is within its noise of the least.
std::vector<const Entry*> tied_with_best(std::span<const Entry* const> entries, const Scorer& scorer) {
  const Entry* best = std::ranges::min(entries, {}, [](const Entry* e) { return std::pair(e->is_reserve, e->error); });
  std::vector<const Entry*> tied;
  std::ranges::copy_if(entries, std::back_inserter(tied), [&](const Entry* entry) {
    return entry->is_reserve == best->is_reserve && entry->error <= best->error + scorer.noise(best->error);
  });
  return tied;
}

bool is_better(const Entry& entry, const Entry& other, const Scorer& scorer) {
  return best_of(std::array{&other, &entry}, scorer) == &entry;
}

}  // namespace

std::optional<Built> Variant::build(Builder& builder) const {
  if (sizing == Sizing::smallest) return builder.smallest();
  try {
    return sizing == Sizing::pruned ? builder.pruned() : builder.plain(halvings);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::cannot_learn) return std::nullopt;
    throw;
  }
}

const Entry* best_of(std::span<const Entry* const> entries, const Scorer& scorer) {
  return std::ranges::min(tied_with_best(entries, scorer), {}, [](const Entry* entry) {
    return std::tuple(entry->log_loss, entry->error, entry->candidate.flash_bytes);
  });
}

const Entry* winner_of(std::span<const Entry* const> entries, const Scorer& scorer) {
  const double tied_log_loss = best_of(entries, scorer)->log_loss * (1 + log_loss_noise);
  return std::ranges::min(tied_with_best(entries, scorer), {}, [&](const Entry* entry) {
    return std::tuple(entry->log_loss > tied_log_loss, entry->error, entry->log_loss, entry->candidate.flash_bytes);
  });
}

struct Search::Trial {
  /// Its configuration's place in the batch.
  std::size_t number;
  Entry entry;
  std::vector<ModelBytes> models{};

  /// The entries of those trials that have one configuration.
  static std::vector<const Entry*> entries_of(const std::vector<Trial>& trials, std::size_t wanted) {
    std::vector<const Entry*> entries;
    for (const Trial& trial : trials) {
      if (trial.number == wanted) entries.push_back(&trial.entry);
    }
    return entries;
  }
};

double Search::spent() const {
  return std::min(std::max(work_ / most_work(problem_), static_cast<double>(tried_.size()) / most_configurations), 1.0);
}

std::vector<Search::Trial> Search::build(const std::vector<Configuration>& configurations,
                                         const std::vector<Variant>& variants) {
  const std::vector<Validation::Fold>& folds = validation_.folds();
  std::vector<FoldResult> results(configurations.size() * folds.size());
  // A batch is taken to be a fifth of the search. The last tenth of the progress is for the final model.
  const double goal = entries_.empty() ? 0 : 0.9 * std::min(spent() + 0.2, 1.0);
  problem_.run(results.size(), goal, [&](std::size_t job, unsigned threads) {
    Builder builder(problem_, configurations[job / folds.size()], folds[job % folds.size()].training, threads);
    for (const Variant& variant : variants) results[job].built.push_back(variant.build(builder));
    results[job].work = builder.work();
  });

  std::vector<Trial> trials;
  for (std::size_t number = 0; number < configurations.size(); ++number) {
    const Configuration& configuration = configurations[number];
    const std::span<FoldResult> own = std::span(results).subspan(number * folds.size(), folds.size());
    double work = scorer_.log_loss_work() * (scorer_.counts_labels() ? 2 : static_cast<double>(variants.size()));
    for (const FoldResult& fold : own) work += fold.work;
    work_ += work;
    for (std::size_t v = 0; v < variants.size(); ++v) {
      if (std::ranges::any_of(own, [&](const FoldResult& fold) { return !fold.built[v]; })) continue;
      Trial& trial = trials.emplace_back(Trial{number, {configuration, variants[v], mean_of(own, v), work}});
      trial.entry.candidate.kind = configuration.kind;
      trial.entry.candidate.method = method_of(problem_, configuration, variants[v]);
      // Too few recordings are held out to show that a part of a forest is better than the whole, which it seldom is.
      trial.entry.is_reserve =
          problem_.windows != nullptr && variants[v].halvings != 0 && traits_of(configuration.kind).is_forest;
      for (FoldResult& fold : own) trial.models.push_back(std::move(fold.built[v].value().model));
    }
  }
  return trials;
}

void Search::weigh_ties(std::vector<Trial>& trials) {
  problem_.run(trials.size(), 0, [&](std::size_t job, unsigned) {
    Trial& trial = trials[job];
    const std::vector<const Entry*> tied = tied_with_best(Trial::entries_of(trials, trial.number), scorer_);
    if (std::ranges::count(tied, &trial.entry) != 0)
      trial.entry.log_loss = scorer_.log_loss(trial.models, trial.entry.error);
  });
}

std::vector<std::optional<Entry>> Search::score(const std::vector<Configuration>& configurations,
                                                const std::vector<Variant>& variants) {
  std::vector<Trial> trials = build(configurations, variants);
  problem_.run(trials.size(), 0, [&](std::size_t job, unsigned) {
    Entry& entry = trials[job].entry;
    entry.candidate.score = scorer_.score(trials[job].models);
    entry.error = scorer_.error_of(entry.candidate.score);
  });
  std::erase_if(trials, [](const Trial& trial) { return !std::isfinite(trial.entry.error); });
  if (scorer_.counts_labels()) weigh_ties(trials);

  std::vector<std::optional<Entry>> best(configurations.size());
  for (std::size_t number = 0; number < best.size(); ++number) {
    const std::vector<const Entry*> own = Trial::entries_of(trials, number);
    if (!own.empty()) best[number] = *best_of(own, scorer_);
  }
  remember(std::move(trials));
  if (problem_.options.scored) problem_.options.scored(static_cast<std::uint32_t>(entries_.size()));
  return best;
}

void Search::remember(std::vector<Trial> trials) {
  for (Trial& trial : trials) {
    // Configurations that differ only in their pruning have the same plain models.
    const Candidate& candidate = trial.entry.candidate;
    const auto is_same = [&](const Entry& other) {
      return other.candidate.kind == candidate.kind && other.candidate.method == candidate.method;
    };
    if (std::ranges::any_of(entries_, is_same)) continue;
    entries_.emplace_back(std::move(trial.entry)).models = std::move(trial.models);
  }
  if (entries_.empty()) return;
  std::vector<const Entry*> all;
  all.reserve(entries_.size());
  for (const Entry& entry : entries_) all.push_back(&entry);
  const Entry* best = best_of(all, scorer_);
  for (Entry& entry : entries_) {
    if (&entry != best) entry.models.clear();
  }
}

Entry Search::climb(Entry best) {
  std::deque<Move> queue(all_moves().begin(), all_moves().end());
  while (!queue.empty() && spent() < 1 && work_ + best.work <= most_work(problem_)) {
    const auto affordable =
        static_cast<std::size_t>(std::clamp<double>((most_work(problem_) - work_) / best.work, 1, batch_size));
    std::vector<Move> moves;
    std::vector<Configuration> configurations;
    for (; !queue.empty() && configurations.size() < affordable; queue.pop_front()) {
      Configuration configuration = best.configuration;
      queue.front()(problem_, configuration);
      if (!tried_.emplace(configuration.kind, method_of(problem_, configuration)).second) continue;
      moves.push_back(queue.front());
      configurations.push_back(configuration);
    }
    const std::vector<std::optional<Entry>> scored = score(configurations, all_variants());
    const Entry before = best;
    for (std::size_t i = 0; i < scored.size(); ++i) {
      if (!scored[i] || !is_better(*scored[i], before, scorer_)) continue;
      // A move that helped is made again, from wherever the search goes next.
      queue.push_front(moves[i]);
      if (is_better(*scored[i], best, scorer_)) best = *scored[i];
    }
  }
  return best;
}

void Search::refit_splits(const Entry& entry) {
  Configuration configuration = entry.configuration;
  configuration.refits_splits = true;
  if (entry.work <= most_work(problem_) / 2 && has_refitted_splits(problem_, configuration)) {
    score({configuration}, {{Sizing::pruned}});
  }
}

std::vector<Entry> Search::run(const Configuration& least, const std::vector<Configuration>& starts) {
  score({least}, {{Sizing::smallest}});
  for (const Configuration& configuration : starts)
    tried_.emplace(configuration.kind, method_of(problem_, configuration));
  const std::vector<std::optional<Entry>> firsts = score(starts, all_variants());
  std::vector<const Entry*> leaders;
  double least_error = INFINITY;
  for (const std::optional<Entry>& entry : firsts) {
    if (!entry) continue;
    leaders.push_back(&*entry);
    least_error = std::min(least_error, entry->error);
  }
  while (!leaders.empty()) {
    const Entry* leader = best_of(leaders, scorer_);
    std::erase(leaders, leader);
    // Small changes do not make up for half as much error again.
    if (leader->error <= std::max(1.5 * least_error, least_error + scorer_.noise(least_error)))
      refit_splits(climb(*leader));
  }
  return std::move(entries_);
}

}  // namespace sapwood::budget
