#include "host/table/source.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>

#include "host/core/encoding.hpp"
#include "host/core/error.hpp"
#include "host/core/input_file.hpp"
#include "host/table/names.hpp"

namespace sapwood::tables {
namespace {

/// The first `size` bytes or so, which `source` will still give.
std::string_view peek(Source& source, std::size_t size) {
  const auto start = std::make_shared<std::string>(size + 16, '\0');
  std::size_t count = 0;
  for (std::size_t fresh = 1; fresh != 0 && count < size; count += fresh) {
    fresh = source.read(start->data() + count, start->size() - count);
  }
  start->resize(count);
  source.read = [start, first = open_bytes(*start).read, rest = std::move(source.read)](char* into, std::size_t room) {
    const std::size_t given = first(into, room);
    return given != 0 ? given : rest(into, room);
  };
  return std::string_view(*start).substr(0, size);
}

/// `step` works as a ToUtf8 does. `fault` says what is wrong where it fails.
Source converted(Source source, ToUtf8 step, std::string fault) {
  const auto block = std::make_shared<std::string>(std::size_t{1} << 16, '\0');
  return {source.name, [=, step = std::move(step), left = std::string_view(*block).substr(0, 0),
                        total = std::size_t{0}](char* into, std::size_t size) mutable {
            for (bool needs_more = left.empty();; needs_more = true) {
              const std::size_t kept = left.size();
              if (needs_more) {
                std::memmove(block->data(), left.data(), kept);
                left = {block->data(), kept + source.read(block->data() + kept, block->size() - kept)};
                total += left.size() - kept;
              }
              const bool has_ended = needs_more && left.size() == kept;
              std::size_t room = size;
              if (!step(left, into, room) || (has_ended && kept != 0)) {
                throw Error(fmt::format("{}: byte {} {}", source.name, total - left.size() + 1, fault));
              }
              if (room != size || has_ended) return size - room;
            }
          }};
}

/// One gzip stream may follow another, or NULs may. Anything else would be rows that are lost, so gzread will not do.
ToUtf8 unzipper() {
  const std::shared_ptr<z_stream> stream(new z_stream{}, [](z_stream* own) {
    inflateEnd(own);
    delete own;
  });
  if (inflateInit2(stream.get(), 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  return [stream, code = Z_OK](std::string_view& from, char*& into, std::size_t& room) mutable {
    do {
      if (code == Z_STREAM_END) from.remove_prefix(std::min(from.find_first_not_of('\0'), from.size()));
      if (code == Z_STREAM_END && (from.empty() || inflateReset(stream.get()) != Z_OK)) break;
      stream->next_in =
          reinterpret_cast<Bytef*>(const_cast<char*>(from.data()));  // NOLINT(*-const-cast): it only reads
      stream->avail_in = static_cast<uInt>(from.size());
      stream->next_out = reinterpret_cast<Bytef*>(into);
      stream->avail_out = static_cast<uInt>(room);
      code = inflate(stream.get(), Z_NO_FLUSH);
      from.remove_prefix(from.size() - stream->avail_in);
      into += room - stream->avail_out;
      room = stream->avail_out;
    } while ((code == Z_OK || code == Z_STREAM_END) && !from.empty() && room != 0);
    return code == Z_OK || code == Z_STREAM_END;
  };
}

}  // namespace

Source open_file(const std::string& path) {
  const std::string name = input_name(path);
  const auto failure = [name] {
    return Error(fmt::format("cannot read {}: {}", name, std::strerror(errno)), ErrorCode::system);
  };
  std::FILE* const opened = open_input_stream(path);
  if (opened == nullptr) throw failure();
  const std::shared_ptr<std::FILE> file(opened, [](std::FILE* own) { static_cast<void>(std::fclose(own)); });
  Source source{name, [file, failure](char* into, std::size_t size) {
                  const std::size_t count = std::feof(file.get()) != 0 ? 0 : std::fread(into, 1, size, file.get());
                  if (std::ferror(file.get()) != 0) throw failure();
                  return count;
                }};
  if (peek(source, 2) != "\x1F\x8B") return source;
  return converted(std::move(source), unzipper(),
                   "is wrong: the gzip data is damaged or cut short, or other data follows it");
}

Source open_bytes(std::string_view bytes, std::string name) {
  return {std::move(name), [bytes](char* into, std::size_t size) mutable {
            const std::size_t count = bytes.copy(into, size);
            bytes.remove_prefix(count);
            return count;
          }};
}

Source decode(Source source, std::string encoding, const std::string& usual, std::vector<std::string>& notes) {
  using namespace std::string_view_literals;
  const std::string_view start = peek(source, usual.empty() ? 4 : 1 << 22);
  if (encoding.empty() &&
      (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF") || start.starts_with("\0\0\xFE\xFF"sv))) {
    encoding = start.substr(0, 4).find("\0\0"sv) != start.npos ? "utf-32" : "utf-16";
    notes.push_back(fmt::format("read the text as {}, as its byte-order mark says", encoding));
  }
  if (encoding.empty() &&
      (start.substr(0, 80).find('\0') != start.npos || !is_utf8(start.substr(0, start.find_last_of("\r\n")))))
    encoding = usual;
  if (encoding.empty()) return source;
  return converted(std::move(source), converter_from(encoding),
                   fmt::format("is not {} text; check --encoding", encoding));
}

}  // namespace sapwood::tables
