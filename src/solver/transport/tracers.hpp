// The case's tracers, which follow the water without ever changing it.
#pragma once

#include "state/subdomain_state.hpp"
#include "tracer_stage.hpp"

namespace freshet::detail {

template <class Real>
class Tracers {
 public:
  explicit Tracers(SubdomainState<Real>& state);

  /// Collective, once the stage's inner cells are done. Diffuses, and advects the inner
  /// cells. The kernels for the boundary and the sources complete what this returns.
  TracerStage<Real> advance(const Stage<Real>& stage);
  /// Collective.
  void fill_halos(const Concentrations<Real>& concentrations);

  void discount(double skipped) {
    for (Kernel* kernel : {&advect_, &diffuse_}) kernel->discount(skipped);
  }

 private:
  const Case& flood_;
  const Fields<Real>& fields_;
  Curves curves_;
  View1D<const TracerTraits> traits_;
  View1D<const Curve> inflows_;
  HaloExchange<Real, 1> halo_;
  Kernel &advect_, &diffuse_;
};

}  // namespace freshet::detail
