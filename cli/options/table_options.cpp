#include "cli/options/table_options.hpp"

#include <fmt/format.h>

#include "cli/console/console.hpp"
#include "cli/options/values.hpp"
#include "cli/options/window_options.hpp"
#include "host/core/input_file.hpp"
#include "host/core/text.hpp"
#include "host/recordings/files.hpp"
#include "host/recordings/reading.hpp"
#include "host/table/option_values.hpp"

namespace sapwood::cli {
namespace {

ModelData read_windows(const ModelInput& input, const ModelFile& file, const Description& description,
                       tables::Targets targets) {
  const WindowOptions window = window_of(file.model());
  ModelData data{{}, recordings::read_for_model(input, description, window, targets)};
  data.windows = windows_of(file.model(), data.timeline->recordings(), input.options.threads);
  data.notes = data.timeline->notes;
  data.notes.insert(data.notes.end(), data.windows.notes.begin(), data.windows.notes.end());
  notice(data.notes);
  if (data.count() != 0) return data;
  throw Error(fmt::format("{} has no whole window of {} samples{}", input_name(list_text(input.paths)), window.length,
                          targets == tables::Targets::unused ? "" : " with a target"));
}

}  // namespace

void declare_table_options(Syntax& syntax, tables::TableOptions& options) {
  syntax.heading("How the table is saved");
  syntax.toggle("header", "The first row names the columns, although it looks like data",
                "The first row is data, and the columns are 1, 2, 3 and so on",
                [&](bool header) { options.header = header; });
  syntax.option("--separator", "CHAR|tab|space", "Between cells (found from the first rows)",
                [&](const std::string& text) { options.separator = tables::parse_separator(text); });
  syntax.option("--decimal", ".|,", "The decimal mark (found from the numbers)",
                [&](const std::string& text) { options.decimal = tables::parse_decimal(text); });
  syntax.option("--thousands", ",|.|'|space", "What groups digits (found from the numbers)",
                [&](const std::string& text) { options.thousands = tables::parse_thousands(text, options.decimal); });
  syntax.option("--skip-rows", "N", "Lines to pass over at the top, such as a title",
                [&](const std::string& text) { options.skip_rows = parse_count(text, 0); });
  syntax.flag("--units-row", "Pass over the row below the header", options.units_row);
  syntax.option("--encoding", "NAME", "Such as windows-1252 or utf-16 (utf-8)", options.encoding);
  syntax.option("--missing", "VALUE", "Another spelling of a missing value, such as -9999; may be repeated",
                options.missing);
  syntax.flag("--skip-bad-rows", "Leave out any row that cannot be read", options.skip_bad_rows);
}

const std::string& one_table(const std::vector<std::string>& paths, const std::string& reason) {
  if (paths.size() > 1) throw UsageError(fmt::format("'{}' is one argument too many: {}", paths[1], reason));
  if (recordings::is_folder(paths[0]))
    throw Error(fmt::format("cannot read {}, which is a directory: {}", paths[0], reason));
  return paths[0];
}

void ModelInput::declare_data(Syntax& syntax, Syntax::Times times) {
  syntax.arguments("DATA", "The table, or files and folders of recordings; - is standard input", paths, times);
}

void ModelInput::declare_options(Syntax& syntax) {
  declare_table_options(syntax, options);
  syntax.option("--target", "COL", "The target column, if it lacks the name that it had in training", roles.targets);
  syntax.option("--recording", "COL", "The same, for the column that tells recordings apart", roles.recording);
  syntax.option("--time", "COL", "The same, for the recordings' time", roles.time);
  syntax.option("--ignore", "COL", "A column that is no feature, where columns are taken in order", roles.ignored);
}

void ModelInput::check_output(const std::string& output, const std::string& model) const {
  check_output_beside(output, paths, {model});
}

ModelData ModelInput::read(const ModelFile& file, const Description& description, tables::Targets targets) const {
  if (description.recordings) return read_windows(*this, file, description, targets);
  const std::string reason = file.name() + " was trained without --window, and takes one table";
  if (!roles.recording.empty() || !roles.time.empty())
    throw UsageError("--recording and --time are for recordings: " + reason);
  tables::TableReader reader =
      tables::open_for_model(tables::open_file(one_table(paths, reason)), options, file.description());
  ModelData data{
      tables::read_model_table(reader, description, file.is_described(), roles, targets, file.fingerprint())};
  data.notes = data.rows.notes;
  notice(data.notes);
  return data;
}

}  // namespace sapwood::cli
