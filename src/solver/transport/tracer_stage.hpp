// What a stage does to the tracers in one cell. The kernels for inner cells, boundaries and sources share it.
#pragma once

#include "freshet/numerics/curve.hpp"
#include "freshet/numerics/mixture.hpp"
#include "step/stage.hpp"

namespace freshet::detail {

/// A value for each side of a cell.
template <class Real>
struct Around {
  Real west, east, south, north;
};

/// The layers of water that the fluxes bring in during a stage. What leaves is negative.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Around<Real> layers_entering(const CellFaces<Real>& faces, Real dt_over_dx) {
  return {dt_over_dx * faces.west.mass, -dt_over_dx * faces.east.mass, dt_over_dx * faces.south.mass,
          -dt_over_dx * faces.north.mass};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Around<Real> values_around(const Real* cell, Offset pitch) {
  return {cell[-1], cell[1], cell[-pitch], cell[pitch]};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void pour(Mixture<Real>& mixture, Around<Real> layers, Around<Real> concentrations) {
  mixture.add(layers.west, concentrations.west);
  mixture.add(layers.east, concentrations.east);
  mixture.add(layers.south, concentrations.south);
  mixture.add(layers.north, concentrations.north);
}

struct TracerTraits {
  double diffusion, in_rain;
};

/// Goes with a `Stage`, whose states these match. Its `count` is 0 in a case without tracers.
template <class Real>
struct TracerStage {
  int count = 0;
  Concentrations<Real> from = {}, to = {};
  View1D<const TracerTraits> traits = {};
  View1D<const Curve> inflows = {};  ///< of each tracer, for one boundary after another and then for the sources
  int boundaries = 0;

  /// Upwind advection: the new concentration of a cell, given what the water that enters it carries.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real advected(const Stage<Real>& stage, int tracer, int j, int i,
                                                          Around<Real> layers, Around<Real> carried) const {
    const Offset k = stage.layout.at(j, i);
    const Real none = 0;
    const Real gone = (smaller(layers.west, none) + smaller(layers.east, none)) +
                      (smaller(layers.south, none) + smaller(layers.north, none));
    Mixture<Real> mixture(stage.from.h(k) + gone, from.of(tracer)[k]);
    pour(mixture, layers, carried);
    mixture.add(*stage.rain.from(j, i) * stage.step().dt, static_cast<Real>(traits(tracer).in_rain));
    return mixture.concentration_in(stage.to.h(k));
  }

  /// The mean concentration during this step in what a boundary lets in.
  [[nodiscard]] KOKKOS_FUNCTION Real in_boundary(int boundary, int tracer, const Clock<Real>& clock) const {
    const Curve& curve = inflows(boundary * count + tracer);
    return static_cast<Real>(curve.is_given() ? curve.mean_over(clock.time - clock.last_step, clock.time) : 0);
  }
  [[nodiscard]] KOKKOS_FUNCTION Real in_source(int source, int tracer, const Clock<Real>& clock) const {
    return in_boundary(boundaries + source, tracer, clock);
  }
};

}  // namespace freshet::detail
