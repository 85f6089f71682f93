#include "solver.hpp"

#include <fmt/format.h>

namespace freshet::detail {
namespace {

template <class Real>
std::unique_ptr<Stepper<Real>> make_stepper(Variant variant, const Case& flood, const Subdomain& subdomain,
                                            Timers& timers) {
  const std::array makers{make_march<Real>, make_cell<Real>, make_split<Real>};
  std::unique_ptr<Stepper<Real>> stepper;
  subdomain.world.together(
      [&] { stepper = makers.at(static_cast<std::size_t>(variant))(flood, subdomain.layout, timers); });
  return stepper;
}

}  // namespace

template <class Real>
Solver<Real>::Solver(const Case& flood, const Subdomain& subdomain, Setup<Real> setup, Timers& timers)
    : flood_(flood),
      subdomain_(subdomain),
      fields_(setup.fields),
      survey_(flood.grid, subdomain_, fields_),
      variant_(setup.variant),
      compute_timer_(timers["freshet::solver::compute"]),
      stepper_(make_stepper<Real>(variant_, flood, subdomain_, timers)),
      boundaries_(flood, subdomain_, setup.footprint.rim, fields_, timers),
      sources_(flood, subdomain_, setup.footprint.sources, setup.source_cells, timers),
      rainfall_(flood, subdomain_, std::move(setup.rain), fields_, timers),
      probes_(flood, subdomain_, setup.footprint.lines),
      halo_(subdomain_, flood.scheme.order, flood.parallel.halo, flood.tuning, timers),
      reduction_(subdomain_.world, boundaries_.weight_sums(), timers),
      agreed_("freshet::solver::agreed", StepReduction::first_sum + boundaries_.weight_sums()),
      weight_sums_(Kokkos::subview(agreed_.device,
                                   Kokkos::pair<int, int>(StepReduction::first_sum, agreed_.device.extent_int(0)))),
      initial_volume_(survey_.volume(0)) {
  exchange(fields_.now);
  agree(survey_.record_initial_state(), false);
}

template <class Real>
bool Solver<Real>::is_done() const {
  return time_ >= flood_.time.end.value_or(never) || steps_ >= flood_.time.steps.value_or(steps_ + 1);
}

template <class Real>
bool Solver<Real>::step(bool wishes_to_stop) {
  require_finite_state();
  if (time_ >= rainfall_.spell_end()) rainfall_.start_spell(time_, rainfall_.fallen_by(time_));
  const double end = choose_end_of_step();
  boundaries_.prepare(time_, end, {agreed_.host.data() + StepReduction::first_sum, weight_sums_.size()});

  std::swap(fields_.now, fields_.before);
  std::swap(fields_.soil.soaked, fields_.soil.soaked_before);
  Stage<Real> stage = make_stage(fields_.before, fields_.now, end - time_);
  stage.end_time = static_cast<Real>(end);
  if (flood_.scheme.order == 2) {
    Stage<Real> first = stage;
    first.to = fields_.between;
    first.is_last = false;
    run_stage(first, end);
    stage.from = fields_.between;
    stage.start = fields_.before;
  }
  run_stage(stage, end);

  last_step_ = end - time_;
  time_ = end;
  ++steps_;
  agree(0, wishes_to_stop);
  require_finite_state();
  return agreed_.host(StepReduction::stop_wish) > 0;
}

template <class Real>
double Solver<Real>::choose_end_of_step() const {
  const double reach = flood_.time.cfl * flood_.grid.cell_size;
  const double next_break = std::min(flood_.time.end.value_or(never), rainfall_.spell_end());
  // A dam in the initial state releases waves up to twice as fast as any cell shows, and a second stage would meet
  // them.
  const double gentleness = flood_.scheme.order == 2 && steps_ < 2 ? 0.5 : 1;
  double dt = step_for_waves(gentleness * reach, fastest_wave());
  const double latest = std::min(time_ + dt, next_break);
  const double forced = std::min(step_for_waves(reach, boundaries_.fastest_wave(time_, latest)),
                                 step_for_rain(reach, rainfall_.heaviest() + sources_.fastest_rise(time_, latest)));
  const bool is_forced = forced < dt;
  dt = std::min(dt, forced);
  if (dt < flood_.time.min_step || time_ + dt == time_) {
    const std::string cell = flood_.grid.describe(survey_.fastest_cell());
    throw SharedError(
        ExitStatus::failed,
        fmt::format(
            "the step stalled at t = {} s: it has shrunk to {:.3g} s{}. The fastest wave, of {:.3g} m/s, is in {}. "
            "Check the bed, the inflows and the initial state there, or lower time.min_step.",
            time_, dt, is_forced ? " to suit the rain, a source or a boundary" : "", fastest_wave(), cell));
  }
  return std::min(time_ + dt, next_break);
}

template <class Real>
Stage<Real> Solver<Real>::make_stage(const State<Real>& from, const State<Real>& to, double dt) const {
  const double dx = flood_.grid.cell_size;
  return {subdomain_.layout,
          fields_.bed,
          from,
          to,
          {},
          true,
          static_cast<Real>(dt),
          static_cast<Real>(dt / dx),
          static_cast<Real>(std::min(dx / (2 * dt), 1e15)),
          0,
          fields_.resistance,
          fields_.drag,
          fields_.rain,
          fields_.soil,
          fields_.maxima,
          agreed_.device};
}

template <class Real>
void Solver<Real>::run_stage(const Stage<Real>& stage, double end) {
  {
    const Phase phase(compute_timer_);
    stepper_->advance(stage);
    boundaries_.advance(stage);
    if (stage.is_last) sources_.apply(stage, time_, end);
    // The host would wait next in any case, for the halo or the wave speed.
    if (stage.is_last || subdomain_.world.size() > 1) Device().fence();
  }
  exchange(stage.to);
}

template <class Real>
void Solver<Real>::agree(double at_least_wave, bool wishes_to_stop) {
  boundaries_.weigh_inlets(fields_, time_, weight_sums_);
  agreed_.fetch();
  fill(agreed_.device, 0.0);
  agreed_.host(StepReduction::fastest_wave) = std::max(fastest_wave(), at_least_wave);
  agreed_.host(StepReduction::stop_wish) = wishes_to_stop ? 1 : 0;
  reduction_.reduce({agreed_.host.data(), agreed_.host.size()});
}

template <class Real>
void Solver<Real>::require_finite_state() const {
  if (fastest_wave() < broken_speed<Real>) return;
  throw SharedError(ExitStatus::failed, fmt::format("the solution is NaN or beyond all bounds at t = {} s, in {}. "
                                                    "Check the bed, the inflows and the initial state there.",
                                                    time_, flood_.grid.describe(survey_.fastest_cell())));
}

template <class Real>
std::vector<double> Solver<Real>::line_discharges(double time) const {
  const double dt = step_for_waves(flood_.time.cfl * flood_.grid.cell_size, fastest_wave());
  return probes_.line_discharges(make_stage(fields_.now, {}, dt), make_stage(fields_.before, {}, dt), undone_at(time));
}

template <class Real>
Budget Solver<Real>::budget(double time) const {
  const double undone = undone_at(time);
  Budget budget{
      initial_volume_, survey_.volume(undone), rainfall_.fallen_by(time), survey_.infiltrated_volume(undone), {}, {}};
  for (const Accounts* accounts : {&boundaries_.accounts(), &sources_.accounts()}) {
    for (const Flow layers : accounts->totals(undone)) {
      const Flow& flow =
          budget.flows.emplace_back(Flow{layers.in * flood_.grid.cell_area(), layers.out * flood_.grid.cell_area()});
      budget.total = {budget.total.in + flow.in, budget.total.out + flow.out};
    }
  }
  return budget;
}

template <class Real>
Execution Solver<Real>::execution() const {
  Execution execution{variant_, subdomain_.decomposition.rank_grid(), halo_.route(), stepper_->knobs()};
  for (const auto& more : {boundaries_.knobs(), std::vector{sources_.knobs()}, halo_.knobs()}) {
    execution.kernels.insert(execution.kernels.end(), more.begin(), more.end());
  }
  return execution;
}

template <class Real>
Ledger Solver<Real>::ledger() const {
  Ledger ledger{time_,
                steps_,
                fastest_wave(),
                rainfall_.spell_start(),
                rainfall_.fallen_by(rainfall_.spell_start()),
                boundaries_.accounts().save()};
  const std::vector<std::int64_t> of_sources = sources_.accounts().save();
  ledger.flows.insert(ledger.flows.end(), of_sources.begin(), of_sources.end());
  return ledger;
}

template <class Real>
void Solver<Real>::resume(const Ledger& ledger) {
  time_ = ledger.time;
  steps_ = ledger.steps;
  subdomain_.world.together([&] { sources_.accounts().restore(boundaries_.accounts().restore(ledger.flows)); });
  rainfall_.start_spell(ledger.rain_since, ledger.rain_before);
  exchange(fields_.now);
  agree(ledger.fastest_wave, false);
}

template class Solver<float>;
template class Solver<double>;

}  // namespace freshet::detail
