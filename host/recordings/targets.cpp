#include "host/recordings/targets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "host/core/error.hpp"
#include "host/core/text.hpp"
#include "host/table/vocabulary.hpp"

namespace sapwood::recordings {
namespace {

using tables::Column;
using tables::quote;

/// So that labels which come from no table are ordered and matched as a table's are.
Column column_of(const std::set<std::string>& texts, const std::string& file) {
  tables::Batch batch;
  batch.width = 1;
  for (const std::string& text : texts) {
    const auto begin = static_cast<std::uint32_t>(batch.text.size());
    batch.text += text;
    batch.cells.push_back({begin, static_cast<std::uint32_t>(batch.text.size())});
    batch.lines.push_back(1);
  }
  Column column(std::make_shared<tables::TableContext>(tables::TableContext{file}), "label", tables::Reading::target);
  column.append(batch, 0);
  return column;
}

/// Nothing if a file has too many different numbers to keep their texts.
std::optional<tables::Vocabulary> vocabulary_of_all(const std::vector<FileTargets>& files) {
  std::set<std::string> names;
  std::size_t cells = 0;
  for (const FileTargets& file : files) {
    if (file.columns.empty()) {
      tables::require_utf8(file.label, file.file + ", in its path");
      names.insert(file.label);
      continue;
    }
    if (!file.columns[0].is_text()) return std::nullopt;
    const tables::Vocabulary own = tables::vocabulary_of(file.columns[0]);
    names.insert(own.names.begin(), own.names.end());
    cells += own.cells;
  }
  const Column column = column_of(names, files[0].file);
  if (!column.is_text()) return std::nullopt;
  tables::Vocabulary all = tables::vocabulary_of(column);
  all.cells = cells;
  return all;
}

void add_outputs(std::vector<FileTargets>& files, std::size_t outputs, timeline::Log& log) {
  log.targets.resize(outputs);
  for (FileTargets& file : files) {
    if (file.columns.empty()) {
      const std::optional<double> value = tables::parse_number(file.label, {});
      if (!value) {
        throw Error(fmt::format("{}: the path gives the target {}, which is not a number; name a column with --target",
                                file.file, quote(file.label)));
      }
      log.targets[0].insert(log.targets[0].end(), file.rows, *value);
    }
    for (std::size_t output = 0; output < file.columns.size(); ++output) {
      Column column = std::move(file.columns[output]);
      column.to_numbers();
      log.targets[output].insert(log.targets[output].end(), column.doubles().begin(), column.doubles().end());
    }
  }
  for (const std::vector<double>& values : log.targets) {
    const auto infinite = std::ranges::find_if(values, [](double value) { return std::isinf(value); });
    if (infinite == values.end()) continue;
    throw Error(log.place(static_cast<std::uint32_t>(infinite - values.begin())) + ": a target cannot be infinite");
  }
}

/// The class number of each label that a path gives.
std::map<std::string, float> path_numbers(const std::vector<FileTargets>& files,
                                          const std::vector<std::string>& classes) {
  std::set<std::string> labels;
  for (const FileTargets& file : files) {
    if (file.columns.empty()) labels.insert(file.label);
  }
  Column column = column_of(labels, files[0].file);
  tables::recode(column, classes, static_cast<float>(classes.size()));
  std::map<std::string, float> numbers;
  for (const std::string& label : labels) numbers.emplace(label, column.floats().span()[numbers.size()]);
  return numbers;
}

/// A label that is none of the `classes` gets the number after the last. Returns a sentence on the first, if any.
std::string add_labels(std::vector<FileTargets>& files, const std::vector<std::string>& classes, timeline::Log& log) {
  log.n_classes = static_cast<std::uint32_t>(classes.size());
  const auto no_class = static_cast<float>(classes.size());
  const std::map<std::string, float> of_path = path_numbers(files, classes);
  std::vector<double>& numbers = log.targets.emplace_back();
  numbers.reserve(log.rows);
  std::string fault;
  const auto blame = [&](const std::string& place, const std::string& label) {
    if (fault.empty()) fault = fmt::format("{}: {} is not one of the model's classes", place, quote(label));
  };
  for (FileTargets& file : files) {
    if (file.columns.empty()) {
      numbers.insert(numbers.end(), file.rows, of_path.at(file.label));
      if (numbers.back() == no_class) blame(file.file, file.label);
      continue;
    }
    Column column = std::move(file.columns[0]);
    const tables::Unknown unknown = tables::recode(column, classes, no_class);
    if (unknown.cells != 0) blame(column.place(unknown.first->first_line), unknown.first->text);
    numbers.insert(numbers.end(), column.floats().span().begin(), column.floats().span().end());
  }
  return fault;
}

/// walk_1.csv, walk_2.csv and run_1.csv are three classes, which is seldom meant.
void note_numbered_files(const std::vector<FileTargets>& files, const std::vector<std::string>& classes,
                         timeline::Log& log) {
  std::set<std::string> stems;
  for (const std::string& name : classes) stems.insert(name.substr(0, name.find_last_not_of("0123456789_- ()") + 1));
  if (classes.size() != files.size() || stems.size() == classes.size() || (stems.size() == 1 && files.size() < 10))
    return;
  log.notes.push_back(
      fmt::format("each of the {} files is a class of its own, by its name. To join them, name them "
                  "LABEL.ID.csv, or give each class a folder",
                  files.size()));
}

}  // namespace

bool paths_explain_columns(const std::vector<FileTargets>& files) {
  std::map<std::string, std::string> value_of_label;
  for (const FileTargets& file : files) {
    if (file.columns.empty()) return true;
    for (const tables::Text& text : file.columns[0].texts()) {
      if (value_of_label.try_emplace(file.label, text.text).first->second != text.text) return false;
    }
  }
  // Files that are named by their numbers say less: two of them then have one value.
  std::set<std::string> values;
  for (const auto& [label, value] : value_of_label) values.insert(value);
  return values.size() < 2 || values.size() == value_of_label.size();
}

Task add_training_targets(std::vector<FileTargets>& files, std::optional<Task> task, Description& description,
                          timeline::Log& log) {
  const bool from_paths = files[0].columns.empty();
  std::optional<tables::Vocabulary> values = task == Task::regress ? std::nullopt : vocabulary_of_all(files);
  if (!task && !from_paths && values) {
    task = tables::infer_task(*values, description.targets[0], files[0].file);
  }
  if (task == Task::classify && !values) throw Error("the recordings have too many different labels to be classes");
  if (task == Task::regress || !values) {
    add_outputs(files, description.targets.size(), log);
    return Task::regress;
  }
  description.classes = std::move(values->names);
  if (from_paths && description.classes.size() < 2) {
    throw Error(
        fmt::format("by their paths, all recordings have the label {}. Name a column of labels with --target, "
                    "give each class a folder, or name the files LABEL.ID.csv",
                    quote(files[0].label)));
  }
  if (description.classes.empty()) throw Error("no sample has a target");
  if (from_paths) note_numbered_files(files, description.classes, log);
  tables::note_doubtful_classes(description.classes, description.targets[0], log.notes);
  add_labels(files, description.classes, log);
  return Task::classify;
}

void add_model_targets(std::vector<FileTargets>& files, const Description& description, tables::Targets wanted,
                       timeline::Log& log) {
  if (description.classes.empty()) return add_outputs(files, description.targets.size(), log);
  const std::string fault = add_labels(files, description.classes, log);
  if (fault.empty() || wanted == tables::Targets::open) return;
  if (wanted == tables::Targets::known) throw Error(fault);
  log.notes.push_back(fault + "; windows with such labels count as wrong");
}

}  // namespace sapwood::recordings
