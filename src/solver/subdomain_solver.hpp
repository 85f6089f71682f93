// The parts of the solver on one rank, under one decomposition. step/time_loop.cpp says in which order they act.
#pragma once

#include "boundary/boundaries.hpp"
#include "diagnostics/diagnostics.hpp"
#include "diagnostics/probes.hpp"
#include "local/levels.hpp"
#include "sources/point_sources.hpp"
#include "sources/rainfall.hpp"
#include "step/dry_land.hpp"
#include "step/regions.hpp"
#include "step/stepper.hpp"
#include "step/time_step_control.hpp"
#include "structures/links.hpp"
#include "transport/particles.hpp"
#include "transport/tracers.hpp"

namespace freshet::detail {

/// Every method but the getters is collective.
template <class Real>
struct SubdomainSolver : SubdomainState<Real> {
  using SubdomainState<Real>::flood, SubdomainState<Real>::subdomain, SubdomainState<Real>::fields;

  /// Stands at time 0.
  SubdomainSolver(const Case& problem, const CaseData& data, const Subdomain& part, Timers& timers);

  [[nodiscard]] const Clock<Real>& clock() const { return time_step.clock(); }
  [[nodiscard]] Stage<Real> stage(const State<Real>& from, const State<Real>& to) const;
  [[nodiscard]] Execution execution();
  [[nodiscard]] std::uint64_t hash() const {
    return hash_of_state(*this, hashed_fields_) + (particles ? particles->hash() : 0);
  }
  /// After the water or the rain has changed other than by a step.
  void wake_all() {
    dry_land.scan_all();
    if (levels) levels->wake_all();
  }
  /// The variant and knobs from now on.
  void retune(const Tuning& tuning);
  [[nodiscard]] RestartRecord restart_record() const;
  /// After the saved fields have been loaded.
  void resume(const RestartRecord& record);

  Regions regions{subdomain, flood.scheme.order, flood.time.is_local() ? false : flood.parallel.overlap};
  Boundaries<Real> boundaries{*this, regions.interior};
  PointSources<Real> point_sources{*this};
  Links<Real> links{*this};
  Rainfall<Real> rainfall{*this};
  Probes<Real> probes{*this};
  TimeStepControl<Real> time_step{*this, boundaries.tables(), point_sources.tables(),
                                  greatest_frictionless_fall(*this)};
  DryLand<Real> dry_land{*this, time_step.device_clock()};
  std::optional<Levels<Real>> levels;  ///< with local time steps
  std::optional<Tracers<Real>> tracers;
  std::optional<Particles<Real>> particles;
  HaloExchange<Real, 3> halo{subdomain,    flood.scheme.order, flood.parallel.halo,
                             flood.tuning, this->timers,       this->corners()};
  Variant variant = Variant::march;
  std::unique_ptr<Stepper<Real>> interior, border;

 private:
  void make_steppers(const Tuning& tuning);
  void start_at(double time, Index steps, double fastest_wave);

  OuterCells outer_cells_ = find_outer_cells(subdomain.layout, fields.bed, this->crests);
  Mirrored<Pointer<Real>> hashed_fields_{"freshet::solver::hashed_fields", fields.registry.components().size()};
};

}  // namespace freshet::detail
