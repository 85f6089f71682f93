// Local time steps. Read step/time_loop.cpp first: this takes its place under `time.stepping: local`.
//
// A round is up to 32 of the shortest steps. A block of level n waits for 2^n of them and then catches up in one step,
// with the same kernels. As it lags rather than leads, a round can end after any step: every level catches up at once.
#include <bit>

#include "solver.hpp"

namespace freshet::detail {
namespace {

/// The steps of some levels. Returns the cells that they computed.
template <class Real>
Index catch_up(SubdomainSolver<Real>& local, Levels<Real>& levels, int lowest, int highest) {
  const Stage<Real> whole = local.stage(local.fields.before, local.fields.now);
  Index computed = 0;
  for (int level = lowest; level <= highest; ++level) {
    const Stage<Real> stage = levels.begin_step(whole, level);
    const Index cells = levels.cells_of(level);
    if (cells > 0) {
      local.boundaries.advance(stage, Region::interior);
      local.interior->advance(stage);
      for (Kernel& kernel : local.interior->kernels)
        kernel.discount(1 - static_cast<double>(cells) / static_cast<double>(local.subdomain.box.cells()));
    }
    if (level == 0) {
      local.point_sources.apply(stage);
      local.links.apply(stage);
      local.boundaries.weigh_inlets(stage);
    }
    computed += cells;
  }
  levels.end_steps(whole, lowest, highest);
  return computed;
}

}  // namespace

template <class Real>
bool Solver<Real>::take_round(Levels<Real>& levels, Horizon horizon, bool wishes_to_stop) {
  const auto any_wishes_to_stop = [&] { return world_.max(wishes_to_stop ? 1 : 0) > 0; };
  if (time() >= horizon.time || steps() >= horizon.steps) return any_wishes_to_stop();
  const Stopwatch stopwatch;
  SubdomainSolver<Real>& local = *local_;
  const Fields<Real>& fields = local.fields;
  Phase computing(compute_timer_);
  const double waited = waiting_.seconds;
  const auto among_ranks = [&](auto reduce) {
    const Stopwatch meeting;
    const auto result = reduce();
    computing.leave_out(meeting.seconds());
    return result;
  };

  // Results cannot be interpolated within a round, so it must end on the horizon. No count of steps cuts it short, or a
  // restart would change bits.
  const StepLimits limits{{}, horizon.time, local.rainfall.heaviest()};
  // The levels count on steps no longer than the first.
  const double first_wave = std::max(local.clock().fastest_wave, celerity(dry_depth<double>));
  levels.choose(local.stage(fields.now, {}), time(), first_wave, local.time_step.longest_step(limits));

  Index computed = 0;
  double most_work = 0;
  Votes votes;
  int due = top_level;
  for (unsigned step = 1; !votes.stop; ++step) {
    local.time_step.expect_wave(std::max(local.clock().fastest_wave, first_wave));
    local.time_step.choose(limits);
    fields.registry.swap_now_and_before();
    if (step % 2 == 1) levels.hold(local.stage(fields.before, fields.now), due);
    due = std::countr_zero(step);
    const Index cells = catch_up(local, levels, 0, due);
    local.time_step.fetch();

    const Clock<Real>& clock = local.clock();
    const bool must_end = due == top_level || levels.waves().strain > first_wave || clock.time >= limits.next_break ||
                          !clock.is_running || clock.fastest_wave >= broken_speed<Real>;
    votes = among_ranks([&] {
      return local.time_step.agree({must_end, balancer_.wishes_to_plan(), static_cast<double>(cells)});
    });
    computed += cells + (votes.stop && due < top_level ? catch_up(local, levels, due + 1, top_level) : 0);
    most_work += votes.awake_cells;

    if (!clock.is_running) fields.registry.swap_now_and_before();
    local.halo.exchange({{fields.now.h, fields.now.hu, fields.now.hv}});
    if (local.particles) local.particles->drift(local.time_step.device_clock());
  }

  const double own_wave = std::max(local.clock().fastest_wave, levels.waves().fastest);
  local.time_step.expect_wave(among_ranks([&] { return world_.max(own_wave); }));
  computing.leave_out(waiting_.seconds - waited);
  // The steps' votes have left out a last catching up.
  most_work = std::max(most_work, among_ranks([&] { return world_.max(static_cast<double>(computed)); }));
  effort_.computed_cells += computed;
  effort_.computed_by_busiest += static_cast<Index>(most_work);
  balancer_.note_step(stopwatch.seconds(), static_cast<double>(computed), most_work);
  ranks_wish_to_plan_ = votes.rebalance;
  return among_ranks(any_wishes_to_stop);
}

template bool Solver<float>::take_round(Levels<float>&, Horizon, bool);
template bool Solver<double>::take_round(Levels<double>&, Horizon, bool);

}  // namespace freshet::detail
