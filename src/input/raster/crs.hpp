// Coordinate reference systems, as well-known text.
#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "freshet/base/geometry.hpp"

namespace freshet::detail {

// These read the text, and work in every build.

struct CrsUnits {
  bool is_geographic = false;
  double horizontal = 1;           ///< in metres
  std::optional<double> vertical;  ///< likewise, if it has heights
  bool counts_down = false;
};
CrsUnits units_of_crs(const std::string& wkt);
/// Without the part that is about heights.
std::string horizontal_crs(const std::string& wkt);

// These need GDAL, and return nothing in a build without it.

/// Changes the points in place. One that has no place in the other CRS becomes infinite.
using Transformation = std::function<void(std::span<Point>)>;
Transformation transformation(const std::string& from_wkt, const std::string& to_wkt);
/// The same place in another CRS.
inline std::optional<Point> transformed(Point point, const std::string& from_wkt, const std::string& to_wkt) {
  const Transformation transform = transformation(from_wkt, to_wkt);
  if (transform) transform({&point, 1});
  return transform && std::isfinite(point.x) ? std::optional(point) : std::nullopt;
}
/// Longitude and latitude.
std::string geographic_crs();
/// Its EPSG code or, if it has none, the text itself.
std::string crs_in_brief(const std::string& wkt);
/// From a PROJ string, or `EPSG:` and a number.
std::string crs_from_code(const std::string& code);
/// The length on the ground of a unit step on the map, at that point: whichever of east and north differs more from 1.
std::optional<double> ground_per_map_unit(Point point, const std::string& wkt);
/// Ends a sentence about a CRS for which those returned nothing.
extern const char* const why_no_crs_is_known;

}  // namespace freshet::detail
