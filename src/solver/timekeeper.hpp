// Owns the clock: starts each step on the device, and brings the ranks to agree on the next.
#pragma once

#include "clock.hpp"
#include "curves.hpp"
#include "forcing.hpp"
#include "freshet/grid/step_reduction.hpp"
#include "freshet/input/case.hpp"
#include "freshet/runtime/array.hpp"
#include "freshet/runtime/kernel.hpp"
#include "freshet/solver/readings.hpp"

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
class Timekeeper {
 public:
  /// `greatest_fall` is over any one cell that has no friction.
  Timekeeper(const Case& flood, const World& world, int inlets, double greatest_fall, Timers& timers);

  /// As of the last `fetch`.
  [[nodiscard]] const Clock<Real>& clock() const { return clock_.host(0); }
  [[nodiscard]] const Array<Clock<Real>>& device_clock() const { return clock_.device; }
  /// One for each inlet, to be summed over the ranks.
  [[nodiscard]] const Array<double>& weight_sums() const { return weight_sums_.device; }

  void set(double time, Index steps, double fastest_wave);
  /// Queues the choice of the next step.
  void tick(const StepLimits& limits, const BoundaryTables& boundaries, const SourceTables& sources) const;
  /// Waits for all that is queued.
  void fetch();
  /// Collective, after `fetch`. The one global reduction of a step.
  Votes agree(Votes mine);

 private:
  const Case& flood_;
  bool is_alone_;
  double longest_step_;  // that the tracers' diffusion allows
  double fall_time_;
  Curves curves_;
  WindForcing wind_;
  Mirrored<Clock<Real>> clock_;
  Mirrored<double> weight_sums_;
  Kernel kernel_;
  Timer& fetch_timer_;
  StepReduction reduction_;
  std::vector<double> slots_;
};

}  // namespace freshet::detail
