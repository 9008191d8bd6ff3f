// The geometry of a chart, which chart.html draws in SVG.
#pragma once

#include <utility>
#include <vector>

#include "host/report/page/view.hpp"

namespace sapwood::report {

struct Axis {
  using Tick = std::pair<double, std::string>;

  std::string title;
  double low = 0;
  double high = 1;
  bool logarithmic = false;
  std::vector<Tick> ticks{};

  /// From 0 at `low` to 1 at `high`. What lies beyond an end is put at that end.
  [[nodiscard]] double place(double value) const;
  /// Which of `count` equal parts of the axis holds `value`.
  [[nodiscard]] std::size_t bin(double value, std::size_t count) const;
};

enum class Unit { plain, share, count };

/// Covers `low` to `high`, widened to round numbers.
Axis linear_axis(std::string title, double low, double high, Unit unit = Unit::plain);
/// The same for sizes in bytes, widened to powers of two.
Axis size_axis(std::string title, double low, double high);

struct Point {
  double x;
  double y;
};

/// `style` is a class of the style sheet. A chart has at most one label and one limit.
class Chart {
 public:
  enum class Side { above, below };

  Chart(Axis x, Axis y) : x_(std::move(x)), y_(std::move(y)) {}

  void line(const std::vector<Point>& points, const std::string& style);
  void dot(Point at, const std::string& style, const std::string& tooltip, double radius = 3.5);
  /// Beside `at`, towards the middle, and on that `side` if there is room.
  void label(Point at, const std::string& text, Side side = Side::above);
  /// A vertical line, with a label above it. What lies to its right is shaded.
  void limit(double x, const std::string& text);
  /// Bars of equal width, across the whole x axis.
  void bars(const std::vector<double>& heights);
  /// Shades a grid by the weight in each cell. `cells` has rows of `columns`, from the bottom up.
  void density(const std::vector<double>& cells, std::size_t columns);

  /// `summary` is for those who cannot see it.
  [[nodiscard]] View view(const std::string& summary) const;

 private:
  [[nodiscard]] double across(double x) const { return 100 * x_.place(x); }
  [[nodiscard]] double down(double y) const { return 100 - 100 * y_.place(y); }
  void add_area(const std::string& steps, std::size_t width, std::size_t height, int shade);

  Axis x_;
  Axis y_;
  List areas_;
  List dots_;
  List lines_;
  Value label_ = false;
  Value limit_ = false;
};

/// `shares` are of equal parts of `x`.
Chart histogram(const Axis& x, const std::vector<double>& shares, std::string title = "Share of rows");

}  // namespace sapwood::report
