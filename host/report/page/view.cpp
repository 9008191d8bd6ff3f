#include "host/report/page/view.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>
#include <vector>

namespace sapwood::report {
namespace {

/// The files of templates/, by name.
constexpr std::pair<const char*, std::string_view> templates[] = {
#include "templates.inc"
};

/// A control character becomes its picture, such as ␀: U+2400 plus its code.
std::string with_control_pictures(const std::string& text) {
  std::string shown;
  for (const char c : text) {
    const bool is_control = static_cast<unsigned char>(c) < ' ';
    if (is_control) shown += "\xE2\x90";
    shown += is_control ? static_cast<char>(0x80 + c) : c;
  }
  return shown;
}

}  // namespace

std::string render_page(View view) {
  // Partials are looked up among the values. Only their names have a dot, so no user's text is taken for one.
  for (const auto& [file, text] : templates) view.emplace(file, std::string(text.substr(0, text.rfind('\n'))));
  kainjow::mustache::mustache page("{{> page.html}}\n");
  page.set_custom_escape(
      [](const std::string& text) { return kainjow::mustache::html_escape(with_control_pictures(text)); });
  std::string html = page.render(view);
  if (!page.is_valid()) throw std::logic_error("the report's template is faulty: " + page.error_message());
  return html;
}

View name(std::string_view text, std::size_t most) {
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text[i] & 0xC0) != 0x80) starts.push_back(i);
  }
  if (starts.size() <= most) return {{"shown", std::string(text)}, {"in_full", false}};
  const std::string_view head = text.substr(0, starts[most / 2]);
  const std::string_view tail = text.substr(starts[starts.size() - (most - 1) / 2]);
  return {{"shown", fmt::format("{}…{}", head, tail)}, {"in_full", std::string(text)}};
}

std::string base_name(std::string_view path) {
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  return std::string(path.substr(path.rfind('/') + 1));
}

std::string number(double value, int digits) {
  const double size = std::abs(value);
  const bool whole = size >= std::pow(10, digits - 1) && size < 1e13;
  std::string text = whole ? fmt::format("{:.0f}", size) : fmt::format("{:.{}g}", size, digits);
  for (std::size_t at = std::min(text.find_first_not_of("0123456789"), text.size()); at > 3; at -= 3) {
    text.insert(at - 3, ",");
  }
  return value < 0 ? "−" + text : text;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", number(static_cast<double>(count)), noun, count == 1 ? "" : "s");
}

std::string metric_text(std::string_view metric, double score) {
  if (is_a_share(metric)) return percent(score);
  return score < 1 && number(score) == "1" ? score_text(score) : number(score);
}

std::string bytes(std::size_t count) {
  const auto size = static_cast<double>(count);
  if (count < 1024) return fmt::format("{} B", count);
  return count < 1 << 20 ? number(size / 0x1p10, 3) + " KiB" : number(size / 0x1p20, 3) + " MiB";
}

}  // namespace sapwood::report
