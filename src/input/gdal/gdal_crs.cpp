// From one CRS to another, through GDAL and PROJ.
#include <fmt/format.h>
#include <ogr_spatialref.h>

#include <array>
#include <vector>

#include "freshet/base/series.hpp"
#include "freshet/base/text.hpp"
#include "quiet_gdal.hpp"
#include "raster/crs.hpp"

namespace freshet::detail {

std::string text_of(const OGRSpatialReference& crs) {
  char* allocated = nullptr;
  // The older form is the one that all tools read, but it cannot hold a rotated pole.
  const std::array<const char*, 2> newer{"FORMAT=WKT2", nullptr};
  crs.exportToWkt(&allocated, crs.IsDerivedGeographic() != 0 ? newer.data() : nullptr);
  std::string text = allocated != nullptr ? allocated : "";
  CPLFree(allocated);
  return text;
}

namespace {

OGRSpatialReference crs_of(const std::string& wkt) {
  OGRSpatialReference crs;
  crs.importFromWkt(horizontal_crs(wkt).c_str());
  crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return crs;
}

}  // namespace

const char* const why_no_crs_is_known = "GDAL cannot make sense of it";

Transformation transformation(const std::string& from_wkt, const std::string& to_wkt) {
  const QuietGdal quiet;
  const OGRSpatialReference from = crs_of(from_wkt);
  const OGRSpatialReference to = crs_of(to_wkt);
  if (from.IsEmpty() || to.IsEmpty()) return {};
  const std::shared_ptr<OGRCoordinateTransformation> way(OGRCreateCoordinateTransformation(&from, &to));
  if (!way) return {};
  return [way](std::span<Point> points) {
    const QuietGdal still_quiet;
    std::vector<double> x, y;
    for (const Point point : points) {
      x.push_back(point.x);
      y.push_back(point.y);
    }
    std::vector<int> found(points.size());
    way->Transform(static_cast<int>(points.size()), x.data(), y.data(), nullptr, found.data());
    for (std::size_t n = 0; n < points.size(); ++n) points[n] = found[n] != 0 ? Point{x[n], y[n]} : Point{never, never};
  };
}

std::string geographic_crs() { return SRS_WKT_WGS84_LAT_LONG; }

std::string crs_in_brief(const std::string& wkt) {
  const QuietGdal quiet;
  const OGRSpatialReference crs = crs_of(wkt);
  const char* authority = crs.GetAuthorityName(nullptr);
  return authority != nullptr ? fmt::format("{}:{}", authority, crs.GetAuthorityCode(nullptr)) : text_of(crs);
}

std::string crs_from_code(const std::string& code) {
  const QuietGdal quiet;
  OGRSpatialReference crs;
  if (code.starts_with('+')) crs.importFromProj4(code.c_str());
  if (lower_case(code).starts_with("epsg:")) crs.SetFromUserInput(code.c_str());
  return crs.IsEmpty() ? "" : text_of(crs);
}

std::optional<double> ground_per_map_unit(Point point, const std::string& wkt) {
  const QuietGdal quiet;
  const OGRSpatialReference map = crs_of(wkt);
  OGRSpatialReference space;  // with the earth's centre for its origin
  if (map.IsProjected() == 0 || space.SetGeocCS("") != OGRERR_NONE || space.CopyGeogCSFrom(&map) != OGRERR_NONE)
    return std::nullopt;
  space.SetLinearUnits(SRS_UL_METER, 1);
  const std::unique_ptr<OGRCoordinateTransformation> way(OGRCreateCoordinateTransformation(&map, &space));
  std::array x{point.x, point.x + 1, point.x};
  std::array y{point.y, point.y, point.y + 1};
  std::array<double, 3> z{};
  if (!way || way->Transform(3, x.data(), y.data(), z.data()) == 0) return std::nullopt;
  const auto step = [&](int n) { return std::hypot(x.at(n) - x[0], y.at(n) - y[0], z.at(n) - z[0]); };
  const double worse = std::abs(step(1) - 1) > std::abs(step(2) - 1) ? step(1) : step(2);
  return std::isnormal(worse) ? std::optional(worse) : std::nullopt;
}

}  // namespace freshet::detail
