// The tracers' part of a `Stage`.
#pragma once

#include "freshet/numerics/curve.hpp"
#include "state/clock.hpp"
#include "state/fields.hpp"

namespace freshet::detail {

struct TracerTraits {
  double diffusion, in_rain;
  double unit;  ///< in which it is summed: a power of two that no concentration exceeds
};

/// Its `count` is 0 in a case without tracers.
template <class Real>
struct TracerStage {
  int count = 0;
  Concentrations<Real> from = {}, to = {};
  Concentrations<double> soaked_before = {}, soaked = {};  ///< empty without a soil
  View1D<const TracerTraits> traits = {};
  View1D<const Curve> inflows = {};  ///< of each tracer, for one boundary after another and then for the sources
  int boundaries = 0;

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
