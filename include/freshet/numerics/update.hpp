// What happens inside a cell during one step.
#pragma once

#include "freshet/numerics/roots.hpp"
#include "freshet/numerics/water.hpp"

namespace freshet {

template <class Real>
struct CellFaces {
  FaceFlux<Real> west, east, south, north;
};

/// Opposite faces are subtracted first, so that x and y are treated alike to the last bit.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Conserved<Real> net_outflow(CellFaces<Real> f) {
  return {(f.east.mass - f.west.mass) + (f.north.mass - f.south.mass),
          (f.east.momentum_left - f.west.momentum_right) + (f.north.tangential - f.south.tangential),
          (f.north.momentum_left - f.south.momentum_right) + (f.east.tangential - f.west.tangential)};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Conserved<Real> apply_fluxes(Conserved<Real> cell, CellFaces<Real> f, Real dt_over_dx) {
  const Conserved<Real> out = net_outflow(f);
  // Only rounding can take the depth below zero. A NaN passes through.
  return {larger(Real(0), fma(-dt_over_dx, out.h, cell.h)), fma(-dt_over_dx, out.hu, cell.hu),
          fma(-dt_over_dx, out.hv, cell.hv)};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Conserved<Real> kept_if(bool keep, Conserved<Real> cell) {
  return {keep ? cell.h : Real(0), keep ? cell.hu : Real(0), keep ? cell.hv : Real(0)};
}

/// The powers of the depth that friction and the wave speed need, from one root, and without the divider.
template <class Real>
struct InverseDepth {
  Real cube_root, square_root, whole;
};

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION InverseDepth<Real> inverse_depth(Real h) {
  const Real sixth = inverse_sixth_root(at_least(h, dry_depth<Real>));
  const Real third = sixth * sixth;
  const Real half = third * sixth;
  return {third, half, half * half};
}

/// Discharges whose square would be denormal in single precision become zero, and so does -0.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Conserved<Real> slowed(Conserved<Real> cell, Real kept) {
  constexpr Real negligible = roughly<Real>(1e-18);
  const Real hu = cell.hu * kept;
  const Real hv = cell.hv * kept;
  return {cell.h, fabs(hu) < negligible ? Real(0) : hu, fabs(hv) < negligible ? Real(0) : hv};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real flow_speed_squared(Conserved<Real> cell, InverseDepth<Real> inverse) {
  const Real u = cell.hu * inverse.whole;
  const Real v = cell.hv * inverse.whole;
  return fma(u, u, v * v);
}

}  // namespace freshet
