// The simulation in one precision: it advances the rank's share, and swaps it for another when the grid is cut anew.
#pragma once

#include "balancer.hpp"
#include "freshet/solver/simulation.hpp"
#include "share.hpp"

namespace freshet::detail {

template <class Real>
class Solver final : public Simulation {
 public:
  Solver(const Case& flood, const Subdomain& subdomain, Timers& timers);

  bool advance(Horizon horizon, bool wishes_to_stop) override;
  bool plan_new_cut(Occasion occasion) override;
  void move_to_new_cut() override;
  void retune(const Tuning& tuning) override;

  [[nodiscard]] double time() const override { return share_->clock().time; }
  [[nodiscard]] Index steps() const override { return share_->clock().steps; }
  [[nodiscard]] bool is_done() const override;
  [[nodiscard]] Box box() const override { return share_->subdomain.box; }
  [[nodiscard]] Index active_cells() const override { return share_->fields.active_cells; }
  [[nodiscard]] Execution execution() const override { return share_->execution(); }
  [[nodiscard]] const Effort& effort() const override { return effort_; }
  [[nodiscard]] std::vector<std::string> warnings() const override { return share_->boundaries.warnings(); }

  [[nodiscard]] Values field(Quantity quantity, double time, Values spare) const override {
    return share_->survey.field(quantity, undone_at(time), std::move(spare));
  }
  [[nodiscard]] Values concentration(int tracer, double time, Values spare) const override {
    return share_->survey.concentration(tracer, undone_at(time), std::move(spare));
  }
  [[nodiscard]] std::vector<TracerReading> tracers(double time) const override;
  [[nodiscard]] std::vector<ParticleReading> particles(double time) const override {
    return share_->particles ? share_->particles->read(share_->clock(), time) : std::vector<ParticleReading>();
  }
  [[nodiscard]] std::vector<GaugeReading> gauges(double time) const override {
    return share_->probes.gauges(share_->fields, undone_at(time));
  }
  [[nodiscard]] std::vector<double> line_discharges(double time) const override {
    return share_->line_discharges(undone_at(time));
  }
  [[nodiscard]] Budget budget(double time) const override;
  [[nodiscard]] std::uint64_t state_hash() const override {
    return share_->survey.state_hash() + (share_->particles ? share_->particles->hash() : 0);
  }
  [[nodiscard]] std::uint64_t input_hash() const override { return share_->fields.input_hash; }

  [[nodiscard]] std::vector<std::string> saved_fields() const override { return share_->survey.saved_fields(); }
  [[nodiscard]] Values save_field(const std::string& name) const override { return share_->survey.save(name); }
  void load_field(const std::string& name, const Values& values) override { share_->survey.load(name, values); }
  [[nodiscard]] Ledger ledger() const override { return share_->ledger(); }
  void resume(const Ledger& ledger) override { share_->resume(ledger); }

 private:
  [[nodiscard]] double undone_at(double at) const {
    return at >= time() ? 0 : (time() - at) / share_->clock().last_step;
  }
  [[nodiscard]] Horizon end_of_run() const;
  /// At the present pace.
  [[nodiscard]] double steps_until(Horizon horizon) const;
  [[nodiscard]] int steps_to_queue(Horizon horizon) const;
  void require_sound_state() const;

  [[nodiscard]] WorkMap work_map(Occasion occasion) const;
  [[nodiscard]] std::unique_ptr<Share<Real>> make_share(const Decomposition& cut) const;
  void balance_initial_state();

  const Case& flood_;
  World world_;
  Timers& timers_;
  Timer& balance_timer_;
  Balancer balancer_;
  std::unique_ptr<Share<Real>> share_;
  double initial_volume_ = 0;
  bool ranks_wish_to_plan_ = false;
  std::optional<Decomposition> new_cut_;
  Effort effort_;
};

}  // namespace freshet::detail
