// What the parts of the solver share on one rank.
#pragma once

#include <deque>

#include "fields.hpp"
#include "freshet/grid/halo.hpp"
#include "freshet/input/cell_lists.hpp"
#include "structures/crests.hpp"

namespace freshet::detail {

template <class Real>
struct SubdomainState {
  /// Collective. Whatever can be refused in the case's fields is refused here, on all ranks together.
  SubdomainState(const Case& flood, const CaseData& data, const Subdomain& subdomain, Timers& timers)
      : flood(flood), subdomain(subdomain), timers(timers), fields(flood, subdomain.layout) {
    subdomain.world.together([&] { rain_reader = data.open_rain(subdomain.box); });
    fields.load(flood, subdomain, data, *rain_reader);
    HaloExchange<Real, 1>(subdomain, Layout::halo, flood.parallel.halo, flood.tuning, untimed_, corners())
        .exchange({{fields.bed}});
    share_for_half_step(fields.drag);

    host_bed = on_host(fields.bed);
    lists =
        find_cell_lists(flood, subdomain.box, [&](CellIndex cell) { return !is_wall(host_bed(subdomain.at(cell))); });
    std::vector<Index> counts = count_cell_lists(flood, lists);
    subdomain.world.sum(counts);
    subdomain.world.together([&] { require_cells(flood, counts); });
    crests = {flood, subdomain, lists.weirs, crest_curves_};
  }

  [[nodiscard]] Corners corners() const { return flood.scheme.order == 2 ? Corners::filled : Corners::left_out; }

  /// Collective. At order 2 a rank also takes the half step of the cells around its own, with their rain and friction.
  void share_for_half_step(const Parameter<Real>& parameter) {
    if (flood.scheme.order == 1 || parameter.pitch == 0) return;
    if (!parameter_halo_) parameter_halo_.emplace(subdomain, 1, flood.parallel.halo, flood.tuning, untimed_);
    parameter_halo_->exchange({{parameter.values}});
  }

  /// From now on it is tuned and reported with the others.
  Kernel& add_kernel(const std::string& name, const Workload& workload, Cost cost) {
    return kernels.emplace_back(timers, "solver", name, flood.tuning.request_for(name), workload, cost);
  }

  const Case& flood;
  Subdomain subdomain;
  Timers& timers;
  std::unique_ptr<RainReader> rain_reader;
  Fields<Real> fields;
  Crests crests;
  std::deque<Kernel> kernels;

  // Only while the parts are being made.
  CellLists lists;
  decltype(on_host(fields.bed)) host_bed;

 private:
  Curves crest_curves_;
  Timers untimed_{TimerMode::phases};
  std::optional<HaloExchange<Real, 1>> parameter_halo_;
};

}  // namespace freshet::detail
