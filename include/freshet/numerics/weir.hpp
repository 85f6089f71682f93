// A face with a crest on it. docs/structures.md gives the reasons.
#pragma once

#include "freshet/numerics/flux_boundary.hpp"

namespace freshet {

/// Villemonte's (1 - (tail / head)^1.5)^0.385. The power is taken as 1/3 + 1/18 - 1/216, near enough, from roots that
/// give the same bits on every chip.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real drowning_factor(Real tail_over_head) {
  const Real open = larger(1 - tail_over_head * sqrt(tail_over_head), Real(1e-30));
  const Real first = inverse_sixth_root(open), second = inverse_sixth_root(first);
  return second * second * inverse_sixth_root(second) / (first * first);
}

/// What a weir lets through, from left to right. Its mirror image is the same but for the sign, to the last bit.
template <class Real>
struct Overflow {
  Real discharge;
  Real speed;       ///< of critical flow over the crest
  Real unhindered;  ///< from 0 to 1: how far the face is an ordinary one

  /// The ordinary flux bounds the weir's. So it cannot overdraw a cell, nor overshoot where its law is steep.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real within(Real ordinary) const {
    return clamped(discharge, smaller(ordinary, Real(0)), larger(ordinary, Real(0)));
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real blend(Real of_weir, Real ordinary) const {
    return unhindered * ordinary + (1 - unhindered) * of_weir;
  }
};

/// The two depths, and how far the crest stands above each bed.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Overflow<Real> overflow_of(Real h_left, Real h_right, Real above_left, Real above_right,
                                                       Real coefficient) {
  const Real buried = smaller(smaller(above_left, above_right), Real(0));
  const Real left = h_left - (above_left - buried), right = h_right - (above_right - buried);
  const Real head = larger(larger(left, right), Real(0)), tail = larger(smaller(left, right), Real(0));
  const Real discharge = coefficient * head * sqrt(head) * drowning_factor(tail / larger(head, Real(1e-30)));

  // Water hardly feels a crest that lies deep below both surfaces, or barely above the bed that it comes from.
  const Real upstream = larger(left >= right ? h_left : Real(0), right >= left ? h_right : Real(0));
  const Real drowned = (tail / larger(larger(h_left, h_right), dry_depth<Real>) - Real(0.75)) * 5;
  const Real low = (head / larger(upstream, trace_depth<Real>) - Real(0.95)) * 25;
  const Real absent = larger(above_left, above_right) > 0 ? Real(0) : Real(1);
  return {left > right ? discharge : -discharge, celerity(head * Real(2.0 / 3)),
          clamped(larger(drowned, low), absent, Real(1))};
}

}  // namespace freshet
