#include "freshet/input/raster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cf/file.hpp"
#include "crs.hpp"
#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "limits.hpp"
#include "raster_formats.hpp"
#include "units/units.hpp"

namespace freshet {
namespace {

using detail::RasterFile;

Point middle_of(const Grid& grid) { return {grid.origin.x + grid.width() / 2, grid.origin.y + grid.height() / 2}; }

/// To the zone of UTM that holds it.
std::string reproject(const RasterFile& raster, bool is_in_degrees) {
  const Grid& grid = raster.grid();
  const std::optional<Point> site =
      is_in_degrees ? middle_of(grid) : detail::transformed(middle_of(grid), grid.crs_wkt, detail::geographic_crs());
  if (!site) return "Reproject it to its zone of UTM.";
  const int zone = static_cast<int>(std::fmod(std::abs(site->x + 180), 360) / 6) + 1;
  const std::string options =
      fmt::format("{}-t_srs EPSG:{} -novshift -r bilinear", grid.crs_wkt.empty() ? "-s_srs EPSG:4326 " : "",
                  (site->y < 0 ? 32700 : 32600) + zone);
  return "Reproject it: " + detail::gdalwarp_command(options, raster, "projected.tif");
}

void require_crs_in_metres(const std::filesystem::path& file, const RasterFile& raster) {
  const detail::CrsUnits units = detail::units_of_crs(raster.grid().crs_wkt);
  if (units.is_geographic || raster.shape().is_in_degrees)
    throw InputError(file.string(), "its cells are in degrees, not metres", reproject(raster, true));
  if (std::abs(units.horizontal - 1) <= 1e-4) return;
  std::string problem = fmt::format("its CRS is in units of {:.6g} m, not metres", units.horizontal);
  if (raster.heights_follow_crs())
    problem += ", and as it does not say otherwise, its values are taken for heights in that unit too";
  throw InputError(file.string(), problem, reproject(raster, false));
}

/// Web Mercator makes a metre of Europe 1.6 metres long.
void require_true_scale(const std::filesystem::path& file, RasterFile& raster, bool declared_in_metres) {
  constexpr double worth_a_warning = 0.01;
  constexpr double too_much = 0.05;
  const double ground = detail::ground_per_map_unit(middle_of(raster.grid()), raster.grid().crs_wkt).value_or(1);
  if (std::abs(ground - 1) <= worth_a_warning) return;
  const std::string problem = fmt::format("a metre of its map is {:.3f} m of ground", ground);
  if (std::abs(ground - 1) > too_much && !declared_in_metres) {
    throw InputError(file.string(), problem, "To keep it so, set domain.units: metres. " + reproject(raster, false));
  }
  raster.warnings.push_back(fmt::format("{}: {}, so slopes and volumes are off by as much. {}", file.string(), problem,
                                        reproject(raster, false)));
}

bool looks_like_degrees(const Grid& grid) {
  const Point corner = grid.origin;
  // A laboratory grid that is placed by its cell centres starts half a cell from zero.
  const auto is_zero = [&](double coordinate) { return std::abs(coordinate) <= grid.cell_size; };
  return grid.cell_size < 0.001 && !is_zero(corner.x) && !is_zero(corner.y) && corner.x >= -180 && corner.x <= 360 &&
         std::abs(corner.y) <= 90;
}

void require_sane_geometry(const std::filesystem::path& file, const Grid& grid) {
  namespace limits = detail::limits;
  if (grid.cell_size >= limits::smallest_cell && grid.cell_size <= limits::largest_cell &&
      std::abs(grid.origin.x) <= limits::farthest_coordinate && std::abs(grid.origin.y) <= limits::farthest_coordinate)
    return;
  throw InputError(file.string(), "it has " + grid.describe(),
                   fmt::format("Give cells of {:g} to {:g} m, and a corner within {:g} m of 0.", limits::smallest_cell,
                               limits::largest_cell, limits::farthest_coordinate));
}

void require_upright_squares(const std::filesystem::path& file, const RasterFile& raster) {
  const double width = raster.grid().cell_size;
  const detail::CellShape shape = raster.shape();
  const auto cure = [&](const char* result) {
    return detail::gdalwarp_command(fmt::format("-tr {0:.10g} {0:.10g} -r bilinear", std::min(width, shape.height)),
                                    raster, result);
  };
  if (shape.is_rotated)
    throw InputError(file.string(), "it is rotated or mirrored", "Turn it north up: " + cure("north_up.tif"));
  if (!(std::abs(width - shape.height) <= 1e-6 * width)) {
    throw InputError(file.string(), fmt::format("its cells are {:.10g} by {:.10g}, not square", width, shape.height),
                     "Resample it: " + cure("square.tif"));
  }
}

}  // namespace

std::unique_ptr<detail::RasterFile> detail::open_unchecked(const std::filesystem::path& file,
                                                           const std::string& variable) {
  if (!variable.empty()) return open_cf_variable(file, variable);
  if (looks_like_ascii_grid(file)) return open_ascii_grid(file);
  const bool may_be_cf = cf::is_classic(file) || hdf5::is_hdf5(file);
  if (may_be_cf && has_cf_coordinates(file)) return open_cf_variable(file, "");
  try {
    return open_with_gdal(file);  // which knows other uses of those formats
  } catch (const InputError&) {
    if (!may_be_cf) throw;
    return open_cf_variable(file, "");
  }
}

std::unique_ptr<RasterFile> detail::open_checked(const std::filesystem::path& file, bool declared_in_metres,
                                                 const std::string& variable) {
  auto raster = open_unchecked(file, variable);
  const Grid& grid = raster->grid();
  require_sane_geometry(file, grid);
  // The units come first, because reprojecting cures the shape of the cells too.
  require_crs_in_metres(file, *raster);
  if (!grid.crs_wkt.empty()) {
    require_true_scale(file, *raster, declared_in_metres);
  } else if (!declared_in_metres && looks_like_degrees(grid)) {
    throw InputError(file.string(),
                     fmt::format("cells of {:.6g} at ({:.6g}, {:.6g}) look like degrees", grid.cell_size, grid.origin.x,
                                 grid.origin.y),
                     "If they are metres, set domain.units: metres. " + reproject(*raster, true));
  }
  require_upright_squares(file, *raster);
  raster->take_heights_from_crs();
  return raster;
}

std::unique_ptr<Raster> open_raster(const std::filesystem::path& file, bool declared_in_metres,
                                    const std::string& variable, std::optional<Index> frame) {
  if (frame) return detail::open_cf_variable(file, variable, frame);
  return detail::open_checked(file, declared_in_metres, variable);
}

void RasterFile::take_heights_from_crs() {
  const CrsUnits units = units_of_crs(grid_.crs_wkt);
  declared_.unit_of_crs = units.vertical;
  declared_.counts_down = declared_.counts_down || units.counts_down;
  if (units.vertical.value_or(1) != 1 || units.counts_down) grid_.crs_wkt = horizontal_crs(grid_.crs_wkt);
}

bool RasterFile::heights_follow_crs() const {
  const CrsUnits units = units_of_crs(grid_.crs_wkt);
  return names_no_unit(declared_.units) && !units.vertical && std::abs(units.horizontal - 1) > 1e-4;
}

std::string detail::shell_word(const std::filesystem::path& file) {
  std::string name = file.string();
  if (name.find_first_of(" \t\n!\"#$&'()*;<>?[\\]^`{|}~") == std::string::npos) return name;
  std::string word = "'";
  for (const char letter : name) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

std::string detail::gdalwarp_command(const std::string& options, const RasterFile& raster, const char* result) {
  if (raster.name_for_gdal.empty()) return "this needs the program that made it, as GDAL would misread its axes.";
  // Without a no-data value, gdalwarp fills what the raster does not cover with zeros, which would pass for ground.
  std::string command =
      fmt::format("gdalwarp {} -ot Float64 -dstnodata nan {} {}", options, raster.name_for_gdal, result);
  // A new CRS would lose what the old one says about heights.
  const CrsUnits units = units_of_crs(raster.grid().crs_wkt);
  const DeclaredValues declared = raster.declared();
  const double unit =
      raster.heights_follow_crs() ? units.horizontal : units.vertical.value_or(declared.unit_of_crs.value_or(1));
  if (unit != 1 && names_no_unit(declared.units))
    command += fmt::format(" && gdal_edit.py -units '{:.15g} m' {}", unit, result);
  if (units.counts_down || declared.counts_down)
    command += fmt::format(" && gdal_edit.py -mo positive=down {}", result);
  return command;
}

bool detail::is_no_data(double value, double marker) {
  constexpr double huge = 1e30;
  return value == marker || (std::abs(marker) > huge && std::abs(value / marker - 1) < 1e-5);
}

}  // namespace freshet
