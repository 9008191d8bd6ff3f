#ifndef _WIN32
#include <fmt/format.h>
#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <memory>

#include "host/core/encoding.hpp"
#include "host/core/error.hpp"

namespace sapwood {

ToUtf8 converter_from(const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw Error(fmt::format("there is no encoding named '{}'; `iconv --list` shows the names", encoding));
  }
  const std::shared_ptr<std::remove_pointer_t<iconv_t>> state(opened, iconv_close);
  return [state](std::string_view& from, char*& into, std::size_t& room) {
    char* next = const_cast<char*>(from.data());
    std::size_t left = from.size();
    const bool valid =
        iconv(state.get(), left == 0 ? nullptr : &next, &left, &into, &room) != SIZE_MAX || errno != EILSEQ;
    from = {next, left};
    return valid;
  };
}

}  // namespace sapwood
#endif
