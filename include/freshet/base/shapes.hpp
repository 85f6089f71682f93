// Polygons and lines on the map.
#pragma once

#include <vector>

#include "freshet/base/geometry.hpp"

namespace freshet {

using Points = std::vector<Point>;

/// The polygon closes itself. A point on its outline counts as inside.
bool is_inside(Point point, const Points& polygon);

/// +1 if the segment from `from` to `to` crosses the one from `first` to `last` from left to right, -1 if from right to
/// left, and otherwise 0. Ties are broken as if the second segment lay a hair to the north-east, so a line through cell
/// centres still cuts a closed chain of faces.
int crossing(Point from, Point to, Point first, Point last);

/// The cells of `window` that lie within `margin` metres of the rectangle around `points`, and a few more.
Box cells_near(const Points& points, double margin, const Grid& grid, const Box& window);

}  // namespace freshet
