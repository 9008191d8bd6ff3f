#include "host/fit/counts.hpp"

#include <fmt/format.h>

#include "host/core/error.hpp"
#include "sapwood/status.hpp"
#include "sapwood/train/parameters/ranges.hpp"

namespace sapwood {
namespace {

bool takes_counts(const Parameters& p) {
  if (p.task != Task::regress) return false;
  if (p.kind == Kind::boost) return detail::is_listed(p.loss) && traits_of(p.loss).targets == LossTargets::counts;
  return detail::is_listed(p.criterion) && traits_of(p.criterion).basis == Basis::sums_of_counts;
}

void refuse_negative_targets(const Matrix& targets, const char* row_name) {
  for (std::uint32_t row = 0; targets.data != nullptr && row < targets.rows; ++row) {
    for (std::uint32_t output = 0; output < targets.columns; ++output) {
      if (const auto target = targets.at<double>(row, output); target < 0) {
        throw Error(fmt::format("{}, but {} {} has {}", describe(Code::bad_poisson_target), row_name, row + 1, target));
      }
    }
  }
}

}  // namespace

void refuse_negative_counts(const Dataset& data, const Dataset* validation, const Parameters& parameters) {
  if (!takes_counts(parameters)) return;
  refuse_negative_targets(data.targets, "data row");
  if (validation != nullptr) refuse_negative_targets(validation->targets, "validation row");
}

void refuse_negative_counts(const Dataset& data, const Dataset* validation, const GivenSettings& settings) {
  Parameters of_counts = defaults(Kind::tree, Task::regress);
  of_counts.criterion = Impurity::poisson;
  for (const auto& [name, value] : settings) {
    const bool asks_for_counts = (name == "criterion" || name == "loss") && value == SettingValue("poisson");
    if (asks_for_counts) refuse_negative_counts(data, validation, of_counts);
  }
}

}  // namespace sapwood
