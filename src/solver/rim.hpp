// The kernel for the cells on the rim of the domain. They are few, so it can afford the branches that the step cannot.
#pragma once

#include "accounts.hpp"
#include "finish.hpp"
#include "forcing.hpp"
#include "freshet/input/rim_ground.hpp"
#include "freshet/numerics/flux_boundary.hpp"
#include "tracer_stage.hpp"

namespace freshet::detail {

struct RimEntry {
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
struct StepRim {
  using Real = typename Scheme::Real;
  static constexpr int teams_per_multiprocessor = 1;

  Stage<Real> stage;
  TracerStage<Real> tracers;
  Array<const RimEntry> rim;
  Array<const BoundaryFace> faces;
  Array<const BoundarySetting> settings;
  Array<Account> accounts;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    if (!stage.is_running()) return;
    stage.report(team, team.max_over_items<Real>(tile, [&](int n) {
      const RimEntry entry = rim(n);
      if (!stage.blocks.is_awake(entry.j, entry.i)) return Real(0);
      prefetch(smaller(n + 4, rim.extent_int(0) - 1));
      const CellFaces<Real> fluxes{flux<west>(entry), flux<east>(entry), flux<south>(entry), flux<north>(entry)};
      Finisher<Real> cell(stage, entry.j, {entry.i, 1});
      cell.set(0, stage.advanced(entry.j, entry.i, fluxes, stage.pace()));
      const Real fastest = cell.finish(true);
      if (tracers.count > 0) advect(entry, layers_entering(fluxes, stage.pace().dt_over_dx));
      return fastest;
    }));
  }

  KOKKOS_FUNCTION void advect(const RimEntry& entry, Around<Real> layers) const {
    const Offset k = stage.layout.at(entry.j, entry.i);
    for (int tracer = 0; tracer < tracers.count; ++tracer) {
      const auto beyond = [&](int side, Real in_neighbour) {
        const int face = entry.faces[side];
        return face < 0 ? in_neighbour : tracers.in_boundary(faces(face).boundary, tracer, stage.clock(0));
      };
      const Around<Real> near = values_around(tracers.from.of(tracer) + k, stage.layout.pitch);
      tracers.to.of(tracer)[k] = tracers.advected(
          stage, tracer, entry.j, entry.i, layers,
          {beyond(west, near.west), beyond(east, near.east), beyond(south, near.south), beyond(north, near.north)});
    }
  }

  /// A rim that runs north misses the cache in every row, and a CPU's prefetcher does not follow it.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int n) const {
    if constexpr (device_is_host) {
      const Offset k = stage.layout.at(rim(n).j, rim(n).i);
      const Offset above = k + stage.layout.pitch;
      for (const Real* value : {&stage.from.h(above), &stage.from.hu(above), &stage.from.hv(above), &stage.to.h(k),
                                &stage.to.hu(k), &stage.to.hv(k)})
        __builtin_prefetch(value);
      __builtin_prefetch(&stage.bed(above + stage.layout.pitch));
    }
  }

  template <Side side>
  [[nodiscard]] KOKKOS_FUNCTION FaceFlux<Real> flux(const RimEntry& entry) const {
    constexpr Axis axis = side == west || side == east ? Axis::x : Axis::y;
    constexpr bool forwards = side == east || side == north;
    const Offset k = stage.layout.at(entry.j, entry.i);
    const int face = entry.faces[int{side}];
    if (face == beyond_is_cell)
      return stage.template flux<Scheme>(forwards ? k : k - stage.stride(axis), axis, stage.pace().grid_speed);

    const Offset outwards = forwards ? stage.stride(axis) : -stage.stride(axis);
    const auto water = [&](int n) {
      return forwards ? stage.water(k + n * outwards, axis) : mirrored(stage.water(k + n * outwards, axis));
    };
    const auto bed = [&](int n) { return stage.bed(k + n * outwards); };
    const Edge<Real> edge = Scheme::at_rim(water, bed);
    const BoundaryType type = face == beyond_is_wall ? BoundaryType::wall : settings(faces(face).boundary).type;
    FaceFlux<Real> result;
    if (type == BoundaryType::wall) {
      result = entry.is_on_stairs ? flux_stair(edge.water, bed(-1) - bed(0)) : flux_wall(edge.water);
      result.momentum_left += Scheme::push_borne_by_wall(water, bed);
    } else {
      result = flux_through(face, entry, water(0), edge);
    }
    result.momentum_left += edge.push;
    if (Scheme::order == 1 && type == BoundaryType::discharge)
      result.momentum_left += push_at_inlet(water(-1), water(0), bed(0) - bed(-1));
    return forwards ? result : mirrored(result);
  }

  /// Outwards through a face of one of the case's boundaries, and into its account.
  [[nodiscard]] KOKKOS_FUNCTION FaceFlux<Real> flux_through(int face, const RimEntry& entry, Water<Real> cell,
                                                            Edge<Real> edge) const {
    FaceFlux<Real> result = prescribed(faces(face), entry, edge);
    if (result.mass > 0) result = with_outflow_limited(result, cell, cell, stage.pace().grid_speed);
    const double layer = -static_cast<double>(result.mass) * stage.pace().dt_over_dx / Scheme::order;
    accounts(face).record(layer, Scheme::order == 1 || !stage.is_last);
    return result;
  }

  [[nodiscard]] KOKKOS_FUNCTION FaceFlux<Real> prescribed(const BoundaryFace& face, const RimEntry& entry,
                                                          Edge<Real> edge) const {
    const BoundarySetting setting = settings(face.boundary);
    const Water<Real> inside = edge.water;
    const auto value = static_cast<Real>(setting.value);
    const Real bed = stage.bed(face.cell);
    const Real drag = *stage.drag.from(entry.j, entry.i);
    const auto fall = static_cast<Real>(face.fall.outwards);
    switch (setting.type) {
      case BoundaryType::open:
        // On level ground without friction any current is uniform flow, so the one that is there at first goes on.
        if (drag == 0 && fall == 0 && face.current > 0)
          return flux_open(inside, inside.h * static_cast<Real>(face.current));
        return flux_open(inside,
                         least_outflow(inside, stage.resistance, drag, fall, static_cast<Real>(face.fall.along)));
      case BoundaryType::transmissive:
        return flux_of(inside);
      case BoundaryType::critical:
        return flux_critical(inside);
      case BoundaryType::normal:
        return flux_outflow(inside, uniform_discharge(stage.resistance, inside.h, drag, value > 0 ? value : fall));
      case BoundaryType::depth:
        return flux_depth(inside, value);
      case BoundaryType::level:
        return flux_depth(inside, (value - bed) - edge.bed_rise);
      case BoundaryType::wave:
        return flux_wave(inside, (value - bed) - edge.bed_rise,
                         larger(static_cast<Real>(face.still_depth) - edge.bed_rise, Real(0)));
      case BoundaryType::discharge:
        return flux_inflow(inside, static_cast<Real>(setting.value * face.weight),
                           static_cast<Real>(setting.jet_depth));
      default:
        return flux_wall(inside);
    }
  }
};

}  // namespace freshet::detail
