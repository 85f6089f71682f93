// The rim of a rank's cells: walls, and the boundaries that the case names.
#pragma once

#include "curves.hpp"
#include "freshet/runtime/kernel.hpp"
#include "rim.hpp"

namespace freshet::detail {

/// Collective where it is made, and in `accounts()`.
template <class Real>
class Boundaries {
 public:
  Boundaries(const Case& flood, const Subdomain& subdomain, const std::vector<RimCell>& rim, const Fields<Real>& fields,
             Timers& timers);

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] int inlets() const { return inlets_; }
  [[nodiscard]] const BoundaryTables& tables() const { return tables_; }
  /// Shares out each inlet for the step that follows this stage, and adds this rank's weights to `sums`.
  void weigh_inlets(const Stage<Real>& stage, const Array<double>& sums);
  /// Advances the cells that the step's own kernels left empty.
  void advance(const Stage<Real>& stage, const TracerStage<Real>& tracers);

  [[nodiscard]] Accounts& accounts() { return accounts_; }
  [[nodiscard]] const Accounts& accounts() const { return accounts_; }
  [[nodiscard]] Kernel& rim_kernel() { return step_rim_; }
  [[nodiscard]] Kernel& inlet_kernel() { return weigh_; }

 private:
  struct Lists;
  Boundaries(const Case& flood, const World& world, const Lists& lists, Timers& timers);

  const Case& flood_;
  std::vector<std::string> warnings_;
  int inlets_ = 0;
  Array<const RimEntry> rim_;
  Array<BoundaryFace> faces_;
  Array<const int> inlet_faces_;
  Curves curves_;
  BoundaryTables tables_;
  Accounts accounts_;
  Kernel step_rim_;
  Kernel weigh_;
};

}  // namespace freshet::detail
