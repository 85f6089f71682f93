// The rasters that a case names, and whether they fit its domain.
#include <fmt/format.h>

#include <cmath>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "freshet/input/bands.hpp"
#include "raster/crs.hpp"
#include "raster/raster_formats.hpp"
#include "sections.hpp"
#include "units/units.hpp"

namespace freshet::detail {
namespace {

/// Puts the key that named the raster before any complaint about it.
template <class Open>
std::unique_ptr<RasterFile> opened(const YamlValue& entry, const Open& open) {
  try {
    return open();
  } catch (const InputError& error) {
    throw Error(error.status(), fmt::format("{}: {}", entry.place(), error.what()));
  }
}

std::string warp_onto(const Grid& grid, const FieldSource& source, const std::string& more_options = "") {
  const std::string method = source.resampling.value_or(Resampling::nearest) == Resampling::nearest
                                 ? ""
                                 : fmt::format(" -r {}", name_of(*source.resampling, resampling_names));
  return gdalwarp_command(
      fmt::format("-te {} {} {} {} -ts {} {}{}{}", grid.origin.x, grid.origin.y, grid.origin.x + grid.width(),
                  grid.origin.y + grid.height(), grid.columns, grid.rows, method, more_options),
      *open_unchecked(std::get<std::filesystem::path>(source.from), source.variable), "resampled.tif");
}

/// One CRS can be written in many ways, so two count as the same if they put the domain in the same place.
void require_crs_of_bed(const YamlValue& entry, const FieldSource& source, Case& flood) {
  const auto& file = std::get<std::filesystem::path>(source.from);
  const Grid& domain = flood.grid;
  const Grid found = opened(entry, [&] { return open_unchecked(file, source.variable); })->grid();
  if (domain.crs_wkt.empty() || found.crs_wkt.empty() ||
      horizontal_crs(found.crs_wkt) == horizontal_crs(domain.crs_wkt))
    return;
  const auto corner = transformed(domain.origin, domain.crs_wkt, found.crs_wkt);
  const double shift = corner ? std::hypot(corner->x - domain.origin.x, corner->y - domain.origin.y) : 0;
  constexpr double between_datums = 500;
  if (!corner || (shift > domain.cell_size / 2 && shift < between_datums && domain.matches(found))) {
    flood.warnings.push_back(fmt::format("{}: the CRS of {} {} the bed's, and is taken to be the same.", entry.place(),
                                         file.string(), corner ? "has another datum than" : "cannot be compared with"));
  } else if (shift > domain.cell_size / 2) {
    entry.fail(
        file.string() + " is in another CRS than the bed",
        "Reproject it: " + warp_onto(domain, source, " -novshift -t_srs " + shell_word(crs_in_brief(domain.crs_wkt))));
  }
}

void require_few_enough_pixels(const YamlValue& entry, const FieldSource& source, const Grid& found,
                               const Grid& domain) {
  const auto pixels = static_cast<double>(pixels_under(found, domain, domain.box()).cells());
  const double most =
      std::max(limits::pixels_to_average, limits::pixels_to_a_cell * static_cast<double>(domain.box().cells()));
  if (static_cast<std::size_t>(std::max(found.rows, found.columns)) > limits::pixels_per_side) {
    entry.fail(fmt::format("one of its sides is longer than the limit of {} cells", limits::pixels_per_side),
               "Cut it: " + warp_onto(domain, source));
  }
  if (source.resampling == Resampling::average && pixels > most) {
    entry.fail(fmt::format("{:g} of its pixels lie under the domain, and the limit is {:g}", pixels, most),
               "Use resample: nearest, or coarsen it beforehand: " + warp_onto(domain, source));
  }
}

/// Whether the rectangle around `grid` holds the centres of all the cells of `domain`.
bool covers(const Grid& grid, const Grid& domain) {
  return grid.locate(domain.centre({0, 0})) && grid.locate(domain.centre({domain.rows - 1, domain.columns - 1}));
}

bool overlap(const Grid& a, const Grid& b) {
  return a.origin.x < b.origin.x + b.width() && b.origin.x < a.origin.x + a.width() &&
         a.origin.y < b.origin.y + b.height() && b.origin.y < a.origin.y + a.height();
}

}  // namespace

Grid grid_of_raster(const YamlValue& entry, const FieldSource& source, Case& flood) {
  const auto& file = std::get<std::filesystem::path>(source.from);
  const auto raster = opened(entry, [&] { return open_checked(file, flood.declared_in_metres, source.variable); });
  for (const std::string& warning : raster->warnings)
    flood.warnings.push_back(fmt::format("{}: {}", entry.place(), warning));
  return raster->grid();
}

void check_declared_values(Case& flood) {
  for_each_field(flood, [&](const FieldSource& source, const FieldUse& use) {
    const auto* file = std::get_if<std::filesystem::path>(&source.from);
    if (file == nullptr || !source.classes.empty()) return;
    const DeclaredValues declared = open_raster(*file, flood.declared_in_metres, source.variable)->declared();
    factor_to_field(declared, source, use);
    // Those of roughness have powers that no library converts.
    const std::string units = lower_case(source.units.empty() ? declared.units : source.units);
    const bool is_in_metres_and_seconds =
        units.find('s') != std::string::npos && units.find('m') != std::string::npos && units.size() < 16;
    if (use.key.starts_with("friction") && !names_no_unit(units) && units != "dimensionless" &&
        (!is_in_metres_and_seconds || factor_between(units, "m"))) {
      flood.warnings.push_back(fmt::format("{}: {} is in {}, but its values are taken for the coefficient as they are.",
                                           source.place, file->string(), in_quotes(units)));
    }
  });
}

void check_against_domain(const YamlValue& entry, FieldSource& source, Case& flood) {
  require_crs_of_bed(entry, source, flood);
  const auto& file = std::get<std::filesystem::path>(source.from);
  const Grid& domain = flood.grid;
  const Grid found = grid_of_raster(entry, source, flood);
  if (domain.matches(found)) return;
  if (const FieldSource& bed = flood.bed; bed.resampling && !source.resampling) {
    if (found.matches(open_unchecked(std::get<std::filesystem::path>(bed.from), bed.variable)->grid())) {
      source.resampling = Resampling::nearest;
      return;
    }
  }
  const std::string difference =
      fmt::format("{} has {}, but the domain has {}", file.string(), found.describe(), domain.describe());
  if (!overlap(found, domain)) entry.fail(difference + ", so they do not overlap", "Give it in the bed's coordinates.");
  if (!source.resampling) {
    entry.fail(difference, "Write {raster: FILE, resample: nearest} here (or bilinear, or average), or else run: " +
                               warp_onto(domain, source));
  }
  require_few_enough_pixels(entry, source, found, domain);
  if (!covers(found, domain))
    flood.warnings.push_back(fmt::format("{}: {}, so the rest has no data.", entry.place(), difference));
}

}  // namespace freshet::detail
