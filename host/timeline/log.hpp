// Samples as they were logged, from files or from arrays: with their times, gaps and missing values.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sapwood::timeline {

/// A column, with a value for each sample. NaN is a missing one.
struct Series {
  std::string name;
  std::vector<double> values{};
  /// Whether the user or the model names it as a channel.
  bool is_chosen = false;
  /// Whether it held dates or times of day, which are now seconds.
  bool is_date = false;
};

/// A file, or a run of one value in the column of recordings.
struct LoggedRecording {
  std::string name;
  std::uint32_t first = 0;
  /// Counts only if the log `is_grouped`.
  std::uint32_t group = 0;
};

/// How messages name the options: as the command does, or as Python does.
struct Spelling {
  std::string rate = "--rate";
  std::string time = "--time";
  std::string recording = "--recording";
  std::string group = "--group";
  std::string channel = "--channel";
  std::string ignoring = "with --ignore";
};

struct Log {
  std::uint32_t rows = 0;
  /// If any is chosen, only those are channels. One of the others may prove to be the time.
  std::vector<Series> columns;
  /// False if the columns only have numbers for names.
  bool has_names = true;
  /// The time, if the user names it.
  std::optional<Series> time;
  /// Class numbers, or one column for each regression output.
  std::vector<std::vector<double>> targets;
  std::uint32_t n_classes = 0;
  std::vector<double> weights;
  /// In order, and none is empty.
  std::vector<LoggedRecording> recordings;
  bool is_grouped = false;
  /// By the groups' numbers.
  std::vector<std::string> group_names;
  /// The rows that follow a blank line, in order.
  std::vector<std::uint32_t> after_blanks;
  /// The rows that follow a logger's restart, or several lines that were left out, in order.
  std::vector<std::uint32_t> after_restarts;

  /// Where a row is, like "walk.csv, line 12".
  std::function<std::string(std::uint32_t row)> place;
  Spelling spelling;
  std::vector<std::string> notes;

  [[nodiscard]] std::uint32_t end_of(std::size_t recording) const {
    return recording + 1 < recordings.size() ? recordings[recording + 1].first : rows;
  }
};

}  // namespace sapwood::timeline
