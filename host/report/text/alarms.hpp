// What a model's threshold for alarms does, for people and for programs.
#pragma once

#include "host/model/model_file.hpp"
#include "host/report/text/json.hpp"

namespace sapwood::report {

/// Like "set for 1% of false alarms; held out, 0.98% of 4000 rows labelled ok raise one, and 93.0% of the others".
/// Empty for a model with no such threshold.
std::string alarms_text(const ModelFile& file);
/// The fields to add to a model's or a training's JSON.
Json alarms_json(const ModelFile& file);

}  // namespace sapwood::report
