// Second order: limited slopes of depth, level and velocity in each cell (Audusse and others 2004).
#pragma once

#include "freshet/numerics/reconstruction.hpp"

namespace freshet {

/// From one cell to the next or, as a limited slope, from a cell's centre to its right face.
template <class Real>
struct Change {
  Real h, level, normal, tangential;
  Real unpushed = 0;  ///< of a slope: the part of the cell's depth that the bed does not push
  Real doubt = 0;     ///< of a slope: positive if the cells do not resolve the water
};

/// Half of the generalised minmod slope. A `sharpness` of 1 gives minmod, and 2 the monotonised central limiter.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real half_slope(Real behind, Real ahead, Real sharpness) {
  const Real least = sharpness * smaller(larger(behind, ahead), Real(0));
  const Real most = sharpness * larger(smaller(behind, ahead), Real(0));
  return Real(0.5) * clamped(Real(0.5) * (behind + ahead), least, most);
}

/// Half of the bed's minmod slope. The bed goes on beyond a wall as it was going, and is level between two.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real half_bed_slope(Real rise_behind, Real rise_ahead) {
  const Real behind = is_wall(rise_behind) ? rise_ahead : rise_behind;
  const Real ahead = is_wall(rise_ahead) ? rise_behind : rise_ahead;
  return (smaller(larger(behind, ahead), Real(0)) + larger(smaller(behind, ahead), Real(0))) / 2;
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Change<Real> half_slopes(Change<Real> behind, Change<Real> ahead, Real sharpness) {
  return {half_slope(behind.h, ahead.h, sharpness), half_slope(behind.level, ahead.level, sharpness),
          half_slope(behind.normal, ahead.normal, sharpness),
          half_slope(behind.tangential, ahead.tangential, sharpness)};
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

/// How well three cells resolve the water on their bed. Each margin is positive if what it names holds, because GCC
/// does not vectorise a mix of && and ||.
template <class Real>
struct Resolution {
  Real thin;    ///< the depth changes abruptly, and is small beside the bed's fall
  Real coarse;  ///< the same, but not at a lake's shore; or the bed is rougher than the water is deep
};

/// The depths are those of the cell and of its neighbours.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Resolution<Real> resolution_of(Real h_downhill, Real h, Real h_uphill, Real rise_behind,
                                                           Real rise_ahead) {
  const Real least = smaller(h, smaller(h_downhill, h_uphill));
  const Real abrupt = Real(0.75) * larger(h, larger(h_downhill, h_uphill)) - least;
  const Real fall = larger(fabs(rise_behind), fabs(rise_ahead));
  const Real rough = fabs(rise_ahead - rise_behind) - larger(least / 2, fall / 4);
  return {smaller(abrupt, fall - 3 * least), larger(smaller(abrupt, fall - smaller(3 * h_downhill, 32 * h)), rough)};
}

/// Slopes that the cells do not resolve would hold water back at a face while the bed pushes it, which makes energy. So
/// thin water has no slope of velocity, and coarse water none of depth either: it lies as a sheet along the bed.
template <class Real, Ground ground = Ground::any>
KOKKOS_FORCEINLINE_FUNCTION Change<Real> limited_slopes(Water<Real> before, Water<Real> cell, Water<Real> after,
                                                        Real rise_behind, Real rise_ahead) {
  const Change<Real> behind = unless_wall(change_between(before, cell, rise_behind), rise_behind, rise_ahead, after.h);
  const Change<Real> ahead = unless_wall(change_between(cell, after, rise_ahead), rise_ahead, rise_behind, before.h);
  // Sharper slopes than minmod's can cross at a face, which on uneven ground makes a dam or a pump.
  const Real smooth = smaller(cell.h, smaller(before.h, after.h)) - fabs(rise_ahead - rise_behind);
  if constexpr (ground == Ground::gentle) {
    return half_slopes(behind, ahead, smooth >= 0 ? Real(2) : Real(1));
  } else {
    const Real bed_behind = is_wall(rise_behind) ? rise_ahead : rise_behind;
    const Real bed_ahead = is_wall(rise_ahead) ? rise_behind : rise_ahead;
    const bool rises = bed_behind + bed_ahead > 0;
    const auto [thin, coarse] = resolution_of(cell.h + (rises ? -behind.h : ahead.h), cell.h,
                                              cell.h + (rises ? ahead.h : -behind.h), bed_behind, bed_ahead);
    const Real doubt = larger(thin, coarse);
    const Change<Real> slopes = half_slopes(behind, ahead, smaller(-doubt, smooth) >= 0 ? Real(2) : Real(1));
    const Real bed = half_bed_slope(rise_behind, rise_ahead);
    const Real sheet = clamped(slopes.level, smaller(bed, Real(0)), larger(bed, Real(0)));
    // The dregs of a cell that drains downhill would gather speed for ever, so only as much is pushed as follows it.
    const Real dregs = larger(cell.h - (rises ? after.h : before.h), Real(0));
    const Real velocity_share = doubt > 0 ? Real(0) : Real(1);
    return {coarse > 0 ? Real(0) : slopes.h,    coarse > 0 ? sheet : slopes.level, velocity_share * slopes.normal,
            velocity_share * slopes.tangential, coarse > 0 ? dregs : Real(0),      doubt};
  }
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
          gravity<Real> * fma(Real(0.5), cell.h + h, -slopes.unpushed) * rise};
}

}  // namespace freshet
