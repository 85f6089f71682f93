// The bytes and flops that the step's parts declare, for each cell and stage. docs/tuning.md has the rules.
#pragma once

#include "freshet/input/case.hpp"
#include "freshet/runtime/timers.hpp"

namespace freshet::detail {

struct Costs {
  explicit Costs(const Case& flood);

  /// Reading or writing that many arrays.
  [[nodiscard]] Cost arrays(int count) const { return {static_cast<double>(count * bytes_per_value), 0}; }
  /// A fused pass, without its faces.
  [[nodiscard]] Cost one_pass() const { return arrays(7) + update + sources + wave_speed; }

  /// A face, with the water that it reads.
  [[nodiscard]] Cost lone_face() const { return face + water * (2 * order); }
  /// A cell's four faces, likewise.
  [[nodiscard]] Cost own_faces() const { return face * 4 + water * (1 + 4 * order); }

  int bytes_per_value;
  int order;
  Cost water{0, 5};  ///< velocities and celerity
  Cost face, gentle_face;
  Cost update{0, 21};
  Cost inverse_depth{0, 29};
  Cost sources;  ///< all of `Finisher` but the wave speed
  Cost wave_speed{0, 6};
  Cost advection, diffusion;  ///< of all the tracers
};

}  // namespace freshet::detail
