// Chooses the length of each step on the device, and brings the ranks to agree on the next.
#pragma once

#include "boundary/forcing.hpp"
#include "freshet/grid/step_reduction.hpp"
#include "state/subdomain_state.hpp"

namespace freshet::detail {

/// What the host knows about the steps that it queues.
struct StepLimits {
  Horizon horizon;
  double next_break;  ///< which no step may cross
  double heaviest_rain;
};

/// Of this rank on the way in, and the largest of any rank on the way out.
struct Votes {
  bool stop = false;
  bool rebalance = false;
  double awake_cells = 0;
};

template <class Real>
class TimeStepControl {
 public:
  /// `greatest_fall` is over any one cell that has no friction.
  TimeStepControl(const SubdomainState<Real>& state, const BoundaryTables& boundaries, const SourceTables& sources,
                  double greatest_fall);

  /// As of the last `fetch`.
  [[nodiscard]] const Clock<Real>& clock() const { return clock_.host(0); }
  [[nodiscard]] const View1D<Clock<Real>>& device_clock() const { return clock_.device; }

  void set(double time, Index steps, double fastest_wave);
  /// After `fetch`. The next step will suit this one, in place of the fastest that was reported.
  void expect_wave(double speed);
  /// Whatever the waves.
  [[nodiscard]] double longest_step(const StepLimits& limits) const;
  /// Queues the choice of the next step.
  void choose(const StepLimits& limits) const;
  /// Waits for all that is queued.
  void fetch();
  /// Collective, after `fetch`. The one global reduction of a step.
  Votes agree(Votes mine);

 private:
  const SubdomainState<Real>& state_;
  BoundaryTables boundaries_;
  SourceTables sources_;
  bool is_alone_;
  double longest_step_;  // that the tracers' diffusion allows
  double fall_time_;
  Mirrored<Clock<Real>> clock_;
  Kernel kernel_;
  Timer& fetch_timer_;
  StepReduction reduction_;
  std::vector<double> slots_;
};

}  // namespace freshet::detail
