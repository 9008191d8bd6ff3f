// Joins the tables of many files into one log.
#pragma once

#include <map>

#include "host/recordings/files.hpp"
#include "host/recordings/selection.hpp"
#include "host/recordings/targets.hpp"

namespace sapwood::recordings {

class LogBuilder {
 public:
  /// With several files, a recording's name starts with its file's.
  explicit LogBuilder(bool several_files);

  /// Reads the file's rows. `label` is the one that its path gives. Throws Error if its channels are not the others'.
  void add(const DataFile& file, tables::TableReader& reader, const Selection& selection, const std::string& label);

  timeline::Log log;
  std::vector<FileTargets> targets;
  /// What reading the files left out or assumed.
  std::map<std::string, std::vector<std::string>> files_by_note;
  /// The first file's.
  std::optional<TableForm> form;

 private:
  struct FileLines {
    std::string path;
    std::uint32_t first = 0;
    tables::RowLines lines;
  };

  void add_columns(tables::Table& table, const Selection& selection, bool has_header);
  void add_recordings(tables::Table& table, const Selection& selection, const std::string& name);
  void add_interruptions(const tables::Table& table, bool has_recordings);
  void add_values(tables::Column& column, tables::Reading reading, timeline::Series& series) const;
  [[noreturn]] void refuse_channel(const std::string& name, const std::string& with, const std::string& without) const;

  bool several_files_;
  /// The log shares it, for its messages.
  std::shared_ptr<std::vector<FileLines>> files_ = std::make_shared<std::vector<FileLines>>();
  std::map<std::string, std::uint32_t> groups_;
};

}  // namespace sapwood::recordings
