// The domain, and the fields that lie on it.
#include <fmt/format.h>

#include "formula.hpp"
#include "freshet/base/error.hpp"
#include "freshet/input/raster.hpp"
#include "sections.hpp"

namespace freshet::detail {
namespace {

FieldSource read_source(const Entry& entry) {
  if (entry.is_number()) return {entry.number(), entry.place()};
  if (entry.is_text()) return {entry.file(), entry.place()};
  if (!entry.is_map()) entry.expected("a number, the path of a raster, or {formula: \"...\"}");
  entry.allow_keys({"formula"});
  return {Formula{entry["formula"].text()}, entry.place()};
}

void check_syntax(const FieldSource& source, const Grid& grid, bool sees_bed) {
  if (const auto* formula = std::get_if<Formula>(&source.from)) {
    const FormulaField compiled(*formula, source.place, grid, sees_bed);
  }
}

Grid grid_of_raster(const Entry& entry, const std::filesystem::path& file, const Case& flood) {
  try {
    return open_raster(file, flood.declared_in_metres)->grid();
  } catch (const InputError& error) {
    throw Error(error.status(), fmt::format("{}: {}", entry.place(), error.what()));
  }
}

/// `grid` with whatever the domain says of its size and place.
Grid with_stated_geometry(Grid grid, const Entry& domain, bool required) {
  if (required || domain["cells"].given()) {
    const auto cells = domain["cells"].pair("[columns, rows]");
    grid.columns = cells[0].whole_number(1, Grid::most_cells_per_side);
    grid.rows = cells[1].whole_number(1, Grid::most_cells_per_side);
  }
  if (required || domain["cell_size"].given()) grid.cell_size = domain["cell_size"].number({1e-9, 1e9});
  if (domain["origin"].given()) grid.origin = domain["origin"].point();
  return grid;
}

}  // namespace

void read_domain(const Entry& domain, Case& flood) {
  if (!domain.given()) domain.expected("a domain, such as {bed: terrain.tif}");
  domain.allow_keys({"bed", "cells", "cell_size", "origin", "units"});
  if (domain["units"].given())
    flood.declared_in_metres = domain["units"].choice<int>(std::array{"metres", "meters"}) >= 0;

  flood.grid_place = domain[domain["cells"].given() ? "cells" : "bed"].place();
  flood.bed = read_source(domain["bed"]);
  if (const auto* file = std::get_if<std::filesystem::path>(&flood.bed.from)) {
    flood.grid = grid_of_raster(domain["bed"], *file, flood);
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

FieldSource read_field(const Entry& entry, const Case& flood) {
  FieldSource source = read_source(entry);
  check_syntax(source, flood.grid, true);
  if (const auto* file = std::get_if<std::filesystem::path>(&source.from)) {
    const Grid& wanted = flood.grid;
    if (const Grid found = grid_of_raster(entry, *file, flood); !wanted.matches(found)) {
      entry.fail(fmt::format("{} has {}, but the domain has {}", file->string(), found.describe(), wanted.describe()),
                 fmt::format("Resample it: gdalwarp -te {} {} {} {} -ts {} {} {} resampled.tif", wanted.origin.x,
                             wanted.origin.y, wanted.origin.x + wanted.width(), wanted.origin.y + wanted.height(),
                             wanted.columns, wanted.rows, file->string()));
    }
  }
  return source;
}

}  // namespace freshet::detail
