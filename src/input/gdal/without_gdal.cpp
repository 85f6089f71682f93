// Stands in for the rest of this folder in a build without GDAL.
#include <fmt/format.h>

#include <set>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "raster/crs.hpp"
#include "raster/raster_formats.hpp"
#include "shapes/features.hpp"

namespace freshet {

std::unique_ptr<detail::RasterFile> detail::open_with_gdal(const std::filesystem::path& file) {
  throw InputError(
      file.string(), "it is neither HDF5 nor an ESRI ASCII grid, and this build has no GDAL",
      fmt::format("Build with -DFRESHET_WITH_GDAL=ON, or convert it: gdal_translate -of AAIGrid {} grid.asc",
                  shell_word(file)));
}

std::string gdal_version() { return ""; }

namespace detail {

const char* const why_no_crs_is_known = "this build lacks -DFRESHET_WITH_GDAL=ON";

Transformation transformation(const std::string& /*from_wkt*/, const std::string& /*to_wkt*/) { return {}; }
std::string geographic_crs() { return ""; }
std::string crs_in_brief(const std::string& wkt) { return wkt; }
std::string crs_from_code(const std::string& /*code*/) { return ""; }
std::optional<double> ground_per_map_unit(Point /*point*/, const std::string& /*wkt*/) { return std::nullopt; }

bool is_gis_file(const std::filesystem::path& file) {
  static const std::set<std::string> endings{".gpkg", ".shp", ".geojson", ".json", ".kml", ".gml", ".fgb", ".dxf"};
  return endings.contains(lower_case(file.extension().string()));
}

Features read_features(const ShapeFile& /*source*/, const std::string& place, bool /*may_be_reprojected*/) {
  throw InputError(place, "it is a GIS file, and this build has no GDAL",
                   "Build with -DFRESHET_WITH_GDAL=ON, or give the points as CSV.");
}

}  // namespace detail
}  // namespace freshet
