// One flood, advancing in time. It prints nothing, and reads only the `CaseData` that it is handed.
#pragma once

#include <memory>

#include "freshet/grid/case_data.hpp"
#include "freshet/grid/decomposition.hpp"
#include "freshet/runtime/memory.hpp"
#include "freshet/runtime/timers.hpp"
#include "freshet/solver/results.hpp"

namespace freshet {

/// Every method that is not a plain getter is collective, and throws the same SharedError on every rank.
class Stepping {
 public:
  virtual ~Stepping() = default;

  /// Takes a few steps, each as long as is stable, but none after the first that reaches the horizon or the case's end.
  /// With local steps it takes one round, which may pass a count of steps, but ends no later than the horizon's time.
  /// Returns whether any rank wished to stop. It is defined in src/solver/step/time_loop.cpp.
  virtual bool advance(Horizon horizon = {}, bool wishes_to_stop = false) = 0;
  /// Whether `time.end` or `time.steps` has been reached.
  [[nodiscard]] virtual bool is_done() const = 0;

  /// In the loop, a new decomposition must save more time than the move takes. Most calls there return at once.
  enum class Occasion { before_loop, in_loop };
  /// Returns whether it found a better one.
  virtual bool plan_rebalance(Occasion occasion) = 0;
  /// Reads the case's fields again, and changes `box`. Until the next step, readings are of the present time only.
  virtual void rebalance() = 0;
  /// Changes the variant and the knobs.
  virtual void retune(const Tuning& tuning) = 0;

  [[nodiscard]] virtual Execution execution() const = 0;
  [[nodiscard]] virtual const Effort& effort() const = 0;
  /// About the case, from what only its fields show.
  [[nodiscard]] virtual std::vector<std::string> warnings() const = 0;
};

/// A checkpoint is these fields and the record. Load the fields first. All is collective.
class Restarting {
 public:
  virtual ~Restarting() = default;

  /// Of the values in the case's fields.
  [[nodiscard]] virtual std::uint64_t input_hash() const = 0;
  [[nodiscard]] virtual std::vector<std::string> saved_fields() const = 0;
  [[nodiscard]] virtual Values save_field(const std::string& name) const = 0;
  virtual void load_field(const std::string& name, const Values& values) = 0;
  [[nodiscard]] virtual RestartRecord restart_record() const = 0;
  /// The same in parts. `resume` leaves the particles alone if the record has none.
  [[nodiscard]] virtual RestartRecord record_without_particles() const = 0;
  [[nodiscard]] virtual ParticleBlocks<double> save_particles() const = 0;
  virtual void load_particles(const ParticleBlocks<double>& saved) = 0;
  virtual void resume(const RestartRecord& record) = 0;
};

class Simulation : public Stepping, public Results, public Restarting {
 public:
  /// Checks the case, and reads its fields. The case and the timers must outlive the simulation.
  static std::unique_ptr<Simulation> create(const Case& flood, const World& world, Timers& timers) {
    return create_from(data_of(flood), flood, world, timers);
  }
  static std::unique_ptr<Simulation> create_from(CaseData data, const Case& flood, const World& world, Timers& timers);
  /// Not collective. How the grid would be decomposed. Throws InputError if the case or the ranks will not do.
  static Decomposition plan(const Case& flood, int ranks);
  /// What a rank that holds `box` allocates.
  static MemoryNeed memory_needed(const Case& flood, const Box& box);
  static double bytes_needed(const Case& flood, const Box& box) { return memory_needed(flood, box).total(); }
  /// Collective. The `input_hash` that a simulation of the case would have.
  static std::uint64_t input_hash_of(const Case& flood, const CaseData& data, const World& world);
  /// Throws unless every rank has that much memory for the case.
  static void require_room(const Case& flood, const World& world, MemoryNeed need);

  // Release 0.1's names.
  bool plan_new_cut(Occasion occasion) { return plan_rebalance(occasion); }
  void move_to_new_cut() { rebalance(); }
  [[nodiscard]] RestartRecord ledger() const { return restart_record(); }
};

}  // namespace freshet
