#include "freshet/base/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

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

/// +1 if the edge crosses that y on its way north, -1 on its way south, and otherwise 0.
int winding_at(double y, Point a, Point b) { return static_cast<int>(b.y > y) - static_cast<int>(a.y > y); }

}  // namespace

double signed_area(std::span<const Point> outline) {
  double twice = 0;
  for (std::size_t n = 2; n < outline.size(); ++n) twice += leftness(outline[0], outline[n - 1], outline[n]);
  return twice / 2;
}

double area_of(const Shapes& polygon) {
  double area = polygon.starts.empty() ? std::abs(signed_area(polygon)) : 0;
  for (std::size_t n = 0; n < polygon.starts.size(); ++n) {
    const std::size_t end = n + 1 < polygon.starts.size() ? polygon.starts[n + 1] : polygon.size();
    area += signed_area({polygon.data() + polygon.starts[n], polygon.data() + end});
  }
  return area;
}

bool is_inside(Point point, const Points& polygon) { return Polygon(polygon).contains(point); }

Polygon::Polygon(const Points& corners, const std::vector<std::size_t>& starts)
    : corners_(corners), has_parts_(!starts.empty()), before_(corners.size()) {
  if (corners.empty()) return;
  std::iota(before_.begin() + 1, before_.end(), 0);
  before_[0] = corners.size() - 1;
  for (std::size_t n = 1; n < starts.size(); ++n) std::swap(before_[starts[n - 1]], before_[starts[n]]);
  south_ = std::ranges::min(corners, {}, &Point::y).y;
  north_ = std::ranges::max(corners, {}, &Point::y).y;
  double climb = 0;
  for (std::size_t n = 0; n < corners.size(); ++n) climb += std::abs(corners[n].y - corners[before_[n]].y);
  // So many that an edge reaches into two or three, on average.
  strips_.resize(climb > 0
                     ? 1 + static_cast<std::size_t>(2 * (north_ - south_) / climb * static_cast<double>(corners.size()))
                     : 1);
  for (std::size_t n = 0; n < corners.size(); ++n) {
    const auto [low, high] = std::minmax({strip_of(corners[n].y), strip_of(corners[before_[n]].y)});
    for (std::size_t strip = low; strip <= high; ++strip) strips_[strip].push_back(n);
  }
}

std::size_t Polygon::strip_of(double y) const {
  return y < north_
             ? static_cast<std::size_t>((y - south_) / (north_ - south_) * static_cast<double>(strips_.size() - 1))
             : strips_.size() - 1;
}

/// Counts the edges that a ray to the east crosses.
bool Polygon::contains(Point point) const {
  if (strips_.empty() || !is_between(point.y, south_, north_)) return false;
  int windings = 0;
  for (const std::size_t edge : strips_[strip_of(point.y)]) {
    const Point a = corners_[before_[edge]], b = corners_[edge];
    const double side = leftness(a, b, point);
    if (side == 0 && is_between(point.x, a.x, b.x) && is_between(point.y, a.y, b.y)) return true;
    if ((side > 0) == (b.y > a.y)) windings += winding_at(point.y, a, b);
  }
  return is_enclosed(windings);
}

std::vector<std::pair<double, double>> Polygon::spans_at(double y) const {
  if (strips_.empty() || !is_between(y, south_, north_)) return {};
  std::vector<std::pair<double, double>> spans;
  std::vector<std::pair<double, int>> crossings;
  for (const std::size_t edge : strips_[strip_of(y)]) {
    const Point a = corners_[before_[edge]], b = corners_[edge];
    if (b.y == y) spans.emplace_back(std::minmax(b.x, a.y == y ? a.x : b.x));  // on the outline
    if (const int winding = winding_at(y, a, b); winding != 0)
      crossings.emplace_back(a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y), winding);
  }
  std::ranges::sort(crossings);
  int windings = 0;
  for (std::size_t n = 1; n < crossings.size(); ++n) {
    windings -= crossings[n - 1].second;
    if (is_enclosed(windings)) spans.emplace_back(crossings[n - 1].first, crossings[n].first);
  }
  return spans;
}

std::optional<Point> Polygon::find_crossing() const {
  const auto parts = [&](std::size_t edge, std::size_t other) {
    const Point a = corners_[before_[edge]];
    return leftness(a, corners_[edge], corners_[before_[other]]) * leftness(a, corners_[edge], corners_[other]) < 0;
  };
  std::size_t pairs_left = 1000 * corners_.size();
  for (const std::vector<std::size_t>& edges : strips_) {
    for (auto first = edges.begin(); first != edges.end(); ++first) {
      for (auto second = edges.begin(); second != first; ++second) {
        if (parts(*first, *second) && parts(*second, *first)) return corners_[*first];
        if (--pairs_left == 0) return std::nullopt;
      }
    }
  }
  return std::nullopt;
}

Grid mesh_over(const Points& polygon, double spacing) {
  const auto [west_end, east_end] = std::ranges::minmax(polygon, {}, &Point::x);
  const auto [south_end, north_end] = std::ranges::minmax(polygon, {}, &Point::y);
  const auto cells = [&](double length) {
    return static_cast<Index>(std::min<double>(std::ceil(length / spacing), Grid::most_cells_per_side));
  };
  return {cells(north_end.y - south_end.y), cells(east_end.x - west_end.x), spacing, {west_end.x, south_end.y}, ""};
}

void for_each_in_lattice(const Shapes& polygon, double spacing, const std::function<void(Point)>& visit) {
  const Grid mesh = mesh_over(polygon, spacing);
  const Polygon shape(polygon);
  for (Index n = 0; n < mesh.box().cells(); ++n) {
    if (const Point point = mesh.centre(mesh.box().cell_at(n)); shape.contains(point)) visit(point);
  }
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
