// The values of page.html: the heading, the details, and which sections a model gets.
#include <fmt/format.h>

#include <algorithm>

#include "host/core/error.hpp"
#include "host/core/text.hpp"
#include "host/report/page/sections.hpp"
#include "host/report/report.hpp"
#include "host/report/text/alarms.hpp"
#include "host/report/text/phrases.hpp"

namespace sapwood::report {
namespace {

const char* kind_in_words(Kind kind) {
  switch (kind) {
    case Kind::tree: return "A decision tree";
    case Kind::forest: return "A random forest";
    case Kind::extra_trees: return "An extra-trees forest";
    case Kind::boost: return "A boosted model";
    case Kind::adaboost: return "An AdaBoost model";
    case Kind::embedding: return "A random embedding";
    case Kind::isolation: return "An isolation forest";
  }
  return "A model";
}

View heading(const ModelFile& file) {
  const format::Header& header = file.model().header();
  const std::vector<std::string>& targets = file.description().targets;
  std::string purpose = header.kind == Kind::isolation ? "finds outliers" : "makes one-hot columns";
  if (header.task != Task::none)
    purpose = targets.size() == 1 ? "predicts" : "predicts " + counted(targets.size(), "output");
  return {{"title", base_name(file.name())},
          {"heading", name(base_name(file.name()))},
          {"kind", kind_in_words(header.kind)},
          {"purpose", purpose},
          {"target", targets.size() == 1 ? Value(name(targets[0])) : false},
          {"n_classes", only_if(header.task == Task::classify, count_text(header.n_outputs, "class"))},
          {"n_features", counted(header.n_features, "feature")},
          {"row", row_noun(file)}};
}

View window_details(const ModelFile& file) {
  const std::vector<std::string>& channels = file.description().recordings->channels;
  return {{"n_channels", counted(channels.size(), "channel")},
          {"channels", name(list_text(channels), 200)},
          {"sample_type", name_of(sample_type_of(file.model()))},
          {"window_text", window_text(file)}};
}

View size_tile(const ModelFile& file) {
  const ModelSize size = size_of(file.model());
  return {{"n_trees", number(file.model().n_trees())},
          {"n_splits", counted(size.splits, "split")},
          {"depth", std::to_string(size.depth)},
          {"file", bytes(file.bytes().size())},
          {"trees", bytes(file.model().core().size)}};
}

View test_set_details(const TestSet& test_set, std::string_view noun) {
  std::string file = base_name(test_set.name);
  if (test_set.further_paths != 0) file += fmt::format(" and {} more", test_set.further_paths);
  List notes;
  for (std::string_view note : test_set.notes) {
    // A note may start with a file's path.
    const std::size_t end = std::min(note.find(", line "), note.find(": "));
    if (end != std::string_view::npos) note.remove_prefix(note.substr(0, end).rfind('/') + 1);
    notes.emplace_back(name(note, 600));
  }
  return {{"file", name(file)}, {"n_rows", counted(test_set.rows(), noun)}, {"notes", notes}};
}

/// Also adds the test set's scores to `tiles`.
View test_set_sections(const ModelFile& file, const TestSet& test_set, List& tiles) {
  if (test_set.rows() == 0) throw Error(test_set.name + " has no rows");
  const Model& model = file.model();
  View view{{"test_set", test_set_details(test_set, row_noun(file))}};
  const Outputs outputs = outputs_of(model.header());
  if (test_set.timeline != nullptr && outputs.columns == 0)
    view.emplace("over_time", recording_section(file, test_set));
  if (outputs.anomaly_scores != 0) view.emplace("anomalies", anomaly_section(model, test_set));
  if (outputs.columns != 0) view.emplace("embedding", embedding_section(model, test_set));
  if (outputs.values != 0) view.emplace("residuals", residuals_section(file, test_set));
  const Task task = model.header().task;
  if (task == Task::none && !test_set.normal) return view;

  Outcomes outcomes(file, test_set.normal);
  outcomes.add(file, test_set.data, {}, test_set.options);
  const Scorecard card = scorecard_of(outcomes);
  for (const Value& tile : score_tiles(outcomes, card, test_set, row_noun(file))) tiles.push_back(tile);
  if (task == Task::classify) view.emplace("confusion", confusion_section(outcomes, test_set));
  if (task != Task::regress) view.emplace("decisions", decisions_section(outcomes, card));
  if (task != Task::none) view.emplace("stages", stages_section(model, test_set));
  return view;
}

}  // namespace

std::string html_report(const ModelFile& file, const TestSet* test_set, std::uint32_t tree) {
  const Model& model = file.model();
  const auto checksum = static_cast<const format::Preamble*>(model.bytes().data)->core_checksum;
  View view = heading(file);
  List tiles;
  if (const auto& record = file.provenance().budget) {
    tiles = validation_tiles(*record, test_set == nullptr);
    view.emplace("tradeoff", tradeoff_section(*record));
  }
  if (test_set != nullptr) view.merge(test_set_sections(file, *test_set, tiles));
  if (!tiles.empty()) view.emplace("headline", Value("scores", tiles));
  if (file.description().recordings) view.emplace("windows", window_details(file));
  if (const std::string text = alarms_text(file); !text.empty())
    view.emplace("alarm_threshold", name("Its threshold is " + text + ".", 300));
  if (tree < model.n_trees()) view.emplace("tree", tree_section(file, tree));
  view.insert({{"cost", cost_tiles(file)},
               {"size", size_tile(file)},
               {"features", features_section(file)},
               {"model", model_text(model)},
               {"parameters", name(changed_parameters(file), 600)},
               {"is_described", file.is_described()},
               {"version", SAPWOOD_VERSION},
               {"checksum", fmt::format("{:08x}", checksum)}});
  return render_page(std::move(view));
}

}  // namespace sapwood::report
