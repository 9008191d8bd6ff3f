#include "host/budget/folds.hpp"

#include <algorithm>
#include <map>

#include "sapwood/base/random.hpp"

namespace sapwood::budget {
namespace {

/// Folds are held out in turn for as long as the folds together have at most this many rows.
constexpr std::uint32_t rows_of_all_folds = 26000;
/// With so many rows of a class held out, one of them is 0.4% of its recall.
constexpr std::size_t enough_of_a_class = 250;

/// A group, or one row: what is held out together.
struct DealtUnit {
  /// The class of each of its rows that has weight. In regression all are of class 0.
  std::vector<std::uint32_t> labels;
  /// Its class that has the fewest rows in the whole table.
  std::uint32_t rarest = 0;
  std::uint64_t draw = 0;
  std::uint32_t fold = 0;
};

/// Each unit in turn goes to the fold that has the fewest rows of its rarest class, and of those to the smallest.
void deal_in_order(const std::vector<DealtUnit*>& units, std::uint32_t classes, std::uint32_t folds) {
  std::vector<std::vector<std::uint32_t>> counts(classes, std::vector<std::uint32_t>(folds));
  std::vector<std::size_t> sizes(folds);
  for (DealtUnit* unit : units) {
    const auto crowding = [&](std::uint32_t fold) { return std::pair(counts[unit->rarest][fold], sizes[fold]); };
    for (std::uint32_t fold = 1; fold < folds; ++fold) {
      if (crowding(fold) < crowding(unit->fold)) unit->fold = fold;
    }
    for (const std::uint32_t label : unit->labels) ++counts[label][unit->fold];
    sizes[unit->fold] += unit->labels.size();
  }
}

/// The fewest folds that hold out enough of each rare class, or all that there is of it. A class is rare if it has
/// under half of an even share of the rows, so that many classes alone add no fold.
std::size_t folds_for_rare_classes(const Dataset& data, std::span<const std::vector<std::uint32_t>> held_out) {
  const auto label_of = [&](std::uint32_t row) { return data.targets.at<std::uint32_t>(row); };
  const auto has_weight = [&](std::uint32_t row) {
    return data.weights.data == nullptr || data.weights.at<double>(row) > 0;
  };
  const std::size_t enough = std::min(enough_of_a_class, held_out[0].size() / data.n_classes / 2);
  std::vector<std::size_t> counts(data.n_classes);
  std::size_t needed = 1;
  for (std::size_t fold = 0; fold < held_out.size(); ++fold) {
    for (const std::uint32_t row : held_out[fold]) {
      if (has_weight(row) && counts[label_of(row)]++ < enough) needed = fold + 1;
    }
  }
  return needed;
}

}  // namespace

std::vector<std::uint32_t> deal_rows(const Sample& sample, std::span<const std::uint32_t> groups, std::uint32_t folds,
                                     std::uint64_t seed) {
  const std::uint32_t classes = std::max(sample.data().n_classes, 1U);
  const auto name_of = [&](std::uint32_t row) { return groups.empty() ? row : groups[row]; };
  std::map<std::uint32_t, DealtUnit> units;
  std::vector<std::uint32_t> class_rows(classes);
  for (std::uint32_t row = 0; row < sample.rows(); ++row) {
    DealtUnit& unit = units[name_of(row)];
    // The draw is keyed on the first row, so that it does not matter how groups are numbered.
    if (unit.draw == 0) unit.draw = detail::derive(detail::derive(seed, detail::Use::hold_out), row) | 1;
    if (sample.targets().weights[row] == 0) continue;
    unit.labels.push_back(classes > 1 ? static_cast<std::uint32_t>(sample.targets().values[row]) : 0);
    ++class_rows[unit.labels.back()];
  }
  const auto rarity = [&](std::uint32_t label) { return std::pair(class_rows[label], label); };
  std::vector<DealtUnit*> order;
  for (auto& [name, unit] : units) {
    if (unit.labels.empty()) continue;
    unit.rarest = std::ranges::min(unit.labels, {}, rarity);
    order.push_back(&unit);
  }
  // Large units go before small ones, which can then even out the folds.
  std::ranges::stable_sort(order, {}, [&](const DealtUnit* unit) {
    return std::tuple(rarity(unit->rarest), -std::ssize(unit->labels), unit->draw);
  });
  deal_in_order(order, classes, folds);
  std::vector<std::uint32_t> result(sample.rows());
  for (std::uint32_t row = 0; row < sample.rows(); ++row) result[row] = units.at(name_of(row)).fold;
  return result;
}

std::size_t folds_to_use(const Dataset& data, std::span<const std::vector<std::uint32_t>> held_out, bool grouped) {
  // Groups differ more than rows do, so that one fold says too little.
  const std::size_t affordable = std::max(rows_of_all_folds / data.targets.rows, grouped ? 3U : 1U);
  const std::size_t needed = data.n_classes != 0 ? folds_for_rare_classes(data, held_out) : 1;
  return std::min(std::max(affordable, needed), held_out.size());
}

}  // namespace sapwood::budget
