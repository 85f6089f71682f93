#include "boundaries.hpp"

#include "bed_lookup.hpp"
#include "cross_section.hpp"
#include "step/costs.hpp"

namespace freshet::detail {

/// Weights go as depth^(5/3), like uniform flow. Counting the water as no lower than critical flow would stand sends it
/// into the lowest part of a dry section.
template <class Real>
struct WeighInlets {
  View1D<const Real> bed, h;
  View1D<const Clock<Real>> clock;
  View1D<const int> inlet_faces;
  View1D<const BoundaryForcing> forcings;
  View1D<BoundaryFace> faces;
  View1D<double> sums;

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

namespace {

/// Cells with the same key make a run. Within a band of rows, one run finds in the cache what another has loaded.
auto key_of_run(const BoundaryCell& found, const Box& own, const Box& interior) {
  constexpr Index rows_in_band = 256;
  const CellIndex cell{found.cell.j - own.first_row, found.cell.i - own.first_column};
  return std::tuple(interior.contains(cell) ? Region::interior : Region::border, cell.j / rows_in_band, found.beyond);
}

}  // namespace

template <class Real>
Boundaries<Real>::Boundaries(SubdomainState<Real>& state, const Box& interior) : scheme_(state.flood.scheme) {
  const auto& [flood, subdomain, fields] = std::tie(state.flood, state.subdomain, state.fields);
  const BedAt bed_at = look_up_beds(state, cells_of_ground(flood, state.lists.boundary, subdomain.box));
  const auto h = on_host(fields.now.h), hu = on_host(fields.now.hu), hv = on_host(fields.now.hv);
  std::vector<DeviceBoundaryCell> cells;
  std::vector<BoundaryFace> faces;
  std::vector<int> owners, inlet_faces;
  std::vector<std::vector<double>> beds(flood.boundaries.size());
  const auto key = [&, &own = subdomain.box](const BoundaryCell& found) { return key_of_run(found, own, interior); };
  std::vector<BoundaryCell> runs = state.lists.boundary;
  std::ranges::stable_sort(runs, {}, key);
  for (const BoundaryCell& found : runs) {
    if (std::get<Region>(key(found)) == Region::interior) ++interior_cells_;
    const Index k = subdomain.at(found.cell);
    const BoundaryGround ground = ground_at(flood, found, bed_at);
    const Water<Real> water = water_of<Real>({h(k), hu(k), hv(k)});
    const std::array<double, 4> outwards{-water.normal, water.normal, -water.tangential, water.tangential};
    cells.push_back({static_cast<int>(found.cell.j - subdomain.box.first_row),
                     static_cast<int>(found.cell.i - subdomain.box.first_column),
                     static_cast<int>(std::ranges::upper_bound(runs, key(found), {}, key) - runs.begin()),
                     ground.is_on_stairs,
                     {}});
    for (const int side : all_sides) {
      const int boundary = found.beyond.at(side);
      const auto face = static_cast<int>(faces.size());
      cells.back().faces[side] = boundary < 0 ? boundary : face;
      if (boundary < 0) continue;
      faces.push_back({boundary, k, ground.falls.at(side), h(k), outwards.at(side), 0});
      owners.push_back(boundary);
      beds[boundary].push_back(bed_at(found.cell));
      if (value_for(flood.boundaries[boundary].type) == BoundaryValue::discharge) inlet_faces.push_back(face);
    }
  }
  std::vector<Index> level_faces = count_level_faces(flood, state.lists.boundary, bed_at);
  subdomain.world.sum(level_faces);
  warnings = level_outlet_warnings(flood, level_faces);
  totals = {subdomain.world, owners, flood.boundaries.size()};
  tracer_totals = FlowTotals::of_tracers(subdomain.world, owners.size(), flood.tracers.size());
  cells_ = to_device("freshet::solver::boundary_cells", cells);
  faces_ = to_device("freshet::solver::boundary_faces", faces);
  inlet_faces_ = to_device("freshet::solver::inlet_faces", inlet_faces);
  const Costs costs(flood);
  advance_ = &state.add_kernel("boundary", {cells_.extent_int(0), 1},
                               costs.arrays(7) + costs.update + costs.advection + costs.own_faces());
  weigh_ = &state.add_kernel("inlets", {inlet_faces_.extent_int(0), 1}, costs.arrays(2) + Cost{sizeof(double), 29});
  make_tables(state, beds);
}

template <class Real>
void Boundaries<Real>::make_tables(const SubdomainState<Real>& state, const std::vector<std::vector<double>>& beds) {
  const World& world = state.subdomain.world;
  const double cell_size = state.flood.grid.cell_size;
  std::vector<BoundaryForcing> forcings;
  int inlets = 0;
  for (std::size_t n = 0; n < beds.size(); ++n) {
    const Boundary& boundary = state.flood.boundaries[n];
    BoundaryForcing forcing{boundary.type, value_for(boundary.type), curves_.add(boundary.value),
                            curves_.add(boundary.depth), lowest_bed(world, beds[n])};
    if (forcing.meaning == BoundaryValue::discharge) {
      forcing.inlet = inlets++;
      forcing.width = static_cast<double>(world.sum(std::int64_t{std::ssize(beds[n])})) * cell_size;
      forcing.critical_depth = curves_.add(critical_depths(world, beds[n], forcing.lowest_bed, cell_size));
    }
    forcings.push_back(forcing);
  }
  tables_ = {to_device("freshet::solver::boundary_forcings", forcings),
             View1D<BoundarySetting>("freshet::solver::boundary_settings", forcings.size()),
             Mirrored<double>("freshet::solver::inlet_weights", inlets)};
}

template <class Real>
void Boundaries<Real>::weigh_inlets(const Stage<Real>& stage) {
  weigh_->launch(WeighInlets<Real>{stage.bed, stage.to.h, stage.clock, inlet_faces_, tables_.forcings, faces_,
                                   tables_.weight_sums.device});
}

template <class Real>
void Boundaries<Real>::advance(const Stage<Real>& stage, Region region) {
  const Box part = region == Region::interior ? Box{0, 0, 1, interior_cells_}
                                              : Box{0, interior_cells_, 1, cells_.extent_int(0) - interior_cells_};
  if (part.columns == 0) return;
  advance_->cover_only(part);
  with_scheme<Real>(scheme_.flux, scheme_.order, [&](auto scheme) {
    advance_->launch(AdvanceBoundaryCells<decltype(scheme)>{stage, cells_, faces_, tables_.settings, totals.on_device(),
                                                            tracer_totals.on_device()});
  });
}

template class Boundaries<float>;
template class Boundaries<double>;

}  // namespace freshet::detail
