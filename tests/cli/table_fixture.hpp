// Reads tables from text, and spells out the result so that two can be compared.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/table/model_table.hpp"
#include "support/refusal.hpp"

namespace sapwood::testing {

inline tables::TrainingTable read_text(std::string_view text, const tables::ColumnRoles& roles = {{"y"}},
                                       const tables::TableOptions& options = {}, std::optional<Task> task = {}) {
  tables::TableReader reader = tables::open_for_training(tables::open_bytes(text, "t.csv"), options, roles);
  return tables::read_training_table(reader, roles, task);
}

/// Like "1 2 nan | 0 1": the features column by column, then the targets.
inline std::string values_of(const tables::Rows& rows) {
  return fmt::format("{} | {}", fmt::join(rows.features.span(), " "), fmt::join(rows.targets, " "));
}

/// Like "a b{off on} -> y{no yes}: " and then values_of().
inline std::string contents_of(const tables::TrainingTable& table) {
  const auto set = [](const auto& names) { return names.empty() ? "" : fmt::format("{{{}}}", fmt::join(names, " ")); };
  std::string text;
  for (const FeatureDescription& feature : table.description.features)
    text += feature.name + set(feature.categories) + " ";
  return fmt::format("{}-> {}{}: {}", text, fmt::join(table.description.targets, " "), set(table.description.classes),
                     values_of(table.rows));
}

/// `count` lines, in each of which {0} stands for the row's number and {1} for that modulo 2.
inline std::string repeated(const std::string& pattern, int count) {
  std::string text;
  for (int row = 0; row < count; ++row) text += fmt::format(fmt::runtime(pattern), row, row % 2) + "\n";
  return text;
}

}  // namespace sapwood::testing
