#include "solver.hpp"

#include "freshet/grid/migration.hpp"
#include "freshet/numerics/time_step.hpp"

namespace freshet::detail {

template <class Real>
Solver<Real>::Solver(const Case& flood, CaseData data, const Subdomain& subdomain, Timers& timers)
    : flood_(flood), data_(std::move(data)), channel_(subdomain.world), timers_(timers) {
  const Stopwatch stopwatch;
  local_ = make_local(subdomain.decomposition);
  balancer_.note_decomposition(stopwatch.seconds());
  balance_initial_state();
  initial_volume_ = water_volume(*local_, 0);
}

template <class Real>
std::unique_ptr<SubdomainSolver<Real>> Solver<Real>::make_local(const Decomposition& decomposition) const {
  const Subdomain subdomain{world_, decomposition};
  require_room(flood_, world_, memory_needed(flood_, subdomain.box));
  world_.together([&] {
    if (subdomain.layout.size() > std::numeric_limits<Offset>::max())
      throw InputError(flood_.grid_place, "one rank would hold more than 2^31 cells on its GPU", "Use more ranks.");
  });
  return std::make_unique<SubdomainSolver<Real>>(flood_, data_, subdomain, timers_);
}

template <class Real>
void Solver<Real>::retune(const Tuning& tuning) {
  if (tuning.variant == Variant::split)
    require_room(
        flood_, world_,
        static_cast<double>(split_flux_arrays(flood_.scheme.order) * sizeof(Real) * local_->subdomain.layout.size()));
  local_->retune(tuning);
}

template <class Real>
std::vector<StructureReading> Solver<Real>::across_lines(double time) const {
  local_->halo.finish();
  const double dx = flood_.grid.cell_size;
  const auto next = step_size_of<Real>(step_for_waves(flood_.time.cfl * dx, local_->clock().fastest_wave), 0, dx);
  return local_->probes.across_lines(local_->stage(local_->fields.now, {}), local_->stage(local_->fields.before, {}),
                                     next, overshoot_at(time));
}

template <class Real>
std::vector<double> Solver<Real>::line_discharges(double time) const {
  std::vector<double> discharges(flood_.output.lines.size());
  if (discharges.empty()) return {};
  const std::vector<StructureReading> readings = across_lines(time);
  for (std::size_t n = 0; n < discharges.size(); ++n) discharges[n] = readings[n].discharge;
  return discharges;
}

template <class Real>
std::vector<StructureReading> Solver<Real>::structures(double time) const {
  if (flood_.structures.empty()) return {};
  std::vector<StructureReading> readings = across_lines(time);
  readings.erase(readings.begin(), readings.end() - std::ssize(flood_.structures));
  local_->links.read(readings);
  return readings;
}

template <class Real>
Budget Solver<Real>::budget(double time) const {
  const double overshoot = overshoot_at(time);
  const SubdomainSolver<Real>& local = *local_;
  Budget budget{initial_volume_,
                water_volume(local, overshoot),
                local.rainfall.fallen_by(time),
                infiltrated_volume(local, overshoot),
                {},
                {}};
  for (const FlowTotals* totals : {&local.boundaries.totals, &local.point_sources.totals}) {
    for (const Flow layers : totals->flows(overshoot)) {
      const Flow& flow =
          budget.flows.emplace_back(Flow{layers.in * flood_.grid.cell_area(), layers.out * flood_.grid.cell_area()});
      budget.total = {budget.total.in + flow.in, budget.total.out + flow.out};
    }
  }
  return budget;
}

template <class Real>
std::vector<TracerReading> Solver<Real>::tracers(double time) const {
  const double overshoot = overshoot_at(time);
  const SubdomainSolver<Real>& local = *local_;
  if (!local.tracers) return {};
  const std::vector<Flow> at_boundaries = local.boundaries.tracer_totals.flows(overshoot);
  const std::vector<Flow> at_sources = local.point_sources.tracer_totals.flows(overshoot);
  std::vector<TracerReading> readings(local.fields.tracers.count);
  for (int n = 0; n < local.fields.tracers.count; ++n) {
    const double unit = local.fields.tracers.units[n] * flood_.grid.cell_area();
    const double in_rain = flood_.tracers[n].in_rain * local.rainfall.fallen_by(time);
    readings[n] = {.amount = amount_of(local, n, overshoot),
                   .at_gauges = local.probes.concentrations({local.fields, n, overshoot}),
                   .inflow = (at_boundaries[n].in + at_sources[n].in) * unit + in_rain,
                   .outflow = (at_boundaries[n].out + at_sources[n].out) * unit,
                   .infiltration = infiltrated_amount(local, n, overshoot)};
  }
  return readings;
}

/// A puddle at the start says little of where the flood will go.
template <class Real>
WorkMap Solver<Real>::work_map(Occasion occasion) const {
  constexpr double least_wet_share = 0.02;
  const Box whole = flood_.grid.box();
  if (flood_.parallel.balance == Balance::automatic) {
    if (local_->levels && local_->levels->are_chosen()) return {whole, world_, local_->levels->work()};
    WorkMap by_water(whole, world_, local_->dry_land.work(true));
    if (occasion == Occasion::in_loop || by_water.in(whole) > least_wet_share * static_cast<double>(active_cells()))
      return by_water;
  }
  return {whole, world_, local_->dry_land.work(false)};
}

template <class Real>
bool Solver<Real>::plan_rebalance(Occasion occasion) {
  const bool in_loop = occasion == Occasion::in_loop;
  if (world_.size() == 1 || flood_.parallel.balance == Balance::off || !effort_.failed_move.empty() ||
      (in_loop && !ranks_wish_to_plan_))
    return false;
  const Phase phase(balance_timer_);
  ranks_wish_to_plan_ = false;
  planned_ = balancer_.plan(local_->subdomain.decomposition, work_map(occasion),
                            in_loop ? std::optional(steps_until(end_of_run())) : std::nullopt);
  return planned_.has_value();
}

/// Nothing has to be carried over yet, so the old subdomain can make room for the new.
template <class Real>
void Solver<Real>::balance_initial_state() {
  if (!plan_rebalance(Occasion::before_loop)) return;
  const Decomposition by_area = local_->subdomain.decomposition;
  local_.reset();
  try {
    local_ = make_local(planned_.value());
  } catch (const SharedError& error) {
    effort_.failed_move = error.what();
    local_ = make_local(by_area);
  }
}

/// Like a restart, but through memory. The old subdomain stays until the new one is whole, so a failure loses nothing.
template <class Real>
void Solver<Real>::rebalance() {
  const Phase phase(balance_timer_);
  const Stopwatch stopwatch;
  std::unique_ptr<SubdomainSolver<Real>> next;
  try {
    next = make_local(planned_.value());
    if (next->fields.input_hash != input_hash())
      throw SharedError(ExitStatus::failed, "the case's rasters have changed");
  } catch (const SharedError& error) {
    effort_.failed_move = error.what();
    return;
  }
  for (const std::string& name : saved_fields()) {
    std::visit(
        [&](const auto& values) {
          next->fields.registry.load(next->subdomain, name, migrated(values, local_->subdomain, next->subdomain));
        },
        save_field(name));
  }
  if (next->particles) next->particles->restore(save_particles());
  const RestartRecord carried = record_without_particles();
  local_ = std::move(next);
  local_->resume(carried);
  ++effort_.moves;
  balancer_.note_decomposition(stopwatch.seconds());
}

template class Solver<float>;
template class Solver<double>;

}  // namespace freshet::detail
