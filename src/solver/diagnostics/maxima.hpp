// What each cell remembers of the whole run. The step's own pass keeps it up to date.
#pragma once

#include "freshet/numerics/time_step.hpp"
#include "state/field_registry.hpp"

namespace freshet::detail {

template <class Real>
struct Maxima {
  View1D<Real> depth, speed_squared, arrival;
  View1D<Real> wave;  ///< for `step_limit` alone
  Real arrival_depth = 0;

  static constexpr Real not_reached = std::numeric_limits<Real>::max();

  void declare(const Case& flood, FieldRegistry& fields) {
    if (flood.writes(variable_for(Quantity::step_limit))) fields.add<Real>({"max_wave_speed", Role::history, {&wave}});
    if (!flood.output.needs_maxima()) return;
    arrival_depth = static_cast<Real>(flood.output.arrival_depth);
    fields.add<Real>({"max_depth", Role::history, {&depth}});
    fields.add<Real>({"max_speed_squared", Role::history, {&speed_squared}});
    fields.add<Real>({"arrival_time", Role::history, {&arrival}, not_reached});
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool are_kept() const { return depth.data() != nullptr; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool keep_waves() const { return wave.data() != nullptr; }

  KOKKOS_FORCEINLINE_FUNCTION void record_wave(Offset k, Conserved<Real> cell) const {
    wave(k) = larger(wave_speed(cell), wave(k));
  }

  KOKKOS_FORCEINLINE_FUNCTION void record(Offset k, Conserved<Real> cell, InverseDepth<Real> inverse, Real time) const {
    depth(k) = larger(cell.h, depth(k));
    speed_squared(k) = larger(flow_speed_squared(cell, inverse), speed_squared(k));
    arrival(k) = smaller(cell.h > arrival_depth ? time : Real{not_reached}, arrival(k));
  }
};

}  // namespace freshet::detail
