// The stress of the wind on the water's surface.
#pragma once

#include "cell_batch.hpp"

namespace freshet::detail {

/// The unit discharges that one step adds to all but sheltered water.
template <class Real>
struct WindPush {
  Real along_x, along_y, sheltered;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Conserved<Real> added_to(Conserved<Real> cell, Real h) const {
    return {cell.h, cell.hu + (h > sheltered ? along_x : 0), cell.hv + (h > sheltered ? along_y : 0)};
  }
};

template <class Real>
struct WindStress {
  static Cost cost(const Case& flood) { return {0, flood.wind ? 2.0 : 0}; }

  bool is_on = false;
  Curve east, north;
  double drag = 0;
  Real min_depth = 0;
  View1D<Real> impulse;  ///< along x and y, in this step

  void declare(const Case& flood, FieldRegistry& fields) {
    fields.add<Real>({.name = "wind_impulse", .role = Role::input, .views = {&impulse}, .size = 2});
    if (!flood.wind) return;
    is_on = true;
    drag = flood.wind->drag;
    min_depth = static_cast<Real>(flood.wind->min_depth);
    fields.add_series(east, flood.wind->velocity[0]);
    fields.add_series(north, flood.wind->velocity[1]);
  }

  KOKKOS_FUNCTION void begin_step(double from, double to) const {
    constexpr double air_over_water = 1.225 / 1000;  // their densities
    const double u = east.mean_over(from, to);
    const double v = north.mean_over(from, to);
    const double pull = air_over_water * drag * sqrt(fma(u, u, v * v)) * (to - from);
    impulse(0) = static_cast<Real>(pull * u);
    impulse(1) = static_cast<Real>(pull * v);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION WindPush<Real> push_of_wind() const {
    return {impulse(0), impulse(1), min_depth};
  }

  KOKKOS_INLINE_FUNCTION void apply(CellBatch<Real>& cells, StepSize<Real> /*step*/) const {
    const WindPush<Real> push = push_of_wind();
    cells.set_each([&](int n) FRESHET_INLINE { return push.added_to(cells.at(n), cells.at(n).h); });
  }
};

}  // namespace freshet::detail
