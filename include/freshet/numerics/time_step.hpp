// How long a step may be.
#pragma once

#include "freshet/numerics/update.hpp"

namespace freshet {

/// The wave speed of a cell that holds NaN or infinity. A maximum could drop a NaN, but it cannot drop this.
template <class Real>
inline constexpr Real broken_speed = roughly<Real>(1e30);

/// The fastest wave along x or y.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real wave_speed(Conserved<Real> cell, InverseDepth<Real> inverse) {
  // `larger` lets a NaN in its second argument through; the product with zero brings in one from the first.
  const Real discharge = fma(cell.hu, Real(0), larger(fabs(cell.hu), fabs(cell.hv)));
  constexpr auto root_of_gravity = Real(3.132091952673165);
  return smaller(fma(discharge, inverse.whole, root_of_gravity * cell.h * inverse.square_root), broken_speed<Real>);
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real wave_speed(Conserved<Real> cell) {
  return wave_speed(cell, inverse_depth(cell.h));
}

/// `reach` is cfl dx. Dry land counts as barely wet, which keeps the step finite.
KOKKOS_INLINE_FUNCTION double step_for_waves(double reach, double fastest_wave) {
  return reach / larger(fastest_wave, celerity(dry_depth<double>));
}

/// The rain of one step must not be so deep that its own waves break the limit: dt sqrt(g rate dt) = reach.
KOKKOS_INLINE_FUNCTION double step_for_rain(double reach, double rate) {
  constexpr double no_rain = 1e-100;
  return inverse_cbrt(larger(gravity<double> * rate / (reach * reach), no_rain));
}

/// Without friction, a film on a slope gathers more speed in one step than its waves foretell, and makes energy as it
/// has not yet fallen. So a step is a small part of `fall_time`, dx / sqrt(g s) for the greatest fall s over a cell,
/// and smaller still while the water is setting off.
KOKKOS_INLINE_FUNCTION double step_for_slopes(double fall_time, double time) {
  return smaller(fall_time / 4, (fall_time + time) / 50);
}

/// A cell must not swap more water with its four neighbours than it holds.
inline double step_for_diffusion(double cfl, double cell_area, double diffusion) {
  return diffusion > 0 ? cfl * cell_area / (2 * diffusion) : std::numeric_limits<double>::max();
}

}  // namespace freshet
