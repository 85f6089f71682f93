#include "subdomain_solver.hpp"

namespace freshet::detail {

template <class Real>
SubdomainSolver<Real>::SubdomainSolver(const Case& problem, const CaseData& data, const Subdomain& part, Timers& timers)
    : SubdomainState<Real>(problem, data, part, timers) {
  subdomain.world.together([&] {
    make_steppers(flood.tuning);
    if (flood.time.is_local()) levels.emplace(*this);
    if (!flood.tracers.empty()) tracers.emplace(*this);
    if (!flood.particles.empty()) particles.emplace(*this);
  });
  this->lists = {};
  this->host_bed = {};
  start_at(0, 0, record_initial_state(*this));
}

template <class Real>
void SubdomainSolver<Real>::make_steppers(const Tuning& tuning) {
  // On a GPU, a small grid has too few strips to keep the device busy, and those of local steps are too narrow.
  constexpr Index smallest_to_march = 1 << 19;
  const bool marches = device_is_host || (flood.grid.box().cells() / subdomain.world.size() >= smallest_to_march &&
                                          !flood.time.is_local());
  variant = tuning.variant.value_or(marches ? Variant::march : Variant::cell);
  const StepperSetting setting{flood, tuning, subdomain.layout, this->timers};
  switch (variant) {
    case Variant::march: interior = make_march<Real>(setting, regions.interior); break;
    case Variant::cell: interior = make_cell<Real>(setting, "step", {regions.interior}); break;
    case Variant::split: interior = make_split<Real>(setting, regions.interior); break;
  }
  border = make_cell<Real>(setting, "frame", regions.border);  // too thin for marching to pay
}

template <class Real>
void SubdomainSolver<Real>::start_at(double time, Index steps, double fastest_wave) {
  time_step.set(time, steps, fastest_wave);
  halo.exchange({{fields.now.h, fields.now.hu, fields.now.hv}});
  if (tracers) tracers->fill_halos(fields.tracers.now);
  wake_all();
  links.gauge(stage({}, fields.now));
  boundaries.weigh_inlets(stage({}, fields.now));
  time_step.fetch();
  time_step.agree({});
}

template <class Real>
Stage<Real> SubdomainSolver<Real>::stage(const State<Real>& from, const State<Real>& to) const {
  return {.layout = subdomain.layout,
          .bed = fields.bed,
          .from = from,
          .to = to,
          .resistance = fields.resistance,
          .drag = fields.drag,
          .rain = fields.rain,
          .source_terms = fields.source_terms,
          .maxima = fields.maxima,
          .clock = time_step.device_clock(),
          .blocks = dry_land.blocks(),
          .outer_cells = outer_cells_,
          .tracers = tracers ? tracers->stage() : TracerStage<Real>{}};
}

template <class Real>
void SubdomainSolver<Real>::retune(const Tuning& tuning) {
  subdomain.world.together([&] {
    make_steppers(tuning);
    for (Kernel& kernel : this->kernels) kernel.retune(tuning.request_for(kernel.name()));
    for (Kernel* kernel : {&halo.pack(), &halo.unpack()}) kernel->retune(tuning.request_for(kernel->name()));
  });
}

template <class Real>
Execution SubdomainSolver<Real>::execution() {
  Execution execution{variant, subdomain.decomposition.rank_grid(), halo.route(), {}};
  for (const std::deque<Kernel>* group : {&interior->kernels, &border->kernels, &this->kernels}) {
    for (const Kernel& kernel : *group) execution.kernels.push_back(kernel.knobs());
  }
  execution.kernels.insert(execution.kernels.end(), {halo.pack().knobs(), halo.unpack().knobs()});
  return execution;
}

template <class Real>
RestartRecord SubdomainSolver<Real>::restart_record() const {
  RestartRecord record{clock().time,
                       clock().steps,
                       clock().fastest_wave,
                       rainfall.interval_start(),
                       rainfall.fallen_by(rainfall.interval_start()),
                       {},
                       {},
                       fields.tracers.units};
  for (const FlowTotals* totals :
       {&boundaries.totals, &point_sources.totals, &boundaries.tracer_totals, &point_sources.tracer_totals})
    std::ranges::copy(totals->save(), std::back_inserter(record.flows));
  std::ranges::copy(links.save(), std::back_inserter(record.flows));
  return record;
}

template <class Real>
void SubdomainSolver<Real>::resume(const RestartRecord& record) {
  subdomain.world.together([&] {
    auto rest = point_sources.totals.restore(boundaries.totals.restore(record.flows));
    // Release 0.1 kept none for tracers.
    if (!rest.empty()) rest = point_sources.tracer_totals.restore(boundaries.tracer_totals.restore(rest));
    links.restore(rest);
    for (std::size_t n = 0; n < record.tracer_units.size(); ++n) {
      for (FlowTotals* totals : {&boundaries.tracer_totals, &point_sources.tracer_totals})
        totals->scale(n, record.tracer_units[n] / fields.tracers.units.at(n));
    }
  });
  if (particles && !record.particles.empty()) {
    particles->restore([&](Index first, Index count) {
      const auto values = record.particles.begin() + first * RestartRecord::values_per_particle;
      return std::vector(values, values + count * RestartRecord::values_per_particle);
    });
  }
  rainfall.start_interval(record.rain_since, record.rain_before);
  start_at(record.time, record.steps, record.fastest_wave);
}

template struct SubdomainSolver<float>;
template struct SubdomainSolver<double>;

}  // namespace freshet::detail
