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
                                          Real per_c) {
  const Real least = sonic_band<Real> * c + smaller(on_right - on_left, Real(0));  // a standing jump stays sharp
  const Real size = larger(larger(fabs(speed), least), larger(speed - on_left, on_right - speed));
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

  const Real slow_wave =
      upwinded(slow, l.normal - l.celerity, r.normal - r.celerity, half_jump - expansion, source, c, per_c);
  const Real fast_wave =
      upwinded(fast, l.normal + l.celerity, r.normal + r.celerity, half_jump + expansion, -source, c, per_c);
  const Real mass = Real(0.5) * ((left.mass + right.mass) - (slow_wave + fast_wave));
  const Real momentum =
      Real(0.5) * ((left.momentum_left + right.momentum_left) - (slow_wave * slow + fast_wave * fast));
  return {mass, fma(c, source, momentum), fma(-c, source, momentum), mass * (mass > 0 ? l.tangential : r.tangential)};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Water<Real> either(bool first, Water<Real> a, Water<Real> b) {
  return {first ? a.h : b.h, first ? a.celerity : b.celerity, first ? a.normal : b.normal,
          first ? a.tangential : b.tangential};
}

}  // namespace detail

/// For second order, where the bed has already been dealt with. What little step is left would, as a standing wave, let
/// a shallow cell's velocity run away.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_roe(Reconstruction<Real> face) {
  const FaceFlux<Real> flux = detail::augmented_roe(face.left, face.right, Real(0));
  return {flux.mass, flux.momentum_left + face.push_left, flux.momentum_right + face.push_right, flux.tangential};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_roe(Water<Real> left, Water<Real> right, BedRise<Real> bed) {
  // Seen from the lower cell, which from here on is on the left.
  const bool left_is_lower = bed.across > 0;
  const Water<Real> lower = detail::either(left_is_lower, left, mirrored(right));
  const Water<Real> higher = detail::either(left_is_lower, right, mirrored(left));
  const Real height = fabs(bed.across);

  // A bank that the water has not the energy to climb is a wall, unless water runs down it and the waves can say so.
  const Real approach = larger(lower.normal, Real(0));
  const Real energy = fma(approach * approach, 1 / (2 * gravity<Real>), lower.h);
  // One comparison of margins, because GCC does not vectorise a mix of && and ||.
  const Real dry_or_unheard = larger(dry_depth<Real> - higher.h, approach - lower.celerity);
  const bool blocked = smaller(smaller(height - energy, lower.h - dry_depth<Real>), dry_or_unheard) > 0;

  // A slope joins the standing wave only as far as the water on it is still. In moving water it would cancel the
  // upwinding.
  // Going by the square of the Froude number keeps small motions of a lake from feeding on it.
  const Real froude_squared = lower.normal * lower.normal / (gravity<Real> * larger(lower.h, dry_depth<Real>));
  const Real stillness = larger(1 - 8 * froude_squared, Real(0));
  const Real step = cut_height(stillness * (lower.h - higher.h), bed);
  const FaceFlux<Real> open =
      detail::augmented_roe(lower, detail::either(blocked, mirrored(lower), higher), blocked ? Real(0) : step);
  const Real slope_push =
      higher.h > dry_depth<Real> ? gravity<Real> / 2 * (lower.h + higher.h) * (height - step) : Real(0);
  const Real on_lower = open.momentum_left + slope_push;
  const Real on_higher = blocked ? gravity<Real> / 2 * higher.h * higher.h : open.momentum_right;
  return {left_is_lower ? open.mass : -open.mass, left_is_lower ? on_lower : on_higher,
          left_is_lower ? on_higher : on_lower, left_is_lower ? open.tangential : -open.tangential};
}

}  // namespace freshet
