// How deep a layer of water the soil can take in during one step.
#pragma once

#include "freshet/numerics/update.hpp"

namespace freshet {

/// Horton's curve, averaged over the step by its value and curvature at the middle.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real horton_capacity(Real initial_rate, Real final_rate, Real decay, Real middle_time,
                                                 Real dt) {
  const Real span = smaller(decay * dt, Real(10));
  const Real left = exp_of_minus(decay * middle_time) * fma(span * span, Real(1.0 / 24), Real(1));
  return dt * fma(initial_rate - final_rate, left, final_rate);
}

/// Green and Ampt's dF/dt = K (1 + storage / F), where storage is suction times moisture deficit. The implicit midpoint
/// rule gives a quadratic, and is exact for the square root of time with which dry soil starts.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real green_ampt_capacity(Real conductivity, Real storage, Real infiltrated, Real dt) {
  const Real by_gravity = conductivity * dt;
  const Real b = fma(Real(0.5), by_gravity, infiltrated);
  const Real by_suction = 2 * by_gravity * storage;
  return by_gravity + by_suction / larger(b + sqrt(fma(b, b, by_suction)), Real(1e-20));
}

/// The loss from a layer of `rain` by the curve number method, exactly, where `retention` is its S. First a fifth of S
/// is lost. Of any further rain P, S P / (P + S) is, so what has been lost so far tells how much has fallen.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real curve_number_loss(Real retention, Real lost, Real rain) {
  const Real initial = clamped(retention / 5 - lost, Real(0), rain), rest = rain - initial;
  const Real room = clamped(retention * Real(1.2) - lost, Real(0), retention);
  return initial + room * room * rest / larger(fma(retention, retention, room * rest), Real(1e-20));
}

/// Takes out a layer, or all there is. What leaves takes its momentum along.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Conserved<Real> drained(Conserved<Real> cell, Real layer) {
  const Real h = larger(Real(0), cell.h - layer);
  const Real kept = h / larger(cell.h, dry_depth<Real>);
  return {h, cell.hu * kept, cell.hv * kept};
}

}  // namespace freshet
