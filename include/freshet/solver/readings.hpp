// What a simulation tells the outside: plain values on the host.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "freshet/base/geometry.hpp"
#include "freshet/base/series.hpp"
#include "freshet/base/variables.hpp"
#include "freshet/runtime/knobs.hpp"

namespace freshet {

/// One for each cell of the rank's box, row by row from the south-west.
using Values = std::variant<std::vector<float>, std::vector<double>>;

struct GaugeReading {
  double depth = 0;
  double level = 0;
  double u = 0;
  double v = 0;
};

struct StructureReading {
  double discharge = 0;  ///< in m3/s, and negative if it runs the other way
  double level_from = 0, level_to = 0;
};

struct TracerReading {
  double amount = 0;  ///< concentration times m3, over the whole domain
  std::vector<double> at_gauges;
  double inflow = 0, outflow = 0, infiltration = 0;  ///< amounts since the start; the first includes the rain's
};

enum class ParticleState { waiting, adrift, aground, gone };

struct ParticleReading {
  Point at;
  ParticleState state = ParticleState::waiting;
};

/// Collective. What is known of `count` particles from number `first` on, so that no rank need hold them all.
template <class Value>
using ParticleBlocks = std::function<std::vector<Value>(Index first, Index count)>;

inline Index particles_in_block(Index particles) { return even_part<Index>(particles, 1 << 16); }

/// visit(first, count), in order.
void for_each_particle_block(Index particles, const auto& visit) {
  const Index size = particles_in_block(particles);
  for (Index first = 0; first < particles; first += size) visit(first, std::min(size, particles - first));
}

struct Flow {
  double in = 0;
  double out = 0;
};

/// Volumes in m3. All but `present` have built up since time 0.
struct Budget {
  double initial = 0;
  double present = 0;
  double rain = 0;
  double infiltration = 0;
  Flow total;
  std::vector<Flow> flows;  ///< of each boundary, then of each source

  [[nodiscard]] double supplied() const { return initial + rain + total.in; }
  [[nodiscard]] double error() const { return present - (supplied() - total.out - infiltration); }
};

/// What a checkpoint holds besides fields. It is the same on every rank, and for any number of them.
struct RestartRecord {
  static constexpr Index values_per_particle = 3;

  double time = 0;
  Index steps = 0;
  double fastest_wave = 0;
  double rain_since = 0;   ///< when the present rain began
  double rain_before = 0;  ///< the volume that had fallen by then
  std::vector<std::int64_t> flows;
  std::vector<double> particles;       ///< for each: x and y in cells from the origin, and 1 if it is gone or else 0
  std::vector<double> tracer_units{};  ///< of their `flows`; a forecast with stronger inflows changes them
};

/// How far to advance: until either has been reached.
struct Horizon {
  double time = never;
  Index steps = std::numeric_limits<Index>::max();
};

/// What the steps since the start or the restart have cost.
struct Effort {
  Index computed_cells = 0;       ///< on this rank, summed over the steps
  Index computed_by_busiest = 0;  ///< likewise, on whichever rank had the most in each step
  int moves = 0;                  ///< to a new decomposition
  std::string failed_move;        ///< why the grid is no longer being rebalanced, if so
};

/// How the run is executed, with every default filled in.
struct Execution {
  Variant variant = Variant::march;
  RankGrid rank_grid;
  HaloRoute halo = HaloRoute::direct;
  std::vector<KernelKnobs> kernels;
};

// Release 0.1's names.
using Ledger = RestartRecord;

}  // namespace freshet
