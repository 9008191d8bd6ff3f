// Compares UTF-8 texts that differ in their bytes and not in their meaning.
#pragma once

#include <string>
#include <string_view>

namespace sapwood::tables {

bool is_utf8(std::string_view text);

/// NFC, so that an accent is the same as macOS and as Windows store it. Both of these leave invalid text as it is.
std::string composed(std::string_view text);
/// NFKC with case folding, which also makes full-width letters ordinary ones.
std::string folded(std::string_view text);

}  // namespace sapwood::tables
