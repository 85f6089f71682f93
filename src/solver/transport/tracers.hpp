// The case's tracers, which follow the water without ever changing it. The step advects them: see advection.hpp.
#pragma once

#include "state/subdomain_state.hpp"
#include "step/stage.hpp"

namespace freshet::detail {

template <class Real>
class Tracers {
 public:
  explicit Tracers(SubdomainState<Real>& state);

  [[nodiscard]] TracerStage<Real> stage() const;
  /// Collective. Before the step, if any of them diffuses.
  void diffuse(const Stage<Real>& stage);
  /// Collective.
  void fill_halos(const Concentrations<Real>& concentrations);

  void discount(double skipped) { diffuse_.discount(skipped); }

 private:
  const Case& flood_;
  const Fields<Real>& fields_;
  Crests crests_;
  Curves curves_;
  View1D<const TracerTraits> traits_;
  View1D<const Curve> inflows_;
  HaloExchange<Real, 1> halo_;
  Kernel& diffuse_;
};

}  // namespace freshet::detail
