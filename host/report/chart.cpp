#include "host/report/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sapwood::cli::report {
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

std::size_t widest_label(const Axis& axis) {
  std::size_t widest = 0;
  for (const auto& [value, text] : axis.ticks) widest = std::max(widest, text.size());
  return widest;
}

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

void Chart::path(std::string_view style, const std::string& steps, std::size_t width, std::size_t height) {
  marks_ += fmt::format(R"(<svg viewBox="0 0 {} {}" preserveAspectRatio="none"><path class="{}" d="{}"/></svg>)", width,
                        height, style, steps);
}

void Chart::line(const std::vector<Point>& points, std::string_view style) {
  std::string steps;
  for (const Point& point : points) {
    steps += fmt::format("{}{:.2f} {:.2f}", steps.empty() ? 'M' : 'L', across(point.x), down(point.y));
  }
  path(style, steps, 100, 100);
}

void Chart::dot(Point at, std::string_view style, const Html& tooltip) {
  marks_ += fmt::format("<circle class=\"{}\" cx=\"{:.2f}%\" cy=\"{:.2f}%\" r=\"3.5\"><title>{}</title></circle>\n",
                        style, across(at.x), down(at.y), tooltip);
}

void Chart::label(Point at, std::string_view text) {
  const bool before = across(at.x) > 50;
  marks_ += fmt::format(R"(<text class="label" x="{:.2f}%" y="{:.2f}%" dx="{}" dy="-10" text-anchor="{}">{}</text>)",
                        across(at.x), down(at.y), before ? -8 : 8, before ? "end" : "start", text);
}

void Chart::limit(double x, std::string_view text) {
  marks_ += fmt::format(R"(<rect class="beyond" x="{0:.2f}%" width="{1:.2f}%" height="100%"/>)"
                        R"(<line class="limit" x1="{0:.2f}%" x2="{0:.2f}%" y2="100%"/>)"
                        R"(<text class="limit" x="{0:.2f}%" y="-7" text-anchor="{2}">{3}</text>)",
                        across(x), 100 - across(x), across(x) > 85 ? "end" : "middle", text);
}

void Chart::bars(const std::vector<double>& heights) {
  std::string steps;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    // A rare bin stays visible.
    if (heights[i] > 0) steps += fmt::format("M{}.05 100V{:.2f}h.9V100z", i, std::min(down(heights[i]), 99.5));
  }
  path("fill", steps, heights.size(), 100);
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
  for (int shade = 0; shade < shades; ++shade) path(fmt::format("fill shade{}", shade), steps[shade], columns, rows);
}

Html Chart::figure(std::string_view summary) const {
  Html axes;
  for (const auto& [value, text] : y_.ticks) {
    axes += fmt::format(R"(<line x2="100%" y1="{0:.2f}%" y2="{0:.2f}%"/>)"
                        R"(<text x="-8" y="{0:.2f}%" dy="4" text-anchor="end">{1}</text>)",
                        down(value), text);
  }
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
  for (std::size_t i = anchor % every; i < x_.ticks.size(); i += every) {
    const auto& [value, text] = x_.ticks[i];
    axes += fmt::format(R"(<line x1="{0:.2f}%" x2="{0:.2f}%" y2="100%"/>)"
                        R"(<text{1} x="{0:.2f}%" y="100%" dy="18" text-anchor="middle">{2}</text>)",
                        across(value), i % every_on_phone != anchor % every_on_phone ? R"( class="wide")" : "", text);
  }
  return fmt::format(R"(<figure><figcaption>{}</figcaption><div style="padding:0 {}ch 0 {}ch">)"
                     R"(<svg role="img" aria-label="{}"><g class="axes">{}</g>{}</svg><p>{}</p></div></figure>)",
                     y_.title, right, left, summary, axes, marks_, x_.title);
}

Chart histogram(const Axis& x, const std::vector<double>& shares, std::string title) {
  Chart chart(x, linear_axis(std::move(title), 0, std::min(std::ranges::max(shares), 1.0), Unit::share));
  chart.bars(shares);
  return chart;
}

}  // namespace sapwood::cli::report
