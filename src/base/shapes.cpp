#include "freshet/base/shapes.hpp"

#include <algorithm>
#include <cmath>

namespace freshet {
namespace {

/// Positive if `point` lies to the left of the way from `a` to `b`.
double leftness(Point a, Point b, Point point) { return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x); }

/// With `point` moved by `hair` (+1 or -1) times an infinitesimal to the east, and a far smaller one to the north.
bool is_left(Point a, Point b, Point point, double hair) {
  if (const double exact = leftness(a, b, point); exact != 0) return exact > 0;
  return hair * (a.y != b.y ? a.y - b.y : b.x - a.x) > 0;
}

bool is_between(double value, double a, double b) { return std::min(a, b) <= value && value <= std::max(a, b); }

}  // namespace

bool is_inside(Point point, const Points& polygon) {
  bool inside = false;
  Point a = polygon.back();
  for (const Point b : polygon) {
    const double side = leftness(a, b, point);
    if (side == 0 && is_between(point.x, a.x, b.x) && is_between(point.y, a.y, b.y)) return true;
    if ((a.y > point.y) != (b.y > point.y) && (side > 0) == (b.y > a.y)) inside = !inside;
    a = b;
  }
  return inside;
}

int crossing(Point from, Point to, Point first, Point last) {
  if (is_left(from, to, first, 1) == is_left(from, to, last, 1)) return 0;
  return static_cast<int>(is_left(first, last, from, -1)) - static_cast<int>(is_left(first, last, to, -1));
}

Box cells_near(const Points& points, double margin, const Grid& grid, const Box& window) {
  const auto span = [&](double Point::*axis, Index first, Index end) {
    const auto [low, high] =
        std::minmax_element(points.begin(), points.end(), [&](Point a, Point b) { return a.*axis < b.*axis; });
    const auto index = [&](double coordinate, double extra) {
      const double cell = std::floor((coordinate - grid.origin.*axis) / grid.cell_size) + extra;
      return static_cast<Index>(std::clamp(cell, static_cast<double>(first), static_cast<double>(end)));
    };
    return std::pair{index((*low).*axis - margin, -1), index((*high).*axis + margin, 2)};
  };
  const auto [first_row, end_row] = span(&Point::y, window.first_row, window.end_row());
  const auto [first_column, end_column] = span(&Point::x, window.first_column, window.end_column());
  return {first_row, first_column, end_row - first_row, end_column - first_column};
}

}  // namespace freshet
