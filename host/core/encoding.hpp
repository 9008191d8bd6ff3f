// Turns text in a named encoding into UTF-8, through iconv or Windows's code pages.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace sapwood {

/// Converts the start of `from` to the `room` bytes at `into`, and moves all three past what is done. It stops where
/// the room ends or only a part of a character is left, and returns false if it has stopped at bytes that are no
/// character. An empty `from` ends the text, and brings out a last letter that waited for an accent.
using ToUtf8 = std::function<bool(std::string_view& from, char*& into, std::size_t& room)>;

/// For one text, in an encoding such as "windows-1252" or "utf-16". Throws Error if the system has none of that name.
ToUtf8 converter_from(const std::string& encoding);

}  // namespace sapwood
