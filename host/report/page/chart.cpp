#include "host/report/page/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sapwood::report {
namespace {

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

/// Keeps differences finite.
double bounded(double value) { return std::fmax(-1e300, std::fmin(value, 1e300)); }

/// In characters. Only the minus sign takes more than a byte: three.
std::size_t widest_label(const Axis& axis) {
  std::size_t widest = 0;
  for (const auto& [value, text] : axis.ticks) widest = std::max(widest, text.size() - (text.starts_with("−") ? 2 : 0));
  return widest;
}

std::string coordinate(double value) { return fmt::format("{:.2f}", value); }

}  // namespace

double Axis::place(double value) const {
  const double share = logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
  return share > 0 ? std::min(share, 1.0) : 0;
}

std::size_t Axis::bin(double value, std::size_t count) const {
  return std::min(static_cast<std::size_t>(place(value) * static_cast<double>(count)), count - 1);
}

Axis linear_axis(std::string title, double low, double high, Unit unit) {
  low = bounded(low);
  high = bounded(high);
  const double size = std::max(std::abs(low), std::abs(high));
  if (high - low <= std::max(size * 1e-13, 1e-300)) {
    const double margin = size > 1e-290 ? size / 10 : 1;
    if (low != 0) low -= margin;
    if (unit != Unit::share || high < 1) high += margin;
  }
  const double step = std::max(round_step((high - low) / 6), unit == Unit::count ? 1.0 : 0.0);
  const double first = std::floor(low / step);
  const int steps = static_cast<int>(std::ceil(high / step) - first);
  Axis axis{std::move(title), first * step, (first + steps) * step};
  const int digits = std::max(2 + static_cast<int>(std::log10(std::max(size / step, 1.0))), 3);
  for (int i = 0; i <= steps; ++i) {
    const double value = (first + i) * step;
    axis.ticks.emplace_back(value, unit == Unit::share ? number(100 * value, digits) + "%" : number(value, digits));
  }
  return axis;
}

Axis size_axis(std::string title, double low, double high) {
  const int first = std::ilogb(std::clamp(low, 1.0, 0x1p60));
  const int last = std::ilogb(std::clamp(high, 1.0, 0x1p60)) + 1;
  Axis axis{std::move(title), std::ldexp(1, first), std::ldexp(1, last), true};
  for (int power = first; power <= last; power += 1 + (last - first) / 12) {
    axis.ticks.emplace_back(std::ldexp(1, power), bytes(std::size_t{1} << power));
  }
  return axis;
}

void Chart::add_area(const std::string& steps, std::size_t width, std::size_t height, int shade) {
  areas_.emplace_back(View{{"steps", steps},
                           {"width", std::to_string(width)},
                           {"height", std::to_string(height)},
                           {"shade", std::to_string(shade)}});
}

void Chart::line(const std::vector<Point>& points, const std::string& style) {
  std::string steps;
  for (const Point& point : points) {
    steps += fmt::format("{}{:.2f} {:.2f}", steps.empty() ? 'M' : 'L', across(point.x), down(point.y));
  }
  lines_.emplace_back(View{{"style", style}, {"steps", steps}});
}

void Chart::dot(Point at, const std::string& style, const std::string& tooltip, double radius) {
  dots_.emplace_back(View{{"x", coordinate(across(at.x))},
                          {"y", coordinate(down(at.y))},
                          {"radius", fmt::format("{:.1f}", radius)},
                          {"style", style},
                          {"tooltip", tooltip}});
}

void Chart::label(Point at, const std::string& text, Side side) {
  // It stays within the axes, as the ticks and the limit have their labels outside them.
  const bool is_below = down(at.y) < (side == Side::below ? 88 : 11);
  label_ = View{{"x", coordinate(across(at.x))},
                {"y", coordinate(down(at.y))},
                {"before", across(at.x) > 50},
                {"rise", is_below ? "21" : "-10"},
                {"text", text}};
}

void Chart::limit(double x, const std::string& text) {
  const char* anchor = across(x) > 75 ? "end" : across(x) < 25 ? "start" : "middle";
  limit_ =
      View{{"x", coordinate(across(x))}, {"beyond", coordinate(100 - across(x))}, {"anchor", anchor}, {"text", text}};
}

void Chart::bars(const std::vector<double>& heights) {
  std::string steps;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    // A rare bin stays visible.
    if (heights[i] > 0) steps += fmt::format("M{}.05 100V{:.2f}h.9V100z", i, std::min(down(heights[i]), 99.5));
  }
  add_area(steps, heights.size(), 100, 0);
}

void Chart::density(const std::vector<double>& cells, std::size_t columns) {
  constexpr int shades = 5;
  const double most = std::ranges::max(cells);
  const std::size_t rows = cells.size() / columns;
  std::string steps[shades];
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!(cells[i] > 0)) continue;
    // Each shade holds a quarter as much as the one before.
    const auto shade = static_cast<int>(std::fmin(std::log2(most / cells[i]) / 2, shades - 1));
    steps[shade] += fmt::format("M{} {}h1v1h-1z", i % columns, rows - 1 - i / columns);
  }
  for (int shade = 0; shade < shades; ++shade) add_area(steps[shade], columns, rows, shade);
}

View Chart::view(const std::string& summary) const {
  List y_ticks;
  for (const auto& [value, text] : y_.ticks) y_ticks.emplace_back(View{{"y", coordinate(down(value))}, {"text", text}});
  const std::size_t left = widest_label(y_) + 2;
  const std::size_t right = widest_label(x_) / 2 + 1;
  // The step between the labels that fit a figure of so many characters.
  const auto step_within = [&](std::size_t room) {
    return 1 + (widest_label(x_) + 1) * (x_.ticks.size() - 1) / (room - std::min(left + right, room - 1));
  };
  const std::size_t every = step_within(x_.logarithmic ? 128 : 62);
  const std::size_t every_on_phone = (step_within(40) + every - 1) / every * every;
  const auto zero = std::ranges::find(x_.ticks, 0.0, &Axis::Tick::first);
  const auto anchor = static_cast<std::size_t>(zero == x_.ticks.end() ? 0 : zero - x_.ticks.begin());
  const std::size_t first = anchor % every;
  const std::size_t last = first + (x_.ticks.size() - 1 - first) / every * every;
  // One label gives no scale. Where 0 would be alone, as in the middle of -3 to 3, the outermost two may fit instead.
  const bool is_alone = anchor < every_on_phone && anchor + every_on_phone >= x_.ticks.size();
  const bool shows_ends = is_alone && last - first >= step_within(40);
  List x_ticks;
  for (std::size_t i = first; i < x_.ticks.size(); i += every) {
    const auto& [value, text] = x_.ticks[i];
    const bool on_phone = shows_ends ? i == first || i == last : i % every_on_phone == anchor % every_on_phone;
    x_ticks.emplace_back(View{{"x", coordinate(across(value))}, {"text", text}, {"on_phone", on_phone}});
  }
  return {{"summary", summary},
          {"left", std::to_string(left)},
          {"right", std::to_string(right)},
          {"x_title", x_.title},
          {"y_title", y_.title},
          {"x_ticks", x_ticks},
          {"y_ticks", y_ticks},
          {"areas", areas_},
          {"limit", limit_},
          {"lines", lines_},
          {"dots", dots_},
          {"label", label_}};
}

Chart histogram(const Axis& x, const std::vector<double>& shares, std::string title) {
  Chart chart(x, linear_axis(std::move(title), 0, std::min(std::ranges::max(shares), 1.0), Unit::share));
  chart.bars(shares);
  return chart;
}

}  // namespace sapwood::report
