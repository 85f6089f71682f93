// What the bed does to the water at a face. It grew from the surface reconstruction of Xia, Liang, Ming and Hou (2017,
// Water Resources Research 53), and docs/numerics.md gives the reasons for each part.
//
// Only the cell with the lower bed is ever changed or pushed, so a face takes one square root instead of two.
#pragma once

#include "freshet/numerics/water.hpp"

namespace freshet {

/// The bed at a face. Of its height, `slope` is smooth and the rest is a step.
template <class Real>
struct BedRise {
  Real across;      ///< from left to right
  Real slope;       ///< between 0 and the size of `across`
  Real hollow = 0;  ///< how far the lower cell lies below both of its neighbours, if positive
};

/// The slope is as much of the height as the bed goes on to fall beyond the lower cell. A wall's NaN falls out, so the
/// bed is taken to go on beyond a wall as it was going.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION BedRise<Real> bed_rise(Real before, Real left, Real right, Real after) {
  const Real across = right - left;
  const Real fall_beyond = (across > 0 ? left : right) - (across > 0 ? before : after);
  return {across, at_least(smaller(fall_beyond, fabs(across)), Real(0)), smaller(fabs(across), -fall_beyond)};
}

/// The lower cell's water is cut by the step, and by as much of the slope as it is deeper than the higher cell's.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real cut_height(Real deeper_by, BedRise<Real> bed) {
  return clamped(deeper_by, fabs(bed.across) - bed.slope, fabs(bed.across));
}

/// The part of a slope that lies above the cut pushes the sheet that covers it, and not the pond at its foot.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real push_of_slope(Real h_lower, Real h_higher, BedRise<Real> bed) {
  return gravity<Real> * smaller(h_lower, h_higher) * (fabs(bed.across) - cut_height(h_lower - h_higher, bed));
}

/// All of the depth `h` if a hollow holds it all, and none once a quarter stands above the brim. Damping more than that
/// would slow a river whose bed is a chain of hollows, as any is that runs askew to the grid.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real trapped_depth(Real h, Real hollow) {
  return smaller(larger(fma(Real(4), hollow - h, h), Real(0)), h);
}

/// Of the depth: water does not speed up for a lower step, so a smooth bed is left alone.
template <class Real>
inline constexpr Real unnoticed_step = Real(1) / 16;

/// How much faster water is on a step than before it. It keeps its discharge, but only until the flow on the step is
/// critical, and only as far as its surface falls there: without that bound, ripples would feed on steps.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real gain_on_step(Water<Real> lower, Real h, Real c, Real c_higher) {
  // With u + 2 c = sqrt(6) c, the face passes the discharge of a broad-crested weir under the head h.
  constexpr Real weir_froude = roughly<Real>(0.4494897);
  const Real squeezed = fma(lower.h, 1 - unnoticed_step<Real>, -h);
  const Real to_keep_discharge = at_least(lower.normal, Real(0)) * squeezed / at_least(h, dry_depth<Real>);
  const Real most = smaller(fma(weir_froude, c, -lower.normal), 6 * (c - c_higher));
  return at_least(smaller(to_keep_discharge, most), Real(0));
}

/// The two sides of a face, and the momentum flux with which the bed pushes each.
template <class Real>
struct Reconstruction {
  Water<Real> left, right;
  Real push_left, push_right;
};

/// `gentle` leaves out the work that only rough ground needs, which is a quarter of a face's.
enum class Ground { gentle, any };

/// With no slope, on gentle ground, this is the hydrostatic reconstruction of Audusse and others (2004).
template <class Real, Ground ground = Ground::any>
KOKKOS_FORCEINLINE_FUNCTION Reconstruction<Real> reconstruct(Water<Real> left, Water<Real> right, BedRise<Real> bed) {
  const bool left_is_lower = bed.across > 0;
  const Water<Real> lower = either(left_is_lower, left, mirrored(right));
  const Water<Real> higher = either(left_is_lower, right, left);
  const Real h = at_least(lower.h - cut_height(lower.h - higher.h, bed), Real(0));
  const Real c = celerity(h);
  Real push = fma(gravity<Real> / 2 * (lower.h + h), lower.h - h, push_of_slope(lower.h, higher.h, bed));

  if constexpr (ground == Ground::any) {
    const Real gain = gain_on_step(lower, h, c, higher.celerity);
    left.normal += left_is_lower ? gain : Real(0);
    right.normal -= left_is_lower ? Real(0) : gain;
    // Trapped water is reflected as by a wall, or nothing but friction would ever stop it.
    push = fma(trapped_depth(lower.h, bed.hollow) * lower.celerity, lower.normal, push);
  }
  return {either(left_is_lower, {h, c, left.normal, left.tangential}, left),
          either(left_is_lower, right, {h, c, right.normal, right.tangential}), left_is_lower ? push : Real(0),
          left_is_lower ? Real(0) : push};
}

}  // namespace freshet
