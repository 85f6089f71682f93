// The water in one cell, and what crosses one face.
#pragma once

#include "freshet/numerics/arithmetic.hpp"

namespace freshet {

template <class Real>
inline constexpr Real gravity = Real(9.81);

/// Shallower water has no velocity.
template <class Real>
inline constexpr Real dry_depth = roughly<Real>(1e-6);

/// Shallower water does not even seep into the next cell. Otherwise every front would be led by denormal numbers,
/// which are slow, and flushing them to zero is not to be had on a GPU.
template <class Real>
inline constexpr Real trace_depth = roughly<Real>(1e-10);

/// The bed of an inactive cell, and of everything beyond a side that is not periodic, is NaN. So is any sum or
/// difference of beds with a wall among them.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION bool is_wall(Real bed) {
  return bed != bed;  // NOLINT(misc-redundant-expression)
}

/// What is stored: depth (m) and unit discharges (m2/s) towards the east and the north.
template <class Real>
struct Conserved {
  Real h, hu, hv;
};

/// The same water as a face sees it. `normal` points from the face's left cell to its right one.
template <class Real>
struct Water {
  Real h, celerity, normal, tangential;
};

/// Per metre of face. The bed pushes on one of the two cells only, so each has its own normal momentum flux.
template <class Real>
struct FaceFlux {
  Real mass, momentum_left, momentum_right, tangential;
};

/// A value for each side of a cell.
template <class Value>
struct Around {
  Value west, east, south, north;
};

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real celerity(Real h) {
  return sqrt(gravity<Real> * h);
}

/// 1 or 0. Multiplying by it, unlike choosing, gives the compiler no reason to branch.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real wetness(Real h) {
  return h > dry_depth<Real> ? Real(1) : Real(0);
}

/// The depth that faces see.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real flowing_depth(Real h) {
  return h > trace_depth<Real> ? h : Real(0);
}

/// As seen by a face whose normal points east.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Water<Real> water_of(Conserved<Real> cell) {
  const Real per_depth = wetness(cell.h) / at_least(cell.h, dry_depth<Real>);
  const Real h = flowing_depth(cell.h);
  return {h, celerity(h), cell.hu * per_depth, cell.hv * per_depth};
}

/// What the water carries through a face when it is the same on both sides.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_of(Water<Real> water) {
  const Real mass = water.h * water.normal;
  const Real momentum = fma(mass, water.normal, gravity<Real> / 2 * water.h * water.h);
  return {mass, momentum, momentum, mass * water.tangential};
}

/// From a face whose normal points east to one whose normal points north.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Water<Real> turned(Water<Real> water) {
  return {water.h, water.celerity, water.tangential, water.normal};
}

/// As seen with the normal reversed.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Water<Real> mirrored(Water<Real> water) {
  return {water.h, water.celerity, -water.normal, water.tangential};
}

/// Chooses value by value, which a vector unit can do.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Water<Real> either(bool first, Water<Real> a, Water<Real> b) {
  return {first ? a.h : b.h, first ? a.celerity : b.celerity, first ? a.normal : b.normal,
          first ? a.tangential : b.tangential};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> either(bool first, FaceFlux<Real> a, FaceFlux<Real> b) {
  return {first ? a.mass : b.mass, first ? a.momentum_left : b.momentum_left,
          first ? a.momentum_right : b.momentum_right, first ? a.tangential : b.tangential};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> mirrored(FaceFlux<Real> flux) {
  return {-flux.mass, flux.momentum_right, flux.momentum_left, -flux.tangential};
}

}  // namespace freshet
