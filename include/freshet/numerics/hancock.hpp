// Second order in time, in one stage: each cell foresees the middle of the step from its own slopes, and the faces
// are solved with that (MUSCL-Hancock; van Leer 1984).
#pragma once

#include "freshet/numerics/friction.hpp"
#include "freshet/numerics/muscl.hpp"

namespace freshet {

/// The water of a cell along one axis, in the middle of a step.
template <class Real>
struct Profile {
  Water<Real> centre;  ///< without its celerity, which only the edges need
  Change<Real> slopes;
  Real held;  ///< the depth at the start

  /// A cell cannot give more than it held.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Water<Real> giving() const {
    return {held, 0, centre.normal, centre.tangential};
  }
};

template <class Real>
struct Profiles {
  Profile<Real> x, y;
};

/// What acts on a cell during a whole step, besides its neighbours and the bed's slope.
template <class Real>
struct Forces {
  Conserved<Real> gain;  ///< from rain and wind
  Resistance resistance;
  Real drag_dt;
};

/// `x` and `y` are slopes from the centre to a face. Like `cell`, the first faces east; the second faces north.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Profiles<Real> half_step(Water<Real> cell, Change<Real> x, Change<Real> y, Real dt_over_dx,
                                                     Forces<Real> forces) {
  constexpr Real g = gravity<Real>;
  const Real u = cell.normal, v = cell.tangential;
  // The sums are grouped so that x and y are treated alike to the last bit.
  const Real outflow = fma(u, x.h, cell.h * x.normal) + fma(v, y.h, cell.h * y.normal);
  const Real h = larger(fma(-dt_over_dx, outflow, fma(Real(0.5), forces.gain.h, cell.h)), larger(fabs(x.h), fabs(y.h)));
  const InverseDepth<Real> inverse = inverse_depth(h);
  // Unresolved water is pushed at its faces rather than by its slope, so that would foresee a current in a still pond.
  // It keeps its velocity.
  const auto sped_up = [&](Real own, Real other, Change<Real> along, Change<Real> across, Real gain) {
    const Real slowing = fma(own, along.normal, fma(other, across.tangential, g * along.level));
    return along.doubt > 0 ? own : fma(-dt_over_dx, slowing, fma(gain, inverse.whole / 2, own));
  };
  // Rain brings no momentum.
  const Real new_u = sped_up(u, v, x, y, fma(-u, forces.gain.h, forces.gain.hu));
  const Real new_v = sped_up(v, u, y, x, fma(-v, forces.gain.h, forces.gain.hv));
  // Without friction here, a film would pass its faces at a speed that it never reaches.
  const Real kept = kept_by_friction(forces.resistance, {h, h * new_u, h * new_v}, inverse, forces.drag_dt / 2);
  const Water<Real> centre{h, 0, (x.doubt > 0 ? Real(1) : kept) * new_u, (y.doubt > 0 ? Real(1) : kept) * new_v};
  return {{centre, x, cell.h}, {turned(centre), y, cell.h}};
}

/// `water(j, i)` and `bed(j, i)` give the cell j to the north and i to the east. They are asked only for the cell
/// itself and its four neighbours.
template <Ground ground, class Real, class WaterAt, class BedAt>
KOKKOS_FORCEINLINE_FUNCTION Profiles<Real> profiles_of(const WaterAt& water, const BedAt& bed, Real dt_over_dx,
                                                       Forces<Real> forces) {
  const Water<Real> cell = water(0, 0);
  const Real z = bed(0, 0);
  const Change<Real> x = limited_slopes<Real, ground>(water(0, -1), cell, water(0, 1), z - bed(0, -1), bed(0, 1) - z);
  const Change<Real> y = limited_slopes<Real, ground>(turned(water(-1, 0)), turned(cell), turned(water(1, 0)),
                                                      z - bed(-1, 0), bed(1, 0) - z);
  return half_step(cell, x, y, dt_over_dx, forces);
}

/// Unless this is positive, `Ground::gentle` gives the same profiles.
template <class WaterAt, class BedAt>
KOKKOS_FORCEINLINE_FUNCTION auto roughness_of_cell(const WaterAt& water, const BedAt& bed) {
  using Real = decltype(water(0, 0).h);
  Real fall = 0, least = water(0, 0).h;
  // A wall's NaN drops out of the first of two arguments.
  const auto meet = [&](int j, int i) {
    const Real rise = bed(j, i) - bed(0, 0);
    fall = larger(fabs(rise), fall);
    least = smaller(fma(rise, Real(0), water(j, i).h), least);
  };
  meet(0, -1), meet(0, 1), meet(-1, 0), meet(1, 0);
  return fma(fall, Real(8), -least);
}

}  // namespace freshet
