// Reads any bytes as a table. An input starts with a digit for each choice below, and 0 stands for the default.
#include <utf8proc.h>

#include <algorithm>
#include <cmath>

#include "fuzz/expect.hpp"
#include "host/core/error.hpp"
#include "host/table/model_table.hpp"

namespace sapwood::testing {
namespace {

constexpr std::size_t choice_bytes = 15;

struct Trial {
  tables::TableOptions options;
  std::optional<Task> task;
  unsigned roles = 0;
  /// The most bytes that the second reading gets at a time.
  std::size_t sip = 0;
  std::string text;
};

Trial trial_from(std::string_view input) {
  std::size_t at = 0;
  const auto digit = [&] { return static_cast<unsigned char>(input[at++] - '0'); };
  const auto one_of = [&]<class T>(std::initializer_list<T> choices) {
    const std::size_t choice = digit();
    return choices.begin()[choice < choices.size() ? choice : 0];
  };
  Trial trial;
  tables::TableOptions& options = trial.options;
  options.header = one_of.operator()<std::optional<bool>>({{}, true, false});
  options.separator = one_of({'\0', ',', ';', '\t', ' ', '|', '.', '1'});
  options.decimal = one_of({'\0', '.', ','});
  options.thousands = one_of({'\0', ',', '.', '\'', ' '});
  if (options.thousands == options.decimal) options.thousands = 0;
  options.skip_rows = one_of({0U, 1U, 2U, UINT32_MAX});
  options.units_row = one_of({false, true});
  options.encoding = one_of({"", "windows-1252", "utf-16", "utf-8", "shift_jis"});
  options.threads = one_of({1U, 2U});
  trial.task = one_of.operator()<std::optional<Task>>({{}, Task::classify, Task::regress, Task::none});
  trial.roles = digit();
  trial.sip = std::size_t{1} + digit();
  // Copies of the second line push the rest past the rows that are sampled, and into later batches.
  const std::size_t copies = one_of({0U, 30U, 254U, 600U});
  options.skip_bad_rows = one_of({false, true});
  options.missing = one_of.operator()<std::vector<std::string>>({{}, {"-9999"}, {"1", "x"}});
  options.rows_are_numbers = one_of({false, true});
  trial.text = input.substr(choice_bytes);
  const std::size_t second = trial.text.find('\n') + 1;
  const std::string line =
      trial.text.substr(second, std::min<std::size_t>(trial.text.find('\n', second) + 1 - second, 40));
  for (std::size_t i = 0; i < copies; ++i) trial.text.insert(second, line);
  return trial;
}

tables::ColumnRoles roles_for(const Trial& trial, const std::vector<std::string>& names) {
  const auto name = [&](std::size_t column) { return names.at(column % names.size()); };
  tables::ColumnRoles roles;
  if (trial.task != Task::none) roles.targets = {(trial.roles & 1) != 0 ? "y" : names.back()};
  if ((trial.roles & 2) != 0) roles.weight = name(1);
  if ((trial.roles & 4) != 0) roles.categorical = {name(0)};
  if ((trial.roles & 8) != 0) roles.ignored = {name(2)};
  if ((trial.roles & 16) != 0 && trial.task == Task::regress) roles.targets.push_back(name(3));
  if ((trial.roles & 32) != 0) roles.features = {name(0)};
  return roles;
}

bool is_utf8(std::string_view text) {
  for (utf8proc_int32_t character = 0; !text.empty();) {
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    const utf8proc_ssize_t size = utf8proc_iterate(bytes, std::ssize(text), &character);
    if (size < 0) return false;
    text.remove_prefix(static_cast<std::size_t>(size));
  }
  return true;
}

void check(const tables::TrainingTable& table) {
  const tables::Rows& rows = table.rows;
  const Description& names = table.description;
  expect(rows.features.span().size() == rows.count * names.features.size(), "each feature has a value in each row");
  expect(rows.targets.size() == rows.count * names.targets.size(), "each target has a value in each row");
  expect(rows.weights.empty() || rows.weights.size() == rows.count, "each row has a weight");
  expect(std::ranges::all_of(names.classes, is_utf8) && std::ranges::all_of(names.targets, is_utf8),
         "labels are UTF-8");
  for (const double y : rows.targets) {
    expect(table.task == Task::classify ? y >= 0 && y < rows.n_classes : std::isfinite(y), "the targets are valid");
  }
  for (std::size_t f = 0; f < names.features.size(); ++f) {
    const FeatureDescription& feature = names.features[f];
    expect(is_utf8(feature.name) && std::ranges::all_of(feature.categories, is_utf8), "names are UTF-8");
    const float bound = feature.categories.empty() ? INFINITY : static_cast<float>(feature.categories.size());
    for (const float x : rows.features.span().subspan(f * rows.count, rows.count)) {
      expect(std::isnan(x) || std::abs(x) < bound, "the features are valid");
    }
  }
}

/// Equal for equal rows.
std::string bytes_of(const tables::Rows& rows) {
  const auto text = [](auto values) {
    return std::string(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  };
  return text(rows.features.span()) + text(std::span(rows.targets)) + text(std::span(rows.weights));
}

tables::Source in_sips(const Trial& trial) {
  tables::Source whole = tables::open_bytes(trial.text);
  return {whole.name,
          [whole, sip = trial.sip](char* into, std::size_t size) { return whole.read(into, std::min(size, sip)); }};
}

/// A model reads fewer columns than training did, and so may see no fault in a line that was left out.
void read_for_model(const Trial& trial, const tables::TrainingTable& table, const tables::ColumnRoles& roles) {
  const tables::Targets targets =
      roles.targets.empty() && roles.weight.empty() ? tables::Targets::unused : tables::Targets::known;
  const auto leaves_out = [](const std::string& note) {
    return note.starts_with("left out") || note.starts_with("passed over");
  };
  const bool is_whole = std::ranges::none_of(table.rows.notes, leaves_out) && !trial.options.skip_bad_rows;
  try {
    tables::TableReader reader = tables::open_for_model(in_sips(trial), trial.options, table.description);
    const tables::Rows rows = tables::read_model_table(reader, table.description, true, roles, targets);
    expect(!is_whole || bytes_of(rows) == bytes_of(table.rows), "a model reads the rows that it was trained on");
    expect(std::ranges::is_sorted(rows.gaps), "the lines that were left out are in order");
  } catch (const Error&) {
    expect(!is_whole, "a model reads the table that it was trained on");
  }
}

void read_twice(const Trial& trial) {
  tables::TrainingTable table;
  tables::ColumnRoles roles;
  try {
    const tables::TableReader first(tables::open_bytes(trial.text), trial.options);
    if (first.layout().names.empty()) return;
    roles = roles_for(trial, first.layout().names);
    tables::TableReader reader = tables::open_for_training(tables::open_bytes(trial.text), trial.options, roles);
    table = tables::read_training_table(reader, roles, trial.task);
  } catch (const Error&) {
    return;
  }
  check(table);
  tables::TableReader piped = tables::open_for_training(in_sips(trial), trial.options, roles);
  const tables::Rows again = tables::read_training_table(piped, roles, trial.task).rows;
  expect(bytes_of(again) == bytes_of(table.rows) && again.notes == table.rows.notes, "a pipe gives the same rows");
  read_for_model(trial, table, roles);
}

}  // namespace
}  // namespace sapwood::testing

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace sapwood::testing;
  if (size >= choice_bytes) read_twice(trial_from({data, size}));
  return 0;
}
