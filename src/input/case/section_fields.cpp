// The domain, and the fields that lie on it.
#include <fmt/format.h>

#include "freshet/base/text.hpp"
#include "raster/crs.hpp"
#include "raster/formula.hpp"
#include "sections.hpp"

namespace freshet::detail {
namespace {

FieldSource read_source(const YamlValue& entry) {
  if (entry.is_number()) return {entry.number(), entry.place()};
  if (entry.is_text()) return {entry.file(), entry.place()};
  if (!entry.is_map()) entry.expected("a number, the path of a raster, or {formula: \"...\"}");
  FieldSource source{0.0, entry.place()};
  const double scale = entry["scale"].given() ? entry["scale"].number() : 1;
  if (entry["value"].given()) {
    entry.allow_keys({"value", "scale"});
    return {scale * entry["value"].number(), entry.place()};
  }
  if (entry["formula"].given()) {
    entry.allow_keys({"formula", "classes", "scale"});
    source.from = Formula{entry["formula"].text()};
  } else {
    entry.allow_keys({"formula", "raster", "variable", "resample", "units", "classes", "scale", "value"});
    source.from = entry["raster"].file();
    if (entry["variable"].given()) source.variable = entry["variable"].text();
    if (entry["units"].given()) source.units = entry["units"].text();
    if (entry["resample"].given()) source.resampling = entry["resample"].choice<Resampling>(resampling_names);
  }
  if (entry["classes"].given()) source.classes = read_classes(entry["classes"]);
  source.scale = scale;
  return source;
}

void check_syntax(const FieldSource& source, const Grid& grid, bool sees_bed) {
  if (const auto* formula = std::get_if<Formula>(&source.from)) {
    const FormulaField compiled(*formula, source.place, grid, sees_bed);
  }
}

/// `grid` with whatever the domain says of its size and place.
Grid with_stated_geometry(Grid grid, const YamlValue& domain, bool required) {
  if (required || domain["cells"].given()) {
    const auto cells = domain["cells"].pair("[columns, rows]");
    grid.columns = cells[0].whole_number(1, Grid::most_cells_per_side);
    grid.rows = cells[1].whole_number(1, Grid::most_cells_per_side);
  }
  if (required || domain["cell_size"].given())
    grid.cell_size = domain["cell_size"].number({limits::smallest_cell, limits::largest_cell});
  if (domain["origin"].given()) grid.origin = domain["origin"].point();
  return grid;
}

/// With another `cell_size`, the grid starts at the raster's south-west corner and has the nearest whole number of
/// cells.
void take_grid_from_raster(const YamlValue& domain, Case& flood) {
  const Grid raster = grid_of_raster(domain["bed"], flood.bed, flood);
  Grid stated = with_stated_geometry(raster, domain, false);
  flood.grid = raster;
  if (std::abs(stated.cell_size / raster.cell_size - 1) > 1e-6) {
    const auto cells = [&](double length) {
      return static_cast<Index>(
          std::clamp<double>(std::round(length / stated.cell_size), 1, Grid::most_cells_per_side));
    };
    stated.columns = cells(raster.width());
    stated.rows = cells(raster.height());
    stated.origin = raster.origin;
    flood.grid = stated;
    if (!flood.bed.resampling)
      flood.bed.resampling = stated.cell_size > raster.cell_size ? Resampling::average : Resampling::bilinear;
    flood.grid_place = domain["cell_size"].place();
  } else if (flood.bed.resampling) {
    domain["bed"]["resample"].fail("the bed gives the grid", "Remove this key, or give domain.cell_size another size.");
  }
  if (!flood.grid.matches(with_stated_geometry(flood.grid, domain, false))) {
    domain.fail(fmt::format("cells, cell_size or origin contradict {}, which has {}",
                            std::get<std::filesystem::path>(flood.bed.from).string(), flood.grid.describe()),
                "Leave out cells and origin when the bed is a raster.");
  }
}

void read_crs(const YamlValue& entry, Case& flood) {
  Grid& grid = flood.grid;
  flood.stated_crs = entry.is_number() ? "EPSG:" + entry.text() : entry.text();
  const std::string wkt = crs_from_code(flood.stated_crs);
  if (wkt.empty()) {
    entry.fail(fmt::format("{} is not known, as {}", in_quotes(flood.stated_crs), why_no_crs_is_known),
               "Give a code, such as EPSG:32756, or a PROJ string.");
  }
  const CrsUnits units = units_of_crs(wkt);
  if (units.is_geographic || std::abs(units.horizontal - 1) > 1e-4)
    entry.fail("this CRS is not in metres", "Name the projected one that the bed is in.");
  if (grid.crs_wkt.empty()) {
    grid.crs_wkt = horizontal_crs(wkt);
    return;
  }
  const auto corner = transformed(grid.origin, grid.crs_wkt, wkt);
  if (!corner || std::hypot(corner->x - grid.origin.x, corner->y - grid.origin.y) > grid.cell_size / 2)
    entry.fail("the bed has another CRS, " + crs_in_brief(grid.crs_wkt), "Remove this key, or reproject the bed.");
}

}  // namespace

void read_domain(const YamlValue& domain, Case& flood) {
  if (!domain.given()) domain.expected("a domain, such as {bed: terrain.tif}");
  domain.allow_keys({"bed", "cells", "cell_size", "origin", "units", "crs", "mask", "edits"});
  if (domain["units"].given())
    flood.declared_in_metres = domain["units"].choice<int>(std::array{"metres", "meters"}) >= 0;

  flood.grid_place = domain[domain["cells"].given() ? "cells" : "bed"].place();
  flood.bed = read_source(domain["bed"]);
  if (std::holds_alternative<std::filesystem::path>(flood.bed.from)) {
    take_grid_from_raster(domain, flood);
  } else {
    flood.grid = with_stated_geometry({}, domain, true);
    check_syntax(flood.bed, flood.grid, false);
  }
  if (domain["crs"].given()) read_crs(domain["crs"], flood);
  if (domain["mask"].given()) flood.mask = read_area(domain["mask"], flood);
  flood.edits = read_edits(domain["edits"], flood);
}

FieldSource read_field(const YamlValue& entry, Case& flood) {
  FieldSource source = read_source(entry);
  check_syntax(source, flood.grid, true);
  if (std::holds_alternative<std::filesystem::path>(source.from)) check_against_domain(entry, source, flood);
  return source;
}

}  // namespace freshet::detail
