// Polygons and lines on the map.
#pragma once

#include <functional>
#include <vector>

#include "freshet/base/geometry.hpp"

namespace freshet {

using Points = std::vector<Point>;

/// The polygon closes itself. A point on its outline counts as inside.
bool is_inside(Point point, const Points& polygon);

/// For many points. Each looks only at the edges near its own y.
class Polygon {
 public:
  /// The corners must outlive it.
  explicit Polygon(const Points& corners);

  /// As `is_inside`.
  [[nodiscard]] bool contains(Point point) const;
  /// A place where two edges cross. Of a very ragged outline, only a part is searched.
  [[nodiscard]] std::optional<Point> find_crossing() const;

 private:
  [[nodiscard]] std::size_t strip_of(double y) const;

  const Points& corners_;
  double south_ = 0;
  double north_ = 0;
  std::vector<std::vector<std::size_t>> strips_;  // the edges that reach into each, by the corner at which they end
};

/// The square mesh that covers the rectangle around a polygon, from its south-west corner.
Grid mesh_over(const Points& polygon, double spacing);
/// The centres of that mesh that lie inside.
void for_each_in_lattice(const Points& polygon, double spacing, const std::function<void(Point)>& visit);

/// +1 if the segment from `from` to `to` crosses the one from `first` to `last` from left to right, -1 if from right to
/// left, and otherwise 0. Ties are broken as if the second segment lay a hair to the north-east, so a line through cell
/// centres still cuts a closed chain of faces.
int crossing(Point from, Point to, Point first, Point last);

/// The cells of `window` that lie within `margin` metres of the rectangle around `points`, and a few more.
Box cells_near(const Points& points, double margin, const Grid& grid, const Box& window);

}  // namespace freshet
