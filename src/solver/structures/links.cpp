#include "links.hpp"

#include "boundary/cross_section.hpp"

namespace freshet::detail {

template <class Real>
Links<Real>::Links(SubdomainState<Real>& state)
    : flood_(state.flood),
      world_(state.subdomain.world),
      slots_(EndSums::first_tracer + 3 * static_cast<int>(flood_.tracers.size())) {
  std::vector<Link> links;
  std::vector<LinkEnd> ends;
  std::vector<Index> cells;
  CellOwners owners;
  for (std::size_t n = 0; n < flood_.structures.size(); ++n) {
    const Structure& structure = flood_.structures[n];
    if (!structure.is_link()) continue;
    const bool is_pump = structure.type == StructureType::pump;
    std::array<double, 2> inverts{};
    for (const int side : {0, 1}) {
      std::vector<Index> disc;
      std::vector<double> beds;
      for (const CellIndex cell : state.lists.ends[2 * n + side]) {
        disc.push_back(state.subdomain.at(cell));
        beds.push_back(state.host_bed(disc.back()));
      }
      const double lowest = lowest_bed(world_, beds);
      inverts.at(side) = structure.invert ? structure.invert->at(side) : lowest;
      // A culvert must not pour its water on the road above it.
      const double roof =
          std::max(inverts.at(side), lowest) + structure.diameter.value_or(structure.height.value_or(never));
      std::erase_if(disc, [&](Index k) { return state.host_bed(k) >= roof; });
      for (const Index k : disc) owners[k].push_back(static_cast<int>(ends.size()));
      ends.push_back({static_cast<int>(cells.size()), static_cast<int>(cells.size() + disc.size()),
                      static_cast<double>(world_.sum(std::int64_t{std::ssize(disc)})), lowest});
      cells.insert(cells.end(), disc.begin(), disc.end());
    }
    links.push_back({is_pump, 1, is_pump ? Culvert() : Culvert(structure, inverts, curves_),
                     curves_.add(structure.discharge), structure.start_level.value_or(-2 * highest_ground),
                     structure.stop_level.value_or(-2 * highest_ground)});
  }
  if (links.empty()) return;

  for (std::size_t n = 0; n < links.size(); ++n) {
    std::size_t crowd = 1;
    for (int m = ends[2 * n].first_cell; m < ends[2 * n + 1].end_of_cells; ++m)
      crowd = std::max(crowd, owners[cells[m]].size());
    links[n].share = 1 / world_.max(static_cast<double>(crowd));
  }
  const OwnedCells listed(owners);
  links_ = to_device("freshet::solver::links", links);
  ends_ = to_device("freshet::solver::link_ends", ends);
  cells_of_ends_ = to_device("freshet::solver::link_cells", cells);
  cells_ = to_device("freshet::solver::link_cells", listed.cells);
  first_end_ = to_device("freshet::solver::link_owners", listed.first_owner);
  ends_of_cells_ = to_device("freshet::solver::link_owners", listed.owners);
  sums_ = {"freshet::solver::link_sums", ends.size() * slots_};
  flows_ = {"freshet::solver::link_flows", links.size()};

  const Costs costs(flood_);
  const double cells_in_end = static_cast<double>(cells.size()) / static_cast<double>(ends.size());
  gauge_ = &state.add_kernel("link_ends", {ends_.extent_int(0), 1}, (costs.arrays(2) + Cost{0, 5}) * cells_in_end);
  settle_ = &state.add_kernel("link_flows", {links_.extent_int(0), 1}, {sizeof(Link) + 2 * sizeof(LinkFlow), 60});
  move_ = &state.add_kernel("links", {cells_.extent_int(0), 1},
                            costs.arrays(6) + costs.inverse_depth + costs.wave_speed + Cost{0, 11});
}

template <class Real>
void Links<Real>::gauge(const Stage<Real>& stage) {
  if (links_.size() == 0) return;
  gauge_->launch(GaugeEnds<Real>{stage, ends_, cells_of_ends_, sums()});
  if (world_.size() > 1) {
    sums_.fetch();
    world_.sum(std::span(sums_.host.data(), sums_.host.size()));
    sums_.send();
  }
  settle_->launch(SettleLinks<Real>{stage.clock, links_, ends_, sums(), flows_.device, flood_.grid.cell_area()});
}

template <class Real>
void Links<Real>::apply(const Stage<Real>& stage) {
  gauge(stage);
  if (cells_.size() > 0)
    move_->launch(MoveThroughLinks<Real>{stage, cells_, first_end_, ends_of_cells_, flows_.device, sums()});
}

template <class Real>
void Links<Real>::read(std::vector<StructureReading>& readings) const {
  flows_.fetch();
  for (std::size_t n = 0, link = 0; n < readings.size(); ++n) {
    if (flood_.structures[n].is_link()) readings[n] = flows_.host(link++).reading;
  }
}

template <class Real>
std::vector<std::int64_t> Links<Real>::save() const {
  flows_.fetch();
  std::vector<std::int64_t> saved(flows_.host.size());
  for (std::size_t n = 0; n < saved.size(); ++n) saved[n] = flows_.host(n).is_pumping ? 1 : 0;
  return saved;
}

template <class Real>
void Links<Real>::restore(std::span<const std::int64_t> saved) {
  if (saved.size() < flows_.host.size()) throw RunError("the checkpoint's structures are incomplete");
  for (std::size_t n = 0; n < flows_.host.size(); ++n) flows_.host(n).is_pumping = saved[n] != 0;
  flows_.send();
}

template class Links<float>;
template class Links<double>;

}  // namespace freshet::detail
