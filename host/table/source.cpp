#include "host/table/source.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <memory>

#include "host/core/encoding.hpp"
#include "host/core/error.hpp"
#include "host/core/input_file.hpp"

namespace sapwood::tables {
namespace {

class Decoder {
 public:
  Decoder(Source source, const std::string& encoding)
      : source_(std::move(source)), encoding_(encoding), convert_(converter_from(encoding)) {}

  std::size_t read(char* into, std::size_t size) {
    for (;;) {
      std::size_t room = size;
      if (!convert_(left_, into, room)) fail();
      if (room != size) return size - room;
      // What is left is the start of a character.
      const std::size_t kept = left_.size();
      std::memmove(block_.data(), left_.data(), kept);
      const std::size_t fresh = source_.read(block_.data() + kept, block_.size() - kept);
      if (fresh == 0 && kept != 0) fail();
      if (fresh == 0) return 0;
      bytes_read_ += fresh;
      left_ = {block_.data(), kept + fresh};
    }
  }

 private:
  [[noreturn]] void fail() const {
    throw Error(fmt::format("{}: byte {} is not {} text; check --encoding", source_.name,
                            bytes_read_ - left_.size() + 1, encoding_));
  }

  Source source_;
  std::string encoding_;
  ToUtf8 convert_;
  std::string block_ = std::string(std::size_t{1} << 16, '\0');
  std::string_view left_{block_.data(), 0};
  std::size_t bytes_read_ = 0;
};

}  // namespace

Source open_file(const std::string& path) {
  const std::string name = input_name(path);
  gzFile opened = gzdopen(open_input(path), "rb");
  if (opened == nullptr) throw std::bad_alloc();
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

}  // namespace sapwood::tables
