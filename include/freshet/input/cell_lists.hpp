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

/// Either of its two cells may be the one in the window.
struct WeirFace : LineFace {
  int structure;
  double share;  ///< of the face's width that counts as crest. It is below 1 where the weir runs askew to the grid.
};

struct CellLists {
  std::vector<BoundaryCell> boundary;
  std::vector<std::vector<CellIndex>> sources;
  std::vector<std::vector<LineFace>> lines;
  std::vector<WeirFace> weirs{};
  std::vector<std::vector<CellIndex>> ends{};  ///< two for each structure; those of a weir are empty

  /// visit(cell) for those to which water may come from afar.
  void for_each_fed_cell(const auto& visit) const {
    for (const auto* group : {&sources, &ends}) {
      for (const std::vector<CellIndex>& cells : *group) std::ranges::for_each(cells, visit);
    }
  }
  /// visit(cell, side, n) for the cells of the window on either side of each weirs[n].
  void for_each_side_at_weir(const Box& window, const std::function<void(CellIndex, Side, int)>& visit) const;
};

/// `is_active` is also asked about the cells around the window, which on a periodic side stand for those opposite.
CellLists find_cell_lists(const Case& flood, const Box& window, const std::function<bool(CellIndex)>& is_active);

/// About how many cells those lists will give the sources together.
double cells_of_sources(const Case& flood, const Box& window);

/// The number of faces or cells of each boundary, then of each source, then of each line, then of each structure's two
/// ends.
std::vector<Index> count_cell_lists(const Case& flood, const CellLists& lists);

/// Throws InputError if any of those counts, summed over the whole grid, is zero.
void require_cells(const Case& flood, const std::vector<Index>& counts);

}  // namespace freshet
