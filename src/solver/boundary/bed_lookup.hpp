// The bed of chosen cells on the host, whichever ranks hold them.
#pragma once

#include <algorithm>
#include <map>
#include <numeric>

#include "freshet/input/boundary_ground.hpp"
#include "state/subdomain_state.hpp"

namespace freshet::detail {

/// Every rank's numbers, on every rank.
inline std::vector<Index> pooled(const World& world, const std::map<Index, double>& mine) {
  const std::vector<Index> counts = world.gather_on_all<Index>(std::ssize(mine));
  std::vector<Index> all(std::reduce(counts.begin(), counts.end()));
  auto next = all.begin() + std::reduce(counts.begin(), counts.begin() + world.rank());
  for (const auto& entry : mine) *next++ = entry.first;
  world.sum(all);
  return all;
}

/// Collective. The result answers for this rank's own cells, and for those that it asks for.
template <class Real>
BedAt look_up_beds(const SubdomainState<Real>& state, const std::vector<CellIndex>& cells) {
  const Subdomain& subdomain = state.subdomain;
  const Box whole = state.flood.grid.box();
  const Periodicity periodic = state.flood.periodicity();
  const auto own = state.host_bed;
  std::map<Index, double> distant;
  for (const CellIndex wanted : cells) {
    const CellIndex cell = whole.wrapped(wanted, periodic);
    if (whole.contains(cell) && !subdomain.box.contains(cell)) distant[whole.offset_of(cell)];
  }

  const std::vector<Index> asked = pooled(subdomain.world, distant);
  std::vector<double> answers(asked.size());
  std::ranges::transform(asked, answers.begin(), [&](Index offset) -> double {
    return subdomain.box.contains(whole.cell_at(offset)) ? own(subdomain.at(whole.cell_at(offset))) : 0;
  });
  subdomain.world.sum(answers);
  for (std::size_t n = 0; n < asked.size(); ++n) {
    if (const auto found = distant.find(asked[n]); found != distant.end()) found->second = answers[n];
  }

  return [=, distant = std::move(distant)](CellIndex wanted) -> double {
    const CellIndex cell = whole.wrapped(wanted, periodic);
    if (!whole.contains(cell)) return std::numeric_limits<double>::quiet_NaN();
    return subdomain.box.contains(cell) ? own(subdomain.at(cell)) : distant.at(whole.offset_of(cell));
  };
}

}  // namespace freshet::detail
