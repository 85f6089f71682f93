// Where a rank's cells lie in memory. Every field is a flat array with this layout, so one index serves them all.
#pragma once

#include <Kokkos_Macros.hpp>

#include "freshet/base/geometry.hpp"

namespace freshet {

struct Layout {
  /// The bed is needed two cells beyond a rank's own, and so is the water at second order.
  static constexpr int halo = 2;
  /// The first cell of every row starts a cache line, in either precision.
  static constexpr int alignment = 16;

  int rows = 0;
  int columns = 0;
  Index pitch = 0;  ///< from a cell to the one north of it

  explicit Layout(const Box& box)
      : rows(static_cast<int>(box.rows)),
        columns(static_cast<int>(box.columns)),
        pitch(round_up(box.columns + Index{2} * halo, alignment)) {}

  /// The rank's south-west cell is (0, 0); the halo has indices beyond the ends.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index at(Index j, Index i) const {
    return (j + halo) * pitch + alignment + i;
  }
  /// The cell that comes nth, counting row by row without the halo.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index nth(Index n) const { return at(n / columns, n % columns); }
  [[nodiscard]] Index at(CellIndex cell) const { return at(cell.j, cell.i); }
  [[nodiscard]] Index cells() const { return Index{rows} * columns; }
  [[nodiscard]] Index size() const { return at(rows + halo, 0); }
};

}  // namespace freshet
