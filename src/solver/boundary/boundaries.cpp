#include "boundaries.hpp"

#include "bed_lookup.hpp"
#include "cross_section.hpp"
#include "step/costs.hpp"

namespace freshet::detail {

/// Weights go as depth^(5/3), like uniform flow. Counting the water as no lower than critical flow would stand sends it
/// into the lowest part of a dry section.
template <class Real>
struct WeighInlets {
  View1D<const Real> bed;
  State<Real> state;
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
      const bool is_rating = forcing.meaning == BoundaryValue::rating;
      const Conserved<Real> cell = state.at(face.cell);
      const double above_lowest = bed(face.cell) - forcing.lowest_bed;
      const double least =
          is_rating ? 0
                    : forcing.lowest_bed + forcing.critical_depth.at(forcing.value.at(clock(0).time)) - bed(face.cell);
      const double depth = larger(larger<double>(cell.h, least), trace_depth<double>);
      const auto add = [&](int sum, double term) { Kokkos::atomic_add(&sums(forcing.inlet + sum), std::floor(term)); };
      face.weight = std::floor(units_of_sums * depth * depth * inverse_cbrt(depth));
      add(Rating::weight, face.weight);
      if (!is_rating) return;
      const double forwards = face.side == west || face.side == east ? cell.hu : cell.hv;
      add(Rating::weighted_head, face.weight * (above_lowest + depth));
      add(Rating::outflow, units_of_sums * (face.side == east || face.side == north ? forwards : -forwards));
      add(Rating::celerity, units_of_sums * celerity(depth));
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

/// The cells beside a boundary or a weir, with `beyond_is_weir` for the latter's sides.
std::vector<BoundaryCell> with_weirs(const CellLists& lists, const Box& own) {
  std::map<Index, BoundaryCell> all;
  for (const BoundaryCell& found : lists.boundary) all.emplace(own.offset_of(found.cell), found);
  lists.for_each_side_at_weir(own, [&](CellIndex cell, Side side, int /*face*/) {
    const BoundaryCell inner{cell, {beyond_is_cell, beyond_is_cell, beyond_is_cell, beyond_is_cell}};
    all.emplace(own.offset_of(cell), inner).first->second.beyond.at(side) = beyond_is_weir;
  });
  std::vector<BoundaryCell> cells;
  cells.reserve(all.size());
  for (const auto& [offset, found] : all) cells.push_back(found);
  return cells;
}

}  // namespace

template <class Real>
Boundaries<Real>::Boundaries(SubdomainState<Real>& state, const Box& interior)
    : scheme_(state.flood.scheme), crests_(state.crests.faces) {
  const auto& [flood, subdomain, fields] = std::tie(state.flood, state.subdomain, state.fields);
  const BedAt bed_at = look_up_beds(state, cells_of_ground(flood, state.lists.boundary, subdomain.box));
  const auto h = on_host(fields.now.h), hu = on_host(fields.now.hu), hv = on_host(fields.now.hv);
  std::vector<DeviceBoundaryCell> cells;
  std::vector<BoundaryFace> faces;
  std::vector<int> owners, inlet_faces;
  std::vector<std::vector<double>> beds(flood.boundaries.size());
  const auto key = [&, &own = subdomain.box](const BoundaryCell& found) { return key_of_run(found, own, interior); };
  std::vector<BoundaryCell> runs = with_weirs(state.lists, subdomain.box);
  std::ranges::stable_sort(runs, {}, key);
  std::map<std::pair<Index, int>, int> crest_at;
  state.lists.for_each_side_at_weir(subdomain.box, [&, &part = subdomain](CellIndex cell, Side side, int face) {
    crest_at[{part.at(cell), side}] = face;
  });
  for (const BoundaryCell& found : runs) {
    if (std::get<Region>(key(found)) == Region::interior) ++interior_cells_;
    const Index k = subdomain.at(found.cell);
    BoundaryCell plain = found;
    std::ranges::replace(plain.beyond, beyond_is_weir, beyond_is_cell);
    const bool has_rim = std::ranges::max(plain.beyond) > beyond_is_cell;
    const BoundaryGround ground = has_rim ? ground_at(flood, plain, bed_at) : BoundaryGround{};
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
      cells.back().faces[side] = boundary == beyond_is_weir ? boundary - crest_at.at({k, side})
                                 : boundary < 0             ? boundary
                                                            : face;
      if (boundary < 0) continue;
      faces.push_back({boundary, static_cast<Side>(side), k, ground.falls.at(side), h(k), outwards.at(side), 0});
      owners.push_back(boundary);
      beds[boundary].push_back(bed_at(found.cell));
      const BoundaryValue meaning = value_for(flood.boundaries[boundary].type);
      if (meaning == BoundaryValue::discharge || meaning == BoundaryValue::rating) inlet_faces.push_back(face);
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
    if (boundary.rating) {
      forcing.inlet = std::exchange(inlets, inlets + Rating::sums);
      forcing.rating = {curves_.add(boundary.rating)};
    }
    forcings.push_back(forcing);
  }
  tables_ = {to_device("freshet::solver::boundary_forcings", forcings),
             View1D<BoundarySetting>("freshet::solver::boundary_settings", forcings.size()),
             Mirrored<double>("freshet::solver::inlet_weights", inlets)};
}

template <class Real>
void Boundaries<Real>::weigh_inlets(const Stage<Real>& stage) {
  weigh_->launch(WeighInlets<Real>{stage.bed, stage.to, stage.clock, inlet_faces_, tables_.forcings, faces_,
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
                                                            tracer_totals.on_device(), crests_});
  });
}

template class Boundaries<float>;
template class Boundaries<double>;

}  // namespace freshet::detail
