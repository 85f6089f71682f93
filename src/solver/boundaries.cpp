#include "boundaries.hpp"

#include <algorithm>

#include "bed_lookup.hpp"
#include "costs.hpp"
#include "section.hpp"

namespace freshet::detail {

/// Weights go as depth^(5/3), like uniform flow. Counting the water as no lower than critical flow would stand sends it
/// into the lowest part of a dry section.
template <class Real>
struct WeighInlets {
  Array<const Real> bed, h;
  Array<const Clock<Real>> clock;
  Array<const int> inlet_faces;
  Array<const BoundaryForcing> forcings;
  Array<BoundaryFace> faces;
  Array<double> sums;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    if (!clock(0).is_running) return;
    team.for_each_item(tile, [&](int n) {
      BoundaryFace& face = faces(inlet_faces(n));
      const BoundaryForcing& forcing = forcings(face.boundary);
      const double level = forcing.lowest_bed + forcing.critical_depth.at(forcing.value.at(clock(0).time));
      const double depth = larger(larger<double>(h(face.cell), level - bed(face.cell)), trace_depth<double>);
      // Whole numbers add up exactly, in any order.
      constexpr double units = 1 << 22;
      face.weight = std::floor(units * depth * depth * inverse_cbrt(depth));
      Kokkos::atomic_add(&sums(forcing.inlet), face.weight);
    });
  }
};

/// The rim, as the kernels want it.
template <class Real>
struct Boundaries<Real>::Lists {
  std::vector<RimEntry> rim;
  std::vector<BoundaryFace> faces;
  std::vector<int> owners;
  std::vector<int> inlet_faces;
  std::vector<std::vector<double>> beds;  ///< along each boundary
  std::vector<Index> level_faces;

  Lists(const Case& flood, const Subdomain& subdomain, const std::vector<RimCell>& cells, const Fields<Real>& fields)
      : beds(flood.boundaries.size()) {
    const BedAt bed_at = look_up_beds(flood, subdomain, fields, cells_of_ground(flood, cells, subdomain.box));
    const auto h = on_host(fields.now.h);
    const auto hu = on_host(fields.now.hu);
    const auto hv = on_host(fields.now.hv);
    for (const RimCell& rim_cell : cells) {
      const auto& [cell, beyond] = rim_cell;
      const Index k = subdomain.at(cell);
      const RimGround ground = ground_at(flood, rim_cell, bed_at);
      const Water<Real> water = water_of<Real>({h(k), hu(k), hv(k)});
      const std::array<double, 4> outwards{-water.normal, water.normal, -water.tangential, water.tangential};
      RimEntry entry{static_cast<int>(cell.j - subdomain.box.first_row),
                     static_cast<int>(cell.i - subdomain.box.first_column),
                     ground.is_on_stairs,
                     {}};
      for (const int side : all_sides) {
        const BoundaryFace face{beyond.at(side), k, ground.falls.at(side), h(k), outwards.at(side), 0};
        entry.faces[side] = face.boundary < 0 ? face.boundary : add_face(face, bed_at(cell));
      }
      rim.push_back(entry);
    }
    level_faces = count_level_faces(flood, cells, bed_at);
    subdomain.world.sum(level_faces);
    for (int n = 0; n < std::ssize(faces); ++n) {
      if (flood.boundaries[faces[n].boundary].type == BoundaryType::discharge) inlet_faces.push_back(n);
    }
  }

  int add_face(const BoundaryFace& face, double bed) {
    const auto number = static_cast<int>(faces.size());
    faces.push_back(face);
    owners.push_back(face.boundary);
    beds[face.boundary].push_back(bed);
    return number;
  }
};

template <class Real>
Boundaries<Real>::Boundaries(const Case& flood, const Subdomain& subdomain, const std::vector<RimCell>& rim,
                             const Fields<Real>& fields, Timers& timers)
    : Boundaries(flood, subdomain.world, Lists(flood, subdomain, rim, fields), timers) {}

template <class Real>
Boundaries<Real>::Boundaries(const Case& flood, const World& world, const Lists& lists, Timers& timers)
    : flood_(flood),
      warnings_(level_outlet_warnings(flood, lists.level_faces)),
      rim_(to_device("freshet::solver::rim", lists.rim)),
      faces_(to_device("freshet::solver::boundary_faces", lists.faces)),
      inlet_faces_(to_device("freshet::solver::inlet_faces", lists.inlet_faces)),
      accounts_(world, lists.owners, flood.boundaries.size()),
      step_rim_(timers, "solver", "boundary", flood.tuning.request_for("boundary"), {rim_.extent_int(0), 1},
                Costs(flood).one_pass() + Costs(flood).own_faces()),
      weigh_(timers, "solver", "inlets", flood.tuning.request_for("inlets"), {inlet_faces_.extent_int(0), 1},
             Costs(flood).arrays(2) + Cost{sizeof(double), 29}) {
  std::vector<BoundaryForcing> forcings;
  for (std::size_t n = 0; n < flood.boundaries.size(); ++n) {
    const Boundary& boundary = flood.boundaries[n];
    const std::vector<double>& beds = lists.beds[n];
    BoundaryForcing forcing{boundary.type, curves_.add(boundary.value), curves_.add(boundary.depth),
                            lowest_bed(world, beds)};
    if (boundary.type == BoundaryType::discharge) {
      forcing.inlet = inlets_++;
      forcing.width = static_cast<double>(world.sum(std::int64_t{std::ssize(beds)})) * flood.grid.cell_size;
      forcing.critical_depth = curves_.add(critical_depths(world, beds, forcing.lowest_bed, flood.grid.cell_size));
    }
    forcings.push_back(forcing);
  }
  tables_ = {to_device("freshet::solver::boundary_forcings", forcings),
             Array<BoundarySetting>("freshet::solver::boundary_settings", forcings.size())};
}

template <class Real>
void Boundaries<Real>::weigh_inlets(const Stage<Real>& stage, const Array<double>& sums) {
  weigh_.launch(WeighInlets<Real>{stage.bed, stage.to.h, stage.clock, inlet_faces_, tables_.forcings, faces_, sums});
}

template <class Real>
void Boundaries<Real>::advance(const Stage<Real>& stage, const TracerStage<Real>& tracers) {
  with_scheme<Real>(flood_.scheme, [&](auto scheme) {
    step_rim_.launch(StepRim<decltype(scheme)>{stage, tracers, rim_, faces_, tables_.settings, accounts_.on_device()});
  });
}

template class Boundaries<float>;
template class Boundaries<double>;

}  // namespace freshet::detail
