// The values of the report's sections, each for the template of its name. No section grows with the number of rows.
#pragma once

#include "host/model/scorecard.hpp"
#include "host/report/page/test_set.hpp"
#include "host/report/page/view.hpp"

namespace sapwood::report {

/// These are rows of the tiles at the top. `false` for a model that is too large to price.
Value cost_tiles(const ModelFile& file);
/// The first is for a model that was trained to a budget, and the second for one that is tried on labelled rows.
List validation_tiles(const BudgetRecord& record, bool with_baseline);
List score_tiles(const Outcomes& outcomes, const Scorecard& card, const TestSet& test_set, const std::string& noun);

View tradeoff_section(const BudgetRecord& record);
View features_section(const ModelFile& file);
View tree_section(const ModelFile& file, std::uint32_t index);
View confusion_section(const Outcomes& outcomes, const TestSet& test_set);
/// For a classifier or an isolation forest. `false` if it would have no chart.
Value decisions_section(const Outcomes& outcomes, const Scorecard& card);
View residuals_section(const ModelFile& file, const TestSet& test_set);
View anomaly_section(const Model& model, const TestSet& test_set);
View embedding_section(const Model& model, const TestSet& test_set);
/// For a window model that gives labels or values.
View recording_section(const ModelFile& file, const TestSet& test_set);
/// `false` for a model of one stage.
Value stages_section(const Model& model, const TestSet& test_set);

}  // namespace sapwood::report
