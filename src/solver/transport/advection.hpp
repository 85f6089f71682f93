// Tracers ride on the step's own fluxes, inside its kernels.
#pragma once

#include "freshet/numerics/mixture.hpp"
#include "freshet/numerics/tracer_profile.hpp"
#include "step/stage.hpp"

namespace freshet::detail {

/// What a step's fluxes amount to, as layers of water over the cell.
template <class Real>
struct Crossings {
  Around<Real> layers;  ///< what leaves is negative
  Around<Real> spares;
};

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Crossings<Real> crossings_of(SolvedFaces<Real> f, Real dt_over_dx) {
  return {
      {dt_over_dx * f.west.mass, -dt_over_dx * f.east.mass, dt_over_dx * f.south.mass, -dt_over_dx * f.north.mass},
      {dt_over_dx * f.west.spare, dt_over_dx * f.east.spare, dt_over_dx * f.south.spare, dt_over_dx * f.north.spare}};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Around<Real> values_around(const Real* cell, Offset pitch) {
  return {cell[-1], cell[1], cell[-pitch], cell[pitch]};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void pour(Mixture<Real>& mixture, Around<Real> layers, Around<Real> concentrations) {
  mixture.add(layers.west, concentrations.west);
  mixture.add(layers.east, concentrations.east);
  mixture.add(layers.south, concentrations.south);
  mixture.add(layers.north, concentrations.north);
}

/// Of one tracer. Make it outside a SIMD loop.
template <class Real, int order>
class Advection {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Advection(const Stage<Real>& stage, int tracer)
      : stage_(stage),
        from_(stage.tracers.from.of(tracer)),
        in_rain_(static_cast<Real>(stage.tracers.traits(tracer).in_rain)),
        step_(stage.step()) {}

  /// The new concentration of a cell that is now `depth` deep, given what the water that enters it carries.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real in_cell(int j, int i, Crossings<Real> crossings, Around<Real> carried,
                                                         Real depth) const {
    const Offset k = stage_.layout.at(j, i);
    const Around<Real> layers = crossings.layers;
    const Real none = 0;
    const Real gone = (smaller(layers.west, none) + smaller(layers.east, none)) +
                      (smaller(layers.south, none) + smaller(layers.north, none));
    Mixture<Real> mixture(stage_.from.h(k) + gone, from_[k]);
    pour(mixture, layers, carried);
    mixture.add(*stage_.rain.from(j, i) * step_.dt, in_rain_);
    if constexpr (order == 2) sharpen(mixture, k, crossings);
    return mixture.concentration_in(depth);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void sharpen(Mixture<Real>& mixture, Offset k, Crossings<Real> crossings) const {
    const TracerProfile<Real> own = profile(k);
    const auto through = [&](Real layer, Real spare, Offset to_neighbour, bool is_x, Real inwards) FRESHET_INLINE {
      const TracerProfile<Real> other = profile(k + to_neighbour);
      const bool enters = layer > 0;
      const Real slope = is_x ? (enters ? other.along_x : own.along_x) : (enters ? other.along_y : own.along_y);
      const Real room = enters ? other.room : own.room;
      mixture.shift(carried_beyond_centre(layer, spare, inwards * slope, enters ? other.drift : own.drift, room),
                    enters ? other.centre : own.centre, room);
    };
    through(crossings.layers.west, crossings.spares.west, -1, true, 1);
    through(crossings.layers.east, crossings.spares.east, 1, true, -1);
    through(crossings.layers.south, crossings.spares.south, -stage_.layout.pitch, false, 1);
    through(crossings.layers.north, crossings.spares.north, stage_.layout.pitch, false, -1);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TracerProfile<Real> profile(Offset k) const {
    const Offset pitch = stage_.layout.pitch;
    const auto change = [&](Offset to)
                            FRESHET_INLINE { return wetness(stage_.from.h(k + to)) * (from_[k + to] - from_[k]); };
    return tracer_profile<Real>(from_[k], {change(-1), change(1), change(-pitch), change(pitch)},
                                water_of(stage_.from.at(k)), step_.dt_over_dx);
  }

  const Stage<Real>& stage_;
  const Real* from_;
  Real in_rain_;
  StepSize<Real> step_;
};

/// For cells that have had their fluxes and no more. Like the water, it keeps what the boundary kernel has left.
template <int order, class Real, class CrossingsOf>
KOKKOS_FORCEINLINE_FUNCTION void advect_tracers(const Stage<Real>& stage, const CellBatch<Real>& cells,
                                                const CrossingsOf& crossings_of_cell) {
  const Offset pitch = stage.layout.pitch;
  for (int tracer = 0; tracer < stage.tracers.count; ++tracer) {
    const Advection<Real, order> advection(stage, tracer);
    const Real* from = stage.tracers.from.of(tracer) + cells.first;
    Real* to = stage.tracers.to.of(tracer) + cells.first;
    PerLane<Real> kept;
    stage.outer_cells.for_each(cells.j, cells.batch, [&](int n) FRESHET_INLINE { kept[n] = to[n]; });
    cells.batch.each([&](int n) FRESHET_INLINE {
      to[n] = advection.in_cell(cells.j, cells.batch.first + n, crossings_of_cell(n), values_around(from + n, pitch),
                                cells.at(n).h);
    });
    stage.outer_cells.for_each(cells.j, cells.batch, [&](int n) FRESHET_INLINE { to[n] = kept[n]; });
  }
}

/// After the source terms: books what the soil has taken with the water, and clears the cells that are left dry.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void settle_tracers(const Stage<Real>& stage, const CellBatch<Real>& cells) {
  const SoilInfiltration<Real>& soil = stage.source_terms;
  for (int tracer = 0; tracer < stage.tracers.count; ++tracer) {
    Real* to = stage.tracers.to.of(tracer) + cells.first;
    if (soil.is_on) {
      const double *water = &soil.infiltrated(cells.first), *water_before = &soil.infiltrated_before(cells.first);
      const double* before = stage.tracers.soaked_before.of(tracer) + cells.first;
      double* now = stage.tracers.soaked.of(tracer) + cells.first;
      cells.batch.each([&](int n)
                           FRESHET_INLINE { now[n] = fma(water[n] - water_before[n], double{to[n]}, before[n]); });
    }
    // A choice would become a masked store, which is very slow on some CPUs. Adding 0 turns -0 into 0.
    cells.batch.each([&](int n) FRESHET_INLINE { to[n] = fma(to[n], cells.at(n).h > 0 ? Real(1) : Real(0), Real(0)); });
  }
}

}  // namespace freshet::detail
