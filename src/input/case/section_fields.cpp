// The domain, and the fields that lie on it.
#include <fmt/format.h>

#include "raster/formula.hpp"
#include "sections.hpp"

namespace freshet::detail {
namespace {

FieldSource read_source(const YamlValue& entry) {
  if (entry.is_number()) return {entry.number(), entry.place()};
  if (entry.is_text()) return {entry.file(), entry.place()};
  if (!entry.is_map()) entry.expected("a number, the path of a raster, or {formula: \"...\"}");
  if (entry["formula"].given()) {
    entry.allow_keys({"formula"});
    return {Formula{entry["formula"].text()}, entry.place()};
  }
  entry.allow_keys({"formula", "raster", "variable", "resample", "units"});
  FieldSource source{entry["raster"].file(), entry.place()};
  if (entry["variable"].given()) source.variable = entry["variable"].text();
  if (entry["units"].given()) source.units = entry["units"].text();
  if (entry["resample"].given()) source.resampling = entry["resample"].choice<Resampling>(resampling_names);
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

}  // namespace

void read_domain(const YamlValue& domain, Case& flood) {
  if (!domain.given()) domain.expected("a domain, such as {bed: terrain.tif}");
  domain.allow_keys({"bed", "cells", "cell_size", "origin", "units"});
  if (domain["units"].given())
    flood.declared_in_metres = domain["units"].choice<int>(std::array{"metres", "meters"}) >= 0;

  flood.grid_place = domain[domain["cells"].given() ? "cells" : "bed"].place();
  flood.bed = read_source(domain["bed"]);
  if (flood.bed.resampling)
    domain["bed"]["resample"].fail("the bed gives the grid",
                                   "Remove this key, and change the cells with gdalwarp -tr.");
  if (const auto* file = std::get_if<std::filesystem::path>(&flood.bed.from)) {
    flood.grid = grid_of_raster(domain["bed"], flood.bed, flood);
    if (!flood.grid.matches(with_stated_geometry(flood.grid, domain, false))) {
      domain.fail(
          fmt::format("cells, cell_size or origin contradict {}, which has {}", file->string(), flood.grid.describe()),
          "Leave them out when the bed is a raster.");
    }
  } else {
    flood.grid = with_stated_geometry({}, domain, true);
    check_syntax(flood.bed, flood.grid, false);
  }
}

FieldSource read_field(const YamlValue& entry, Case& flood) {
  FieldSource source = read_source(entry);
  check_syntax(source, flood.grid, true);
  if (std::holds_alternative<std::filesystem::path>(source.from)) check_against_domain(entry, source, flood);
  return source;
}

}  // namespace freshet::detail
