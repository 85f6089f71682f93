// Bed friction. Each law slows the unit discharge q at the rate drag |q| q / h^p.
#pragma once

#include "freshet/base/physics.hpp"
#include "freshet/numerics/update.hpp"

namespace freshet {

/// p is 7/3 for Manning's law, and 2 for those of Darcy-Weisbach and Chezy.
enum class Resistance { none, manning, quadratic };

inline Resistance resistance_of(FrictionLaw law) {
  return law == FrictionLaw::manning ? Resistance::manning : Resistance::quadratic;
}

inline double drag_of(FrictionLaw law, double coefficient) {
  switch (law) {
    case FrictionLaw::darcy_weisbach: return coefficient / 8;
    case FrictionLaw::chezy: return gravity<double> / (coefficient * coefficient);
    case FrictionLaw::manning: break;
  }
  return gravity<double> * (coefficient * coefficient);
}

/// h^-p
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real depth_factor(Resistance resistance, InverseDepth<Real> inverse) {
  const Real square = inverse.whole * inverse.whole;
  return square * (resistance == Resistance::manning ? inverse.cube_root : Real(1));
}

/// Added to a sum of squares, it keeps that from being denormal.
template <class Real>
inline constexpr Real least_normal = std::numeric_limits<Real>::min();

/// The share of its discharge that a cell keeps. It is the exact solution of the implicit step (Xia and Liang 2018), so
/// it is stable at any depth and never turns the flow round.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real kept_by_friction(Resistance resistance, Conserved<Real> cell,
                                                  InverseDepth<Real> inverse, Real drag_dt) {
  const Real discharge = sqrt(fma(cell.hu, cell.hu, fma(cell.hv, cell.hv, least_normal<Real>)));
  return wetness(cell.h) / (Real(0.5) + sqrt(fma(drag_dt * discharge, depth_factor(resistance, inverse), Real(0.25))));
}

/// The same, with no work for a law that is not used.
template <Resistance resistance, class Real>
KOKKOS_FORCEINLINE_FUNCTION Real kept_by_friction(Conserved<Real> cell, InverseDepth<Real> inverse, Real drag_dt) {
  return resistance == Resistance::none ? wetness(cell.h) : kept_by_friction(resistance, cell, inverse, drag_dt);
}

/// The unit discharge at which friction balances the slope.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real uniform_discharge(Resistance resistance, Real h, Real drag, Real slope) {
  return sqrt(gravity<Real> * h * slope / larger(drag * depth_factor(resistance, inverse_depth(h)), Real(1e-20)));
}

}  // namespace freshet
