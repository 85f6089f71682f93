// From the cells around a face to the flux through it. Every variant of the step calls these, and nothing else.
#pragma once

#include "freshet/base/physics.hpp"
#include "freshet/numerics/flux_hllc.hpp"
#include "freshet/numerics/flux_roe.hpp"
#include "freshet/numerics/hancock.hpp"

namespace freshet {

/// The most that may leave a cell through its right face, where `grid_speed` is dx / (2 dt). Over the four faces that
/// adds up to just what the cell holds, yet it never hinders water that merely flows at its own speed.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real largest_outflow(Water<Real> cell, Real grid_speed) {
  return Real(0.5) * cell.h * (grid_speed + clamped(cell.normal, -grid_speed, grid_speed));
}

/// Keeps depths non-negative without making water. What is held back keeps its momentum.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION FaceFlux<Real> with_outflow_limited(FaceFlux<Real> flux, Water<Real> left,
                                                                Water<Real> right, Real grid_speed) {
  const Real excess =
      flux.mass - clamped(flux.mass, -largest_outflow(mirrored(right), grid_speed), largest_outflow(left, grid_speed));
  const Real momentum = excess * (excess > 0 ? left.normal : right.normal);
  return {flux.mass - excess, flux.momentum_left - momentum, flux.momentum_right - momentum,
          fma(-excess, excess > 0 ? left.tangential : right.tangential, flux.tangential)};
}

template <class Real>
struct LimitedFlux : FaceFlux<Real> {
  /// Member by member, because a loop that copies a whole struct may not vectorise.
  KOKKOS_FORCEINLINE_FUNCTION LimitedFlux(FaceFlux<Real> flux = {}, Real spare = 0)
      : FaceFlux<Real>{flux.mass, flux.momentum_left, flux.momentum_right, flux.tangential}, spare(spare) {}

  Real spare;  ///< the mass that the upwind cell could have given besides; tracers need it at order 2
};

/// `water(n)` and `bed(n)` give the cells along the face's normal: 0 is on its left and 1 on its right.
template <class Real_, Flux flux, int order_, Ground ground_ = Ground::any>
struct FaceScheme {
  using Real = Real_;
  static constexpr Ground ground = ground_;
  /// Also how many cells of water are read on each side of a face.
  static constexpr int order = order_;
  static constexpr bool is_default = order == 1 && flux == Flux::hllc;
  using OnGentleGround = FaceScheme<Real, flux, order, Ground::gentle>;

  /// At order 2 this is the flux at one instant, and a step takes `between_profiles` instead.
  template <class WaterAt, class BedAt>
  KOKKOS_FORCEINLINE_FUNCTION static FaceFlux<Real> between_cells(const WaterAt& water, const BedAt& bed,
                                                                  Real grid_speed) {
    if constexpr (order == 2) {
      return between_profiles(profile_now(0, water, bed), profile_now(1, water, bed), bed, grid_speed);
    } else {
      const FaceFlux<Real> result = solve(water(0), water(1), bed_rise(bed(-1), bed(0), bed(1), bed(2)));
      // First-order HLL cannot overdraw a cell.
      return is_default ? result : with_outflow_limited(result, water(0), water(1), grid_speed);
    }
  }

  /// Of cell n, with no half step.
  template <class WaterAt, class BedAt>
  KOKKOS_FORCEINLINE_FUNCTION static Profile<Real> profile_now(int n, const WaterAt& water, const BedAt& bed) {
    return {
        water(n),
        limited_slopes<Real, ground>(water(n - 1), water(n), water(n + 1), bed(n) - bed(n - 1), bed(n + 1) - bed(n)),
        water(n).h};
  }

  template <class BedAt>
  KOKKOS_FORCEINLINE_FUNCTION static LimitedFlux<Real> between_profiles(Profile<Real> left, Profile<Real> right,
                                                                        const BedAt& bed, Real grid_speed) {
    const Edge<Real> l = edge_of(left.centre, left.slopes, Real(1)), r = edge_of(right.centre, right.slopes, Real(-1));
    FaceFlux<Real> result = solve(l.water, r.water, step_between(l, r, bed));
    result.momentum_left += l.push;
    result.momentum_right += r.push;
    result = with_outflow_limited(result, left.giving(), right.giving(), grid_speed);
    return {result, result.mass > 0 ? largest_outflow(left.giving(), grid_speed) - result.mass
                                    : largest_outflow(mirrored(right.giving()), grid_speed) + result.mass};
  }

  /// Unless this is positive, `OnGentleGround` gives the same flux at order 1.
  template <class WaterAt, class BedAt>
  KOKKOS_FORCEINLINE_FUNCTION static Real roughness(const WaterAt& water, const BedAt& bed) {
    return roughness(water(0).h, water(1).h, bed(1) - bed(0));
  }

  /// Likewise at order 2.
  template <class BedAt>
  KOKKOS_FORCEINLINE_FUNCTION static Real roughness(Profile<Real> left, Profile<Real> right, const BedAt& bed) {
    const Edge<Real> l = edge_of(left.centre, left.slopes, Real(1)), r = edge_of(right.centre, right.slopes, Real(-1));
    const Real step = step_between(l, r, bed).across;
    // A hollow is no deeper than the bed's rise, and traps nothing in water twice as deep.
    return larger(roughness(l.water.h, r.water.h, step),
                  fma(fabs(bed(1) - bed(0)), Real(2), -smaller(l.water.h, r.water.h)));
  }

  /// Where cell 1 is missing. The bed is taken to go on beyond the boundary, but water cannot fall through a wall
  /// there, so the wall bears the slope's push. Only a sheet that climbs away from it must still feel that.
  template <class WaterAt, class BedAt>
  KOKKOS_FORCEINLINE_FUNCTION static Real push_borne_by_wall(const WaterAt& water, const BedAt& bed, Edge<Real> edge) {
    const bool climbs = water(0).normal < 0;
    if constexpr (order == 1) {
      const Real fall = larger(bed(-1) - bed(0), Real(0));
      return climbs ? Real(0) : push_of_slope<Real>(water(0).h, water(-1).h, {fall, fall});
    } else {
      const Real on_sheet = climbs ? gravity<Real> * water(-1).h * fabs(edge.bed_rise) : Real(0);
      return 2 * larger(-edge.push - on_sheet, Real(0));
    }
  }

  /// Release 0.1's way to the water at such a face, at one instant.
  template <class WaterAt, class BedAt>
  KOKKOS_FORCEINLINE_FUNCTION static Edge<Real> at_rim(const WaterAt& water, const BedAt& bed) {
    if constexpr (order == 1) {
      return {water(0), 0, 0};
    } else {
      return edge_of(water(0), profile_now(0, water, bed).slopes, Real(1));
    }
  }

 private:
  /// What the slopes of two cells leave of the bed's rise between them.
  template <class BedAt>
  KOKKOS_FORCEINLINE_FUNCTION static BedRise<Real> step_between(Edge<Real> left, Edge<Real> right, const BedAt& bed) {
    const BedRise<Real> rise = bed_rise(bed(-1), bed(0), bed(1), bed(2));
    return {rise.across - (left.bed_rise - right.bed_rise), 0, rise.hollow};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Real roughness(Real h_left, Real h_right, Real rise) {
    const Real lower = rise > 0 ? h_left : h_right;
    return smaller(lower, fma(fabs(rise), 2 / unnoticed_step<Real>, -lower));
  }

  KOKKOS_FORCEINLINE_FUNCTION static FaceFlux<Real> solve(Water<Real> left, Water<Real> right, BedRise<Real> bed) {
    if constexpr (flux == Flux::hllc) {
      return flux_hllc(reconstruct<Real, ground>(left, right, bed));
    } else if constexpr (flux == Flux::roe && order == 1) {
      return flux_roe<Real, ground>(left, right, bed);
    } else {
      static_assert(flux == Flux::roe, "this flux has no branch here");
      return flux_roe(reconstruct<Real, ground>(left, right, bed));
    }
  }
};

/// Calls use(scheme) with that FaceScheme, so that the choice is made outside a kernel.
template <class Real, class Use>
void with_scheme(Flux flux, int order, const Use& use) {
  switch (flux) {
    case Flux::hllc:
      return order == 1 ? use(FaceScheme<Real, Flux::hllc, 1>{}) : use(FaceScheme<Real, Flux::hllc, 2>{});
    case Flux::roe: return order == 1 ? use(FaceScheme<Real, Flux::roe, 1>{}) : use(FaceScheme<Real, Flux::roe, 2>{});
  }
}

}  // namespace freshet
