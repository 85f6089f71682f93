// The simulation in one precision: it advances the rank's subdomain, and replaces it to balance the load.
#pragma once

#include "balance/balancer.hpp"
#include "freshet/solver/simulation.hpp"
#include "subdomain_solver.hpp"

namespace freshet::detail {

template <class Real>
class Solver final : public Simulation {
 public:
  Solver(const Case& flood, CaseData data, const Subdomain& subdomain, Timers& timers);

  bool advance(Horizon horizon, bool wishes_to_stop) override;
  bool plan_rebalance(Occasion occasion) override;
  void rebalance() override;
  void retune(const Tuning& tuning) override;

  [[nodiscard]] double time() const override { return local_->clock().time; }
  [[nodiscard]] Index steps() const override { return local_->clock().steps; }
  [[nodiscard]] bool is_done() const override { return time() >= end_of_run().time || steps() >= end_of_run().steps; }
  [[nodiscard]] Box box() const override { return local_->subdomain.box; }
  [[nodiscard]] Index active_cells() const override { return local_->fields.active_cells; }
  [[nodiscard]] Execution execution() const override { return local_->execution(); }
  [[nodiscard]] const Effort& effort() const override { return effort_; }
  [[nodiscard]] std::vector<std::string> warnings() const override { return local_->boundaries.warnings; }

  [[nodiscard]] Values field(Quantity quantity, double time, Values spare) const override {
    return field_of(*local_, quantity, overshoot_at(time), std::move(spare));
  }
  [[nodiscard]] Values concentration(int tracer, double time, Values spare) const override {
    return concentration_of(*local_, tracer, overshoot_at(time), std::move(spare));
  }
  [[nodiscard]] std::vector<TracerReading> tracers(double time) const override;
  [[nodiscard]] std::vector<ParticleReading> particles(double time) const override {
    return particle_blocks(time)(0, flood_.particle_count());
  }
  [[nodiscard]] ParticleBlocks<ParticleReading> particle_blocks(double time) const override {
    return local_->particles ? local_->particles->read(local_->clock(), time) : no_particles<ParticleReading>;
  }
  [[nodiscard]] std::vector<GaugeReading> gauges(double time) const override {
    return local_->probes.gauges(overshoot_at(time));
  }
  [[nodiscard]] std::vector<double> line_discharges(double time) const override;
  [[nodiscard]] std::vector<StructureReading> structures(double time) const override;
  [[nodiscard]] std::vector<Flow> boundary_discharges() const override {
    return local_->clock().last_step > 0 ? local_->boundaries.totals.discharges(flood_.grid.cell_size)
                                         : std::vector<Flow>();
  }
  [[nodiscard]] Budget budget(double time) const override;
  [[nodiscard]] std::uint64_t state_hash() const override { return local_->hash(); }
  [[nodiscard]] std::uint64_t input_hash() const override { return local_->fields.input_hash; }

  [[nodiscard]] std::vector<std::string> saved_fields() const override { return local_->fields.registry.saved_names(); }
  [[nodiscard]] Values save_field(const std::string& name) const override { return local_->fields.registry.save(name); }
  void load_field(const std::string& name, const Values& values) override {
    local_->fields.registry.load(local_->subdomain, name, values);
  }
  [[nodiscard]] RestartRecord restart_record() const override {
    RestartRecord record = record_without_particles();
    record.particles = save_particles()(0, flood_.particle_count());
    return record;
  }
  [[nodiscard]] RestartRecord record_without_particles() const override { return local_->restart_record(); }
  [[nodiscard]] ParticleBlocks<double> save_particles() const override {
    return local_->particles ? local_->particles->save() : no_particles<double>;
  }
  void load_particles(const ParticleBlocks<double>& saved) override {
    if (local_->particles) local_->particles->restore(saved);
  }
  void resume(const RestartRecord& record) override { local_->resume(record); }

 private:
  template <class Value>
  static std::vector<Value> no_particles(Index /*first*/, Index /*count*/) {
    return {};
  }
  [[nodiscard]] double overshoot_at(double at) const {
    return at >= time() ? 0 : (time() - at) / local_->clock().last_step;
  }
  [[nodiscard]] Horizon end_of_run() const {
    return {flood_.time.end.value_or(never), flood_.time.steps.value_or(Horizon{}.steps)};
  }
  /// If they stay as long as the last.
  [[nodiscard]] double steps_until(Horizon horizon) const {
    const double step = local_->clock().last_step;
    return step == 0 ? 1 : std::min((horizon.time - time()) / step, static_cast<double>(horizon.steps - steps()));
  }

  [[nodiscard]] std::vector<StructureReading> across_lines(double time) const;
  /// In local/round.cpp.
  bool take_round(Levels<Real>& levels, Horizon horizon, bool wishes_to_stop);
  [[nodiscard]] WorkMap work_map(Occasion occasion) const;
  [[nodiscard]] std::unique_ptr<SubdomainSolver<Real>> make_local(const Decomposition& decomposition) const;
  void balance_initial_state();

  const Case& flood_;
  CaseData data_;
  SideChannel channel_;
  World world_ = channel_.ranks();
  Timers& timers_;
  Timer& balance_timer_ = timers_["freshet::solver::balance"];
  Timer& compute_timer_ = timers_["freshet::solver::compute"];
  const Tally& waiting_ = timers_[halo_wait_label].tally;  // for other ranks
  Balancer balancer_{flood_, world_};
  std::unique_ptr<SubdomainSolver<Real>> local_;
  double initial_volume_ = 0;
  bool ranks_wish_to_plan_ = false;
  std::optional<Decomposition> planned_;
  Effort effort_;
};

}  // namespace freshet::detail
