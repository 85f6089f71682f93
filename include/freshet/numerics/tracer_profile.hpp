// A tracer at second order: the water that leaves a cell carries what stands at the face in the middle of the step.
#pragma once

#include "freshet/numerics/muscl.hpp"

namespace freshet {

template <class Real>
struct TracerProfile {
  Real centre;
  Real along_x, along_y;  ///< from the centre to the east face, and to the north face
  Real drift;             ///< what the current takes off them all in half a step
  Real room;              ///< how far it may stray either way, and yet make no new extreme
};

/// `changes` lead from the cell to its neighbours, and are 0 where those are dry. `cell` faces east.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION TracerProfile<Real> tracer_profile(Real centre, Around<Real> changes, Water<Real> cell,
                                                               Real dt_over_dx) {
  const Real along_x = half_slope(-changes.west, changes.east, Real(2));
  const Real along_y = half_slope(-changes.south, changes.north, Real(2));
  const Real up = larger(larger(changes.west, changes.east), larger(changes.south, changes.north));
  const Real down = smaller(smaller(changes.west, changes.east), smaller(changes.south, changes.north));
  return {centre, along_x, along_y, dt_over_dx * (cell.normal * along_x + cell.tangential * along_y),
          larger(smaller(up, -down), Real(0))};
}

/// The amount that a layer brings in beyond what it would at the upwind cell's centre. `slope` is that cell's, in the
/// direction that leads in through the face. Both cells work out the same amount, with opposite signs.
///
/// The upwind cell makes up for it from the water that it is sure to keep, of which this face has the share `spare`.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real carried_beyond_centre(Real layer, Real spare, Real slope, Real drift, Real room) {
  const Real most = room * clamped(spare, Real(0), fabs(layer));
  return clamped(fma(fabs(layer), slope, -layer * drift), -most, most);
}

}  // namespace freshet
