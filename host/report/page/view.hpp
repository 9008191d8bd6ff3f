// The values that fill the page's templates, and how numbers and names read there. All are plain text, never markup.
#pragma once

#include <cstdint>
#include <kainjow/mustache.hpp>
#include <string>
#include <string_view>

#include "host/report/text/scores.hpp"

namespace sapwood::report {

/// A text, a flag, a List or a View. A number must be made text first, or it counts as a flag.
using Value = kainjow::mustache::data;
using List = kainjow::mustache::list;
/// Values by name. A template looks in the enclosing views for a name that one lacks, so give `false` for "none".
using View = kainjow::mustache::object;

inline Value only_if(bool wanted, Value value) { return wanted ? std::move(value) : Value(false); }

/// Fills page.html, and escapes every value.
std::string render_page(View view);

/// For name.html: at most `most` characters, with an ellipsis in the middle, as long names tend to differ at one end.
View name(std::string_view text, std::size_t most = 48);
/// Without its folders, which say nothing to those who are sent the page.
std::string base_name(std::string_view path);
/// Like "1,234,567", "0.0123" or "1.5e+20": so many significant digits, but all of those before the point.
std::string number(double value, int digits = 4);
/// Like "1 tree" or "1,200 trees".
std::string counted(std::uint64_t count, std::string_view noun);
/// A percentage or a number, as suits the metric of that name. Only a perfect score is shown as 1.
std::string metric_text(std::string_view metric, double score);
/// Like "512 B" or "31.9 KiB".
std::string bytes(std::size_t count);

}  // namespace sapwood::report
