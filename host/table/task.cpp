#include "host/table/task.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/core/error.hpp"
#include "host/table/vocabulary.hpp"

namespace sapwood::tables {
namespace {

constexpr std::size_t few_classes = 20;
constexpr std::size_t rows_a_class = 5;

}  // namespace

Task infer_task(const Column& column, const std::string& file) {
  if (!column.is_text()) return Task::regress;
  refuse_stray_words(column);
  const Vocabulary values = vocabulary_of(column);
  const std::size_t count = values.names.size();
  if (values.numbers.empty()) {
    if (count <= 100 || 2 * count <= values.cells) return Task::classify;
    throw Error(
        fmt::format("{}: the target {} has {} different texts in {} rows, like an identifier. If they are "
                    "classes, use --task classify",
                    file, quote(column.name()), count, values.cells));
  }
  const auto is_whole = [](double x) { return std::isfinite(x) && x == std::floor(x); };
  if (!std::ranges::all_of(values.numbers, is_whole)) return Task::regress;
  if (count <= few_classes && values.cells >= rows_a_class * count) return Task::classify;
  const double least = values.numbers.front();
  const bool gapless = (least == 0 || least == 1) && values.numbers.back() - least + 1 == static_cast<double>(count);
  if (count > few_classes && !gapless) return Task::regress;
  throw Error(
      fmt::format("{}: the target {} has {} different whole numbers in {} rows, which may be classes or "
                  "amounts. Say which, with --task classify or --task regress",
                  file, quote(column.name()), count, values.cells));
}

}  // namespace sapwood::tables
