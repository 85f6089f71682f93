// The algorithm. Start reading here.
#include <fmt/format.h>

#include "freshet/numerics/time_step.hpp"
#include "solver.hpp"

namespace freshet::detail {
namespace {

/// One explicit finite-volume step. On a GPU, each line only queues its kernels.
template <class Real>
void take_step(SubdomainSolver<Real>& local, const StepLimits& limits) {
  const Fields<Real>& fields = local.fields;
  local.dry_land.before_step();
  local.time_step.choose(limits);  // by the CFL condition, from the fastest wave of the step before
  fields.registry.swap_now_and_before();

  const Stage<Real> stage = local.stage(fields.before, fields.now);
  const bool diffuses = local.tracers && fields.tracers.diffuse();
  if (local.regions.border.empty() || diffuses) local.halo.finish();
  if (diffuses) local.tracers->diffuse(stage);

  // Fluxes, update, tracers and source terms, in march.cpp, cell.cpp or split.cpp. Only the border waits for the halo.
  local.boundaries.advance(stage, Region::interior);
  local.interior->advance(stage);
  local.halo.finish();
  local.boundaries.advance(stage, Region::border);
  local.border->advance(stage);

  local.point_sources.apply(stage);
  local.links.apply(stage);
  local.boundaries.weigh_inlets(stage);

  if (local.tracers) local.tracers->fill_halos(stage.tracers.to);
  local.halo.start({{stage.to.h, stage.to.hu, stage.to.hv}});
  if (local.particles) {
    local.halo.finish();
    local.particles->drift(local.time_step.device_clock());
  }
}

/// Several ranks must meet after every step. A lone one runs on for some milliseconds' worth of cells.
int steps_to_queue(const Subdomain& subdomain, double steps_wanted) {
  constexpr double cells_in_queue = device_is_host ? 1 << 20 : 1 << 28;
  const double longest_queue = subdomain.world.size() > 1 ? 1 : 64;
  return static_cast<int>(std::clamp(
      std::min(steps_wanted, cells_in_queue / static_cast<double>(subdomain.box.cells())), 1.0, longest_queue));
}

/// The timers count only the cells that were computed: none that slept, and none in steps that were queued in vain.
template <class Real>
void discount_skipped_cells(SubdomainSolver<Real>& local, int queued, Index taken, Index computed) {
  const Index in_interior = local.regions.interior.cells();
  computed = std::max<Index>(computed - taken * (local.subdomain.box.cells() - in_interior), 0);
  const double skipped =
      1 - static_cast<double>(computed) / static_cast<double>(std::max<Index>(queued * in_interior, 1));
  for (Kernel& kernel : local.interior->kernels) kernel.discount(skipped);
  if (local.tracers) local.tracers->discount(skipped);
}

template <class Real>
void require_sound_state(const SubdomainSolver<Real>& local) {
  const Clock<Real>& clock = local.clock();
  const bool is_finite = clock.fastest_wave < broken_speed<Real>;
  if (is_finite && clock.stall.seconds < 0) return;
  const std::string cell = local.flood.grid.describe(fastest_cell(local));
  const char* const cure = "Check the bed, the inflows and the initial state there";
  if (!is_finite) {
    throw SharedError(
        ExitStatus::failed,
        fmt::format("the solution is NaN or beyond all bounds at t = {} s, in {}. {}.", clock.time, cell, cure));
  }
  throw SharedError(
      ExitStatus::failed,
      fmt::format("the step stalled at t = {} s: it has shrunk to {:.3g} s{}. The fastest wave, of {:.3g} m/s, "
                  "is in {}. {}, or lower time.min_step.",
                  clock.time, clock.stall.seconds,
                  clock.stall.is_forced ? " to suit the rain, a source, a boundary or diffusion" : "",
                  clock.fastest_wave, cell, cure));
}

}  // namespace

template <class Real>
bool Solver<Real>::advance(Horizon horizon, bool wishes_to_stop) {
  const Stopwatch stopwatch;
  SubdomainSolver<Real>& local = *local_;
  const Clock<Real> before = local.clock();
  if (before.time >= local.rainfall.interval_end()) {
    local.rainfall.start_interval(before.time, local.rainfall.fallen_by(before.time));
    local.wake_all();
  }
  const double next_break = std::min(end_of_run().time, local.rainfall.interval_end());
  horizon = {std::min(horizon.time, next_break), std::min(horizon.steps, end_of_run().steps)};
  if (local.levels) {
    const bool stops = take_round(*local.levels, horizon, wishes_to_stop);
    require_sound_state(local);
    return stops;
  }

  const int queued = steps_to_queue(local.subdomain, steps_until(horizon));
  {
    Phase computing(compute_timer_);
    const double waited = waiting_.seconds;
    for (int n = 0; n < queued; ++n) take_step(local, {horizon, next_break, local.rainfall.heaviest()});
    local.time_step.fetch();
    computing.leave_out(waiting_.seconds - waited);
  }
  // A step beyond the horizon did nothing but swap.
  const Index taken = steps() - before.steps;
  if ((queued - taken) % 2 == 1) local.fields.registry.swap_now_and_before();
  const Index computed = local.clock().computed_cells - before.computed_cells;
  discount_skipped_cells(local, queued, taken, computed);
  effort_.computed_cells += computed;

  const auto own_work = static_cast<double>(local.clock().awake_cells);
  const Votes votes = local.time_step.agree({wishes_to_stop, balancer_.wishes_to_plan(), own_work});
  require_sound_state(local);
  balancer_.note_step(stopwatch.seconds(), own_work, votes.awake_cells);
  ranks_wish_to_plan_ = votes.rebalance;
  effort_.computed_by_busiest += world_.size() == 1 ? computed : static_cast<Index>(votes.awake_cells);
  return votes.stop;
}

template bool Solver<float>::advance(Horizon, bool);
template bool Solver<double>::advance(Horizon, bool);

}  // namespace freshet::detail
