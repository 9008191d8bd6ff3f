// What came of a job, in a few lines for people and as one JSON object for programs. docs/command.md has the fields.
#pragma once

#include <string>
#include <vector>

#include "host/fit/fit.hpp"
#include "host/model/model_file.hpp"
#include "host/target/verify.hpp"
#include "host/timeline/timeline.hpp"
#include "sapwood/plan.hpp"

namespace sapwood::report {

/// Each ends with a line feed.
struct Summary {
  std::string text;
  std::string json;
};

/// `notes` are on how the data was read. For a window model `rows` counts windows, and `timeline` has the recordings.
Summary training_summary(const ModelFile& file, const Fit& fit, std::uint32_t rows,
                         const std::vector<std::string>& notes, const timeline::Timeline* timeline = nullptr);
/// With a clock rate in `mhz`, cycles are also given as microseconds.
Summary verification_summary(const ModelFile& file, const Verification& result, const Cpu& cpu,
                             std::optional<double> mhz);
Summary plan_summary(const Plan& plan);

/// These are for people only. The first has a line for each feature.
std::string model_overview(const ModelFile& file);
std::string merge_summary(const ModelFile& merged);
std::string strip_summary(const ModelFile& whole, const ModelFile& stripped);

}  // namespace sapwood::report
