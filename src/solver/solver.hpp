// The simulation in one precision: its parts, and the order in which a step uses them.
#pragma once

#include "boundaries.hpp"
#include "freshet/grid/halo.hpp"
#include "freshet/grid/step_reduction.hpp"
#include "freshet/solver/simulation.hpp"
#include "point_sources.hpp"
#include "probes.hpp"
#include "rainfall.hpp"
#include "stepper.hpp"
#include "survey.hpp"

namespace freshet::detail {

/// What has been read and checked before the parts of a solver are made.
template <class Real>
struct Setup {
  std::unique_ptr<RainReader> rain;
  Fields<Real> fields;
  Footprint footprint;
  std::vector<Index> source_cells;  ///< on all ranks
  Variant variant = Variant::march;
};

template <class Real>
class Solver final : public Simulation {
 public:
  Solver(const Case& flood, const Subdomain& subdomain, Setup<Real> setup, Timers& timers);

  bool step(bool wishes_to_stop) override;

  [[nodiscard]] double time() const override { return time_; }
  [[nodiscard]] Index steps() const override { return steps_; }
  [[nodiscard]] bool is_done() const override;
  [[nodiscard]] Box box() const override { return subdomain_.box; }
  [[nodiscard]] Index active_cells() const override { return fields_.active_cells; }
  [[nodiscard]] Execution execution() const override;

  [[nodiscard]] Values field(Quantity quantity, double time) const override {
    return survey_.field(quantity, undone_at(time));
  }
  [[nodiscard]] std::vector<GaugeReading> gauges(double time) const override {
    return probes_.gauges(fields_, undone_at(time));
  }
  [[nodiscard]] std::vector<double> line_discharges(double time) const override;
  [[nodiscard]] Budget budget(double time) const override;
  [[nodiscard]] std::uint64_t state_hash() const override { return survey_.state_hash(); }
  [[nodiscard]] std::uint64_t input_hash() const override { return fields_.input_hash; }

  [[nodiscard]] std::vector<std::string> saved_fields() const override { return survey_.saved_fields(); }
  [[nodiscard]] Values save_field(const std::string& name) const override { return survey_.save(name); }
  void load_field(const std::string& name, const Values& values) override { survey_.load(name, values); }
  [[nodiscard]] Ledger ledger() const override;
  void resume(const Ledger& ledger) override;

 private:
  [[nodiscard]] double undone_at(double time) const { return time >= time_ ? 0 : (time_ - time) / last_step_; }
  [[nodiscard]] double fastest_wave() const { return agreed_.host(StepReduction::fastest_wave); }
  [[nodiscard]] double choose_end_of_step() const;
  [[nodiscard]] Stage<Real> make_stage(const State<Real>& from, const State<Real>& to, double dt) const;
  void run_stage(const Stage<Real>& stage, double end);
  void exchange(const State<Real>& state) { halo_.exchange({{state.h, state.hu, state.hv}}); }
  /// Gathers what the next step needs from all ranks.
  void agree(double at_least_wave, bool wishes_to_stop);
  void require_finite_state() const;

  const Case& flood_;
  Subdomain subdomain_;
  Fields<Real> fields_;
  Survey<Real> survey_;
  Variant variant_;
  Timer& compute_timer_;
  std::unique_ptr<Stepper<Real>> stepper_;
  Boundaries<Real> boundaries_;
  PointSources<Real> sources_;
  Rainfall<Real> rainfall_;
  Probes<Real> probes_;
  HaloExchange<Real, 3> halo_;
  StepReduction reduction_;
  Mirrored<double> agreed_;  // in the reduction's slots
  Array<double> weight_sums_;

  double initial_volume_;
  double time_ = 0;
  double last_step_ = 0;
  Index steps_ = 0;
};

}  // namespace freshet::detail
