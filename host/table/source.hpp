// Where a table's bytes come from: a file, a pipe or memory, unzipped and turned into UTF-8.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace sapwood::tables {

struct Source {
  /// For messages.
  std::string name;
  /// Gives up to `size` bytes, which is at least 16. Returns 0 only at the end.
  std::function<std::size_t(char* into, std::size_t size)> read;
};

/// `-` is standard input. A gzip stream is unzipped.
Source open_file(const std::string& path);
/// `bytes` must outlive the source.
Source open_bytes(std::string_view bytes, std::string name = "table");
/// The same text in UTF-8. With no `encoding`, a byte-order mark may name one; or else text that is not UTF-8 is taken
/// to be in the `usual` one, if there is that.
Source decode(Source source, std::string encoding, const std::string& usual, std::vector<std::string>& notes);

}  // namespace sapwood::tables
