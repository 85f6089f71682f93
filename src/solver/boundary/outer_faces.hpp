// The faces that a wall or one of the case's boundaries closes, a group at a time. All of it looks outwards.
#pragma once

#include "forcing.hpp"
#include "freshet/input/boundary_ground.hpp"
#include "freshet/numerics/flux_boundary.hpp"
#include "step/four_per_lane.hpp"

namespace freshet::detail {

/// Enough to fill a CPU's vectors, and few enough to stay in its first cache.
inline constexpr int largest_group = device_is_host ? 64 : 1;
template <class Value>
using InGroup = Kokkos::Array<Value, largest_group>;
template <template <class> class Four, class Real>
using FourInGroup = FourPerLane<Four, Real, largest_group>;

struct BoundaryFace {
  int boundary;
  Side side;
  Index cell;
  Fall fall;
  double still_depth;  ///< at time 0
  double current;      ///< outwards, at time 0
  double weight;       ///< of an inlet's or a rating's face: its part in the discharge
};

/// The ground at an outer face.
template <class Real>
struct Rim {
  Real bed, rise_to_face, rise_behind, drag;
};

template <class Real>
struct OuterFaces {
  Batch lanes;
  InGroup<int> number;  ///< of the BoundaryFace, unless it is a plain wall
  InGroup<Real> on_stairs, push;
  FourInGroup<Water, Real> inside, centre, giving;  ///< the first is at the face
  InGroup<Real> depth_behind;
  FourInGroup<Rim, Real> rim;
  FourInGroup<FaceFlux, Real> flux;

  /// The type is the same for the whole group, so each has a SIMD loop of its own.
  KOKKOS_FUNCTION void solve(BoundarySetting setting, const BoundaryFace* faces, Resistance resistance) {
    const auto value = static_cast<Real>(setting.value);
    const auto depth_at_level = [&](int n) FRESHET_INLINE { return (value - rim[n].bed) - rim[n].rise_to_face; };
    switch (setting.type) {
      case BoundaryType::open:
        return set_each([&](int n) FRESHET_INLINE {
          const BoundaryFace& face = faces[number[n]];
          const auto fall = static_cast<Real>(face.fall.outwards), current = static_cast<Real>(face.current);
          const Real least =
              least_outflow(inside[n], resistance, rim[n].drag, fall, static_cast<Real>(face.fall.along));
          // On level ground without friction any current is uniform flow, so the one that is there at first goes on.
          const bool goes_on = larger(rim[n].drag, fabs(fall)) == 0 && current > 0;
          return flux_open(inside[n], goes_on ? inside[n].h * current : least);
        });
      case BoundaryType::transmissive: return set_each([&](int n) FRESHET_INLINE { return flux_of(inside[n]); });
      case BoundaryType::critical: return set_each([&](int n) FRESHET_INLINE { return flux_critical(inside[n]); });
      case BoundaryType::normal:
        return set_each([&](int n) FRESHET_INLINE {
          const auto fall = static_cast<Real>(faces[number[n]].fall.outwards);
          return flux_outflow(inside[n],
                              uniform_discharge(resistance, inside[n].h, rim[n].drag, value > 0 ? value : fall));
        });
      case BoundaryType::depth: return set_each([&](int n) FRESHET_INLINE { return flux_depth(inside[n], value); });
      case BoundaryType::level:
        return set_each([&](int n) FRESHET_INLINE { return flux_depth(inside[n], depth_at_level(n)); });
      case BoundaryType::wave:
        return set_each([&](int n) FRESHET_INLINE {
          const Real still_depth = static_cast<Real>(faces[number[n]].still_depth) - rim[n].rise_to_face;
          return flux_wave(inside[n], depth_at_level(n), larger(still_depth, Real(0)));
        });
      case BoundaryType::discharge:
        return set_each([&](int n) FRESHET_INLINE {
          return flux_inflow(inside[n], static_cast<Real>(setting.value * faces[number[n]].weight),
                             static_cast<Real>(setting.jet_depth));
        });
      case BoundaryType::rating:
        return set_each([&](int n) FRESHET_INLINE {
          return flux_rated(inside[n], static_cast<Real>(setting.value * faces[number[n]].weight));
        });
      case BoundaryType::wall:
      case BoundaryType::periodic: break;
    }
    set_each([&](int n) FRESHET_INLINE {
      return either(on_stairs[n] > 0, flux_stair(inside[n], rim[n].rise_behind), flux_wall(inside[n]));
    });
  }

  /// Limits what leaves, and adds the push of the bed.
  template <class Scheme>
  KOKKOS_FUNCTION void complete(BoundaryType type, Real grid_speed) {
    const Real at_wall = type == BoundaryType::wall, at_inlet = type == BoundaryType::discharge && Scheme::order == 1;
    set_each([&](int n) FRESHET_INLINE {
      const Water<Real> behind{depth_behind[n], 0, 0, 0};
      const auto water = [&](int away) FRESHET_INLINE { return either(away == 0, centre[n], behind); };
      const auto bed = [&](int away) FRESHET_INLINE { return away == 0 ? Real(0) : rim[n].rise_behind; };
      const Real on_wall = Scheme::push_borne_by_wall(water, bed, {inside[n], rim[n].rise_to_face, push[n]});
      const Real on_inlet = push_at_inlet(behind, centre[n], -rim[n].rise_behind);
      FaceFlux<Real> limited =
          either(flux[n].mass > 0, with_outflow_limited(flux[n], giving[n], giving[n], grid_speed), flux[n]);
      limited.momentum_left += push[n] + (at_wall > 0 ? on_wall : at_inlet > 0 ? on_inlet : Real(0));
      return limited;
    });
  }

 private:
  template <class FluxAt>
  KOKKOS_FORCEINLINE_FUNCTION void set_each(const FluxAt& flux_at) {
    lanes.each([&](int n) FRESHET_INLINE { flux.set(n, flux_at(n)); });
  }
};

}  // namespace freshet::detail
