// The part of a stage that needs no neighbours: source terms, friction, maxima and the next step's wave speed.
#pragma once

#include "freshet/numerics/time_step.hpp"
#include "transport/advection.hpp"

namespace freshet::detail {

/// Applies friction, stores the cells, and returns their fastest wave. All of it needs 1 / h, so it is one loop.
template <Resistance resistance, class Real>
KOKKOS_INLINE_FUNCTION Real slow_and_store(const Stage<Real>& stage, CellBatch<Real>& cells, PerLane<Real>& per_depth) {
  const Real* drag = cells.values_of(stage.drag);
  const Real dt = stage.step().dt;
  Real *h = &stage.to.h(cells.first), *hu = &stage.to.hu(cells.first), *hv = &stage.to.hv(cells.first);
  return cells.batch.template max<Real>([&](int n) FRESHET_INLINE {
    const InverseDepth<Real> inverse = inverse_depth(cells.at(n).h);
    const Conserved<Real> cell = slowed(cells.at(n), kept_by_friction<resistance>(cells.at(n), inverse, drag[n] * dt));
    h[n] = cell.h;
    hu[n] = cell.hu;
    hv[n] = cell.hv;
    cells.set(n, cell);
    per_depth[n] = inverse.whole;
    return wave_speed(cell, inverse);
  });
}

template <class Real>
KOKKOS_INLINE_FUNCTION Real slow_and_store(Resistance resistance, const Stage<Real>& stage, CellBatch<Real>& cells,
                                           PerLane<Real>& per_depth) {
  switch (resistance) {
    case Resistance::manning: return slow_and_store<Resistance::manning>(stage, cells, per_depth);
    case Resistance::quadratic: return slow_and_store<Resistance::quadratic>(stage, cells, per_depth);
    case Resistance::none: break;
  }
  return slow_and_store<Resistance::none>(stage, cells, per_depth);
}

/// Stores the cells, and returns their fastest wave.
template <class Real>
KOKKOS_INLINE_FUNCTION Real complete_cells(const Stage<Real>& stage, CellBatch<Real>& cells) {
  PerLane<Real> per_depth;
  const Offset first = cells.first;
  stage.source_terms.apply(cells, stage.step());
  if (stage.tracers.count > 0 && stage.source_terms.any_is_on()) settle_tracers(stage, cells);
  const Real fastest = slow_and_store(stage.resistance, stage, cells, per_depth);
  if (stage.maxima.has_extras) {
    const auto cell = [&](int n) FRESHET_INLINE { return cells.at(n); };
    stage.maxima.record_extras(first, cells.batch, cell, stage.step().end_time, stage.step().dt);
  }
  if (stage.maxima.are_kept()) {
    const Real time = stage.step().end_time;
    cells.batch.each([&](int n) FRESHET_INLINE {
      stage.maxima.record(first + n, cells.at(n), {0, 0, per_depth[n]}, time);
    });
  }
  return fastest;
}

}  // namespace freshet::detail
