// Which cells and faces a case's boundaries, sources and lines fall on.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "freshet/input/case.hpp"

namespace freshet {

/// What lies beyond a face, if not one of the case's boundaries.
inline constexpr int beyond_is_cell = -2;
inline constexpr int beyond_is_wall = -1;

/// An active cell that lacks an active neighbour.
struct BoundaryCell {
  CellIndex cell;
  std::array<int, 4> beyond;  ///< for each side: one of the above, or an index into `Case::boundaries`
};

/// The east or north face of a cell, and +1 or -1 for the way that the line counts its flow.
struct LineFace {
  CellIndex cell;
  Side side;
  int sign;
};

struct CellLists {
  std::vector<BoundaryCell> boundary;
  std::vector<std::vector<CellIndex>> sources;
  std::vector<std::vector<LineFace>> lines;
};

/// `is_active` is also asked about the cells around the window, which on a periodic side stand for those opposite.
CellLists find_cell_lists(const Case& flood, const Box& window, const std::function<bool(CellIndex)>& is_active);

/// About how many cells those lists will give the sources together.
double cells_of_sources(const Case& flood, const Box& window);

/// The number of faces or cells of each boundary, then of each source, then of each line.
std::vector<Index> count_cell_lists(const Case& flood, const CellLists& lists);

/// Throws InputError if any of those counts, summed over the whole grid, is zero.
void require_cells(const Case& flood, const std::vector<Index>& counts);

}  // namespace freshet
