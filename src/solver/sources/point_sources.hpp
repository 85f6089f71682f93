// The case's sources, which add or take water at the end of each step.
#pragma once

#include <map>

#include "boundary/forcing.hpp"
#include "diagnostics/flow_totals.hpp"
#include "freshet/numerics/infiltration.hpp"
#include "freshet/numerics/time_step.hpp"
#include "state/subdomain_state.hpp"
#include "step/costs.hpp"
#include "transport/advection.hpp"

namespace freshet::detail {

/// For a cell that has gained or lost water after the step. Returns its fastest wave.
template <class Real>
KOKKOS_INLINE_FUNCTION Real store_again(const Stage<Real>& stage, Index k, Conserved<Real> cell) {
  cell = slowed(cell, wetness(cell.h));
  stage.to.set(k, cell);
  const InverseDepth<Real> inverse = inverse_depth(cell.h);
  stage.maxima.record_change(k, cell, inverse, stage.step().end_time);
  return wave_speed(cell, inverse);
}

/// Whatever feeds each cell. There may be several.
using CellOwners = std::map<Index, std::vector<int>>;

/// The same as lists.
struct OwnedCells {
  std::vector<Index> cells;
  std::vector<int> first_owner{0}, owners;

  explicit OwnedCells(const CellOwners& of_cells) {
    for (const auto& [cell, its_own] : of_cells) {
      cells.push_back(cell);
      owners.insert(owners.end(), its_own.begin(), its_own.end());
      first_owner.push_back(static_cast<int>(owners.size()));
    }
  }
};

template <class Real>
struct ApplyPointSources {
  Stage<Real> stage;
  View1D<const Index> cells;
  View1D<const int> first_inflow, owners;
  View1D<const double> layers;
  View1D<FlowTotal> totals, tracer_totals;

  KOKKOS_FUNCTION void operator()(const Team& team, const Tile& tile) const {
    if (!stage.is_running()) return;
    const TracerStage<Real>& tracers = stage.tracers;
    stage.report(team, team.max_over_items<Real>(tile, [&](int n) {
      Conserved<Real> cell = stage.to.at(cells(n));
      for (int inflow = first_inflow(n); inflow < first_inflow(n + 1); ++inflow) {
        const double wanted = layers(owners(inflow));
        const auto layer = static_cast<Real>(wanted);
        const auto passed = larger<double>(wanted, -cell.h);
        totals(inflow).record(passed);
        const Real depth_before = cell.h;
        cell = layer < 0 ? drained(cell, -layer) : Conserved<Real>{cell.h + layer, cell.hu, cell.hv};
        for (int tracer = 0; tracer < tracers.count; ++tracer) {
          Real& concentration = tracers.to.of(tracer)[cells(n)];
          const Real carried = layer > 0 ? tracers.in_source(owners(inflow), tracer, stage.clock(0)) : concentration;
          tracer_totals(inflow * tracers.count + tracer).record(passed, carried / tracers.traits(tracer).unit);
          Mixture<Real> mixture(depth_before, concentration);
          mixture.add(layer, carried);
          concentration = mixture.concentration_in(cell.h);
        }
      }
      return store_again(stage, cells(n), cell);
    }));
  }
};

template <class Real>
class PointSources {
 public:
  /// Collective.
  explicit PointSources(SubdomainState<Real>& state) {
    const Case& flood = state.flood;
    CellOwners sources_in;
    std::vector<Index> counts;
    for (int source = 0; source < std::ssize(flood.sources); ++source) {
      for (const CellIndex cell : state.lists.sources[source]) sources_in[state.subdomain.at(cell)].push_back(source);
      counts.push_back(std::ssize(state.lists.sources[source]));
    }
    const auto [cells, first_inflow, owners] = OwnedCells(sources_in);
    totals = {state.subdomain.world, owners, flood.sources.size()};
    tracer_totals = FlowTotals::of_tracers(state.subdomain.world, owners.size(), flood.tracers.size());
    cells_ = to_device("freshet::solver::source_cells", cells);
    first_inflow_ = to_device("freshet::solver::source_inflows", first_inflow);
    owners_ = to_device("freshet::solver::source_owners", owners);
    const Costs costs(flood);
    kernel_ =
        &state.add_kernel("point_sources", {cells_.extent_int(0), 1},
                          costs.arrays(6) + costs.inverse_depth + costs.wave_speed + Cost{2 * sizeof(FlowTotal), 11});

    state.subdomain.world.sum(counts);
    std::vector<SourceForcing> forcings(counts.size());
    for (std::size_t n = 0; n < counts.size(); ++n)
      forcings[n] = {curves_.add(flood.sources[n].discharge), static_cast<double>(counts[n]) * flood.grid.cell_area()};
    tables_ = {to_device("freshet::solver::source_forcings", forcings),
               View1D<double>("freshet::solver::source_layers", forcings.size())};
  }

  [[nodiscard]] const SourceTables& tables() const { return tables_; }
  /// Changes the stage's result.
  void apply(const Stage<Real>& stage) {
    if (cells_.size() == 0) return;
    kernel_->launch(ApplyPointSources<Real>{stage, cells_, first_inflow_, owners_, tables_.layers, totals.on_device(),
                                            tracer_totals.on_device()});
  }

  FlowTotals totals, tracer_totals;

 private:
  View1D<const Index> cells_;
  View1D<const int> first_inflow_;  // of each cell, and one past the last: sources may overlap
  View1D<const int> owners_;        // of each inflow
  Curves curves_;
  SourceTables tables_;
  Kernel* kernel_;
};

}  // namespace freshet::detail
