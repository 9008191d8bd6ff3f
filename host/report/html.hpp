// The pieces of HTML that the report's sections share. Text from a file enters the page through escaped() or name().
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sapwood::cli::report {

/// Markup, as opposed to plain text.
using Html = std::string;

/// Safe in an element and in a quoted attribute. Control characters become their pictures, such as ␀.
Html escaped(std::string_view text);
/// At most `most` characters, with an ellipsis in the middle: long names tend to differ at one end or the other.
std::string shortened(std::string_view text, std::size_t most);
/// A user's name for something, shortened, and isolated so that its writing direction affects nothing around it.
Html name(std::string_view text, std::size_t most = 48);

/// Like "1,234,567", "0.0123" or "1.5e+20": so many significant digits, but all of those before the point.
std::string number(double value, int digits = 4);
/// Like "1 tree" or "1,200 trees".
std::string counted(std::uint64_t count, std::string_view noun);
/// Like "91.3%". Only 0 and 1 themselves are shown as 0% and 100%.
std::string percent(double share);
/// Like "512 B" or "31.9 KiB".
std::string bytes(std::size_t count);

/// `lead` says how to read the body.
Html section(std::string_view id, std::string_view title, const Html& lead, const Html& body);
/// A headline figure, for a <div class="tiles">.
Html tile(std::string_view label, std::string_view value, const Html& note);
/// A bar that is filled to `share`.
Html meter(double share);
/// A table that scrolls sideways where it must. `head` is <th> elements, and `rows` is <tr> elements.
Html table(std::string_view style, const Html& head, const Html& rows);

}  // namespace sapwood::cli::report
