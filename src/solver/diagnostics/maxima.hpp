// What each cell remembers of the whole run. The step's own pass keeps it up to date.
#pragma once

#include "freshet/numerics/time_step.hpp"
#include "freshet/runtime/team.hpp"
#include "freshet/runtime/timers.hpp"
#include "state/field_registry.hpp"

namespace freshet::detail {

template <class Real>
struct Maxima {
  View1D<Real> depth, speed_squared, arrival;
  // Each of these only if its map is asked for.
  View1D<Real> wave, hazard_squared, peak_time;
  View1D<double> duration;  ///< Single precision would lose the steps.
  bool has_extras = false;
  Real arrival_depth = 0;

  static constexpr Real not_reached = std::numeric_limits<Real>::max();

  static Cost cost_of_extras(const Case& flood) {
    const double value = flood.scheme.bytes_per_value();
    const auto of = [&](Quantity quantity, Cost cost) { return flood.writes(variable_for(quantity)) ? cost : Cost{}; };
    return of(Quantity::max_hazard, {2 * value, 3}) + of(Quantity::peak_time, {2 * value, 0}) +
           of(Quantity::duration, {2 * sizeof(double), 1});
  }

  void declare(const Case& flood, FieldRegistry& fields) {
    const auto add_extra = [&]<class Value>(Quantity quantity, const char* name, View1D<Value>& view) {
      if (!flood.writes(variable_for(quantity))) return;
      fields.add<Value>({name, Role::history, {&view}});
      has_extras = true;
    };
    add_extra(Quantity::step_limit, "max_wave_speed", wave);
    add_extra(Quantity::max_hazard, "max_hazard_squared", hazard_squared);
    add_extra(Quantity::peak_time, "peak_time", peak_time);
    add_extra(Quantity::duration, "duration", duration);
    arrival_depth = static_cast<Real>(flood.output.arrival_depth);
    if (!flood.output.needs_maxima()) return;
    fields.add<Real>({"max_depth", Role::history, {&depth}});
    fields.add<Real>({"max_speed_squared", Role::history, {&speed_squared}});
    fields.add<Real>({"arrival_time", Role::history, {&arrival}, not_reached});
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool are_kept() const { return depth.data() != nullptr; }

  /// For the cells from k on, after a step of `dt`, and before `record`.
  template <class CellAt>
  KOKKOS_FORCEINLINE_FUNCTION void record_extras(Offset k, Batch batch, const CellAt& cell, Real time, Real dt) const {
    const auto raise = [&](const View1D<Real>& most, const auto& value) FRESHET_INLINE {
      if (most.data() != nullptr)
        batch.each([&](int n) FRESHET_INLINE { most(k + n) = larger(value(n), most(k + n)); });
    };
    raise(wave, [&](int n) FRESHET_INLINE { return wave_speed(cell(n)); });
    raise(hazard_squared, [&](int n) FRESHET_INLINE { return fma(cell(n).hu, cell(n).hu, cell(n).hv * cell(n).hv); });
    raise(peak_time, [&](int n) FRESHET_INLINE { return cell(n).h > depth(k + n) ? time : Real(0); });
    if (duration.data() != nullptr)
      batch.each([&](int n) FRESHET_INLINE { duration(k + n) += cell(n).h > arrival_depth ? dt : Real(0); });
  }

  /// Everything, for a cell that has changed in no time.
  KOKKOS_FUNCTION void record_change(Offset k, Conserved<Real> cell, InverseDepth<Real> inverse, Real time) const {
    const auto only = [&](int /*n*/) FRESHET_INLINE { return cell; };
    if (has_extras) record_extras(k, {0, 1}, only, time, 0);
    if (are_kept()) record(k, cell, inverse, time);
  }

  KOKKOS_FORCEINLINE_FUNCTION void record(Offset k, Conserved<Real> cell, InverseDepth<Real> inverse, Real time) const {
    depth(k) = larger(cell.h, depth(k));
    speed_squared(k) = larger(flow_speed_squared(cell, inverse), speed_squared(k));
    arrival(k) = smaller(cell.h > arrival_depth ? time : Real{not_reached}, arrival(k));
  }
};

}  // namespace freshet::detail
