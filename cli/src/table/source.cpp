#include "table/source.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>

#include "sapwood/codegen/error.hpp"

namespace sapwood::cli {
namespace {

class Converter {
 public:
  Converter(const char* to, const std::string& from) : handle_(iconv_open(to, from.c_str())) {
    if (reinterpret_cast<std::intptr_t>(handle_) == -1) {
      throw Error(fmt::format("there is no encoding named '{}'; `iconv --list` shows the names", from));
    }
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(handle_); }

  /// Takes what it converts off the front of `input`, and its result off `room`. False at a bad byte.
  bool convert(std::string_view& input, char* output, std::size_t& room) {
    char* from = const_cast<char*>(input.data());
    std::size_t left = input.size();
    const bool bad = iconv(handle_, &from, &left, &output, &room) == static_cast<std::size_t>(-1) && errno == EILSEQ;
    input = {from, left};
    return !bad;
  }

 private:
  iconv_t handle_;
};

class Decoder {
 public:
  Decoder(Source source, const std::string& encoding)
      : source_(std::move(source)), encoding_(encoding), converter_("UTF-8", encoding) {}

  std::size_t read(char* into, std::size_t size) {
    for (;;) {
      std::size_t room = size;
      if (!pending_.empty() && !converter_.convert(pending_, into, room)) fail();
      if (room != size) return size - room;
      const std::size_t kept = pending_.size();
      if (kept != 0) std::memmove(block_.data(), pending_.data(), kept);
      const std::size_t fresh = source_.read(block_.data() + kept, block_.size() - kept);
      if (fresh == 0 && kept != 0) fail();
      if (fresh == 0) return 0;
      bytes_read_ += fresh;
      pending_ = {block_.data(), kept + fresh};
    }
  }

 private:
  [[noreturn]] void fail() const {
    throw Error(fmt::format("{}: byte {} is not {} text; check --encoding", source_.name,
                            bytes_read_ - pending_.size() + 1, encoding_));
  }

  Source source_;
  std::string encoding_;
  Converter converter_;
  std::string block_ = std::string(std::size_t{1} << 16, '\0');
  std::string_view pending_;
  std::size_t bytes_read_ = 0;
};

}  // namespace

Source open_file(const std::string& path) {
  const std::string name = path == "-" ? "standard input" : path;
  gzFile opened = path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb");
  if (opened == nullptr) throw Error(fmt::format("cannot read {}: {}", name, std::strerror(errno)));
  const std::shared_ptr<gzFile_s> file(opened, gzclose);
  gzbuffer(opened, 1U << 16);
  return {name, [file, name](char* into, std::size_t size) {
            const int count = gzread(file.get(), into, static_cast<unsigned>(size));
            int code = Z_OK;
            gzerror(file.get(), &code);
            if (code == Z_OK) return static_cast<std::size_t>(count);
            throw Error(fmt::format("cannot read {}: {}", name,
                                    code == Z_ERRNO ? std::strerror(errno) : "its gzip data is damaged or cut short"));
          }};
}

Source open_bytes(std::string_view bytes, std::string name) {
  return {std::move(name), [bytes](char* into, std::size_t size) mutable {
            const std::size_t count = bytes.copy(into, size);
            bytes.remove_prefix(count);
            return count;
          }};
}

Source decode(Source source, const std::string& encoding) {
  std::string name = source.name;
  const auto decoder = std::make_shared<Decoder>(std::move(source), encoding);
  return {std::move(name), [decoder](char* into, std::size_t size) { return decoder->read(into, size); }};
}

std::optional<std::u32string> code_points(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) {
    return std::u32string(text.begin(), text.end());
  }
  std::u32string points(text.size(), 0);
  std::size_t room = 4 * points.size();
  Converter("UTF-32LE", "UTF-8").convert(text, reinterpret_cast<char*>(points.data()), room);
  if (!text.empty()) return std::nullopt;
  points.resize(points.size() - room / 4);
  return points;
}

}  // namespace sapwood::cli
