#include "freshet/input/cell_lists.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <span>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"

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
  for_each_active(cells_near(source.at ? Points{*source.at} : Points(source.polygon), source.radius, grid, window),
                  is_active, [&](CellIndex cell) {
                    if (covers(source, polygon, grid, cell)) cells.push_back(cell);
                  });
  return cells;
}

std::vector<LineFace> find_faces(const Line& line, const Grid& grid, const Box& window, const IsActive& is_active) {
  std::vector<LineFace> faces;
  line.points.for_each_segment([&](Point first, Point last) {
    for_each_active(cells_near({first, last}, 0, grid, window), is_active, [&](CellIndex cell) {
      for (const Side side : {east, north}) {
        const CellIndex next = next_to(cell, side);
        const int sign = crossing(grid.centre(cell), grid.centre(next), first, last);
        if (sign != 0 && is_active(next)) faces.push_back({cell, side, sign});
      }
    });
  });
  return faces;
}

/// A later weir takes a face from an earlier one, so that a breach can be laid over a levee.
std::vector<WeirFace> find_weir_faces(const Case& flood, const Box& window, const IsActive& is_active) {
  const Grid& grid = flood.grid;
  const Box with_rim =
      grid.box().overlap({window.first_row - 1, window.first_column - 1, window.rows + 1, window.columns + 1});
  std::map<std::pair<Index, Side>, WeirFace> found;
  for (int number = 0; number < std::ssize(flood.structures); ++number) {
    flood.structures[number].line.for_each_segment([&](Point first, Point last) {
      const Point along{last.x - first.x, last.y - first.y};
      const Box near = cells_near({first, last}, 0, grid, with_rim);
      for (Index n = 0; n < near.cells(); ++n) {
        for (const Side side : {east, north}) {
          const CellIndex cell = near.cell_at(n), next = next_to(cell, side);
          const int sign = crossing(grid.centre(cell), grid.centre(next), first, last);
          if (sign == 0 || !grid.box().contains(next) || !(window.contains(cell) || window.contains(next))) continue;
          const double share =
              std::abs(side == east ? along.y : along.x) / std::sqrt(along.x * along.x + along.y * along.y);
          if (is_active(cell) && is_active(next))
            found[{grid.box().offset_of(cell), side}] = {{cell, side, sign}, number, share};
        }
      }
    });
  }
  std::vector<WeirFace> faces;
  faces.reserve(found.size());
  for (const auto& [key, face] : found) faces.push_back(face);
  return faces;
}

}  // namespace

void CellLists::for_each_side_at_weir(const Box& window, const std::function<void(CellIndex, Side, int)>& visit) const {
  for (int n = 0; n < std::ssize(weirs); ++n) {
    const CellIndex cell = weirs[n].cell, next = next_to(cell, weirs[n].side);
    if (window.contains(cell)) visit(cell, weirs[n].side, n);
    if (window.contains(next)) visit(next, opposite(weirs[n].side), n);
  }
}

CellLists find_cell_lists(const Case& flood, const Box& window, const IsActive& is_active) {
  CellLists lists{find_boundary_cells(flood, window, is_active), {}, {}, find_weir_faces(flood, window, is_active)};
  for (const Source& source : flood.sources) lists.sources.push_back(find_cells(source, flood.grid, window, is_active));
  for (const Line& line : flood.output.lines) lists.lines.push_back(find_faces(line, flood.grid, window, is_active));
  for (const Structure& structure : flood.structures) {
    for (const Point end : structure.ends) {
      const Source disc{"", end, structure.radius, {}, {}};
      lists.ends.push_back(structure.is_link() ? find_cells(disc, flood.grid, window, is_active)
                                               : std::vector<CellIndex>());
    }
  }
  return lists;
}

double cells_of_sources(const Case& flood, const Box& window) {
  double cells = 0;
  for (const Source& source : flood.sources) {
    const Points& corners = source.polygon;
    const double area = source.at ? std::numbers::pi * source.radius * source.radius : area_of(source.polygon);
    const Box near = cells_near(source.at ? Points{*source.at} : corners, source.radius, flood.grid, window);
    cells += std::min(static_cast<double>(near.cells()), 1 + area / flood.grid.cell_area());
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
  const std::size_t first_end = counts.size();
  for (const auto& cells : lists.ends) counts.push_back(std::ssize(cells));
  for (const WeirFace& face : lists.weirs) ++counts[first_end + 2 * static_cast<std::size_t>(face.structure)];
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
  for (const Structure& structure : flood.structures) {
    const Index at_first = *count++, at_second = *count++;
    if (at_first > 0 && (at_second > 0 || !structure.is_link())) continue;
    throw InputError(fmt::format("structure {}: {}", in_quotes(structure.name), structure.place),
                     structure.is_link()
                         ? fmt::format("its end '{}' is on no active cell", at_first == 0 ? "from" : "to")
                         : "it passes between no two active cells, or later weirs cover all of it",
                     "Move it onto the terrain." + domain);
  }
}

}  // namespace freshet
