// One pass over the grid, from one state to the next. At either order, a step has just one.
#pragma once

#include "blocks.hpp"
#include "freshet/numerics/scheme.hpp"
#include "freshet/runtime/team.hpp"
#include "state/clock.hpp"
#include "state/fields.hpp"

namespace freshet::detail {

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
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Conserved<Real> advanced(int j, int i, CellFaces<Real> faces,
                                                                     StepSize<Real> step) const {
    Conserved<Real> cell = apply_fluxes(from.at(layout.at(j, i)), faces, step.dt_over_dx);
    cell.h = fma(*rain.from(j, i), step.dt, cell.h);
    return cell;
  }

  /// The same, but empty unless it is an inner cell. The others are left to the boundary kernel.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Conserved<Real> advanced_if_inner(int j, int i, CellFaces<Real> faces,
                                                                              StepSize<Real> step) const {
    return kept_if(is_inner_cell(&bed(layout.at(j, i)), layout.pitch), advanced(j, i, faces, step));
  }

  /// A CPU's prefetcher does not follow short rows. Asks for what the update of these cells will need: their own new
  /// values, and the old ones to their north.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int j, int first, int count) const {
    if constexpr (device_is_host) {
      const auto ask = [&](const Real* field, int row, int margin) FRESHET_INLINE {
        const Real* start = field + layout.at(smaller(row, layout.rows), first);
        for (int i = -margin; i < count + margin; i += 64 / sizeof(Real)) __builtin_prefetch(start + i);
        __builtin_prefetch(start + count + margin - 1);
      };
      for (const Real* field : {from.h.data(), from.hu.data(), from.hv.data()}) ask(field, j + 1, 1);
      ask(bed.data(), j + 2, 1);
      for (const Real* field : {to.h.data(), to.hu.data(), to.hv.data()}) ask(field, j, 0);
      if (!maxima.are_kept()) return;
      for (const Real* field : {maxima.depth.data(), maxima.speed_squared.data(), maxima.arrival.data()})
        ask(field, j, 0);
    }
  }

  /// One atomic operation for each team makes a reduction kernel unnecessary.
  KOKKOS_FUNCTION void report(const Team& team, Real speed) const {
    team.once([&] { Kokkos::atomic_fetch_max(&clock(0).fastest_wave, static_cast<double>(speed)); });
  }
};

}  // namespace freshet::detail
