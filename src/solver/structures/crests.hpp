// The faces on which the case's weirs stand, and what passes them. The boundary kernel advances the cells beside them.
#pragma once

#include "freshet/input/cell_lists.hpp"
#include "freshet/numerics/scheme.hpp"
#include "freshet/numerics/weir.hpp"
#include "freshet/runtime/team.hpp"
#include "state/curves.hpp"
#include "state/field_registry.hpp"

namespace freshet::detail {

/// The same on each face of a weir but for the way that it runs there.
template <class Real>
struct Crest {
  Real level, coefficient;
  Real askew;  ///< 1 on a step of the stairs that a slanting weir makes of the grid, and else 0
};

struct CrestFace {
  Index key;
  Curve level;
  double coefficient, share;

  template <class Real>
  [[nodiscard]] KOKKOS_FUNCTION Crest<Real> at(double time) const {
    return {static_cast<Real>(level.at(time)), static_cast<Real>(coefficient * share), share < 0.9 ? Real(1) : Real(0)};
  }
};

struct Crests {
  static constexpr int none = -1;

  View1D<const CrestFace> faces;  ///< in the order of `CellLists::weirs`, which is that of their keys
  Offset pitch = 0;

  Crests() = default;
  Crests(const Case& flood, const Subdomain& subdomain, const std::vector<WeirFace>& found, Curves& curves)
      : pitch(subdomain.layout.pitch) {
    std::vector<CrestFace> all;
    for (const WeirFace& face : found) {
      const Structure& weir = flood.structures[face.structure];
      all.push_back({key_of(subdomain.at(face.cell), face.side), curves.add(weir.crest), weir.coefficient, face.share});
    }
    faces = to_device("freshet::solver::crests", all);
  }

  [[nodiscard]] KOKKOS_FUNCTION Index key_of(Index k, int side) const {
    return 2 * (side == west ? k - 1 : side == south ? k - pitch : k) + (side == south || side == north ? 1 : 0);
  }

  [[nodiscard]] KOKKOS_FUNCTION Index cell_beside(int face, bool is_beyond) const {
    const Index key = faces(face).key;
    return key / 2 + (!is_beyond ? 0 : key % 2 == 0 ? 1 : pitch);
  }

  /// The number of the face on that side of cell k, or `none`.
  [[nodiscard]] KOKKOS_FUNCTION int find(Index k, int side) const {
    const Index key = key_of(k, side);
    for (int low = 0, high = faces.extent_int(0); low < high;) {
      const int middle = low + (high - low) / 2;
      if (faces(middle).key == key) return middle;
      key < faces(middle).key ? high = middle : low = middle + 1;
    }
    return none;
  }
};

/// Replaces the ordinary flux through one side of a cell. Both run towards the east or the north.
template <class Scheme, Side side, class FacesOfCell, class Real>
KOKKOS_FORCEINLINE_FUNCTION LimitedFlux<Real> over_crest(const FacesOfCell& cell, Crest<Real> crest,
                                                         LimitedFlux<Real> forwards) {
  constexpr bool faces_forwards = side == east || side == north;
  const FaceFlux<Real> ordinary = either<Real>(faces_forwards, forwards, mirrored<Real>(forwards));
  const auto water = [&](int n) FRESHET_INLINE { return cell.template water_outwards<side>(n); };
  const auto bed = [&](int n) FRESHET_INLINE { return cell.template bed_outwards<side>(n); };
  const Overflow<Real> overflow =
      overflow_of(water(0).h, water(1).h, crest.level - bed(0), crest.level - bed(1), crest.coefficient);

  const Edge<Real> edge = cell.template edge<side>();
  const FaceFlux<Real> own =
      flux_through_wall(edge.water, overflow.within(ordinary.mass), overflow.speed, crest.askew, bed(-1) - bed(0));
  // Like a wall, it bears the slope's push on water that runs at it. Unlike a wall, it is not seen by order 2's slopes.
  const auto thrust = [](Edge<Real> at)
                          FRESHET_INLINE { return fma(gravity<Real> / 2 * at.water.h, at.water.h, at.push); };
  const auto still = [&](int n) FRESHET_INLINE { return Water<Real>{water(n).h, 0, 0, 0}; };
  Real borne = FaceScheme<Real, Flux::hllc, 1>::push_borne_by_wall(still, bed, edge);
  if constexpr (Scheme::order == 2)
    borne = larger(thrust(cell.template edge<static_cast<Side>(side ^ 1)>()) - thrust(edge), Real(0));
  // A choice of `borne` itself would keep the loop from vectorising.
  const Real pushed = fma(borne, water(0).normal < 0 ? Real(0) : Real(1), own.momentum_left + edge.push);
  const Real mass = overflow.blend(own.mass, ordinary.mass), momentum = overflow.blend(pushed, ordinary.momentum_left);
  const FaceFlux<Real> flux{mass, momentum, momentum, overflow.blend(own.tangential, ordinary.tangential)};
  return {either(faces_forwards, flux, mirrored(flux)), forwards.spare + (fabs(ordinary.mass) - fabs(mass))};
}

}  // namespace freshet::detail
