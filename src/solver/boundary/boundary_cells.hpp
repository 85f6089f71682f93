// The kernel for the cells beside a wall, boundary or weir. It runs ahead of the step and leaves them as the fluxes and
// the rain have made them. The step then completes them with its own.
//
// The cells are listed in runs that have the same things beyond their sides, so a group of them shares every branch.
#pragma once

#include "diagnostics/flow_totals.hpp"
#include "outer_faces.hpp"
#include "step/cell_faces.hpp"
#include "step/prefetch.hpp"
#include "structures/crests.hpp"
#include "transport/advection.hpp"

namespace freshet::detail {

/// Less the number of its CrestFace.
inline constexpr int beyond_is_weir = beyond_is_cell - 1;

struct DeviceBoundaryCell {
  int j, i;
  int end_of_run;
  bool is_on_stairs;
  Kokkos::Array<int, 4> faces;  ///< for each side: one of the `beyond_is` values, or the number of a BoundaryFace
};

template <class Scheme>
struct AdvanceBoundaryCells {
  using Real = typename Scheme::Real;
  static constexpr int teams_per_multiprocessor = 1;

  Stage<Real> stage;
  View1D<const DeviceBoundaryCell> cells;
  View1D<const BoundaryFace> faces;
  View1D<const BoundarySetting> settings;
  View1D<FlowTotal> totals, tracer_totals;
  View1D<const CrestFace> crests;

  /// Awake cells of one run.
  struct Group {
    Batch lanes{0, 0};
    InGroup<int> cell, j, i;
  };
  /// Through one side of them.
  struct Fluxes {
    FourInGroup<FaceFlux, Real> flux;
    InGroup<Real> spare;

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION LimitedFlux<Real> at(int n) const { return {flux[n], spare[n]}; }
    KOKKOS_FORCEINLINE_FUNCTION void set(int n, LimitedFlux<Real> limited) {
      flux.set(n, limited);
      spare[n] = limited.spare;
    }
  };

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    if (!stage.is_running()) return;
    team.for_each_batch(tile, [&](int /*row*/, Batch batch) {
      for (int next = batch.first, end = batch.first + batch.count; next < end;) {
        Group group;
        for (const int last = smaller(cells(next).end_of_run, end); next < last && group.lanes.count < largest_group;)
          add_if_awake(next++, group);
        if (group.lanes.count > 0) advance(group);
      }
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_if_awake(int number, Group& group) const {
    const DeviceBoundaryCell& cell = cells(number);
    if (!stage.blocks.is_awake(cell.j, cell.i)) return;
    const NextRow<Real> row(stage, cell.j - 1, cell.i, 1);  // A boundary that runs north misses the cache in every row.
    row.prefetch_old_water(1), row.prefetch_new_water(), row.prefetch_the_rest();
    const int n = device_is_host ? group.lanes.count : 0;
    group.cell[n] = number;
    group.j[n] = cell.j;
    group.i[n] = cell.i;
    group.lanes.count = n + 1;
  }

  KOKKOS_FUNCTION void advance(const Group& group) const {
    const StepSize<Real> step = stage.step();
    Around<Fluxes> fluxes;
    group.lanes.each([&](int n) FRESHET_INLINE {
      const SolvedFaces<Real> inner = FacesOfCell<Scheme>(stage, group.j[n], group.i[n], step).all();
      fluxes.west.set(n, inner.west);
      fluxes.east.set(n, inner.east);
      fluxes.south.set(n, inner.south);
      fluxes.north.set(n, inner.north);
    });
    close<west>(group, fluxes.west);
    close<east>(group, fluxes.east);
    close<south>(group, fluxes.south);
    close<north>(group, fluxes.north);

    // Few CPUs can scatter a vector.
    for (int n = 0; n < (device_is_host ? group.lanes.count : 1); ++n) {
      const SolvedFaces<Real> solved{fluxes.west.at(n), fluxes.east.at(n), fluxes.south.at(n), fluxes.north.at(n)};
      const Conserved<Real> cell = stage.advanced(group.j[n], group.i[n], solved, step);
      stage.to.set(stage.layout.at(group.j[n], group.i[n]), cell);
      if (stage.tracers.count > 0) advect(cells(group.cell[n]), crossings_of(solved, step.dt_over_dx), cell.h);
    }
  }

  /// If that side has no cells beyond it, replaces its fluxes and books them.
  template <Side side>
  KOKKOS_FUNCTION void close(const Group& group, Fluxes& fluxes) const {
    const int first_face = cells(group.cell[0]).faces[int{side}];
    if (first_face == beyond_is_cell) return;
    if (first_face <= beyond_is_weir) return overtop<side>(group, fluxes);
    const BoundarySetting setting =
        first_face == beyond_is_wall ? BoundarySetting{BoundaryType::wall, 0, 0} : settings(faces(first_face).boundary);
    const int count = device_is_host ? group.lanes.count : 1;
    const StepSize<Real> step = stage.step();

    OuterFaces<Real> outer;
    outer.lanes = group.lanes;
    for (int n = 0; n < count; ++n) {
      outer.number[n] = cells(group.cell[n]).faces[int{side}];
      outer.on_stairs[n] = cells(group.cell[n]).is_on_stairs;
    }
    group.lanes.each([&](int n) FRESHET_INLINE {
      const FacesOfCell<Scheme> cell(stage, group.j[n], group.i[n], step);
      const Edge<Real> edge = cell.template edge<side>();
      const Real bed = cell.template bed_outwards<side>(0), drag = *stage.drag.from(group.j[n], group.i[n]);
      outer.push[n] = edge.push;
      outer.inside.set(n, edge.water);
      outer.centre.set(n, cell.template water_outwards<side>(0));
      outer.depth_behind[n] = cell.template water_outwards<side>(-1).h;
      outer.giving.set(n, cell.template giving<side>());
      outer.rim.set(n, {bed, edge.bed_rise, cell.template bed_outwards<side>(-1) - bed, drag});
    });
    outer.solve(setting, faces.data(), stage.resistance);
    outer.template complete<Scheme>(setting.type, step.grid_speed);

    constexpr bool faces_forwards = side == east || side == north;
    group.lanes.each(
        [&](int n) FRESHET_INLINE { fluxes.set(n, either(faces_forwards, outer.flux[n], mirrored(outer.flux[n]))); });
    if (setting.type == BoundaryType::wall) return;
    const double inwards = faces_forwards ? -step.dt_over_dx : step.dt_over_dx;
    for (int n = 0; n < count; ++n) {
      totals(outer.number[n]).record(fluxes.flux[n].mass * inwards);
      totals(outer.number[n]).discharge = -outer.flux[n].mass;
    }
  }

  template <Side side>
  KOKKOS_FUNCTION void overtop(const Group& group, Fluxes& fluxes) const {
    InGroup<Real> level, coefficient, askew;
    for (int n = 0; n < (device_is_host ? group.lanes.count : 1); ++n) {
      const CrestFace& face = crests(beyond_is_weir - cells(group.cell[n]).faces[int{side}]);
      const Crest<Real> crest = face.at<Real>(stage.clock(0).time);
      level[n] = crest.level, coefficient[n] = crest.coefficient, askew[n] = crest.askew;
    }
    const StepSize<Real> step = stage.step();
    group.lanes.each([&](int n) FRESHET_INLINE {
      const FacesOfCell<Scheme> cell(stage, group.j[n], group.i[n], step);
      fluxes.set(n, over_crest<Scheme, side>(cell, Crest<Real>{level[n], coefficient[n], askew[n]}, fluxes.at(n)));
    });
  }

  KOKKOS_FUNCTION void advect(const DeviceBoundaryCell& cell, Crossings<Real> crossings, Real depth) const {
    const TracerStage<Real>& tracers = stage.tracers;
    const Offset k = stage.layout.at(cell.j, cell.i);
    for (int tracer = 0; tracer < tracers.count; ++tracer) {
      const Real* from = tracers.from.of(tracer) + k;
      const auto beyond = [&](int side, Real layer, Real in_neighbour) {
        const int face = cell.faces[side];
        if (face < 0) return in_neighbour;
        const Real carried = layer > 0 ? tracers.in_boundary(faces(face).boundary, tracer, stage.clock(0)) : *from;
        tracer_totals(face * tracers.count + tracer).record(layer, carried / tracers.traits(tracer).unit);
        return carried;
      };
      const Around<Real> layers = crossings.layers, near = values_around(from, stage.layout.pitch);
      const Around<Real> carried{beyond(west, layers.west, near.west), beyond(east, layers.east, near.east),
                                 beyond(south, layers.south, near.south), beyond(north, layers.north, near.north)};
      tracers.to.of(tracer)[k] =
          Advection<Real, Scheme::order>(stage, tracer).in_cell(cell.j, cell.i, crossings, carried, depth);
    }
  }
};

}  // namespace freshet::detail
