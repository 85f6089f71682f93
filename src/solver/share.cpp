#include "share.hpp"

#include "freshet/numerics/time_step.hpp"

namespace freshet::detail {

/// Whatever can be refused in the case's fields is refused here, on all ranks together.
template <class Real>
struct Share<Real>::Input {
  std::unique_ptr<RainReader> rain;
  Fields<Real> fields;
  Footprint footprint;
  std::vector<Index> source_cells;  ///< on all ranks

  Input(const Case& flood, const Subdomain& subdomain) {
    const World& world = subdomain.world;
    world.together([&] { rain = open_rain(flood, subdomain.box); });
    fields = load_fields<Real>(flood, subdomain, *rain);

    Timers untimed(TimerMode::phases);
    HaloExchange<Real, 1>(subdomain, Layout::halo, flood.parallel.halo, flood.tuning, untimed).exchange({{fields.bed}});
    const auto bed = on_host(fields.bed);
    footprint = find_footprint(flood, subdomain.box, [&](CellIndex cell) { return !is_wall(bed(subdomain.at(cell))); });

    std::vector<Index> counts = count_footprint(flood, footprint);
    world.sum(counts);
    world.together([&] { require_footholds(flood, counts); });
    const auto first_source = counts.begin() + std::ssize(flood.boundaries);
    source_cells.assign(first_source, first_source + std::ssize(flood.sources));
  }
};

template <class Real>
Share<Real>::Share(const Case& flood, const Subdomain& subdomain, Timers& timers)
    : Share(flood, subdomain, Input(flood, subdomain), timers) {}

template <class Real>
Share<Real>::Share(const Case& flood, const Subdomain& subdomain, Input input, Timers& timers)
    : flood(flood),
      subdomain(subdomain),
      fields(input.fields),
      survey(flood, this->subdomain, fields),
      boundaries(flood, subdomain, input.footprint.rim, fields, timers),
      sources(flood, subdomain, input.footprint.sources, input.source_cells, timers),
      rainfall(flood, this->subdomain, std::move(input.rain), fields, timers),
      probes(flood, subdomain, input.footprint.lines),
      timekeeper(flood, subdomain.world, boundaries.inlets(), survey.greatest_frictionless_fall(), timers),
      dry_land(flood, this->subdomain, fields, input.footprint, timekeeper.device_clock(), timers),
      timers_(timers),
      compute_timer_(timers["freshet::solver::compute"]),
      waiting_(timers[halo_wait_label].tally),
      halo_(subdomain, flood.scheme.order, flood.parallel.halo, flood.tuning, timers),
      regions_(subdomain, flood.scheme.order, flood.parallel.overlap) {
  subdomain.world.together([&] {
    make_steppers(flood.tuning);
    if (!flood.tracers.empty()) tracers.emplace(flood, subdomain, fields, timers);
    if (!flood.particles.empty()) particles.emplace(flood, this->subdomain, fields, input.footprint.rim, timers);
  });
  start_at(0, 0, survey.record_initial_state());
}

template <class Real>
void Share<Real>::make_steppers(const Tuning& tuning) {
  // On a GPU, a small grid has too few strips to keep the device busy.
  constexpr Index smallest_to_march = 1 << 19;
  const bool marches = device_is_host || flood.grid.box().cells() / subdomain.world.size() >= smallest_to_march;
  variant_ = tuning.variant.value_or(marches ? Variant::march : Variant::cell);
  const std::array makers{make_march<Real>, make_cell<Real>, make_split<Real>};
  interior_ =
      makers.at(static_cast<std::size_t>(variant_))({flood, tuning, subdomain.layout, timers_}, regions_.interior);
  frame_ = make_frame<Real>({flood, tuning, subdomain.layout, timers_}, regions_.frame);
}

template <class Real>
void Share<Real>::start_at(double time, Index steps, double fastest_wave) {
  timekeeper.set(time, steps, fastest_wave);
  halo_.exchange({{fields.now.h, fields.now.hu, fields.now.hv}});
  if (tracers) tracers->fill_halos(fields.tracers.now);
  dry_land.survey_all();
  boundaries.weigh_inlets(make_stage({}, fields.now), timekeeper.weight_sums());
  timekeeper.fetch();
  timekeeper.agree({});
}

template <class Real>
void Share<Real>::advance(Horizon horizon, int count) {
  const Clock<Real> before = clock();
  if (before.time >= rainfall.spell_end()) {
    rainfall.start_spell(before.time, rainfall.fallen_by(before.time));
    dry_land.survey_all();
  }
  const double next_break = std::min(flood.time.end.value_or(never), rainfall.spell_end());
  horizon.time = std::min(horizon.time, next_break);
  {
    Phase computing(compute_timer_);
    const double waited = waiting_.seconds;
    for (int n = 0; n < count; ++n) queue_step({horizon, next_break, rainfall.heaviest()});
    timekeeper.fetch();
    computing.leave_out(waiting_.seconds - waited);
  }
  const Index steps = clock().steps - before.steps;
  if ((count - steps) % 2 == 1) swap_states();

  const Index in_frame = subdomain.box.cells() - regions_.interior.cells();
  const Index computed = std::max<Index>(clock().computed_cells - before.computed_cells - steps * in_frame, 0);
  const double skipped =
      1 - static_cast<double>(computed) / static_cast<double>(std::max<Index>(count * regions_.interior.cells(), 1));
  for (Kernel* kernel : interior_->kernels()) kernel->discount(skipped);
  if (!tracers) return;
  for (Kernel* kernel : tracers->kernels()) kernel->discount(skipped);
}

template <class Real>
void Share<Real>::queue_step(const StepLimits& limits) {
  dry_land.before_step();
  timekeeper.tick(limits, boundaries.tables(), sources.tables());
  swap_states();
  Stage<Real> stage = make_stage(fields.before, fields.now);
  if (flood.scheme.order == 2) {
    Stage<Real> first = stage;
    first.to = fields.between;
    first.is_last = false;
    queue_stage(first);
    stage.from = fields.between;
    stage.start = fields.before;
  }
  queue_stage(stage);
  if (!particles) return;
  halo_.finish();
  particles->drift(timekeeper.device_clock());
}

/// The halo that one stage sends is needed only once the next has done its interior.
template <class Real>
void Share<Real>::queue_stage(const Stage<Real>& stage) {
  if (regions_.frame.empty()) halo_.finish();
  interior_->advance(stage);
  halo_.finish();
  frame_->advance(stage);
  const TracerStage<Real> carried = tracers ? tracers->advance(stage) : TracerStage<Real>{};
  boundaries.advance(stage, carried);
  if (stage.is_last) {
    sources.apply(stage, carried);
    boundaries.weigh_inlets(stage, timekeeper.weight_sums());
  }
  if (tracers) tracers->fill_halos(carried.to);
  halo_.start({{stage.to.h, stage.to.hu, stage.to.hv}});
}

template <class Real>
void Share<Real>::swap_states() {
  std::swap(fields.now, fields.before);
  std::swap(fields.soil.soaked, fields.soil.soaked_before);
  std::swap(fields.tracers.now, fields.tracers.before);
}

template <class Real>
Stage<Real> Share<Real>::make_stage(const State<Real>& from, const State<Real>& to) const {
  return {.layout = subdomain.layout,
          .bed = fields.bed,
          .from = from,
          .to = to,
          .resistance = fields.resistance,
          .drag = fields.drag,
          .rain = fields.rain,
          .is_windy = flood.wind.has_value(),
          .soil = fields.soil,
          .maxima = fields.maxima,
          .clock = timekeeper.device_clock(),
          .blocks = dry_land.blocks()};
}

template <class Real>
std::vector<double> Share<Real>::line_discharges(double undone) {
  if (flood.output.lines.empty()) return {};
  halo_.finish();
  const double dx = flood.grid.cell_size;
  const Pace<Real> next = pace_of<Real>(step_for_waves(flood.time.cfl * dx, clock().fastest_wave), 0, dx);
  return probes.line_discharges(make_stage(fields.now, {}), make_stage(fields.before, {}), next.grid_speed, undone);
}

template <class Real>
std::vector<Kernel*> Share<Real>::other_kernels() {
  std::vector<Kernel*> kernels = tracers ? tracers->kernels() : std::vector<Kernel*>();
  if (particles) kernels.push_back(&particles->kernel());
  kernels.insert(kernels.end(), {&boundaries.rim_kernel(), &boundaries.inlet_kernel(), &sources.kernel(),
                                 &dry_land.kernel(), &halo_.pack(), &halo_.unpack()});
  return kernels;
}

template <class Real>
void Share<Real>::retune(const Tuning& tuning) {
  subdomain.world.together([&] {
    make_steppers(tuning);
    for (Kernel* kernel : other_kernels()) kernel->retune(tuning.request_for(kernel->name()));
  });
}

template <class Real>
Execution Share<Real>::execution() {
  Execution execution{variant_, subdomain.decomposition.rank_grid(), halo_.route(), {}};
  for (Stepper<Real>* stepper : {interior_.get(), frame_.get()}) {
    for (const Kernel* kernel : stepper->kernels()) execution.kernels.push_back(kernel->knobs());
  }
  for (const Kernel* kernel : other_kernels()) execution.kernels.push_back(kernel->knobs());
  return execution;
}

template <class Real>
Ledger Share<Real>::ledger() const {
  Ledger ledger{clock().time,
                clock().steps,
                clock().fastest_wave,
                rainfall.spell_start(),
                rainfall.fallen_by(rainfall.spell_start()),
                boundaries.accounts().save(),
                particles ? particles->save() : std::vector<double>()};
  const std::vector<std::int64_t> of_sources = sources.accounts().save();
  ledger.flows.insert(ledger.flows.end(), of_sources.begin(), of_sources.end());
  return ledger;
}

template <class Real>
void Share<Real>::resume(const Ledger& ledger) {
  subdomain.world.together([&] {
    sources.accounts().restore(boundaries.accounts().restore(ledger.flows));
    if (particles) particles->restore(ledger.particles);
  });
  rainfall.start_spell(ledger.rain_since, ledger.rain_before);
  start_at(ledger.time, ledger.steps, ledger.fastest_wave);
}

template class Share<float>;
template class Share<double>;

}  // namespace freshet::detail
