// Faces with water on one side only. That side is the left, so the normal points out of the domain.
//
// In subcritical flow one wave leaves the domain, and carries u + 2c; the boundary supplies the other condition. A
// vector unit works out both sides of each choice here.
#pragma once

#include "freshet/numerics/flux_hllc.hpp"
#include "freshet/numerics/friction.hpp"

namespace freshet {

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real outgoing_invariant(Water<Real> inside) {
  return inside.normal + 2 * inside.celerity;
}

/// Water that enters does so straight.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Water<Real> water_outside(Water<Real> inside, Real c, Real normal) {
  return {c * c * (1 / gravity<Real>), c, normal, normal > 0 ? inside.tangential : Real(0)};
}

/// The water meets its mirror image.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_wall(Water<Real> inside) {
  FaceFlux<Real> flux = flux_hllc<Real>({inside, mirrored(inside), 0, 0});
  flux.mass = 0;
  flux.tangential = 0;
  return flux;
}

/// A step of a wall that runs askew to the grid. Water that follows the wall runs at each step, so reflecting it there
/// would be a drag. Like a raised bank it only bears the pressure, unless the bed, which rises by `rise_behind` on the
/// cell's other side, traps the water.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_stair(Water<Real> inside, Real rise_behind) {
  const bool is_trapped = is_wall(rise_behind) || trapped_depth(inside.h, rise_behind) > 0;
  return is_trapped ? flux_wall(inside) : flux_of<Real>({inside.h, inside.celerity, 0, 0});
}

/// A wall, or a step of one, that lets out `q`, at no more than `fastest`. It reflects only the rest of the water's
/// speed, so unlike `water_carrying` it is safe for a thin, fast sheet. What enters does so straight.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_through_wall(Water<Real> inside, Real q, Real fastest, Real on_stairs,
                                                             Real rise_behind) {
  const Real passing = clamped(q / larger(inside.h, trace_depth<Real>), -fastest, fastest);
  // As in `flux_stair`, but with no branch.
  const Real reflects = larger(1 - on_stairs, trapped_depth(inside.h, is_wall(rise_behind) ? inside.h : rise_behind));
  const Real wall =
      flux_wall<Real>({inside.h, inside.celerity, reflects > 0 ? inside.normal - passing : Real(0), 0}).momentum_left;
  const Real momentum = fma(q, on_stairs * q > 0 ? inside.normal : passing, wall);
  return {q, momentum, momentum, larger(q, Real(0)) * inside.tangential};
}

/// The water meets a copy of itself, unless it would then flow in.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_open(Water<Real> inside) {
  return inside.normal > 0 ? flux_of(inside) : flux_wall(inside);
}

/// A free fall: the water speeds up until it is critical.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_critical(Water<Real> inside) {
  const Real c = larger(outgoing_invariant(inside) / 3, Real(0));
  return flux_of(inside.normal >= inside.celerity ? inside : water_outside(inside, c, c));
}

/// The subcritical or critical water that carries the unit discharge `q` outwards. Newton's method solves
/// g q / c^2 + 2 c = u + 2 c_inside, from above, where it converges monotonically.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Water<Real> water_carrying(Water<Real> inside, Real q) {
  const Real cube = larger(gravity<Real> * fabs(q), Real(1e-18));
  const Real root = inverse_cbrt(cube);
  const Real critical = cube * root * root;
  const Real invariant = larger(outgoing_invariant(inside), critical);
  Real c = invariant / 2 + (q < 0 ? critical : Real(0));
  const auto improve = [&]() __attribute__((always_inline)) {
    const Real gradient = larger(2 * c * (3 * c - invariant), critical * critical / 64);
    c = larger(c - fma(c * c, 2 * c - invariant, gravity<Real> * q) / gradient, critical);
  };
  improve(), improve(), improve(), improve(), improve(), improve();  // a loop would keep its caller from vectorising
  return water_outside(inside, c, gravity<Real> * q / (c * c));
}

/// Lets out `q`, or as much as a free fall would.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_outflow(Water<Real> inside, Real q) {
  const FaceFlux<Real> fall = flux_critical(inside);
  return q >= fall.mass || inside.normal >= inside.celerity ? fall : flux_of(water_carrying(inside, q));
}

/// The same, but it holds back supercritical flow too.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_rated(Water<Real> inside, Real q) {
  const FaceFlux<Real> fall = flux_critical(inside);
  return either(q >= fall.mass, fall,
                flux_through_wall(inside, q, fabs(inside.normal) + inside.celerity, Real(0), Real(0)));
}

/// A copy alone would hold any lake, so this lets out at least `q`.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_open(Water<Real> inside, Real q) {
  return q > larger(inside.h * inside.normal, Real(0)) ? flux_outflow(inside, q) : flux_open(inside);
}

/// The least that an open side lets out, where the ground beyond it falls by `outwards` and `along` in a metre.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real least_outflow(Water<Real> inside, Resistance resistance, Real drag, Real outwards,
                                               Real along) {
  if (outwards > 0) {
    // Uniform flow. Friction goes by the whole speed, so a current along the side takes from what leaves.
    const Real straight = uniform_discharge(resistance, inside.h, drag, outwards);
    const Real ratio = smaller(fabs(inside.h * inside.tangential) / larger(straight, Real(1e-18)), Real(1e6));
    const Real half_square = ratio * ratio / 2;
    return straight / sqrt(half_square + sqrt(fma(half_square, half_square, Real(1))));
  }
  // Water falls over the side, unless it is running away downhill at half the speed of uniform flow.
  const Real fall = flux_critical(inside).mass;
  if (outwards == 0 && along == 0) return fall;
  const Real slope = sqrt(fma(outwards, outwards, along * along));
  const Real downhill = inside.h * fma(inside.normal, outwards, inside.tangential * along) / slope;
  const Real uniform = larger(uniform_discharge(resistance, inside.h, drag, slope), Real(1e-18));
  return fall * clamped(1 - 2 * downhill / uniform, Real(0), Real(1));
}

/// Lets in exactly `q`. A jet of the given depth (0 for none) enters unless the water inside pushes back harder.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_inflow(Water<Real> inside, Real q, Real jet_depth) {
  FaceFlux<Real> flux = flux_of(water_carrying(inside, -q));
  if (jet_depth > 0 && q > jet_depth * celerity(jet_depth)) {
    const FaceFlux<Real> jet = flux_of<Real>({jet_depth, 0, -q / jet_depth, 0});
    if (jet.momentum_left > flux.momentum_left) flux = jet;
  }
  flux.mass = -q;
  return flux;
}

/// At first order a cell is pushed by the bed at its uphill face. This is that push for an inlet, whose bed and surface
/// are taken to rise outwards as they do from the cell behind it. Still water gets none.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real push_at_inlet(Water<Real> behind, Water<Real> inside, Real bed_rise) {
  const bool slopes_inwards = bed_rise > 0 && behind.h > dry_depth<Real>;
  return slopes_inwards ? gravity<Real> * inside.h * clamped(bed_rise + (inside.h - behind.h), Real(0), bed_rise)
                        : Real(0);
}

/// Inflow is no faster than critical, and water that stands lower than critical outflow cannot be felt.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_depth(Water<Real> inside, Real depth) {
  const Real c = celerity(larger(depth, Real(0)));
  const Real normal = larger(outgoing_invariant(inside) - 2 * c, -c);
  return normal >= c ? flux_critical(inside) : flux_hllc<Real>({inside, water_outside(inside, c, normal), 0, 0});
}

/// The incoming invariant, u - 2c, is that of a simple wave of the given depth running into still water.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> flux_wave(Water<Real> inside, Real wave_depth, Real still_depth) {
  const Real incoming = 2 * celerity(still_depth) - 4 * celerity(larger(wave_depth, Real(0)));
  const Real c = larger(outgoing_invariant(inside) - incoming, Real(0)) / 4;
  return flux_depth(inside, water_outside(inside, c, Real(0)).h);
}

}  // namespace freshet
