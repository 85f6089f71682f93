#include "time_step_control.hpp"

#include "freshet/numerics/time_step.hpp"

namespace freshet::detail {

/// One team chooses the length of a step, and sets the boundaries and sources to their means over it.
template <class Real>
struct ChooseTimeStep {
  static constexpr int teams_per_multiprocessor = 1;

  View1D<Clock<Real>> clock;
  StepLimits limits;
  BoundaryTables boundaries;
  SourceTables sources;
  SourceTerms<Real> source_terms;
  double cell_size, cfl, min_step, max_step, fall_time;
  int order;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& /*only*/) const {
    Clock<Real> next = clock(0);
    team.barrier();  // all have read it before one writes
    next.is_running =
        next.time < limits.horizon.time && next.steps < limits.horizon.steps && next.fastest_wave < broken_speed<Real>;
    if (next.is_running) {
      const StableStep choice = choose_step(team, next);
      next.is_running = choice.seconds >= min_step && next.time + choice.seconds > next.time;
      if (next.is_running) {
        start_step(team, next, smaller(next.time + choice.seconds, limits.next_break));
      } else {
        next.stall = choice;
      }
    }
    team.once([&] { clock(0) = next; });
  }

  [[nodiscard]] KOKKOS_FUNCTION StableStep choose_step(const Team& team, const Clock<Real>& now) const {
    const double reach = cfl * cell_size;
    // A dam in the initial state releases waves up to twice as fast as any cell shows, which would cost order 2
    // accuracy.
    const double gentleness = order == 2 && now.steps < 2 ? 0.5 : 1;
    const double free = smaller(step_for_waves(gentleness * reach, now.fastest_wave),
                                larger(step_for_slopes(fall_time, now.time), min_step));
    const double latest = smaller(now.time + free, limits.next_break);
    const double wave = max_over(team, boundaries.forcings,
                                 [&](int n) { return boundaries.forcings(n).fastest_wave(now.time, latest); });
    const double rise =
        max_over(team, sources.forcings, [&](int n) { return sources.forcings(n).fastest_rise(now.time, latest); });
    const double forced =
        smaller(smaller(step_for_waves(reach, wave), step_for_rain(reach, limits.heaviest_rain + rise)), max_step);
    return {smaller(forced, free), forced < free};
  }

  KOKKOS_FUNCTION void start_step(const Team& team, Clock<Real>& next, double end) const {
    team.for_each_item(list_of(boundaries.forcings), [&](int n) {
      const BoundaryForcing& forcing = boundaries.forcings(n);
      boundaries.settings(n) = forcing.mean_over(next.time, end);
      const bool is_rating = forcing.meaning == BoundaryValue::rating;
      if (forcing.meaning != BoundaryValue::discharge && !is_rating) return;
      double* sums = &boundaries.weight_sums.device(forcing.inlet);
      double& value = boundaries.settings(n).value;
      if (is_rating && sums[0] > 0) value = forcing.rating.discharge(sums, forcing.lowest_bed, cell_size);
      if (!is_rating || sums[0] > 0) value /= sums[0] * cell_size;
      for (int sum = 0; sum < (is_rating ? Rating::sums : 1); ++sum) sums[sum] = 0;
    });
    team.for_each_item(list_of(sources.forcings),
                       [&](int n) { sources.layers(n) = sources.forcings(n).layer_over(next.time, end); });
    team.once([&] { source_terms.begin_step(next.time, end); });
    next.last_step = end - next.time;
    next.step = step_size_of<Real>(next.last_step, end, cell_size);
    next.time = end;
    ++next.steps;
    next.fastest_wave = 0;
    next.computed_cells += next.awake_cells;
  }

  template <class Item, class Body>
  KOKKOS_FUNCTION static double max_over(const Team& team, const View1D<Item>& items, const Body& body) {
    return items.size() == 0 ? 0 : team.max_over_items<double>(list_of(items), body);
  }

  template <class Item>
  KOKKOS_FUNCTION static Tile list_of(const View1D<Item>& items) {
    return {0, 0, 1, items.extent_int(0)};
  }
};

template <class Real>
TimeStepControl<Real>::TimeStepControl(const SubdomainState<Real>& state, const BoundaryTables& boundaries,
                                       const SourceTables& sources, double greatest_fall)
    : state_(state),
      boundaries_(boundaries),
      sources_(sources),
      is_alone_(state.subdomain.world.size() == 1),
      longest_step_(
          step_for_diffusion(state.flood.time.cfl, state.flood.grid.cell_area(), state.flood.largest_diffusion())),
      fall_time_(greatest_fall > 0 ? state.flood.grid.cell_size / celerity(greatest_fall) : never),
      clock_("freshet::solver::clock", 1),
      kernel_(state.timers, "solver", "clock", {}, {1, 1}, {2 * sizeof(Clock<Real>), 40}),
      fetch_timer_(state.timers["freshet::solver::fetch"]),
      reduction_(state.subdomain.world, boundaries.weight_sums.host.extent_int(0), state.timers),
      slots_(StepReduction::first_sum + boundaries.weight_sums.host.size()) {}

template <class Real>
void TimeStepControl<Real>::set(double time, Index steps, double fastest_wave) {
  clock_.fetch();
  // nvcc 12.9 would drop these designators in an assignment.
  const Clock<Real> fresh{
      .time = time, .steps = steps, .fastest_wave = fastest_wave, .awake_cells = clock().awake_cells};
  clock_.host(0) = fresh;
  clock_.send();
  fill(boundaries_.weight_sums.device, 0.0);
}

template <class Real>
void TimeStepControl<Real>::expect_wave(double speed) {
  clock_.host(0).fastest_wave = speed;
  clock_.send();
}

template <class Real>
double TimeStepControl<Real>::longest_step(const StepLimits& limits) const {
  const double reach = state_.flood.time.cfl * state_.flood.grid.cell_size;
  return std::min(step_for_rain(reach, limits.heaviest_rain), step_for_slopes(fall_time_, clock().time));
}

template <class Real>
void TimeStepControl<Real>::choose(const StepLimits& limits) const {
  const Case& flood = state_.flood;
  kernel_.launch(ChooseTimeStep<Real>{clock_.device, limits, boundaries_, sources_, state_.fields.source_terms,
                                      flood.grid.cell_size, flood.time.cfl, flood.time.min_step, longest_step_,
                                      fall_time_, flood.scheme.order});
}

template <class Real>
void TimeStepControl<Real>::fetch() {
  const Phase phase(fetch_timer_, {sizeof(Clock<Real>), 0});
  clock_.fetch();
  if (!is_alone_) boundaries_.weight_sums.fetch();
}

template <class Real>
Votes TimeStepControl<Real>::agree(Votes mine) {
  if (is_alone_) return mine;
  slots_[StepReduction::fastest_wave] = clock().fastest_wave;
  slots_[StepReduction::stop_wish] = mine.stop ? 1 : 0;
  slots_[StepReduction::balance_wish] = mine.rebalance ? 1 : 0;
  slots_[StepReduction::most_work] = mine.awake_cells;
  const std::span sums(boundaries_.weight_sums.host.data(), boundaries_.weight_sums.host.size());
  std::copy(sums.begin(), sums.end(), slots_.begin() + StepReduction::first_sum);
  reduction_.reduce(slots_);
  std::copy(slots_.begin() + StepReduction::first_sum, slots_.end(), sums.begin());
  expect_wave(slots_[StepReduction::fastest_wave]);
  boundaries_.weight_sums.send();
  return {slots_[StepReduction::stop_wish] > 0, slots_[StepReduction::balance_wish] > 0,
          slots_[StepReduction::most_work]};
}

template class TimeStepControl<float>;
template class TimeStepControl<double>;

}  // namespace freshet::detail
