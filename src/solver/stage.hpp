// One pass over the grid, from one state to the next. A first-order step has one stage, and a second-order step two.
#pragma once

#include "fields.hpp"
#include "freshet/numerics/scheme.hpp"
#include "freshet/runtime/team.hpp"

namespace freshet::detail {

enum class Axis { x, y };

/// Everything that a kernel of the step reads and writes.
template <class Real>
struct Stage {
  Layout layout;
  Array<const Real> bed;
  State<Real> from, to;
  State<Real> start;  ///< if not empty, the result is averaged with this, as in Heun's method
  bool is_last = true;

  Real dt = 0;
  Real dt_over_dx = 0;
  Real grid_speed = 0;  ///< dx / (2 dt)
  Real end_time = 0;

  Resistance resistance = Resistance::none;
  Parameter<Real> drag, rain;
  Soil<Real> soil;
  Maxima<Real> maxima;
  Array<double> fastest_wave;

  /// Whether the cell and its four neighbours are active. The other cells are left to the boundary kernel.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_inner(Index k) const {
    return !is_wall(((bed(k - 1) + bed(k + 1)) + (bed(k - layout.pitch) + bed(k + layout.pitch))) + bed(k));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index stride(Axis axis) const { return axis == Axis::x ? 1 : layout.pitch; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Water<Real> water(Index k, Axis axis) const {
    const Water<Real> facing_east = water_of(from.at(k));
    return axis == Axis::x ? facing_east : turned(facing_east);
  }

  /// Through the east or north face of cell k.
  template <class Scheme>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux(Index k, Axis axis) const {
    return flux<Scheme>(k, axis, grid_speed);
  }

  /// A SIMD loop passes in `grid_speed` from a local: it cannot load a member under a condition.
  template <class Scheme>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux(Index k, Axis axis, Real speed) const {
    return Scheme::between_cells([&](int n) FRESHET_INLINE { return water(k + n * stride(axis), axis); },
                                 [&](int n) FRESHET_INLINE { return bed(k + n * stride(axis)); }, speed);
  }

  /// The cell after the fluxes and the rain.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Conserved<Real> advanced(int j, int i, CellFaces<Real> faces) const {
    Conserved<Real> cell = apply_fluxes(from.at(layout.at(j, i)), faces, dt_over_dx);
    cell.h = fma(rain.row(j)[i], dt, cell.h);
    return cell;
  }

  /// The same, but empty unless it is an inner cell.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Conserved<Real> advanced_if_inner(int j, int i,
                                                                              CellFaces<Real> faces) const {
    return kept_if(is_inner(layout.at(j, i)), advanced(j, i, faces));
  }

  /// One atomic operation for each team makes a reduction kernel unnecessary.
  KOKKOS_FUNCTION void report(const Team& team, Real speed) const {
    if (is_last) team.once([&] { Kokkos::atomic_fetch_max(fastest_wave.data(), static_cast<double>(speed)); });
  }
};

/// Calls launch(scheme) with the FaceScheme that the case asks for.
template <class Real, class Launch>
void with_scheme(const Scheme& scheme, const Launch& launch) {
  if (scheme.flux == Flux::hllc) {
    scheme.order == 1 ? launch(FaceScheme<Real, Flux::hllc, 1>{}) : launch(FaceScheme<Real, Flux::hllc, 2>{});
  } else {
    scheme.order == 1 ? launch(FaceScheme<Real, Flux::roe, 1>{}) : launch(FaceScheme<Real, Flux::roe, 2>{});
  }
}

}  // namespace freshet::detail
