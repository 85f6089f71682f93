// The kernels for the faces between blocks of different levels. Each rank keeps the books of its own cells.
#pragma once

#include "freshet/numerics/time_step.hpp"
#include "level_map.hpp"
#include "step/cell_faces.hpp"

namespace freshet::detail {

/// A rank's cells along one side of a block, with another level beyond them.
struct Seam {
  int j, i;  ///< the first
  int count;
  Side side;
  Level own, other;
  Level stepping;  ///< one of those two: it is listed with the steps of that level

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool runs_north() const { return side == west || side == east; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int row(int n) const { return runs_north() ? j + n : j; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int column(int n) const { return runs_north() ? i : i + n; }
};

/// Before a level's step. A row of the tile is a seam.
template <class Scheme>
struct BookSeams {
  using Real = typename Scheme::Real;
  static constexpr int teams_per_multiprocessor = 1;

  Stage<Real> stage;
  SeamBooks<Real> books;
  View1D<const Seam> seams;
  Real grid_speed;  ///< of the longest step that level 0 may take
  bool on_both_sides;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    team.for_each_batch(tile, [&](int row, Batch lanes) FRESHET_INLINE {
      const Seam seam = seams(row);
      const Batch faces = lanes.within(0, seam.count);
      if (faces.count <= 0 || (seam.own < seam.other && !on_both_sides)) return;
      const StepSize<Real> step = stage.step();
      const Level coarser = larger(seam.own, seam.other);
      // In goes what really passes, and out comes what the step is about to apply.
      if (seam.stepping != coarser) book(seam, faces, {0, step.dt_over_dx, grid_speed / Real(1 << coarser)});
      if (seam.stepping == seam.own) book(seam, faces, {0, -step.dt_over_dx, step.grid_speed});
    });
  }

  KOKKOS_FUNCTION void book(Seam seam, Batch faces, StepSize<Real> step) const {
    switch (seam.side) {
      case west: return book<west>(seam, faces, step);
      case east: return book<east>(seam, faces, step);
      case south: return book<south>(seam, faces, step);
      case north: return book<north>(seam, faces, step);
    }
  }

  template <Side side>
  KOKKOS_FUNCTION void book(Seam seam, Batch faces, StepSize<Real> step) const {
    constexpr int up = side == west || side == east ? 1 : 0;
    const int j = seam.row(faces.first), i = seam.column(faces.first);
    Real* owed = books.entry(j, i, side);
    faces.each([&](int n) FRESHET_INLINE {
      const FacesOfCell<Scheme> cell(stage, j + n * up, i + n * (1 - up), step);
      const FaceFlux<Real> flux = cell.template flux<side>(), none{};
      const Conserved<Real> lost =
          kept_if(!is_wall(cell.template bed_outwards<side>(0) + cell.template bed_outwards<side>(1)),
                  net_outflow<Real>({side == west ? flux : none, side == east ? flux : none,
                                     side == south ? flux : none, side == north ? flux : none}));
      owed[n] = fma(-step.dt_over_dx, lost.h, owed[n]);
      owed[Blocks::side + n] = fma(-step.dt_over_dx, lost.hu, owed[Blocks::side + n]);
      owed[2 * Blocks::side + n] = fma(-step.dt_over_dx, lost.hv, owed[2 * Blocks::side + n]);
    });
  }
};

/// After the steps of some levels: clears the books that they have paid, and reports the waves that they now send
/// against coarser blocks, times the steps that those take at once.
template <class Real>
struct WatchSeams {
  Stage<Real> stage;
  SeamBooks<Real> books;
  View1D<const Seam> seams;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    stage.report(team, team.max_over_batches<Real>(tile, [&](int row, Batch lanes) FRESHET_INLINE {
      const Seam seam = seams(row);
      const Batch cells = lanes.within(0, seam.count);
      if (cells.count <= 0 || seam.stepping != seam.own) return Real(0);
      const int j = seam.row(cells.first), i = seam.column(cells.first);
      Real* owed = books.entry(j, i, seam.side);
      cells.each([&](int n) FRESHET_INLINE { owed[n] = owed[Blocks::side + n] = owed[2 * Blocks::side + n] = 0; });
      if (seam.own > seam.other) return Real(0);
      const Offset first = stage.layout.at(j, i), stride = seam.runs_north() ? stage.layout.pitch : 1;
      return Real(1 << seam.other) *
             cells.max<Real>([&](int n) FRESHET_INLINE { return wave_speed(stage.to.at(first + n * stride)); });
    }));
  }
};

}  // namespace freshet::detail
