#include "host/recordings/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "host/core/error.hpp"
#include "host/core/input_file.hpp"
#include "host/core/path.hpp"
#include "host/table/cell.hpp"

namespace sapwood::recordings {
namespace {

namespace fs = std::filesystem;
using tables::is_one_of;

std::string up_to_dot(const fs::path& file) {
  const std::string name = file.filename().string();
  return name.substr(0, name.find('.'));
}

fs::path unzipped(const fs::path& file) { return file.extension() == ".gz" ? file.stem() : file.filename(); }

bool is_table(const fs::path& file) {
  return is_one_of(unzipped(file).extension().string(), {".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".log"});
}

bool is_paperwork(const fs::path& file) {
  return is_one_of(unzipped(file).stem().string(),
                   {"readme", "license", "licence", "notes", "labels", "metadata", "manifest", "summary", "info"});
}

/// Edge Impulse's LABEL.ID.csv.
bool has_label_and_id(const fs::path& file) { return unzipped(file).stem().has_extension(); }

/// Their paths within it. What is hidden is no part of the data, and nor is what macOS adds to an archive.
std::vector<fs::path> files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  std::set<fs::path> entered{fs::canonical(folder)};
  for (fs::recursive_directory_iterator at(folder, fs::directory_options::follow_directory_symlink), end; at != end;
       ++at) {
    const std::string name = at->path().filename().string();
    if (name.starts_with('.') || name == "__MACOSX" ||
        (at->is_directory() && !entered.insert(fs::canonical(*at)).second)) {
      at.disable_recursion_pending();
    } else if (at->is_regular_file() || !at->exists()) {  // reading a broken link will name it
      files.push_back(at->path().lexically_relative(folder));
    }
  }
  std::ranges::sort(files);
  return files;
}

std::string subfolder_of(const fs::path& file) { return file.has_parent_path() ? file.begin()->string() : ""; }

void refuse_split(const std::vector<fs::path>& files, const fs::path& folder) {
  const auto find = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find_if(files, [&](const fs::path& file) { return is_one_of(subfolder_of(file), names); });
  };
  const auto training = find({"train", "training"});
  const auto test = find({"test", "testing"});
  if (training == files.end() || test == files.end()) return;
  throw Error(fmt::format("{} holds both training and test recordings; give {} or {}", folder.string(),
                          (folder / *training->begin()).string(), (folder / *test->begin()).string()));
}

/// A file, and whether a subfolder has settled its label.
struct Found {
  DataFile file;
  bool is_in_subfolder = false;
};

void add_folder(const fs::path& folder, bool stands_alone, std::vector<Found>& found,
                std::vector<std::string>& strays) {
  std::vector<fs::path> files = files_below(folder);
  // Where no name ends as a table's does, the contents must tell.
  const bool by_ending =
      std::ranges::any_of(files, [](const fs::path& file) { return is_table(file) && !is_paperwork(file); });
  std::erase_if(files, [&](const fs::path& file) {
    const bool is_stray = is_paperwork(file) || (by_ending && !is_table(file));
    if (is_stray) strays.push_back((stands_alone ? file : folder / file).string());
    return is_stray;
  });
  refuse_split(files, folder);
  for (const fs::path& file : files) {
    DataFile data{(folder / file).string(), (stands_alone ? file : folder / file).generic_string()};
    for (const fs::path& part : file.parent_path()) data.labels.push_back(part.string());
    found.push_back({std::move(data), file.has_parent_path()});
  }
}

std::string parent_name(const DataFile& file) {
  return fs::absolute(to_path(file.path)).lexically_normal().parent_path().filename().string();
}

/// In `walk/*.csv run/*.csv`, or `walk run`, the folders are the classes. In `a/walk.csv b/run.csv` they are not.
bool folders_are_classes(const std::vector<Found>& found) {
  std::set<std::string> parents;
  std::set<std::string> names;
  bool all_named = true;
  std::size_t count = 0;
  for (const auto& [file, is_in_subfolder] : found) {
    if (is_in_subfolder) continue;
    ++count;
    parents.insert(parent_name(file));
    if (!has_label_and_id(to_path(file.path))) names.insert(up_to_dot(to_path(file.path)));
    all_named = all_named && file.was_named;
  }
  return parents.size() > 1 && !names.empty() && !(all_named && parents.size() == count && names.size() == count);
}

}  // namespace

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return path != "-" && fs::is_directory(to_path(path), ignored);
}

Listing list_files(const std::vector<std::string>& paths) try {
  Listing listing;
  std::vector<Found> found;
  for (const std::string& path : paths) {
    if (is_folder(path)) add_folder(to_path(path), paths.size() == 1, found, listing.strays);
    if (!is_folder(path)) found.push_back({{path, input_name(path), {}, true}});
  }
  const bool by_folder = folders_are_classes(found);
  std::set<fs::path> seen;
  for (auto& [file, is_in_subfolder] : found) {
    std::error_code no_such_file;
    const fs::path real = fs::canonical(to_path(file.path), no_such_file);
    if (!seen.insert(no_such_file ? to_path(file.path) : real).second) continue;
    if (file.path != "-") {
      if (by_folder) file.labels.push_back(parent_name(file));
      file.labels.insert(file.labels.end(), {up_to_dot(to_path(file.path)), parent_name(file)});
    }
    listing.files.push_back(std::move(file));
  }
  return listing;
} catch (const fs::filesystem_error& error) {
  const std::string place = error.path1().empty() ? "a folder of recordings" : error.path1().string();
  throw Error(fmt::format("cannot read {}: {}", place, error.code().message()), ErrorCode::system);
}

}  // namespace sapwood::recordings
