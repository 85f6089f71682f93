// The augmented Roe flux of Murillo and Garcia-Navarro (2010), which SERGHEI and TRITON use: the bed's thrust is a
// standing wave in the Riemann problem. docs/numerics.md says where ours differs from theirs.
#pragma once

#include "freshet/numerics/reconstruction.hpp"

namespace freshet {

namespace detail {

/// Within this share of the celerity from standing still, a wave's source is shared between both sides. A sudden change
/// of sides would leave a sawtooth wherever the flow is nearly critical.
template <class Real>
inline constexpr Real sonic_band = Real(0.25);

/// One wave's part in the upwinding. `on_left` and `on_right` give Harten and Hyman's entropy fix.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real upwinded(Real speed, Real on_left, Real on_right, Real strength, Real source, Real c,
                                          Real per_c, Real least_size) {
  const Real sonic = sonic_band<Real> * c + smaller(on_right - on_left, Real(0));  // a standing jump stays sharp
  const Real size = larger(larger(fabs(speed), larger(sonic, least_size)), larger(speed - on_left, on_right - speed));
  const Real direction = clamped(speed * (per_c * (1 / sonic_band<Real>)), Real(-1), Real(1));
  return fma(size, strength, -direction * source);
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> augmented_roe(Water<Real> l, Water<Real> r, Real step) {
  constexpr Real nearly_zero = Real(1e-15);
  const Real c = larger(celerity(Real(0.5) * (l.h + r.h)), nearly_zero);
  const Real weights = larger(l.celerity + r.celerity, nearly_zero);
  const Real per_both = 1 / (c * weights);
  const Real per_c = weights * per_both;
  const Real u = (l.celerity * l.normal + r.celerity * r.normal) * (c * per_both);
  const Real slow = u - c;
  const Real fast = u + c;

  const FaceFlux<Real> left = flux_of(l);
  const FaceFlux<Real> right = flux_of(r);
  const Real half_jump = Real(0.5) * (r.h - l.h);
  const Real expansion = fma(-u, half_jump, Real(0.5) * (right.mass - left.mass)) * per_c;

  // In subcritical flow the thrust is cut back until the depths on both sides of the standing wave are non-negative.
  const Real h_middle = larger(Real(0.5) * (l.h + r.h) - expansion, Real(0));
  const Real whole_source = Real(0.5) * c * step;
  const Real source = fabs(u) < c ? clamped(whole_source, slow * h_middle, fast * h_middle) : whole_source;

  // Where the two sides draw apart quickly, Roe's waves leave too little water between them, and it runs away.
  const Real fastest = larger(fabs(l.normal) + l.celerity, fabs(r.normal) + r.celerity);
  const Real least_size = r.normal - l.normal > weights / 4 ? fastest : Real(0);

  const Real slow_wave =
      upwinded(slow, l.normal - l.celerity, r.normal - r.celerity, half_jump - expansion, source, c, per_c, least_size);
  const Real fast_wave = upwinded(fast, l.normal + l.celerity, r.normal + r.celerity, half_jump + expansion, -source, c,
                                  per_c, least_size);
  const Real mass = Real(0.5) * ((left.mass + right.mass) - (slow_wave + fast_wave));
  const Real momentum =
      Real(0.5) * ((left.momentum_left + right.momentum_left) - (slow_wave * slow + fast_wave * fast));
  return {mass, fma(c, source, momentum), fma(-c, source, momentum), mass * (mass > 0 ? l.tangential : r.tangential)};
}

/// `step` is the rise from left to right that stands as a wave.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> pushed_roe(Reconstruction<Real> face, Real step) {
  const FaceFlux<Real> flux = augmented_roe(face.left, face.right, step);
  return {flux.mass, flux.momentum_left + face.push_left, flux.momentum_right + face.push_right, flux.tangential};
}

}  // namespace detail

/// For second order, where the bed has already been dealt with. What little step is left would, as a standing wave, let
/// a shallow cell's velocity run away.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_roe(Reconstruction<Real> face) {
  return detail::pushed_roe(face, Real(0));
}

template <class Real, Ground ground = Ground::any>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_roe(Water<Real> left, Water<Real> right, BedRise<Real> bed) {
  // The standing wave is linear, so it takes only a rise that is well under water. The rest is reconstructed.
  const bool left_is_lower = bed.across > 0;
  const Real uphill = left_is_lower ? Real(1) : Real(-1);
  const Real height = fabs(bed.across);
  const Real drowned = clamped(smaller(left.h, right.h) - height, Real(0), height);
  const Real exposed_slope = smaller(bed.slope, height - drowned);
  Reconstruction<Real> face =
      reconstruct<Real, ground>(left, right, {uphill * (height - drowned), exposed_slope, bed.hollow});
  const Water<Real> lower = either(left_is_lower, face.left, face.right);
  const Water<Real> higher = either(left_is_lower, face.right, face.left);

  // A slope joins the standing wave only as far as the water on it is still. In moving water it would cancel the
  // upwinding. Going by the square of the Froude number keeps small motions of a lake from feeding on it.
  const Real froude_squared = lower.normal * lower.normal / (gravity<Real> * larger(lower.h, dry_depth<Real>));
  const Real stillness = larger(1 - 8 * froude_squared, Real(0));
  const Real step = cut_height<Real>(stillness * (lower.h - higher.h), {drowned, bed.slope - exposed_slope});
  const Real slope_push = gravity<Real> / 2 * (lower.h + higher.h) * (drowned - step);
  face.push_left += left_is_lower ? slope_push : Real(0);
  face.push_right += left_is_lower ? Real(0) : slope_push;
  return detail::pushed_roe(face, uphill * step);
}

}  // namespace freshet
