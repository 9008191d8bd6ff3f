#include "host/report/html.hpp"

#include <fmt/format.h>

#include <cmath>
#include <vector>

namespace sapwood::cli::report {

Html escaped(std::string_view text) {
  Html html;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ') {
      html += fmt::format("&#{};", 0x2400 + byte);
    } else if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
      html += fmt::format("&#{};", int{byte});
    } else {
      html += c;
    }
  }
  return html;
}

std::string shortened(std::string_view text, std::size_t most) {
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text[i] & 0xC0) != 0x80) starts.push_back(i);
  }
  if (starts.size() <= most) return std::string(text);
  return fmt::format("{}…{}", text.substr(0, starts[most / 2]), text.substr(starts[starts.size() - (most - 1) / 2]));
}

Html name(std::string_view text, std::size_t most) {
  const std::string shown = shortened(text, most);
  return fmt::format("<bdi{}>{}</bdi>", shown == text ? "" : fmt::format(R"( title="{}")", escaped(text)),
                     escaped(shown));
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

std::string percent(double share) {
  if (share <= 0) return "0%";
  if (share >= 1) return "100%";
  if (share < 0.0005) return fmt::format("{:.1g}%", 100 * share);
  return share < 0.9995 ? fmt::format("{:.1f}%", 100 * share) : fmt::format("{:.2f}%", std::floor(1e4 * share) / 100);
}

std::string bytes(std::size_t count) {
  const auto size = static_cast<double>(count);
  if (count < 1024) return fmt::format("{} B", count);
  return count < 1 << 20 ? number(size / 0x1p10, 3) + " KiB" : number(size / 0x1p20, 3) + " MiB";
}

Html section(std::string_view id, std::string_view title, const Html& lead, const Html& body) {
  return fmt::format("<section id=\"{}\"><h2>{}</h2>\n<p class=\"lead\">{}</p>\n{}</section>\n", id, title, lead, body);
}

Html tile(std::string_view label, std::string_view value, const Html& note) {
  return fmt::format("<div><span>{}</span><b>{}</b><small>{}</small></div>\n", label, value, note);
}

Html meter(double share) {
  return fmt::format(R"(<span class="meter"><i style="width:{:.1f}%"></i></span>)", 100 * share);
}

Html table(std::string_view style, const Html& head, const Html& rows) {
  return fmt::format(R"(<div class="scroll"><table class="{}"><thead><tr>{}</tr></thead>{}</table></div>)", style, head,
                     rows);
}

}  // namespace sapwood::cli::report
