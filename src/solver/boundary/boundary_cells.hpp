// The kernel for the cells beside a wall or boundary. They are few, so it can afford branches that the step cannot.
#pragma once

#include "diagnostics/flow_totals.hpp"
#include "forcing.hpp"
#include "freshet/input/boundary_ground.hpp"
#include "freshet/numerics/flux_boundary.hpp"
#include "step/cell_faces.hpp"
#include "step/complete_cells.hpp"
#include "transport/tracer_stage.hpp"

namespace freshet::detail {

struct DeviceBoundaryCell {
  int j, i;
  bool is_on_stairs;
  Kokkos::Array<int, 4> faces;  ///< for each side: `beyond_is_cell`, `beyond_is_wall` or the number of a BoundaryFace
};

struct BoundaryFace {
  int boundary;
  Index cell;
  Fall fall;
  double still_depth;  ///< at time 0
  double current;      ///< outwards, at time 0
  double weight;       ///< of an inlet's face: its part in the discharge
};

template <class Scheme>
struct AdvanceBoundaryCells {
  using Real = typename Scheme::Real;
  static constexpr int teams_per_multiprocessor = 1;

  Stage<Real> stage;
  TracerStage<Real> tracers;
  View1D<const DeviceBoundaryCell> cells;
  View1D<const BoundaryFace> faces;
  View1D<const BoundarySetting> settings;
  View1D<FlowTotal> totals;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    if (!stage.is_running()) return;
    stage.report(team, team.max_over_items<Real>(tile, [&](int n) {
      const DeviceBoundaryCell place = cells(n);
      if (!stage.blocks.is_awake(place.j, place.i)) return Real(0);
      prefetch(smaller(n + 4, cells.extent_int(0) - 1));
      const FacesOfCell<Scheme> around(stage, place.j, place.i, stage.step());
      const CellFaces<Real> fluxes{flux<west>(place, around), flux<east>(place, around), flux<south>(place, around),
                                   flux<north>(place, around)};
      CellBatch<Real> cell(stage.layout, place.j, {place.i, 1});
      cell.set(0, stage.advanced(place.j, place.i, fluxes, stage.step()));
      const Real fastest = complete_cells(stage, cell);
      if (tracers.count > 0) advect(place, layers_entering(fluxes, stage.step().dt_over_dx));
      return fastest;
    }));
  }

  KOKKOS_FUNCTION void advect(const DeviceBoundaryCell& place, Around<Real> layers) const {
    const Offset k = stage.layout.at(place.j, place.i);
    for (int tracer = 0; tracer < tracers.count; ++tracer) {
      const auto beyond = [&](int side, Real in_neighbour) {
        const int face = place.faces[side];
        return face < 0 ? in_neighbour : tracers.in_boundary(faces(face).boundary, tracer, stage.clock(0));
      };
      const Around<Real> near = values_around(tracers.from.of(tracer) + k, stage.layout.pitch);
      tracers.to.of(tracer)[k] = tracers.advected(
          stage, tracer, place.j, place.i, layers,
          {beyond(west, near.west), beyond(east, near.east), beyond(south, near.south), beyond(north, near.north)});
    }
  }

  /// A boundary that runs north misses the cache in every row, and a CPU's prefetcher does not follow it.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int n) const {
    if constexpr (device_is_host) {
      const Offset k = stage.layout.at(cells(n).j, cells(n).i);
      const Offset above = k + stage.layout.pitch;
      for (const Real* value : {&stage.from.h(above), &stage.from.hu(above), &stage.from.hv(above), &stage.to.h(k),
                                &stage.to.hu(k), &stage.to.hv(k)})
        __builtin_prefetch(value);
      __builtin_prefetch(&stage.bed(above + stage.layout.pitch));
    }
  }

  template <Side side>
  [[nodiscard]] KOKKOS_FUNCTION FaceFlux<Real> flux(const DeviceBoundaryCell& place,
                                                    const FacesOfCell<Scheme>& around) const {
    const int face = place.faces[int{side}];
    if (face == beyond_is_cell) return around.template flux<side>();

    const auto water = [&](int n) { return around.template water_outwards<side>(n); };
    const auto bed = [&](int n) { return around.template bed_outwards<side>(n); };
    const Edge<Real> edge = around.template edge<side>();
    const BoundaryType type = face == beyond_is_wall ? BoundaryType::wall : settings(faces(face).boundary).type;
    FaceFlux<Real> result;
    if (type == BoundaryType::wall) {
      result = place.is_on_stairs ? flux_stair(edge.water, bed(-1) - bed(0)) : flux_wall(edge.water);
      result.momentum_left += Scheme::push_borne_by_wall(water, bed, edge);
    } else {
      result = flux_through(face, place, water(0), edge);
    }
    result.momentum_left += edge.push;
    if (Scheme::order == 1 && type == BoundaryType::discharge)
      result.momentum_left += push_at_inlet(water(-1), water(0), bed(0) - bed(-1));
    return side == east || side == north ? result : mirrored(result);
  }

  /// Outwards through a face of one of the case's boundaries, and into its total.
  [[nodiscard]] KOKKOS_FUNCTION FaceFlux<Real> flux_through(int face, const DeviceBoundaryCell& place, Water<Real> cell,
                                                            Edge<Real> edge) const {
    FaceFlux<Real> result = prescribed(faces(face), place, edge);
    if (result.mass > 0) result = with_outflow_limited(result, cell, cell, stage.step().grid_speed);
    const double layer = -static_cast<double>(result.mass) * stage.step().dt_over_dx;
    totals(face).record(layer);
    return result;
  }

  [[nodiscard]] KOKKOS_FUNCTION FaceFlux<Real> prescribed(const BoundaryFace& face, const DeviceBoundaryCell& place,
                                                          Edge<Real> edge) const {
    const BoundarySetting setting = settings(face.boundary);
    const Water<Real> inside = edge.water;
    const auto value = static_cast<Real>(setting.value);
    const Real bed = stage.bed(face.cell);
    const Real drag = *stage.drag.from(place.j, place.i);
    const auto fall = static_cast<Real>(face.fall.outwards);
    switch (setting.type) {
      case BoundaryType::open:
        // On level ground without friction any current is uniform flow, so the one that is there at first goes on.
        if (drag == 0 && fall == 0 && face.current > 0)
          return flux_open(inside, inside.h * static_cast<Real>(face.current));
        return flux_open(inside,
                         least_outflow(inside, stage.resistance, drag, fall, static_cast<Real>(face.fall.along)));
      case BoundaryType::transmissive: return flux_of(inside);
      case BoundaryType::critical: return flux_critical(inside);
      case BoundaryType::normal:
        return flux_outflow(inside, uniform_discharge(stage.resistance, inside.h, drag, value > 0 ? value : fall));
      case BoundaryType::depth: return flux_depth(inside, value);
      case BoundaryType::level: return flux_depth(inside, (value - bed) - edge.bed_rise);
      case BoundaryType::wave:
        return flux_wave(inside, (value - bed) - edge.bed_rise,
                         larger(static_cast<Real>(face.still_depth) - edge.bed_rise, Real(0)));
      case BoundaryType::discharge:
        return flux_inflow(inside, static_cast<Real>(setting.value * face.weight),
                           static_cast<Real>(setting.jet_depth));
      case BoundaryType::wall:
      case BoundaryType::periodic: break;
    }
    return flux_wall(inside);
  }
};

}  // namespace freshet::detail
