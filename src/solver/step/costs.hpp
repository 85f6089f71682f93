// The bytes and flops that the step's parts declare, for each cell and step. docs/tuning.md has the rules.
#pragma once

#include "diagnostics/maxima.hpp"
#include "freshet/input/case.hpp"
#include "freshet/runtime/timers.hpp"
#include "sources/source_terms.hpp"

namespace freshet::detail {

struct Costs {
  explicit Costs(const Case& flood) : bytes_per_value(flood.scheme.bytes_per_value()), order(flood.scheme.order) {
    const auto array_if_varying = [&](const FieldSource& source) {
      return arrays(source.uniform_value() == nullptr ? 1 : 0);
    };
    // tests/benchmarks/count_costs.py checks the totals.
    switch (flood.scheme.flux) {
      case Flux::hllc:
        std::tie(face.flops, gentle_face.flops) = order == 1 ? std::pair(60, 46) : std::pair(97, 80);
        break;
      case Flux::roe:
        std::tie(face.flops, gentle_face.flops) = order == 1 ? std::pair(146, 132) : std::pair(151, 134);
        break;
    }
    if (!flood.rain.is_uniform()) update = update + arrays(1);

    if (order == 2) std::tie(profiles.flops, gentle_profiles.flops) = std::pair(184, 145);

    sources = inverse_depth + Cost{0, 2} + SourceTerms<double>::cost(flood);
    if (flood.friction) sources = sources + Cost{0, 13} + array_if_varying(flood.friction->coefficient);
    for_each_parameter(
        flood, [&](const FieldSource& field, Range /*allowed*/) { sources = sources + array_if_varying(field); });
    if (flood.output.needs_maxima()) sources = sources + arrays(6) + Cost{0, 5};
    if (flood.writes(variable_for(Quantity::step_limit))) sources = sources + arrays(2) + inverse_depth + wave_speed;
    sources = sources + Maxima<double>::cost_of_extras(flood);

    const auto tracers = static_cast<double>(flood.tracers.size());
    advection = (arrays(2) + Cost{0, order == 1 ? 35.0 : 190.0}) * tracers;
    if (flood.infiltration) sources = sources + Cost{2 * sizeof(double), 3} * tracers;
    diffusion = arrays(1) + (arrays(2) + Cost{0, 30}) * tracers;
  }

  /// Reading or writing that many arrays.
  [[nodiscard]] Cost arrays(int count) const { return {static_cast<double>(count * bytes_per_value), 0}; }
  /// A fused pass, without its faces.
  [[nodiscard]] Cost one_pass() const { return arrays(7) + update + advection + sources + wave_speed; }

  /// A face, with the water that it reads.
  [[nodiscard]] Cost lone_face() const { return face + profiles * 2 + water * (order == 1 ? 2 : 8); }
  /// A cell's four faces, likewise.
  [[nodiscard]] Cost own_faces() const { return face * 4 + profiles * 5 + water * (order == 1 ? 5 : 13); }
  /// A cell's share, if nothing is worked out twice.
  [[nodiscard]] Cost shared_faces(bool is_gentle) const {
    return water + (is_gentle ? gentle_profiles + gentle_face * 2 : profiles + face * 2);
  }

  int bytes_per_value;
  int order;
  Cost water{0, 5};  ///< velocities and celerity
  Cost face, gentle_face;
  Cost profiles, gentle_profiles;  ///< slopes and the half step
  Cost update{0, 21};
  Cost inverse_depth{0, 29};
  Cost sources;  ///< all of `complete_cells` but the wave speed
  Cost wave_speed{0, 6};
  Cost advection, diffusion;  ///< of all the tracers
};

}  // namespace freshet::detail
