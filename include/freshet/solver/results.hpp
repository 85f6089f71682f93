// What can be read from a simulation, without changing it.
#pragma once

#include "freshet/input/case.hpp"
#include "freshet/runtime/world.hpp"
#include "freshet/solver/readings.hpp"

namespace freshet {

/// The readings are collective. Their `time` may lie anywhere in the last step, so output never has to cut one short.
class Results {
 public:
  virtual ~Results() = default;

  [[nodiscard]] virtual double time() const = 0;
  [[nodiscard]] virtual Index steps() const = 0;
  /// This rank's cells.
  [[nodiscard]] virtual Box box() const = 0;
  [[nodiscard]] virtual Index active_cells() const = 0;

  /// `spare` lends its memory, which is quicker to fill again than to get anew.
  [[nodiscard]] virtual Values field(Quantity quantity, double time, Values spare = {}) const = 0;
  /// The same for a tracer, by its place in the case's list. 0 where it is dry.
  [[nodiscard]] virtual Values concentration(int tracer, double time, Values spare = {}) const = 0;
  [[nodiscard]] virtual std::vector<TracerReading> tracers(double time) const = 0;
  /// All of them, in the order of the case.
  [[nodiscard]] virtual std::vector<ParticleReading> particles(double time) const = 0;
  [[nodiscard]] virtual ParticleBlocks<ParticleReading> particle_blocks(double time) const = 0;
  [[nodiscard]] virtual std::vector<GaugeReading> gauges(double time) const = 0;
  /// In m3/s.
  [[nodiscard]] virtual std::vector<double> line_discharges(double time) const = 0;
  /// Those of culverts and pumps are of the last step.
  [[nodiscard]] virtual std::vector<StructureReading> structures(double time) const = 0;
  /// In m3/s, during the last step. Empty until one has been taken.
  [[nodiscard]] virtual std::vector<Flow> boundary_discharges() const = 0;
  [[nodiscard]] virtual Budget budget(double time) const = 0;
  [[nodiscard]] virtual std::uint64_t state_hash() const = 0;
};

}  // namespace freshet
