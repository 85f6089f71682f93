// Second order: limited slopes of depth, level and velocity in each cell (Audusse and others 2004).
#pragma once

#include "freshet/numerics/water.hpp"

namespace freshet {

/// From one cell to the next or, as a limited slope, from a cell's centre to its right face.
template <class Real>
struct Change {
  Real h, level, normal, tangential;
};

/// Half of the generalised minmod slope. A `sharpness` of 1 gives minmod, and 2 the monotonised central limiter.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real half_slope(Real behind, Real ahead, Real sharpness) {
  const Real least = sharpness * smaller(larger(behind, ahead), Real(0));
  const Real most = sharpness * larger(smaller(behind, ahead), Real(0));
  return Real(0.5) * clamped(Real(0.5) * (behind + ahead), least, most);
}

/// Levels are never formed, only their differences, so a thin film on a high mountain keeps its digits.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Change<Real> change_between(Water<Real> left, Water<Real> right, Real bed_rise) {
  return {right.h - left.h, (right.h - left.h) + bed_rise, right.normal - left.normal,
          right.tangential - left.tangential};
}

/// Beyond a wall the water is taken to be the same, on a bed that goes on as it was going under the wet cell opposite.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Change<Real> unless_wall(Change<Real> change, Real rise, Real opposite_rise,
                                                     Real opposite_h) {
  const bool wall = is_wall(rise);
  const Real level_at_wall = opposite_h > dry_depth<Real> ? opposite_rise : Real(0);
  return {wall ? Real(0) : change.h, wall ? level_at_wall : change.level, wall ? Real(0) : change.normal,
          wall ? Real(0) : change.tangential};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Change<Real> limited_slopes(Water<Real> before, Water<Real> cell, Water<Real> after,
                                                        Real rise_behind, Real rise_ahead) {
  const Change<Real> behind = unless_wall(change_between(before, cell, rise_behind), rise_behind, rise_ahead, after.h);
  const Change<Real> ahead = unless_wall(change_between(cell, after, rise_ahead), rise_ahead, rise_behind, before.h);
  // Sharper slopes than minmod's can cross at a face. On ground that is rougher than the water is deep, that makes a
  // dam.
  const Real sharpness =
      fabs(rise_ahead - rise_behind) < smaller(cell.h, smaller(before.h, after.h)) ? Real(2) : Real(1);
  return {half_slope(behind.h, ahead.h, sharpness), half_slope(behind.level, ahead.level, sharpness),
          half_slope(behind.normal, ahead.normal, sharpness),
          half_slope(behind.tangential, ahead.tangential, sharpness)};
}

/// A cell's water at one of its faces.
template <class Real>
struct Edge {
  Water<Real> water;
  Real bed_rise;  ///< from the centre to the face
  Real push;      ///< of the bed in between, as a momentum flux
};

/// `towards` is 1 for the right face and -1 for the left.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Edge<Real> edge_of(Water<Real> cell, Change<Real> slopes, Real towards) {
  const Real h = cell.h + towards * slopes.h;
  const Real rise = towards * (slopes.level - slopes.h);
  return {{h, celerity(h), cell.normal + towards * slopes.normal, cell.tangential + towards * slopes.tangential},
          rise,
          gravity<Real> / 2 * (cell.h + h) * rise};
}

}  // namespace freshet
