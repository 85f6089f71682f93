// What a cell on a seam is owed, between blocks that take steps of different lengths.
//
// The step knows nothing of seams: it lets a face carry one flux for the whole of a block's step. The books hold the
// difference to the fluxes of the finer side's steps, and this source term pays it.
#pragma once

#include "sources/cell_batch.hpp"
#include "step/blocks.hpp"

namespace freshet::detail {

template <class Real>
struct SeamBooks {
  static constexpr int side = Blocks::side;
  /// A page is for one side of a block. It has a row for each of h, hu and hv.
  static constexpr int values_on_page = 3 * side;
  static constexpr double values_per_cell = 4.0 * values_on_page / (side * side);

  static Cost cost(const Case& /*flood*/) { return {}; }

  bool is_on = false;
  View1D<Real> pages;
  View1D<const std::uint8_t> open_pages;  ///< for each block, a bit for each side
  BlockGrid grid;
  int last_row = 0, last_column = 0;  ///< of the rank, where a block may be cut short

  void declare(const Case& /*flood*/, FieldRegistry& /*fields*/) {}
  KOKKOS_FUNCTION void begin_step(double /*from*/, double /*to*/) const {}

  /// The cell's place in the first row of that side's page.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real* entry(int j, int i, int of_side) const {
    const int along = of_side == west || of_side == east ? j + grid.row_shift : i + grid.column_shift;
    return &pages(Offset{grid.block_of(j, i) * 4 + of_side} * values_on_page + (along & (side - 1)));
  }

  KOKKOS_INLINE_FUNCTION void apply(CellBatch<Real>& cells, StepSize<Real> /*step*/) const {
    const int j = cells.j, end = cells.batch.first + cells.batch.count;
    const int row = (j + grid.row_shift) & (side - 1);
    const int sides_in_row =
        1 << west | 1 << east | (row == 0 ? 1 << south : 0) | (row == side - 1 || j == last_row ? 1 << north : 0);
    for (int i = cells.batch.first, next = i; i < end; i = next) {
      const int beyond = grid.next_column(i, last_column + 1);
      next = smaller(beyond, end);
      const int open = open_pages(grid.block_of(j, i)) & sides_in_row;
      if ((open & 1 << west) != 0 && ((i + grid.column_shift) & (side - 1)) == 0) pay(cells, {i, 1}, west);
      if ((open & 1 << east) != 0 && next == beyond) pay(cells, {next - 1, 1}, east);
      if ((open & 1 << south) != 0) pay(cells, {i, next - i}, south);
      if ((open & 1 << north) != 0) pay(cells, {i, next - i}, north);
      if (Batch::widest == 1) break;  // which saves a GPU's registers
    }
    // Only rounding can take the depth below zero.
    cells.set_each([&](int n) FRESHET_INLINE {
      return Conserved<Real>{larger(Real(0), cells.at(n).h), cells.at(n).hu, cells.at(n).hv};
    });
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void pay(CellBatch<Real>& cells, Batch part, int of_side) const {
    const Real* owed = entry(cells.j, part.first, of_side);
    const int first = device_is_host ? part.first - cells.batch.first : 0;
    part.each([&](int n) FRESHET_INLINE {
      const Conserved<Real> cell = cells.at(first + n);
      cells.set(first + n, {cell.h + owed[n], cell.hu + owed[side + n], cell.hv + owed[2 * side + n]});
    });
  }
};

}  // namespace freshet::detail
