// One pass over the grid, from one state to the next. At either order, a step has just one.
#pragma once

#include "blocks.hpp"
#include "freshet/numerics/scheme.hpp"
#include "freshet/runtime/team.hpp"
#include "outer_cells.hpp"
#include "state/clock.hpp"
#include "state/fields.hpp"
#include "transport/tracer_stage.hpp"

namespace freshet::detail {

template <class Real>
using SolvedFaces = Around<LimitedFlux<Real>>;

/// Everything that a kernel of the step reads and writes.
template <class Real>
struct Stage {
  Layout layout;
  View1D<const Real> bed;
  State<Real> from, to;

  Resistance resistance = Resistance::none;
  Parameter<Real> drag, rain;
  SourceTerms<Real> source_terms;
  Maxima<Real> maxima;
  View1D<Clock<Real>> clock;
  Blocks blocks;
  OuterCells outer_cells;
  TracerStage<Real> tracers;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_running() const { return clock(0).is_running; }
  /// A SIMD loop wants what it needs of this in a local.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const StepSize<Real>& step() const { return clock(0).step; }

  /// body(part) for the parts of a tile that this stage has to compute.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_part(const Tile& tile, const Body& body) const {
    if (is_running()) blocks.for_each_part(tile, body);
  }

  /// body(j, batch) for the batches of those parts. It returns their fastest wave, which is reported.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void find_fastest_wave(const Team& team, const Tile& tile, const Body& body) const {
    for_each_part(tile,
                  [&](const Tile& part) FRESHET_INLINE { report(team, team.max_over_batches<Real>(part, body)); });
  }

  /// For the half step of order 2. Gives a function of n and the depth, for the cell n to the east of (j, i).
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto forces_in_row(int j, int i, StepSize<Real> step) const {
    return [rates = rain.from(j, i), drags = drag.from(j, i), wind = source_terms.push_of_wind(), law = resistance,
            dt = step.dt](int n, Real h) FRESHET_INLINE {
      return Forces<Real>{wind.added_to({rates[n] * dt, 0, 0}, h), law, drags[n] * dt};
    };
  }

  /// The cell after the fluxes and the rain.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Conserved<Real> advanced(int j, int i, SolvedFaces<Real> faces,
                                                                     StepSize<Real> step) const {
    Conserved<Real> cell = apply_fluxes<Real>(from.at(layout.at(j, i)),
                                              {faces.west, faces.east, faces.south, faces.north}, step.dt_over_dx);
    cell.h = fma(*rain.from(j, i), step.dt, cell.h);
    return cell;
  }

  /// The same for a batch, where cell n has faces_of(n). Outer cells stay as the boundary kernel has left them.
  template <class FacesOf>
  KOKKOS_FORCEINLINE_FUNCTION void advance(CellBatch<Real>& cells, StepSize<Real> step, const FacesOf& faces_of) const {
    cells.set_each([&](int n) FRESHET_INLINE { return advanced(cells.j, cells.batch.first + n, faces_of(n), step); });
    outer_cells.for_each(cells.j, cells.batch, [&](int n) FRESHET_INLINE { cells.set(n, to.at(cells.first + n)); });
  }

  /// One atomic operation for each team makes a reduction kernel unnecessary.
  KOKKOS_FUNCTION void report(const Team& team, Real speed) const {
    team.once([&] { Kokkos::atomic_fetch_max(&clock(0).fastest_wave, static_cast<double>(speed)); });
  }
};

}  // namespace freshet::detail
