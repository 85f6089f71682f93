#include "freshet/input/raster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "raster_formats.hpp"

namespace freshet {
namespace {

std::string reproject(const std::filesystem::path& file, const Grid& grid, bool corner_is_in_degrees) {
  std::string code = "<a projected CRS in metres>";
  if (corner_is_in_degrees) {
    const int zone = static_cast<int>(std::fmod(std::abs(grid.origin.x + 180), 360) / 6) + 1;
    code = fmt::format("EPSG:{}", (grid.origin.y < 0 ? 32700 : 32600) + zone);
  }
  return fmt::format("Reproject it: gdalwarp {}-t_srs {} -r bilinear {} projected.tif",
                     grid.crs_wkt.empty() ? "-s_srs EPSG:4326 " : "", code, file.string());
}

/// In well-known text, the last unit is that of the map coordinates, unless a vertical CRS follows.
void require_crs_in_metres(const std::filesystem::path& file, const Grid& grid) {
  const std::string crs = lower_case(grid.crs_wkt);
  if (crs.find("geog") != std::string::npos && crs.find("projc") == std::string::npos) {
    throw InputError(file.string(), "its CRS is geographic, so its cells are in degrees", reproject(file, grid, true));
  }
  const std::string horizontal = crs.substr(0, crs.find("vert"));
  const std::size_t last_unit = horizontal.rfind("unit[");
  if (last_unit == std::string::npos) return;
  const std::size_t comma = horizontal.find(',', last_unit);
  const std::size_t end = horizontal.find_first_of(",]", comma + 1);
  if (comma == std::string::npos || end == std::string::npos) return;
  const double metres = parse_number(trimmed(horizontal.substr(comma + 1, end - comma - 1))).value_or(1);
  if (std::abs(metres - 1) > 1e-4) {
    throw InputError(file.string(), fmt::format("its CRS is in units of {:.6g} m, not metres", metres),
                     reproject(file, grid, false) + " (and convert the heights to metres)");
  }
}

bool looks_like_degrees(const Grid& grid) {
  const Point corner = grid.origin;
  // A laboratory grid that is placed by its cell centres starts half a cell from zero.
  const auto is_zero = [&](double coordinate) { return std::abs(coordinate) <= grid.cell_size; };
  return grid.cell_size < 0.001 && !is_zero(corner.x) && !is_zero(corner.y) && corner.x >= -180 && corner.x <= 360 &&
         std::abs(corner.y) <= 90;
}

}  // namespace

std::unique_ptr<Raster> open_raster(const std::filesystem::path& file, bool declared_in_metres) {
  auto raster = detail::looks_like_ascii_grid(file) ? detail::open_ascii_grid(file) : detail::open_with_gdal(file);
  const Grid& grid = raster->grid();
  if (!grid.crs_wkt.empty()) {
    require_crs_in_metres(file, grid);
  } else if (!declared_in_metres && looks_like_degrees(grid)) {
    throw InputError(file.string(),
                     fmt::format("cells of {:.6g} at ({:.6g}, {:.6g}) look like degrees", grid.cell_size, grid.origin.x,
                                 grid.origin.y),
                     reproject(file, grid, true) + " (or, if they are metres, set domain.units: metres)");
  }
  return raster;
}

double detail::square_cell_size(const std::filesystem::path& file, double width, double height) {
  if (std::abs(width - height) > 1e-6 * width) {
    throw InputError(file.string(), fmt::format("its cells are {:.10g} by {:.10g}, not square", width, height),
                     fmt::format("Resample it: gdalwarp -tr {0:.10g} {0:.10g} -r bilinear {1} square.tif",
                                 std::min(width, height), file.string()));
  }
  return width;
}

bool detail::is_no_data(double value, double marker) {
  constexpr double huge = 1e30;
  return value == marker || (std::abs(marker) > huge && std::abs(value / marker - 1) < 1e-5);
}

}  // namespace freshet
