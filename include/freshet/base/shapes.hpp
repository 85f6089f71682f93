// Polygons and lines on the map.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "freshet/base/geometry.hpp"

namespace freshet {

using Points = std::vector<Point>;

struct ShapeFile {
  std::filesystem::path path;
  std::string layer{}, where{};  ///< empty: the only one, and all of it
};

/// The points of one outline or line, or of several, one after another.
struct Shapes : Points {
  using Points::Points;
  Shapes() = default;
  Shapes(Points points) : Points(std::move(points)) {}  // NOLINT(google-explicit-constructor)

  /// Of each part, if they are from a file. Then outlines run anticlockwise, and their holes clockwise.
  std::vector<std::size_t> starts;
  std::optional<ShapeFile> file;

  /// visit(from, to) along each part, as a line.
  void for_each_segment(const auto& visit) const {
    for (std::size_t n = 1, part = 1; n < size(); ++n) {
      if (part < starts.size() && n == starts[part])
        ++part;
      else
        visit((*this)[n - 1], (*this)[n]);
    }
  }
};

/// Positive if the outline runs anticlockwise.
double signed_area(std::span<const Point> outline);
/// With the holes left out.
double area_of(const Shapes& polygon);

/// The polygon closes itself. A point on its outline counts as inside.
bool is_inside(Point point, const Points& polygon);

/// For many points. Each looks only at the edges near its own y.
class Polygon {
 public:
  /// The corners must outlive it.
  explicit Polygon(const Points& corners, const std::vector<std::size_t>& starts = {});
  explicit Polygon(const Shapes& shapes) : Polygon(shapes, shapes.starts) {}

  /// As `is_inside`.
  [[nodiscard]] bool contains(Point point) const;
  /// The stretches of x that lie inside, at that y. They may overlap.
  [[nodiscard]] std::vector<std::pair<double, double>> spans_at(double y) const;
  /// A place where two edges cross. Of a very ragged outline, only a part is searched.
  [[nodiscard]] std::optional<Point> find_crossing() const;

 private:
  [[nodiscard]] std::size_t strip_of(double y) const;
  /// Parts may overlap. A lone outline that crosses itself is inside and outside in turn.
  [[nodiscard]] bool is_enclosed(int windings) const { return has_parts_ ? windings > 0 : windings % 2 != 0; }

  const Points& corners_;
  bool has_parts_;
  std::vector<std::size_t> before_;  // the corner at which each edge starts
  double south_ = 0;
  double north_ = 0;
  std::vector<std::vector<std::size_t>> strips_;  // the edges that reach into each, by the corner at which they end
};

/// The square mesh that covers the rectangle around a polygon, from its south-west corner.
Grid mesh_over(const Points& polygon, double spacing);
/// The centres of that mesh that lie inside.
void for_each_in_lattice(const Shapes& polygon, double spacing, const std::function<void(Point)>& visit);

/// +1 if the segment from `from` to `to` crosses the one from `first` to `last` from left to right, -1 if from right to
/// left, and otherwise 0. Ties are broken as if the second segment lay a hair to the north-east, so a line through cell
/// centres still cuts a closed chain of faces.
int crossing(Point from, Point to, Point first, Point last);

/// The cells of `window` that lie within `margin` metres of the rectangle around `points`, and a few more.
Box cells_near(const Points& points, double margin, const Grid& grid, const Box& window);

}  // namespace freshet
