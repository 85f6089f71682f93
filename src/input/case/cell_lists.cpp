#include "freshet/input/cell_lists.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "freshet/base/error.hpp"

namespace freshet {
namespace {

using IsActive = std::function<bool(CellIndex)>;

template <class Visit>
void for_each_active(const Box& box, const IsActive& is_active, const Visit& visit) {
  for (Index j = box.first_row; j < box.end_row(); ++j) {
    for (Index i = box.first_column; i < box.end_column(); ++i) {
      if (is_active({j, i})) visit(CellIndex{j, i});
    }
  }
}

bool claims(const Boundary& boundary, const Polygon& polygon, const Grid& grid, CellIndex cell, Side side) {
  if (boundary.type == BoundaryType::periodic || boundary.side.value_or(side) != side) return false;
  const Point centre = grid.centre(cell);
  if (!boundary.polygon.empty()) {
    const Point beyond = grid.centre(next_to(cell, side));
    return polygon.contains(centre) || polygon.contains({(centre.x + beyond.x) / 2, (centre.y + beyond.y) / 2});
  }
  const double along = is_along_x(side) ? centre.y : centre.x;
  return !grid.box().contains(next_to(cell, side)) &&
         (!boundary.range || (boundary.range->at(0) <= along && along <= boundary.range->at(1)));
}

/// The cells of `window` among which a boundary's lie.
Box reach_of(const Boundary& boundary, const Grid& grid, const Box& window) {
  if (!boundary.polygon.empty()) return cells_near(boundary.polygon, 0, grid, window);
  const Side side = boundary.side.value_or(west);
  const Point edge = grid.centre({side == north ? grid.rows - 1 : 0, side == east ? grid.columns - 1 : 0});
  const auto [from, to] = boundary.range.value_or(std::array{-never, never});
  return cells_near(is_along_x(side) ? Points{{edge.x, from}, {edge.x, to}} : Points{{from, edge.y}, {to, edge.y}}, 0,
                    grid, window);
}

/// `cells` are in the order of the window. A later boundary takes a face from an earlier one, unless it is a whole
/// side.
void give_faces_to(int number, const Case& flood, const Box& window, std::vector<BoundaryCell>& cells) {
  const Boundary& boundary = flood.boundaries[number];
  const Polygon polygon(boundary.polygon);
  const Box reach = reach_of(boundary, flood.grid, window);
  const auto first_from = [&](CellIndex cell) {
    return std::ranges::lower_bound(cells, window.offset_of(cell), {},
                                    [&](const BoundaryCell& each) { return window.offset_of(each.cell); });
  };
  for (Index j = reach.first_row; j < reach.end_row(); ++j) {
    for (auto& [cell, beyond] : std::span(first_from({j, reach.first_column}), first_from({j, reach.end_column()}))) {
      for (const Side side : all_sides) {
        int& owner = beyond.at(side);
        const bool is_free = owner == beyond_is_wall || (owner >= 0 && !boundary.is_whole_side());
        if (is_free && claims(boundary, polygon, flood.grid, cell, side)) owner = number;
      }
    }
  }
}

std::vector<BoundaryCell> find_boundary_cells(const Case& flood, const Box& window, const IsActive& is_active) {
  std::vector<BoundaryCell> cells;
  for_each_active(window, is_active, [&](CellIndex cell) {
    BoundaryCell found{cell, {}};
    for (const Side side : all_sides) {
      found.beyond.at(side) = is_active(next_to(cell, side)) ? beyond_is_cell : beyond_is_wall;
    }
    if (std::count(found.beyond.begin(), found.beyond.end(), beyond_is_cell) < 4) cells.push_back(found);
  });
  for (int n = 0; n < std::ssize(flood.boundaries); ++n) give_faces_to(n, flood, window, cells);
  return cells;
}

bool covers(const Source& source, const Polygon& polygon, const Grid& grid, CellIndex cell) {
  const Point centre = grid.centre(cell);
  if (!source.at) return polygon.contains(centre);
  const Point offset{centre.x - source.at->x, centre.y - source.at->y};
  return offset.x * offset.x + offset.y * offset.y <= source.radius * source.radius || grid.locate(*source.at) == cell;
}

std::vector<CellIndex> find_cells(const Source& source, const Grid& grid, const Box& window,
                                  const IsActive& is_active) {
  std::vector<CellIndex> cells;
  const Polygon polygon(source.polygon);
  for_each_active(cells_near(source.at ? Points{*source.at} : source.polygon, source.radius, grid, window), is_active,
                  [&](CellIndex cell) {
                    if (covers(source, polygon, grid, cell)) cells.push_back(cell);
                  });
  return cells;
}

std::vector<LineFace> find_faces(const Line& line, const Grid& grid, const Box& window, const IsActive& is_active) {
  std::vector<LineFace> faces;
  for (std::size_t n = 1; n < line.points.size(); ++n) {
    const Points ends{line.points[n - 1], line.points[n]};
    for_each_active(cells_near(ends, 0, grid, window), is_active, [&](CellIndex cell) {
      for (const Side side : {east, north}) {
        const CellIndex next = next_to(cell, side);
        const int sign = crossing(grid.centre(cell), grid.centre(next), ends[0], ends[1]);
        if (sign != 0 && is_active(next)) faces.push_back({cell, side, sign});
      }
    });
  }
  return faces;
}

}  // namespace

CellLists find_cell_lists(const Case& flood, const Box& window, const IsActive& is_active) {
  CellLists lists{find_boundary_cells(flood, window, is_active), {}, {}};
  for (const Source& source : flood.sources) lists.sources.push_back(find_cells(source, flood.grid, window, is_active));
  for (const Line& line : flood.output.lines) lists.lines.push_back(find_faces(line, flood.grid, window, is_active));
  return lists;
}

double cells_of_sources(const Case& flood, const Box& window) {
  double cells = 0;
  for (const Source& source : flood.sources) {
    const Points& corners = source.polygon;
    double area = source.at ? std::numbers::pi * source.radius * source.radius : 0;
    for (std::size_t n = 2; n < corners.size(); ++n)
      area += ((corners[n - 1].x - corners[0].x) * (corners[n].y - corners[0].y) -
               (corners[n].x - corners[0].x) * (corners[n - 1].y - corners[0].y)) /
              2;
    const Box near = cells_near(source.at ? Points{*source.at} : corners, source.radius, flood.grid, window);
    cells += std::min(static_cast<double>(near.cells()), 1 + std::abs(area) / flood.grid.cell_area());
  }
  return cells;
}

std::vector<Index> count_cell_lists(const Case& flood, const CellLists& lists) {
  std::vector<Index> counts(flood.boundaries.size());
  for (const BoundaryCell& cell : lists.boundary) {
    for (const int beyond : cell.beyond) {
      if (beyond >= 0) ++counts[beyond];
    }
  }
  for (const auto& cells : lists.sources) counts.push_back(std::ssize(cells));
  for (const auto& faces : lists.lines) counts.push_back(std::ssize(faces));
  return counts;
}

void require_cells(const Case& flood, const std::vector<Index>& counts) {
  auto count = counts.begin();
  const std::string domain = " The domain has " + flood.grid.describe() + ".";
  for (const Boundary& boundary : flood.boundaries) {
    if (*count++ > 0 || boundary.type == BoundaryType::periodic) continue;
    throw InputError(boundary.place, "this boundary gets no face of an active cell",
                     "Widen it, or give a polygon if the edge there is no-data, or remove it." + domain);
  }
  for (const Source& source : flood.sources) {
    if (*count++ == 0)
      throw InputError(source.place, "this source covers no active cell",
                       "Move it onto the terrain, or widen it." + domain);
  }
  for (const Line& line : flood.output.lines) {
    if (*count++ == 0)
      throw InputError(line.place, "this line passes between no two active cells",
                       "Move it onto the terrain, inside the edge." + domain);
  }
}

}  // namespace freshet
