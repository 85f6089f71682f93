// The case's sources, which add or take water at the end of each step.
#pragma once

#include "accounts.hpp"
#include "freshet/runtime/kernel.hpp"
#include "stage.hpp"

namespace freshet::detail {

template <class Real>
class PointSources {
 public:
  /// `cells` are this rank's, and `counts` the numbers on all ranks, for each source.
  PointSources(const Case& flood, const Subdomain& subdomain, const std::vector<std::vector<CellIndex>>& cells,
               std::span<const Index> counts, Timers& timers);

  /// In m/s. Like rain, it limits the step on dry ground.
  [[nodiscard]] double fastest_rise(double from, double to) const;
  /// Changes the result of the step's last stage.
  void apply(const Stage<Real>& stage, double from, double to);

  [[nodiscard]] Accounts& accounts() { return accounts_; }
  [[nodiscard]] const Accounts& accounts() const { return accounts_; }
  [[nodiscard]] KernelKnobs knobs() const { return kernel_.knobs(); }

 private:
  struct Lists;
  PointSources(const Case& flood, const World& world, const Lists& lists, std::span<const Index> counts,
               Timers& timers);

  const Case& flood_;
  std::vector<double> areas_;
  Array<const Index> cells_;
  Array<const int> first_share_;  // of each cell, and one past the last: sources may overlap
  Array<const int> owners_;       // of each share
  Mirrored<double> layers_;
  Accounts accounts_;
  Kernel kernel_;
};

}  // namespace freshet::detail
